"""The functions that `import workbench` offers. Models run in the caller's own process."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.data.contrast import Difference, contrast_rows
from workbench.data.dataset import Dataset
from workbench.data.edits import for_clustering
from workbench.data.errors import InputError
from workbench.data.reading import ReadOptions
from workbench.evaluation import comparison
from workbench.evaluation.clusters import quality
from workbench.evaluation.clusters.profiles import ProfiledClustering, profile
from workbench.evaluation.clusters.stability import stability_work
from workbench.evaluation.features.importance import Importance, importance_work
from workbench.evaluation.leaderboard import Leaderboard, leaderboard_work
from workbench.evaluation.review import novelty
from workbench.evaluation.review.findings import Review, review
from workbench.jobs.errors import ModelError
from workbench.jobs.scheduler import Scheduler
from workbench.models import fitting
from workbench.models.decisions import Cost, DecisionRule, Rank, Threshold
from workbench.models.fitted import FittedModel
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.settings import check
from workbench.pictures.picture import region_labels
from workbench.pictures.shares import Shares, shares_of
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport
from workbench.pictures.views import Axes
from workbench.project.opening import load_data
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec

__all__ = [
    "Dataset",
    "InputError",
    "ModelError",
    "cluster",
    "compare",
    "contrast",
    "decision_map",
    "errors",
    "explain",
    "fit",
    "importance",
    "leaderboard",
    "load",
    "unusual",
]

_MOST_PIXELS = 10**8


def load(
    path: str | os.PathLike[str],
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    dataset: str | None = None,
    keep: Sequence[str] = (),
    split_copies: bool = False,
    reload: bool | str | os.PathLike[str] = False,
    **options: Any,
) -> Dataset:
    """Read a table, or a dataset of a `.pwb` project. What is not given is worked out.

    If several columns may be the class, the dataset has `class_candidates` and no class column,
    and classifiers refuse it.

    Args:
        target: The class column, or "" for none.
        group: Rows that share this column's value stay on one side of every split; "" for none.
        dataset: Which dataset of a project, by name.
        keep: Columns to use as features, though they look like ids or leaks.
        split_copies: Let copied rows fall on both sides of a split.
        reload: Read a project's table again, or this file in its place. Otherwise a table that
            has changed gives a warning.
        options: `encoding`, `separator`, `decimal`, `header`, `missing`, `text_columns`, `sheet`,
            and `missing_in`, as in `{"age": [-1]}`.
    """
    roles: dict[str, Any] = {"target": target, "features": features, "group": group}
    roles |= {"keep": keep, "split_copies": split_copies}
    said: list[str] = []
    roles |= {"reload": reload if isinstance(reload, bool) else Path(reload), "tell": said.append}
    data = load_data(Path(path), ReadOptions(**options), dataset=dataset, **roles)
    for sentence in said:
        warnings.warn(sentence, stacklevel=2)
    return data


def fit(spec: str, data: Dataset) -> FittedModel:
    """Fit a classifier or clusterer, given as in `"svm:kernel=rbf,C=10"`."""
    parsed = ModelSpec.parse(spec)
    request = FitRequest(parsed, data, catalog_for([parsed]))
    if request.is_clusterer:
        request = replace(request, data=for_clustering(data))
    return fitting.fit(request)


def cluster(spec: str, data: Dataset, *, stability: bool = False) -> ProfiledClustering:
    """Find clusters, and name and profile each. `stability` refits to resamples of the rows."""
    parsed, scheduler = ModelSpec.parse(spec), Scheduler()
    request = FitRequest(parsed, for_clustering(data), catalog_for([parsed]))
    check(request, "clusterer")
    found = profile(request, quality.cluster(request))
    if not stability:
        return found
    return found.with_stability(scheduler.wait(scheduler.start(stability_work(request, found))))


def compare(
    specs: Iterable[str] | str,
    data: Dataset,
    *,
    folds: int | str | None = None,
    repeats: int = 1,
    holdout: float | None = None,
    test: Dataset | None = None,
    seed: int = 0,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    reject: float = 0.0,
    threshold: Mapping[Any, float] | None = None,
    rank: Rank | None = None,
) -> comparison.Comparison:
    """Score classifiers on the same splits: by default, stratified 10-fold cross-validation.

    Args:
        specs: Such as `["lda", "knn:k=5"]`.
        folds, holdout, test: One of: a number of folds or `"loo"`; a share of the rows; a dataset.
        costs: The cost of each `(true class, predicted class)` that is not 1 for a mistake.
        reject: A row whose likeliest class is less probable than this gets no answer.
        threshold: One class, and the probability from which it is the answer: `{"Yes": 0.3}`.
        rank: The score that picks the best: `error`, `balanced`, `auc`, `log-loss` or `cost`.
    """
    parsed = [ModelSpec.parse(spec) for spec in ([specs] if isinstance(specs, str) else specs)]
    protocol = Resampling().chosen(folds, repeats, holdout, test is not None, seed)
    rule = _rule(data, costs, reject, threshold, rank)
    shared = data, catalog_for(parsed), protocol, test, rule
    return comparison.compare([FitRequest(spec, *shared) for spec in parsed], Scheduler())


def _rule(
    data: Dataset,
    costs: Mapping[tuple[Any, Any], float] | None,
    reject: float,
    threshold: Mapping[Any, float] | None,
    rank: Rank | None,
) -> DecisionRule:
    names = {value: name for name, value in data.label_values.items()}
    priced = tuple(
        Cost(names.get(true, str(true)), names.get(predicted, str(predicted)), cost)
        for (true, predicted), cost in (costs or {}).items()
    )
    cuts = [Threshold(names.get(each, str(each)), at) for each, at in (threshold or {}).items()]
    if cuts[1:]:
        raise InputError("Only one class can have a threshold.")
    return DecisionRule(priced, reject, cuts[0] if cuts else None, rank)


def leaderboard(
    data: Dataset,
    spec: str = "best",
    *,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    rank: Rank | None = None,
) -> Leaderboard:
    """The models that a search tries inside the rows, best first. `compare` tests the search."""
    parsed, rule = ModelSpec.parse(spec), _rule(data, costs, 0.0, None, rank)
    rule.check(data.classes)
    check(request := FitRequest(parsed, data, catalog_for([parsed]), rule=rule), "classifier")
    scheduler = Scheduler()
    return scheduler.wait(scheduler.start(leaderboard_work(request)))


def errors(result: comparison.Comparison) -> Review:
    """The `suspects` of a comparison, and the unlabelled rows most `worth_labelling`."""
    return review(result, Scheduler())


def unusual(model: FittedModel, new: Dataset) -> list[str | None]:
    """For each new row, what makes it unlike the model's training rows, or None."""
    if not isinstance(new, Dataset):
        raise InputError("The new rows must be a Dataset, from load or Dataset.from_arrays.")
    flags = novelty.unusual(model, new)
    return [flags.text(row) or None for row in range(len(new))]


def contrast(data: Dataset, rows: ArrayLike) -> list[Difference]:
    """How some rows, given as indexes or a mask, differ from the rest, largest effect first."""
    try:
        return contrast_rows(data, np.asarray(rows, None if np.size(rows) else np.intp))
    except IndexError as error:
        raise InputError(f"These are not rows of {data.name}: {error}.") from None


def importance(
    spec: str,
    data: Dataset,
    *,
    folds: int | str | None = None,
    holdout: float | None = None,
    test: Dataset | None = None,
    seed: int = 0,
) -> Importance:
    """Rank the columns by the AUC that a classifier loses on held-out rows without each."""
    parsed = ModelSpec.parse(spec)
    protocol = Resampling().chosen(folds, None, holdout, test is not None, seed)
    check(request := FitRequest(parsed, data, catalog_for([parsed]), protocol, test), "classifier")
    scheduler = Scheduler()
    return scheduler.wait(scheduler.start(importance_work(request)))


def explain(model: FittedModel, X: Dataset | ArrayLike, row: int = 0) -> Shares:
    """Each column's share in the model's answer for one row of `X`, counted from 0."""
    matrix = model.encode(X)
    if not 0 <= row < len(matrix):
        raise InputError(f"The row must be from 0 to {len(matrix) - 1:,}, not {row}.")
    return next(filter(None, shares_of(model, matrix[row])))


def decision_map(
    model: FittedModel,
    bounds: Sequence[float],
    size: Sequence[int],
    features: Sequence[str] = (),
) -> NDArray[np.int16]:
    """A `height × width` array of indexes into `model.classes`, with row 0 at `y0`.

    These are the canvas's regions. If the model looks at more than the two `features`, they are
    its answers at the data's rows, smoothed.

    Args:
        bounds, size: `(x0, x1, y0, y1)` and `(width, height)`. Categories stand at 0, 1, ….
        features: The names of the two axes. By default the model's first two, numbers before text.
    """
    x0, x1, y0, y1 = map(float, bounds)
    width, height = map(int, size)
    if not np.isfinite([x1 - x0, y1 - y0]).all() or x0 == x1 or y0 == y1:
        raise InputError(f"The bounds must enclose a finite area, unlike {tuple(bounds)}.")
    if min(width, height) < 1 or width * height > _MOST_PIXELS:
        raise InputError(f"A map has 1 to {_MOST_PIXELS:,} pixels, not {width} × {height}.")
    own = sorted(model.features, key=lambda name: name not in model.encoding.numeric)
    data, names = model.data, tuple(features or (own[:2] if len(own) > 1 else ()))
    if names and not len(names) == len({c.name for c in data.features} & set(names)) == 2:
        raise InputError(f"The axes must be two of the model's features, unlike {names}.")
    x, y = names or (None, None)
    view = Axes(x=x, y=y).resolved(data).view(data)
    return region_labels(
        ShownModel(model, DecisionRule()), view, Viewport(x0, x1, y0, y1, width, height)
    )
