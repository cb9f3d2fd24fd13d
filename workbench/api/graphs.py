"""How a classifier describes its calculation, so that it can leave as ONNX or as a formula."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from workbench.api.arrays import Floats

# Added to the winner of a tied vote, so that the likeliest class is the predicted one.
CASTING_VOTE = 1e-9
_UFUNCS = {
    "add": "Add", "subtract": "Sub", "multiply": "Mul", "divide": "Div", "matmul": "MatMul",
    "power": "Pow", "maximum": "Max", "minimum": "Min", "absolute": "Abs", "negative": "Neg",
    "exp": "Exp", "log": "Log", "sqrt": "Sqrt", "tanh": "Tanh", "floor": "Floor", "isnan": "IsNaN",
    "equal": "Equal", "less": "Less", "less_equal": "LessOrEqual", "greater": "Greater",
    "greater_equal": "GreaterOrEqual",
}  # fmt: skip


def _operator(op: str, reflected: bool = False) -> Callable[["Tensor", Any], "Tensor"]:
    def method(self: "Tensor", other: Any) -> "Tensor":
        return Tensor.of(other).apply(op, self) if reflected else self.apply(op, other)

    return method


def _reduction(op: str) -> Callable[["Tensor", int], "Tensor"]:
    return lambda self, axis: self.apply(op, [axis], keepdims=1)


@dataclass(frozen=True, eq=False, repr=False)
class Tensor:
    """An array that has no values yet. Arithmetic on it is recorded as ONNX operators.

    NumPy's common functions of single cells, such as `np.exp` and `np.maximum`, work on it too.
    A bare number counts as a float64, and a list or an array keeps its own type.
    """

    op: str
    inputs: tuple["Tensor", ...] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(value: "Tensor | ArrayLike") -> "Tensor":
        """A constant, such as a table to `take` from."""
        if isinstance(value, Tensor):
            return value
        array = np.asarray(value, np.float64 if type(value) is int else None)
        return Tensor("Constant", attributes={"value": array})

    def apply(self, op: str, *others: "Tensor | ArrayLike", **attributes: Any) -> "Tensor":
        """The first output of any ONNX operator of opset 18, or of `ai.onnx.ml` 2."""
        return Tensor(op, (self, *map(Tensor.of, others)), attributes)

    def holding(self, what: str) -> "Tensor":
        """The same, marked as giving training rows away. The user is told `what` it holds."""
        return Tensor("Identity", (self,), {"doc_string": what})

    def each_row(self, function: Callable[["Tensor"], "Tensor"]) -> "Tensor":
        """Apply `function` to one row at a time, which saves memory. It takes and gives 1 × n."""
        row = Tensor("Row")
        body = function(row.reshape(1, -1)).reshape(-1)
        padded = self.apply("Pad", [0, 0, 1, 0])  # onnxruntime cannot scan no rows at all.
        return Tensor("Scan", (padded,), {"row": row, "body": body}).apply("Slice", [0], [-1])

    def reshape(self, *shape: int) -> "Tensor":
        """A size of 0 keeps that axis as it is, so `reshape(0, …)` keeps the rows."""
        return self.apply("Reshape", shape)

    def take(self, indexes: "Tensor | ArrayLike", axis: int = 0) -> "Tensor":
        return self.apply("Gather", indexes, axis=axis)

    def astype(self, dtype: type) -> "Tensor":
        return self.apply("Cast", to=np.dtype(dtype))

    def where(self, if_true: "Tensor | ArrayLike", if_false: "Tensor | ArrayLike") -> "Tensor":
        return self.apply("Where", if_true, if_false)

    def argmax(self, axis: int) -> "Tensor":
        """The first of the largest. Unlike `sum`, `max` and `min`, it drops the axis."""
        return self.apply("ArgMax", axis=axis, keepdims=0)

    def softmax(self) -> "Tensor":
        return self.apply("Softmax", axis=-1)

    def log_sum_exp(self, axis: int) -> "Tensor":
        highest = self.max(axis)
        return highest + (self - highest).apply("Exp").sum(axis).apply("Log")

    sum, max, min = _reduction("ReduceSum"), _reduction("ReduceMax"), _reduction("ReduceMin")
    __add__, __radd__ = _operator("Add"), _operator("Add", True)
    __sub__, __rsub__ = _operator("Sub"), _operator("Sub", True)
    __mul__, __rmul__ = _operator("Mul"), _operator("Mul", True)
    __truediv__, __rtruediv__ = _operator("Div"), _operator("Div", True)
    __matmul__, __pow__ = _operator("MatMul"), _operator("Pow")
    __lt__, __le__ = _operator("Less"), _operator("LessOrEqual")
    __gt__, __ge__ = _operator("Greater"), _operator("GreaterOrEqual")
    __and__, __or__ = _operator("And"), _operator("Or")
    equals = _operator("Equal")

    def __neg__(self) -> "Tensor":
        return self.apply("Neg")

    def __abs__(self) -> "Tensor":
        return self.apply("Abs")

    def __bool__(self) -> bool:
        raise TypeError("a Tensor has no values yet; use its `where` in place of `if`")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **more: Any) -> Any:
        if ufunc is np.square:
            return self * self
        if method != "__call__" or more or ufunc.__name__ not in _UFUNCS:
            raise TypeError(f"a Tensor cannot record np.{ufunc.__name__}; use its `apply`")
        return Tensor.of(inputs[0]).apply(_UFUNCS[ufunc.__name__], *inputs[1:])


@runtime_checkable
class HasGraph(Protocol):
    def graph(self, X: Tensor) -> Tensor:
        """Rows × classes: `predict_proba`, or scores if there is none. The largest wins."""


@dataclass(frozen=True, eq=False)
class Linear:
    """The sums `(X − origin) @ weights + bias`, and the way that they decide.

    Attributes:
        weights: Features × classes, or for `"pairs"` features × the pairs of classes.
        rule: `"largest"`: that sum wins. `"softmax"`: the sums' softmax gives the probabilities.
            `"pairs"`: each pair, in the order of `itertools.combinations`, votes for its first
            class if its sum is above 0. The most votes win, and then the largest total of sums.
        sharpness: For `"pairs"` with probabilities, a factor for each class that may win. They are
            the softmax of that × each class's least sum, with the winner's put just above the rest.
    """

    origin: Floats
    weights: Floats
    bias: Floats
    rule: Literal["largest", "softmax", "pairs"] = "largest"
    sharpness: Floats | None = None

    def graph(self, X: Tensor) -> Tensor:
        sums = (X - self.origin) @ self.weights + self.bias
        if self.rule == "pairs":
            return self._vote(sums)
        return sums.softmax() if self.rule == "softmax" else sums

    def _vote(self, sums: Tensor) -> Tensor:
        classes = np.arange(math.isqrt(2 * len(self.bias)) + 1)
        signs = np.sign(classes - classes[:, None]).astype(float)
        places = np.zeros(signs.shape, np.int64)
        places[signs > 0] = np.arange(len(self.bias))
        f: Tensor = sums.take(places + places.T, axis=1) * signs
        total = f.sum(2)
        votes = ((f > 0).astype(float).sum(2) + total / (3 * (abs(total) + 1))).reshape(
            0, len(signs)
        )
        if self.sharpness is None:
            return votes
        least = (f + np.where(signs, 0, np.inf)).min(2).reshape(0, len(signs))
        winner = votes.argmax(1).reshape(0, 1)
        lifted = winner.equals(classes).where(least.max(1) + CASTING_VOTE, least)
        return (Tensor.of(self.sharpness).take(winner) * lifted).softmax()


@runtime_checkable
class HasLinear(Protocol):
    def linear(self) -> Linear | None:
        """The whole model, or None if these settings do not make it linear. It needs no `graph`."""
