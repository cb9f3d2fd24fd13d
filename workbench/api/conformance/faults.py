"""Collecting what is wrong, so that one fault does not hide the next."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.tracebacks import authors_traceback


class Fault(Exception):
    """The message completes a sentence that starts with the name of a method."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Fault(fault)


class Faults:
    def __init__(self) -> None:
        self.found: list[str] = []
        self.tracebacks: list[str] = []

    @contextmanager
    def during(self, action: str) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self.found.append(f"{action} {str(fault).rstrip('.')}.")
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}, line {frame.lineno}"
            self.found.append(f"{action} raised {type(error).__name__}: {error} ({place}).")
            self.tracebacks += filter(None, [authors_traceback(error)])


def numbers(answer: Any, shape: tuple[int | None, ...], what: str = "an array") -> Floats:
    """`answer` as an array without NaN. None in `shape` stands for any length."""
    array = np.asarray(answer)
    require(array.dtype.kind in "iubf", f"gave {what} that does not hold numbers")
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    expected = str(shape).replace("None", "n")
    require(fits, f"gave {what} of the shape {array.shape}, not {expected}")
    require(not np.isnan(array).any(), f"gave {what} with NaN")
    return array.astype(np.float64)


def labels(answer: Any, count: int, classes: int | None, what: str = "labels") -> Ints:
    """`classes` is how many there are, or None for clusters, which may also be noise."""
    array = numbers(answer, (count,), what)
    lowest, beyond = (-1, np.inf) if classes is None else (0, classes)
    unknown = array[(array < lowest) | (array >= beyond) | (array != array.round())]
    if len(unknown):
        raise Fault(f"gave {what} with the unknown value {unknown[0]:g}")
    return array.astype(np.intp)
