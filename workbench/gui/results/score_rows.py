"""The cells of the Scores tab's two tables."""

from workbench.evaluation.clusters import STAT_HEADINGS, Clustering, stat_heading
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.measures import NOTHING, Measure, figure, measures_for, percent
from workbench.evaluation.scores import ModelScore
from workbench.gui.results.figures_table import Cell, Row
from workbench.gui.results.questions import Results

Contents = tuple[list[tuple[str, str]], list[Row]]

_PENDING = Cell("…")
_MOST_FOLDS = 100
_MOST_SIZES = 12
_STAT_HELP = {
    "sse": "The sum of squared distances to the clusters' centres, after scaling.",
    "silhouette": "Near 1 for tight clusters that lie far apart, and near 0 for overlapping ones.",
    "ari": "1 if the clusters are the classes, and 0 for chance.",
    "bic": "The fit, with a penalty for each parameter. Lower is better.",
}


def classifier_rows(results: Results, details: bool) -> Contents:
    comparison = results.comparison
    if comparison is None:
        return [], []
    models = comparison.models
    measures = measures_for(models, details)
    widest = max((model.interval[1] for model in models if model.interval), default=1.0)
    shows_folds = details and comparison.protocol.kind == "folds"
    folds = range(min(comparison.plan.count, _MOST_FOLDS) if shows_folds else 0)

    def cell(model: ModelScore, measure: Measure) -> Cell:
        value, text = measure.value(model), measure.text(model)
        if not isinstance(value, tuple):
            return Cell(text, value)
        bar = value[0] / widest, value[1] / widest, (model.error or 0) / widest
        return Cell(text, value[1], text, None if details else bar)

    def row(key: str, model: ModelScore) -> Row:
        errors = model.fold_errors or (None,) * len(folds)
        cells = [cell(model, measure) for measure in measures]
        cells += [Cell(percent(errors[fold]), errors[fold]) for fold in folds]
        if key in results.pending:
            cells = [_PENDING] * len(cells)
        is_best = len(models) > 1 and not results.pending and _equals_best(model, comparison)
        return Row(key, model.name, cells, is_best, model.failure)

    headings = [(measure.heading, measure.help) for measure in measures]
    headings += [(f"Fold {fold + 1}", "The test error in this fold.") for fold in folds]
    return headings, [row(*each) for each in results.scores.items()]


def _equals_best(model: ModelScore, comparison: Comparison) -> bool:
    if comparison.verdict.best is None:
        return False
    best = comparison.models[comparison.verdict.best]
    return (model.error, model.weighted_error) == (best.error, best.weighted_error)


def clusterer_rows(results: Results, details: bool) -> Contents:
    found = [each for each in results.clusterings.values() if isinstance(each, Clustering)]
    present = dict.fromkeys(name for each in found for name in each.stats)
    stats = [name for name in STAT_HEADINGS if name in present and (details or name in _STAT_HELP)]
    stats += [name for name in present if details and name not in stats]

    def row(key: str, clustering: Clustering | str | None) -> Row:
        name = results.question.names[key]
        if not isinstance(clustering, Clustering):
            return Row(key, name, [_PENDING] * (len(stats) + 2), failure=clustering)
        sizes = [f"{size:,}" for size in clustering.sizes[:_MOST_SIZES]]
        text = " · ".join(sizes) + " …" * (len(clustering.sizes) > _MOST_SIZES) or NOTHING
        count = len(clustering.sizes)
        cells = [Cell(str(count), count), Cell(text, count, text)]
        values = map(clustering.stats.get, stats)
        return Row(key, name, cells + [Cell(figure(value, digits=3), value) for value in values])

    headings = [("Clusters", ""), ("Sizes", "The rows in each cluster.")]
    headings += [(stat_heading(name), _STAT_HELP.get(name, "")) for name in stats]
    return headings, [row(*each) for each in results.clusterings.items()]
