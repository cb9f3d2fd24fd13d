"""The functions that `import workbench` offers."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.api.models import Kind
from workbench.api.searching import Rank
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.derived import unseen_categories
from workbench.data.describing.contrast import contrast_rows
from workbench.data.errors import InputError, warn
from workbench.data.notices import listed
from workbench.data.saving import replacing
from workbench.evaluation import comparison, predictions
from workbench.evaluation.clusters import quality
from workbench.evaluation.clusters.profiles import profile
from workbench.evaluation.clusters.stability import stability_work
from workbench.evaluation.declared_scores import criteria_in
from workbench.evaluation.features.importance import importance_work
from workbench.evaluation.leaderboard import leaderboard_work
from workbench.evaluation.review import novelty
from workbench.evaluation.review.findings import review
from workbench.exports.work import export_model, form_of
from workbench.jobs.scheduler import Scheduler
from workbench.models import fitting
from workbench.models.criteria import CRITERIA
from workbench.models.decisions import Cost, DecisionRule, Threshold
from workbench.models.fitted import FittedModel
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.settings import check
from workbench.pictures.picture import region_labels
from workbench.pictures.shares import shares_of
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport
from workbench.pictures.views import Axes
from workbench.registry.catalog import Catalog
from workbench.scripting.algorithms import Learner, request_for, resolve
from workbench.scripting.datasets import (
    Rows,
    as_dataset,
    as_test_set,
    caller_of,
    cells_of,
    new_rows,
)
from workbench.scripting.display import recast
from workbench.scripting.results import (
    Clusters,
    Comparison,
    Differences,
    Importance,
    Leaderboard,
    Model,
    Review,
    Shares,
)
from workbench.scripting.running import scheduler_on

_MOST_PIXELS = 10**8


def fit(spec: Learner, data: Rows, *, target: str | None = None) -> Model:
    """Fit a classifier or clusterer to a `Dataset`, or to a DataFrame whose class is `target`.

    `spec` is as in `"svm:kernel=rbf,C=10"`, or is a scikit-learn estimator or an `Algorithm`.
    """
    loaded = as_dataset(data, target)
    model = fit_kind(spec, loaded)
    if loaded is not data:
        # Nothing else would tell of them, since the caller never sees this dataset.
        for sentence in _guesses(model):
            warn(sentence)
    return model


def fit_kind(spec: Learner, data: Dataset, kind: Kind | None = None) -> Model:
    request = request_for(spec, data)
    if kind:
        check(request, kind)
    return recast(fitting.fit(request), Model)


def _guesses(model: FittedModel) -> Iterator[str]:
    data = model.data
    if data.target and (data.class_candidates or model.is_clusterer):
        yield f"“{data.target.name}” is taken as the class. Choose with target=, or target=''."
    others = (column.name for column in data.columns if column.role not in ("feature", "class"))
    if unused := [name for name in others if name not in caller_of(data).levels]:
        yield f"The features leave out {listed(unused)}. workbench.load says why."


def predict(
    model: FittedModel,
    X: Rows,
    *,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    reject: float = 0.0,
    threshold: Mapping[Any, float] | None = None,
    library: str | None = None,
) -> Any:
    """A DataFrame of the answers, probabilities and oddities of the rows, with the index of `X`.

    `library` is "pandas" or "polars". By default it is that of `X`, or of the training rows.
    The other options are those of `compare`.
    """
    new, rule = _as_rows(model, X), _rule(model.data, costs, reject, threshold)
    rule.check(model.data.classes)
    request = FitRequest(model.spec, model.data, Catalog(), rule=rule)
    found = predictions.predict_with(model, request, new)
    for sentence in unseen_categories(model.data, new):
        warn(sentence)
    answers, *others = found.columns(replace(new, columns=()))
    labels = (answers.name, found.decisions) if model.is_clusterer else None
    first = labels or cells_of(replace(answers, role="class"), model.data.label_values)
    library = library or caller_of(new).library or caller_of(model.data).library
    return caller_of(new).frame([first, *(cells_of(each, {}) for each in others)], library)


def _as_rows(model: FittedModel, X: Rows) -> Dataset:
    rows = model.encoding.parse(new_rows(X, model.data))
    if isinstance(rows, Dataset):
        return rows
    return Dataset("X", tuple(map(Column.of_numbers, model.encoding.names, rows.T)))


def cluster(
    spec: Learner, data: Rows, *, stability: bool = False, target: str | None = None
) -> Clusters:
    """Find clusters, and name and profile each. `stability` refits to resamples of the rows."""
    data, scheduler = as_dataset(data, target), Scheduler()
    check(request := request_for(spec, data), "clusterer")
    found = recast(profile(request, quality.cluster(request)), Clusters, caller=caller_of(data))
    if not stability:
        return found
    return found.with_stability(scheduler.wait(scheduler.start(stability_work(request, found))))


def compare(
    specs: Iterable[Learner] | Learner,
    data: Rows,
    *,
    target: str | None = None,
    folds: int | str | None = None,
    repeats: int = 1,
    holdout: float | None = None,
    test: Rows = None,
    seed: int = 0,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    reject: float = 0.0,
    threshold: Mapping[Any, float] | None = None,
    rank: str | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Score classifiers on the same splits: by default, stratified 10-fold cross-validation.

    Args:
        specs: Such as `["lda", "knn:k=5", RandomForestClassifier()]`.
        target: The class column, if `data` is a DataFrame.
        folds, holdout, test: One of: a number of folds or `"loo"`; a share of the rows; other rows.
        costs: The cost of each `(true class, predicted class)` that is not 1 for a mistake.
        reject: A row whose likeliest class is less probable than this gets no answer.
        threshold: One class, and the probability from which it is the answer: `{"Yes": 0.3}`.
        rank: The score that picks the best: `error`, `balanced`, `auc`, `log-loss`, `cost`, `f1`
            or the id of a plugin's.
        executor: Runs the fits: any of `concurrent.futures`, or a Dask client.
    """
    # A fitted forest is iterable too.
    is_one = isinstance(specs, str) or hasattr(specs, "fit") or not isinstance(specs, Iterable)
    data = as_dataset(data, target)
    parsed, catalog = resolve([specs] if is_one else list(specs), data, is_whole=True)
    comparison.check_rank(rank, criteria_in(catalog))
    protocol = Resampling().chosen(folds, repeats, holdout, test is not None, seed)
    rule = _rule(data, costs, reject, threshold, rank)
    shared = data, catalog, protocol, as_test_set(test, data), rule
    with scheduler_on(executor) as scheduler:
        result = comparison.compare([FitRequest(spec, *shared) for spec in parsed], scheduler)
    return recast(result, Comparison, caller=caller_of(data))


def _rule(
    data: Dataset,
    costs: Mapping[tuple[Any, Any], float] | None,
    reject: float,
    threshold: Mapping[Any, float] | None,
    rank: str | None = None,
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


def export(
    model: FittedModel,
    path: str | os.PathLike[str],
    *,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    reject: float = 0.0,
    threshold: Mapping[Any, float] | None = None,
) -> None:
    """Write a classifier to an `.onnx` file, or a linear one's formula to a `.txt`.

    It warns before it writes a file that holds training rows. The options are those of `compare`.
    """
    if not isinstance(model, FittedModel):
        raise InputError("Export a fitted model, as in export(fit('lda', data), 'model.onnx').")
    rule = _rule(model.data, costs, reject, threshold)
    rule.check(model.data.classes)
    found = export_model(model, rule, form_of(Path(path)))
    for sentence in (*found.cautions, *found.notices):
        warn(sentence)
    with replacing(Path(path)) as file:
        file.write(found.content)


def leaderboard(
    data: Rows,
    spec: str = "best",
    *,
    target: str | None = None,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    rank: Rank | None = None,
    executor: Executor | None = None,
) -> Leaderboard:
    """The models that a search tries inside the rows, best first. `compare` tests the search."""
    data = as_dataset(data, target)
    comparison.check_rank(rank, CRITERIA)
    rule = _rule(data, costs, 0.0, None, rank)
    rule.check(data.classes)
    check(request := replace(request_for(spec, data), rule=rule), "classifier")
    with scheduler_on(executor) as scheduler:
        found = scheduler.wait(scheduler.start(leaderboard_work(request)))
    return recast(found, Leaderboard, caller=caller_of(data))


def errors(result: comparison.Comparison) -> Review:
    """The `suspects` of a comparison, and the unlabelled rows most `worth_labelling`."""
    return recast(review(result, Scheduler()), Review)


def unusual(model: FittedModel, new: Rows) -> list[str | None]:
    """For each new row, what makes it unlike the model's training rows, or None."""
    flags = novelty.unusual(model, _as_rows(model, new))
    return [flags.text(row) or None for row in range(len(flags.values))]


def contrast(data: Rows, rows: ArrayLike) -> Differences:
    """How some rows, given as indexes or a mask, differ from the rest, largest effect first.

    A pandas Index or mask goes by the labels of the DataFrame that the data came from.
    """
    data = as_dataset(data)
    try:
        found = Differences(contrast_rows(data, caller_of(data).places(rows)))
    except IndexError as error:
        raise InputError(f"These are not rows of {data.name}: {error}.") from None
    found.caller = caller_of(data)
    return found


def importance(
    spec: Learner,
    data: Rows,
    *,
    target: str | None = None,
    folds: int | str | None = None,
    holdout: float | None = None,
    test: Rows = None,
    seed: int = 0,
) -> Importance:
    """Rank the columns by the AUC that a classifier loses on held-out rows without each."""
    data = as_dataset(data, target)
    protocol = Resampling().chosen(folds, None, holdout, test is not None, seed)
    check(request := request_for(spec, data, protocol, as_test_set(test, data)), "classifier")
    scheduler = Scheduler()
    found = scheduler.wait(scheduler.start(importance_work(request)))
    return recast(found, Importance, caller=caller_of(data))


def explain(model: FittedModel, X: Rows, row: int = 0) -> Shares:
    """Each column's share in the model's answer for one row of `X`, counted from 0."""
    matrix = model.encode(new_rows(X, model.data))
    if not 0 <= row < len(matrix):
        raise InputError(f"The row must be from 0 to {len(matrix) - 1:,}, not {row}.")
    found = next(filter(None, shares_of(model, matrix[row])))
    return recast(found, Shares, caller=caller_of(model.data))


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
