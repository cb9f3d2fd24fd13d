"""A plugin's model with its preprocessing, and a check on everything that it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.data.derived import unseen_categories, with_derived
from workbench.data.errors import warn
from workbench.jobs.errors import ModelError, blamed_on
from workbench.models.encoding import Encoding
from workbench.models.pipeline import Pipeline
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.spec import ModelSpec

NOISE = -1


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A model with its pipeline, as `fit` returns it.

    `predict` and `predict_proba` are for users, and warn of unseen categories. The other methods
    take an encoded matrix in the data's units, and number the classes by their place in `classes`.

    Attributes:
        spec: With every `auto` replaced by the value chosen.
        model: What the plugin returned.
        rows: The rows of `data` that it was trained on.
        classes: The classes that had training rows, or the clusters 0, 1, ….
        codes: The place of each of `classes` in the dataset's own list.
        cluster_numbers: The number shown for each of the plugin's clusters: by first appearance.
        priors: The probability that it assumes for each of `classes`.
        prior_ratio: Chosen priors over the shares that the plugin saw, if the engine applies them.
        chosen: What `auto` picked, by parameter.
        features: The table's columns that it looks at, in the table's order.
        drawn: If classes were balanced by repeating or dropping rows, those that the plugin saw.
    """

    spec: ModelSpec
    info: AlgorithmInfo
    model: Any
    encoding: Encoding
    pipeline: Pipeline
    data: Dataset
    rows: Ints
    classes: NDArray[Any]
    codes: Ints
    notices: tuple[str, ...] = ()
    cluster_numbers: Ints | None = None
    priors: Floats | None = None
    prior_ratio: Floats | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    drawn: Ints | None = None

    def __repr__(self) -> str:
        return f"<{self.spec} fitted to {len(self.rows):,} rows of {self.data.name}>"

    def predict(self, X: Dataset | ArrayLike) -> NDArray[Any]:
        """The class or cluster of each row. A `Dataset`'s columns are matched by name."""
        indexes = self.decide(self._encode_and_warn(X))
        return indexes if self.is_clusterer else self.classes[indexes]

    def predict_proba(self, X: Dataset | ArrayLike) -> Floats | None:
        """Rows × `classes`, or None if the model has no probabilities or memberships."""
        return self.probabilities(self._encode_and_warn(X))

    def _encode_and_warn(self, X: Dataset | ArrayLike) -> Floats:
        if isinstance(table := self.encoding.parse(X), Dataset):
            for sentence in unseen_categories(self.data, table):
                warn(sentence)
        return self.encode(table)

    def encode(self, X: Dataset | ArrayLike) -> Floats:
        """The matrix of these rows. A dataset gets the derived features that it lacks."""
        return self.encoding.encode(with_derived(X, self.data) if isinstance(X, Dataset) else X)

    @property
    def is_clusterer(self) -> bool:
        return self.info.kind == "clusterer"

    @property
    def class_names(self) -> list[str]:
        """A classifier's `classes` as the dataset names them."""
        return [self.data.classes[code] for code in self.codes]

    @property
    def given_rows(self) -> Ints:
        """The row of `data` behind each row that the plugin saw."""
        return self.rows if self.drawn is None else self.drawn

    def can(self, ability: str) -> bool:
        return callable(getattr(self.model, ability, None))

    def call(self, ability: str, *arguments: Any) -> Any:
        with blamed_on(self.info.blame, ability):
            return getattr(self.model, ability)(*arguments)

    @property
    def has_probabilities(self) -> bool:
        return self.can("memberships" if self.is_clusterer else "predict_proba")

    def decide(self, matrix: Floats) -> Ints:
        if not self.can("predict"):
            raise ModelError(f"{self.info.blame} labels its own rows, and cannot place new ones.")
        if not len(matrix):
            return np.empty(0, np.intp)
        if self.prior_ratio is not None and (posteriors := self.probabilities(matrix)) is not None:
            likeliest: Ints = posteriors.argmax(axis=1)
            return likeliest
        answer = self.call("predict", self.pipeline(matrix))
        limit = None if self.is_clusterer else len(self.classes)
        return self.shown(checked_labels(answer, len(matrix), limit, self.info, "predict"))

    def probabilities(self, matrix: Floats) -> Floats | None:
        ability = "memberships" if self.is_clusterer else "predict_proba"
        table = self._table(ability, matrix)
        if table is None:
            return None
        if table.min(initial=0) < -1e-9 or np.abs(table.sum(axis=1) - 1).max(initial=0) > 1e-4:
            raise ModelError(f"{self.info.blame}: the rows from {ability} do not each sum to 1.")
        if self.prior_ratio is not None:
            table = table * self.prior_ratio
            table /= table.sum(axis=1, keepdims=True)
        return table

    def scores(self, matrix: Floats) -> Floats | None:
        """Something to rank rows by: probabilities if there are any, or else scores."""
        if self.has_probabilities:
            return self.probabilities(matrix)
        return self._table("scores", matrix)

    def support(self, matrix: Floats) -> Floats:
        """Something to average over rows: probabilities if there are any, or else votes."""
        if (table := self.probabilities(matrix)) is not None:
            return table
        return np.asarray(self.decide(matrix)[:, None] == np.arange(len(self.classes)), np.float64)

    def log_densities(self, matrix: Floats) -> Floats | None:
        # A step that bends the space changes volumes by amounts that are not known.
        table = None if self.pipeline.is_opaque else self._table("log_densities", matrix)
        return None if table is None else table - self.pipeline.units.log_volume

    def _table(self, ability: str, matrix: Floats) -> Floats | None:
        if not self.can(ability):
            return None
        if not len(matrix):
            return np.empty((0, len(self.classes)))
        answer = self.call(ability, self.pipeline(matrix))
        with blamed_on(self.info.blame, ability):
            table = np.asarray(answer, dtype=np.float64)
        # A mixture may have components that win no row, so a clusterer's table can be wider.
        width = table.shape[1] if self.is_clusterer and table.ndim == 2 else 0
        expected = (len(matrix), max(width, len(self.classes)))
        if table.shape != expected:
            raise ModelError(
                f"{self.info.blame}: {ability} returned the shape {table.shape}, not {expected}."
            )
        if np.isnan(table).any():
            raise ModelError(f"{self.info.blame}: {ability} returned NaN.")
        return table[:, self.shown_order(width)] if self.is_clusterer else table

    def shown(self, groups: Ints) -> Ints:
        """The plugin's class or cluster numbers as the user sees them."""
        numbers = self.cluster_numbers
        if numbers is None or not len(numbers):
            return groups
        known = (groups >= 0) & (groups < len(numbers))
        return np.where(known, numbers.take(groups, mode="clip"), groups)

    def shown_order(self, count: int) -> Ints:
        """Sorts anything that the plugin lists by cluster into the order that the user sees."""
        return np.argsort(self.shown(np.arange(count)))

    @cached_property
    def labels(self) -> Ints:
        """A clusterer's cluster for each training row, or `NOISE`."""
        return self.shown(cluster_labels(self.model, len(self.rows), self.info))

    @property
    def weights(self) -> Floats:
        """A classifier's priors, or the share of the rows in each cluster."""
        if self.priors is not None:
            return self.priors
        return np.bincount(self.labels[self.labels >= 0]) / len(self.labels)

    @cached_property
    def stats(self) -> dict[str, float]:
        with blamed_on(self.info.blame, "stats"):
            stats = {str(k): float(v) for k, v in dict(getattr(self.model, "stats", {})).items()}
        return {name: value for name, value in stats.items() if np.isfinite(value)}

    @property
    def in_use(self) -> dict[str, Any]:
        """What unset and `auto` parameters came to: words, numbers, or lists of numbers."""
        with blamed_on(self.info.blame, "in_use"):
            own = {
                str(name): str(value) if isinstance(value, str) else np.array(value, float).tolist()
                for name, value in dict(getattr(self.model, "in_use", {})).items()
                if value is not None
            }
        return {**own, **self.chosen}


def cluster_labels(model: object, count: int, info: AlgorithmInfo) -> Ints:
    with blamed_on(info.blame, "labels"):
        # The steps of a plain class are its own instances, which spell it as scikit-learn does.
        is_plain = hasattr(model, "labels_") and not hasattr(model, "labels")
        answer = getattr(model, "labels_" if is_plain else "labels")
    return checked_labels(answer, count, None, info, "labels")


def checked_labels(
    answer: Any, count: int, classes: int | None, info: AlgorithmInfo, source: str
) -> Ints:
    """`classes` is how many there are, or None for clusters, which may also be noise."""
    with blamed_on(info.blame, source):
        labels = np.asarray(answer)
    fault = f"{info.blame}: {source} returned"
    if labels.size == 1 and labels.item() is None:
        raise ModelError(f"{fault} None. Is a return missing?")
    if labels.shape != (count,):
        raise ModelError(f"{fault} the shape {labels.shape}, not ({count},).")
    if labels.dtype.kind == "f" and np.isnan(labels).any():
        raise ModelError(f"{fault} NaN.")
    lowest, highest = (NOISE, 2**24) if classes is None else (0, classes - 1)
    if labels.dtype.kind not in "iubf":
        unknown = labels
    elif labels.dtype.kind != "f" and lowest <= labels.min() and labels.max() <= highest:
        return labels.astype(np.intp, copy=False)
    else:
        unknown = labels[(labels < lowest) | (labels > highest) | (labels != np.round(labels))]
    if len(unknown):
        allowed = "0, 1, … or -1 for noise" if classes is None else f"0 to {highest}"
        raise ModelError(f"{fault} the unknown label “{unknown[0]}”. Labels are {allowed}.")
    return labels.astype(np.intp)
