"""True Gaussians as a user gives them: typed in, or shaped on only some of their features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.data.column import as_number
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.simulation.mixture import class_names
from workbench.data.truth import Source, Truth


def as_source(class_name: str, mean: ArrayLike, covariance: ArrayLike, weight: float) -> Source:
    rows = np.asarray(covariance, float).tolist()
    return Source(
        class_name, tuple(np.asarray(mean, float).tolist()), tuple(map(tuple, rows)), weight
    )


def marginal(truth: Truth, features: Sequence[str]) -> Truth | None:
    """The densities of these features, in this order. None unless the truth has them all."""
    if not features or not set(features) <= set(truth.features):
        return None
    kept = [truth.features.index(name) for name in features]
    sources = (
        as_source(
            each.class_name,
            np.take(each.mean, kept),
            np.array(each.covariance)[np.ix_(kept, kept)],
            each.weight,
        )
        for each in truth.sources
    )
    return replace(truth, features=tuple(features), sources=tuple(sources))


def known_truth(data: Dataset) -> Truth | None:
    """The true densities of the dataset's chosen features and classes, if they are known."""
    if not data.truth or not set(class_names(data.truth)) <= set(data.classes):
        return None
    are_numbers = all(column.is_number for column in data.features)
    return marginal(data.truth, [column.name for column in data.features]) if are_numbers else None


def with_marginal(whole: Source, kept: Sequence[int], part: Source) -> Source:
    """`whole`, moved and stretched so that its features `kept` are distributed as `part`.

    The other features keep their means, their spreads and their correlations with these.
    """
    mean, covariance, block = np.array(whole.mean), np.array(whole.covariance), np.ix_(kept, kept)
    if len(kept) < len(mean):
        stretch = np.eye(len(mean))
        stretch[block] = _root(part.covariance) @ np.linalg.inv(_root(covariance[block]))
        covariance = stretch @ covariance @ stretch.T
    mean[list(kept)], covariance[block] = part.mean, part.covariance
    return as_source(part.class_name, mean, (covariance + covariance.T) / 2, part.weight)


def _root(covariance: ArrayLike) -> NDArray[np.float64]:
    return np.linalg.cholesky(np.asarray(covariance, float))


def typed_number(text: str, what: str) -> float:
    """A decimal, or a fraction such as 1/2, as slides often have."""
    parts = [as_number(part) for part in text.replace("−", "-").split("/")]
    top, bottom, *more = *parts, 1.0
    if top is None or not bottom or len(more) > 1 or abs(top / bottom) > MAX_MAGNITUDE:
        raise InputError(f"{what} must be a number, such as 2.5 or 1/2, not “{text.strip()}”.")
    return top / bottom


def checked(source: Source) -> Source:
    """A source of one or two features that can be sampled. Raises if it cannot."""
    if not source.class_name:
        raise InputError("It needs a class.")
    if source.weight <= 0:
        raise InputError(f"Its weight must be above 0, not {source.weight:g}.")
    variances = np.diag(source.covariance)
    if variances.min() <= 0:
        raise InputError(
            f"Σ is not positive definite: a variance must be above 0, not {variances.min():g}."
        )
    limit = float(np.sqrt(variances).prod())
    if len(variances) == 2 and abs(between := source.covariance[0][1]) >= limit * (1 - 1e-9):
        raise InputError(
            f"Σ is not positive definite: with variances of {variances[0]:g} and "
            f"{variances[1]:g}, the covariance must lie strictly between −{limit:.6g} and "
            f"{limit:.6g}, and it is {between:g}."
        )
    return source
