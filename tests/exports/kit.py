"""Simulated tables with all that a pipeline must handle, and ways to ask an exported model."""

import numpy as np
import pytest

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.derived import derive
from workbench.models.answers import answer
from workbench.models.decisions import Cost, DecisionRule, Threshold

PLAIN = DecisionRule()
STRICT = DecisionRule((Cost("b", "a", 4), Cost("b", "c", 3)), 0.55, Threshold("a", 0.4))


def messy(size=90, classes=3, seed=0, is_new=False):
    """New rows also have unseen categories, other spellings, and gaps where training had none."""
    random = np.random.default_rng(seed)
    y = np.arange(size) % classes

    def gappy(values, gap, share=0.1):
        return np.where(random.random(size) < share, gap, values).tolist()

    def texts(name, levels, share):
        codes = (y + random.binomial(2, 0.3, size)) % len(levels)
        cells = gappy(np.array(levels, object)[codes], None, 0.1 if is_new else share)
        if is_new and name == "plan":
            cells = gappy([cell and cell.title() for cell in cells], "unseen")
        return Column.of_texts(name, cells)

    columns = (
        Column.of_texts("customer id", [f"secret-{row}" for row in range(size)], "id"),
        Column.of_numbers("age", gappy(40 + 6 * y + random.normal(0, 8, size), np.nan)),
        Column.of_numbers("joined", 1.7e9 + 1e3 * (random.normal(size=size) - y)),
        Column.of_numbers("income", random.normal(3 + y, 2), "ignored"),
        Column.of_numbers("flag", gappy(random.random(size) < 0.3 + 0.2 * y, np.nan)),
        texts("plan", ["basic", "plus", 'pro "é"'], 0),
        texts("region", ["north", "south", "west"], 0.1),
        texts("paperless", ["no", "yes"], 0.1),
        texts("married", ["no", "yes"], 0),
        Column.of_texts("class", ["abc"[code] for code in y], "class"),
    )
    data = Dataset("confidential", columns)
    return data if is_new else derive(derive(data, "log", "income"), "ratio", "log(income)", "age")


def own_answers(model, new, rule=PLAIN):
    found = answer(model, model.encode(new), len(model.data.classes))
    names = np.array([*model.data.classes, ""])
    return names[found.decisions(rule, model.data)].tolist(), found.probabilities


def run_onnx(content, new):
    onnxruntime = pytest.importorskip("onnxruntime")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, feed = onnxruntime.InferenceSession(content, options), {}
    for port in session.get_inputs():
        column = new.column(port.name)
        texts = np.array([column.text(row) for row in range(len(new))], object)
        feed[port.name] = (column.values if column.is_number else texts).reshape(-1, 1)
    labels, *probabilities = session.run(None, feed)
    return labels.tolist(), *(probabilities or [None])


def assert_same(found, expected):
    assert found[0] == expected[0]
    assert (found[1] is None) == (expected[1] is None)
    if found[1] is not None:
        np.testing.assert_allclose(found[1], expected[1], atol=1e-7)
