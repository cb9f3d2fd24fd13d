"""How a derived column is computed, so that it can follow edits and be made for new rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.data.limits import MAX_MAGNITUDE

Operation = Literal["log", "square", "product", "ratio"]
FUNCTIONS: dict[Operation, np.ufunc] = {
    "log": np.log,
    "square": np.square,
    "product": np.multiply,
    "ratio": np.divide,
}


@dataclass(frozen=True)
class Formula:
    operation: Operation
    operands: tuple[str, ...]

    def __call__(self, *values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Missing where the result is impossible or too large."""
        with np.errstate(all="ignore"):
            result = FUNCTIONS[self.operation](*values)
        return np.where(np.abs(result) <= MAX_MAGNITUDE, result, np.nan)
