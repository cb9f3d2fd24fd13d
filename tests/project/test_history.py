import pickle
from contextlib import suppress

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.project.document import Document, ModelEntry
from workbench.project.history import History
from workbench.registry.spec import ModelSpec


def some_rows(data, random):
    return np.flatnonzero(random.random(len(data)) < 0.3)


DATA_EDITS = [
    lambda d, r: edits.append_rows(d, 3, {"x1": r.integers(3, size=3), "x2": r.normal(size=3)}),
    lambda d, r: edits.remove_rows(d, some_rows(d, r)),
    lambda d, r: edits.set_values(d, some_rows(d, r), {"x2": r.choice([np.nan, -0.0, 0.0, 7])}),
    lambda d, r: edits.add_class(d),
    lambda d, r: edits.remove_class(d, 0) if d.classes else d,
    lambda d, r: edits.rename_class(d, 0, str(r.random())) if d.classes else d,
    lambda d, r: edits.set_role(d, "x1", r.choice(["feature", "class", "ignored"])),
    lambda d, r: edits.set_features(d, ["x2", "x1"]),
]
EDITS = [
    *(lambda doc, r, edit=edit: doc.with_dataset(edit(doc.dataset, r)) for edit in DATA_EDITS),
    lambda doc, r: doc.add_dataset(doc.dataset),
    lambda doc, r: doc.remove_dataset(doc.active),
    lambda doc, r: doc.add_models(ModelEntry(ModelSpec("knn"))),
]


def table(rows=12):
    random = np.random.default_rng(0)
    return Dataset.from_arrays(random.integers(4, size=(rows, 2)), random.integers(3, size=rows))


@given(st.lists(st.sampled_from(EDITS), max_size=25), st.integers(0, 1000))
def test_any_run_of_edits_undoes_to_the_start_and_redoes_to_the_end(contents, run, seed):
    random, history = np.random.default_rng(seed), History(Document.new(table()))
    states = [(contents(history.document), history.serial)]
    for edit in run:
        with suppress(InputError):
            history.edit("edit", edit(history.document, random))
            states.append((contents(history.document), history.serial))
    for state in reversed(states[:-1]):
        history.undo()
        assert (contents(history.document), history.serial) == state
    assert history.undo_label is None
    for state in states[1:]:
        history.redo()
        assert (contents(history.document), history.serial) == state


def test_one_gesture_is_one_step():
    history, stroke = History(Document.new(table())), object()
    for _ in range(4):
        longer = edits.append_rows(history.document.dataset, 1, {})
        history.edit("stroke", history.document.with_dataset(longer), stroke)
    history.undo()
    assert len(history.document.dataset) == 12 and history.redo_label == "stroke"


def test_a_step_costs_what_it_changed_and_not_the_whole_table():
    random = np.random.default_rng(1)
    history = History(Document.new(Dataset.from_arrays(random.normal(size=(20_000, 2)))))
    one_table = len(pickle.dumps(history.document))
    for _ in range(100):
        data = edits.remove_rows(history.document.dataset, random.integers(10_000, size=5))
        history.edit("erase", history.document.with_dataset(data))
    assert len(pickle.dumps(history._past)) < one_table
