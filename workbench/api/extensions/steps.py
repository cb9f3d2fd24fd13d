"""Pipeline steps, which change the columns that any model sees."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from workbench.api.arrays import Floats
from workbench.api.extensions.base import Extension
from workbench.api.training import TrainingSet


class Transform(Protocol):
    """A fitted step. It may also have `names` for its columns, and `graph(X)` for ONNX."""

    def transform(self, X: Floats) -> Floats:
        """The new columns of these rows."""


@dataclass(frozen=True, eq=False)
class LinearMap:
    """The step `(X - origin) @ axes`. Models keep their marks, ONNX files and formulas with it."""

    origin: Floats
    axes: Floats
    names: Sequence[str] = ()

    def transform(self, X: Floats) -> Floats:
        return (X - self.origin) @ self.axes


@dataclass(frozen=True, kw_only=True)
class PipelineStep(Extension):
    """A step between the scaling and the model. Its id is a parameter of every model.

    Attributes:
        fit: `fit(data, value)` learns a `Transform` from training rows, and the parameter's value.
        setting: What that value is: a switch, if None; a number within `(low, high)`, which is
            whole if they are; or a count of `"columns"`, which can be `auto`.
    """

    noun = "step"

    fit: Callable[[TrainingSet, Any], Transform]
    setting: tuple[int, int] | tuple[float, float] | Literal["columns"] | None = None

    def check(self) -> None:
        ends = self.setting
        if isinstance(ends, tuple) and not -math.inf < ends[0] < ends[1] < math.inf:
            raise ValueError("its setting must run from a lower number to a higher one")
