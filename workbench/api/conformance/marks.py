"""Checking that marks have the shapes that the canvas expects."""

from collections.abc import Iterable, Mapping

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.conformance.faults import Fault, labels, numbers, require
from workbench.api.marks import (
    Arrow,
    Contours,
    Custom,
    Ellipse,
    Handles,
    Hatch,
    Hyperplane,
    Mark,
    Panel,
    Path,
    Points,
    Region,
)


def check_marks(marks: Iterable[object], queries: Floats, classes: int | None) -> None:
    """`classes` is how many there are, or None for clusters."""
    for mark in marks:
        if not isinstance(mark, Mark):
            raise Fault(f"gave a {type(mark).__name__}, which is not a mark")
        name = type(mark).__name__
        _check_geometry(mark, name, queries)
        if isinstance(mark, Points | Handles) and mark.groups is not None:
            labels(mark.groups, len(mark.X), classes, f"{name}.groups")
        if (group := getattr(mark, "group", None)) is not None:
            labels([group], 1, classes, f"{name}.group")
        if isinstance(mark, Custom | Panel):
            require(_is_plain(mark.data), f"gave {name}.data that is not plain data")


def _check_geometry(mark: Mark, name: str, queries: Floats) -> None:
    count, width = queries.shape
    if isinstance(mark, Points | Handles | Path | Custom):
        numbers(mark.X, (None, width), f"{name}.X")
    elif isinstance(mark, Region):
        numbers(mark.normals, (len(mark.offsets), width), "Region.normals")
        numbers(mark.offsets, (None,), "Region.offsets")
    elif isinstance(mark, Ellipse):
        numbers(mark.mean, (width,), "Ellipse.mean")
        numbers(mark.covariance, (width, width), "Ellipse.covariance")
    elif isinstance(mark, Hyperplane | Arrow):
        numbers(mark.normal, (width,), f"{name}.normal")
        numbers(mark.offset, (), f"{name}.offset")
    elif isinstance(mark, Contours | Hatch):
        numbers(np.nan_to_num(mark.function(queries)), (count,), f"a {name}.function's result")
    if isinstance(mark, Contours):
        numbers(mark.levels, (None,), "Contours.levels")


def _is_plain(value: object) -> bool:
    if isinstance(value, Mapping):
        return all(map(_is_plain, value.items()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, np.ndarray):
        return not value.dtype.hasobject
    return isinstance(value, str | int | float | np.generic | None)
