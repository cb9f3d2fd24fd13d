"""The steps that treat categories as categories: finding flags, and keeping what is missing."""

from dataclasses import replace

import numpy as np

from workbench.api.arrays import Bools, Floats
from workbench.models.pipeline import TrainingRows, Widen


def are_flags(X: Floats) -> Bools:
    """Whether each column holds both 0 and 1, and no other number."""
    flags: Bools = np.isin(X[0], (0, 1)) | np.isnan(X[0])  # The first row rules out most.
    zero, one, missing = (suspects := X[:, flags]) == 0, suspects == 1, np.isnan(suspects)
    flags[flags.copy()] = (zero | one | missing).all(axis=0) & zero.any(axis=0) & one.any(axis=0)
    return flags


def find_flags(rows: TrainingRows) -> tuple[None, TrainingRows]:
    """A column of numbers that holds just 0 and 1 is a category that someone has encoded."""
    is_flag = are_flags(rows.X)
    is_flag[[column for span in rows.categories for column in span]] = False
    flags = (range(column, column + 1) for column in np.flatnonzero(is_flag).tolist())
    categories = tuple(sorted((*rows.categories, *flags), key=lambda span: span.start))
    return None, replace(rows, categories=categories)


def forget_categories(rows: TrainingRows) -> tuple[None, TrainingRows]:
    return None, replace(rows, categories=())


def keep_missing(rows: TrainingRows) -> tuple[Widen | None, TrainingRows]:
    """Where training rows lack a category, "missing" becomes one more, with its own column.

    One column cannot tell three values apart, so a feature that had just one gains two.
    """
    gappy = tuple(span for span in rows.categories if np.isnan(rows.X[:, span.start]).any())
    if not gappy:
        return None, rows
    added, names = np.zeros(len(rows.names) + 1, np.intp), [[name] for name in rows.names]
    for span in gappy:
        last = rows.names[span[-1]]
        others = [rows.opposites.get(last, f"not {last}")] if len(span) == 1 else []
        names[span[-1]] += [*others, f"{last.partition('=')[0]} missing"]
        added[span.stop] = len(others) + 1
    places = np.arange(len(added)) + added.cumsum()
    widening = Widen(gappy, places)
    flat = tuple(name for each in names for name in each)
    return widening, rows.moved(widening.forward(rows.X), flat, places)
