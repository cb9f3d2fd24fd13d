"""A fitted classifier, with its pipeline and decision rule, as an ONNX file."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from workbench.api.graphs import Tensor
from workbench.data.column import Column
from workbench.data.edits import unique_name
from workbench.exports.inputs import matrix_graph, sources
from workbench.exports.privacy import check_privacy
from workbench.exports.result import Exported
from workbench.exports.writer import Port, Writer
from workbench.jobs.errors import ModelError, Refused, blamed_on
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.graphs.answers import label_graph, support_graph
from workbench.registry.catalog import OWN_DISTRIBUTION

_OUTPUTS = "label", "probabilities"
_TRIAL_ROWS = 40


def as_onnx(model: FittedModel, rule: DecisionRule) -> Exported:
    data, names = model.data, model.class_names
    used = [each for each in data.features if each.name in model.features] or data.features[:1]
    inputs = _inputs(sources(data.features, data), sources(used, data))
    cells = {column.name: port.tensor for column, port in inputs.items()}
    support = support_graph(model, matrix_graph(model.encoding, data, used, cells))
    label = label_graph(names, support, rule)
    outputs = [Port("label", label, True, (), "The class, or empty text for a rejected row.")]
    if model.has_probabilities:
        order = "In the order of `classes` in the metadata."
        outputs.append(Port("probabilities", support, False, (len(names),), order))
    writer = Writer(list(inputs.values()), outputs)
    with blamed_on(model.info.blame, "graph"):
        written = writer.model(
            model.info.name,
            _metadata(model, rule),
            producer_name=OWN_DISTRIBUTION,
            producer_version=version(OWN_DISTRIBUTION),
        )
        cautions = check_privacy(model, used, writer.held)
        if written.ByteSize() >= onnx.checker.MAXIMUM_PROTOBUF:
            raise Refused("The model is larger than the 2 GB that an ONNX file can hold.")
        onnx.checker.check_model(content := written.SerializeToString(), full_check=True)
        if not model.info.plugin.is_builtin:
            _check_answers(model, written, inputs)
    notices = [
        f"The input for “{column.name}” is called “{port.name}”, since an output has that name."
        for column, port in inputs.items()
        if port.name != column.name
    ]
    return Exported(content, tuple(cautions), tuple(notices))


def _inputs(columns: list[Column], used: list[Column]) -> dict[Column, Port]:
    taken, ports = [*_OUTPUTS, *(column.name for column in columns)], {}
    for column in columns:
        name = unique_name(column.name, taken) if column.name in _OUTPUTS else column.name
        help = "A number, or NaN if it is missing."
        if not column.is_number:
            help = "A category. One that is empty or unknown counts as missing."
        help = help if column in used else "The model does not use it."
        ports[column] = Port(name, Tensor("Input"), not column.is_number, (1,), help)
    return ports


def _metadata(model: FittedModel, rule: DecisionRule) -> dict[str, str]:
    """Without the spec or the dataset's name, either of which may be a path."""
    assert model.data.target
    values = {
        "target": model.data.target.name,
        "classes": model.class_names,
        "threshold": rule.threshold and vars(rule.threshold),
        "costs": [vars(each) for each in rule.costs],
        "reject": rule.reject,
    }
    return {key: json.dumps(value, ensure_ascii=False) for key, value in values.items() if value}


def _check_answers(
    model: FittedModel, written: onnx.ModelProto, inputs: Mapping[Column, Port]
) -> None:
    """A plugin's graph is tried on some training rows. Rounding may settle a few ties otherwise."""
    from onnx.reference import ReferenceEvaluator

    matrix = model.encode(model.data)
    rows = model.rows[np.lexsort(matrix[model.rows].T)][:: len(model.rows) // _TRIAL_ROWS + 1]
    feed = {port.name: _cells(column, rows) for column, port in inputs.items()}
    with np.errstate(all="ignore"):
        found: Any = ReferenceEvaluator(written).run(None, feed)
    own = model.support(matrix[rows])
    if model.has_probabilities:
        agrees = np.isclose(found[1], own, atol=1e-4).all(axis=1)
    else:
        agrees = found[0] == np.array(model.class_names)[own.argmax(axis=1)]
    if agrees.mean() < 0.9:
        raise ModelError(f"{model.info.blame}: its graph does not give the model's own answers.")


def _cells(column: Column, rows: NDArray[Any]) -> NDArray[Any]:
    if column.is_number:
        return np.reshape(column.values[rows], (-1, 1))
    return np.array([[column.text(row)] for row in rows], object)
