"""Tensors as an ONNX model. Only what the outputs need is written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from workbench.api.graphs import Tensor

# Old enough for the runtimes that people have installed.
_IR_VERSION, _OPSETS = 8, {"": 18, "ai.onnx.ml": 2}


@dataclass(frozen=True, eq=False)
class Port:
    """An input or an output. Its shape is the rows, and then `shape`."""

    name: str
    tensor: Tensor
    is_text: bool
    shape: tuple[int, ...]
    help: str = ""

    @property
    def info(self) -> onnx.ValueInfoProto:
        kind = onnx.TensorProto.STRING if self.is_text else onnx.TensorProto.DOUBLE
        return helper.make_tensor_value_info(self.name, kind, ["rows", *self.shape], self.help)


class Writer:
    """The writer of one model. Afterwards, `held` has what its tensors are `holding`."""

    def __init__(self, inputs: Sequence[Port], outputs: Sequence[Port]) -> None:
        self._inputs, self._outputs = inputs, outputs
        taken = {port.name for port in (*inputs, *outputs)}
        self._fresh = (name for n in count() if (name := f"t{n}") not in taken)
        self._names = {port.tensor: port.name for port in inputs}
        self._constants: list[onnx.TensorProto] = []
        self.held: list[str] = []

    def model(self, title: str, metadata: Mapping[str, str], **fields: Any) -> onnx.ModelProto:
        nodes = self._nodes((port.tensor for port in self._outputs), self._names)
        for port in self._outputs:
            nodes.append(helper.make_node("Identity", [self._names[port.tensor]], [port.name]))
        ports = ([port.info for port in side] for side in (self._inputs, self._outputs))
        graph = helper.make_graph(nodes, title, next(ports), next(ports), self._constants)
        opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, **fields)
        helper.set_model_props(model, dict(metadata))
        return model

    def _nodes(self, wanted: Iterable[Tensor], names: dict[Tensor, str]) -> list[onnx.NodeProto]:
        """With a stack of its own, since a deep tree would overflow Python's."""
        nodes, stack = [], list(wanted)
        while stack:
            tensor = stack[-1]
            if waiting := [each for each in tensor.inputs if each not in names]:
                stack += reversed(waiting)
            elif stack.pop() not in names:
                names[tensor] = name = next(self._fresh)
                if tensor.op == "Constant":
                    self._constants.append(
                        numpy_helper.from_array(tensor.attributes["value"], name)
                    )
                else:
                    nodes.append(self._node(tensor, names))
        return nodes

    def _node(self, tensor: Tensor, names: dict[Tensor, str]) -> onnx.NodeProto:
        attributes = {name: _attribute(value) for name, value in tensor.attributes.items()}
        if tensor.op == "Scan":
            attributes = {"body": self._body(names, **attributes), "num_scan_inputs": 1}
        if tensor.op == "Identity" and "doc_string" in attributes:
            self.held.append(attributes["doc_string"])
        domain = "" if onnx.defs.has(tensor.op) else "ai.onnx.ml"
        least = onnx.defs.get_schema(tensor.op, _OPSETS[domain], domain).min_output
        outputs = [names[tensor], *(next(self._fresh) for _ in range(least - 1))]
        inputs = [names[each] for each in tensor.inputs]
        return helper.make_node(tensor.op, inputs, outputs, domain=domain, **attributes)

    def _body(self, outer: dict[Tensor, str], row: Tensor, body: Tensor) -> onnx.GraphProto:
        names = {**outer, row: next(self._fresh)}
        nodes = self._nodes([body], names)
        first, last = (
            helper.make_tensor_value_info(names[each], onnx.TensorProto.DOUBLE, [None])
            for each in (row, body)
        )
        return helper.make_graph(nodes, "each row", [first], [last])


def _attribute(value: Any) -> Any:
    return helper.np_dtype_to_tensor_dtype(value) if isinstance(value, np.dtype) else value
