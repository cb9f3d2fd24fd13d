"""Datasets, comparisons and clusterings as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.api.tables import Heading, Row, Table
from workbench.data.dataset import Dataset
from workbench.data.describing.summary import summarise
from workbench.data.notices import counted
from workbench.evaluation.clusters.quality import Clustering
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.measures import PERCENT
from workbench.evaluation.scores import ModelScore
from workbench.models.clusters.names import numbered

_MOST_SIZES = 12
_MOST_FOLDS = 100
# Those with help are shown without being asked for.
_STATS = {
    "sse": Heading("Squared error", "The sum of squared distances to the centres, after scaling."),
    "silhouette": Heading(
        "Silhouette", "Near 1 for tight, distant clusters; 0 if they overlap.", "{:.3f}"
    ),
    "ari": Heading("Agreement (ARI)", "1 if the clusters are the classes; 0 for chance.", "{:.3f}"),
    "noise": Heading("Rows of noise"),
    "log_likelihood": Heading("Log-likelihood"),
    "bic": Heading("BIC", "The fit, with a penalty for each parameter. Lower is better."),
}


def headline(data: Dataset) -> str:
    counts = [counted(len(data), "row"), counted(len(data.features), "feature")]
    classes = counted(len(data.classes), "class", "classes")
    counts.append(f"{classes} in “{data.target.name}”" if data.target else "no classes")
    return f"{data.name}: {', '.join(counts)}"


def column_table(data: Dataset) -> Table:
    rows = [Row([c.name, c.role, *vars(summarise(c)).values()]) for c in data.columns]
    headings = ["Column", "Role", "Type", "Missing", "Distinct", "Mean", "SD", "Min", "Max"]
    return Table(headings, rows, "Columns")


def class_table(data: Dataset) -> Table:
    counts = list(zip(data.classes, data.class_counts.tolist(), strict=True))
    rows = [Row([name, n, n / max(len(data), 1)], code) for code, (name, n) in enumerate(counts)]
    if unlabelled := len(data) - int(data.class_counts.sum()):
        rows.append(Row(["(no class)", unlabelled, unlabelled / len(data)], -1))
    return Table(["Class", "Rows", Heading("Share", format=PERCENT)], rows, "Classes")


def fold_table(result: Comparison) -> Table | None:
    """A row for each model. None unless the splits are folds, and few enough to show."""
    if result.protocol.kind != "folds" or not 0 < (count := result.plan.count) <= _MOST_FOLDS:
        return None
    folds = (
        Heading(f"Fold {n + 1}", "The test error in this fold.", PERCENT) for n in range(count)
    )
    rows = [Row([model.name, *(model.fold_errors or [None] * count)]) for model in result.models]
    return Table(["Model", *folds], rows, "Test error by fold")


def recall_table(result: Comparison) -> Table:
    """A row for each model and class."""
    rows = [
        Row([model.name, name, recall, model.precision[name]], result.classes.index(name))
        for model in result.models
        for name, recall in model.recall.items()
    ]
    shares = [Heading(name, format=PERCENT) for name in ("Recall", "Precision")]
    return Table(["Model", "Class", *shares], rows, "By class")


def count_table(
    title: str, rows: Sequence[str], columns: Sequence[str], counts: Sequence[Sequence[int]]
) -> Table:
    """True classes by row, and the answers or clusters by column."""
    lines = [Row([name, *counts[code]], code) for code, name in enumerate(rows)]
    return Table(["True class", *columns], lines, title)


def confusion_tables(result: Comparison) -> dict[int, Table]:
    """By the model's place, for those that were tested."""
    tables = {}
    for place, model in enumerate(result.models):
        if model.confusion and model.tested:
            title = f"{model.name} · {model.wrong:,} wrong"
            title += f", {model.rejected:,} rejected" if model.rejected else ""
            tables[place] = count_table(title, result.classes, result.classes, model.confusion)
    return tables


def agreement_table(name: str, found: Clustering) -> Table | None:
    if found.by_class is None or found.noise_by_class is None:
        return None
    columns = [*numbered(len(found.sizes)), *(["Noise"] if found.noise else [])]
    counts = np.vstack([found.by_class, found.noise_by_class])[: len(columns)]
    title = f"{name} · ARI {found.stats['ari']:.2f}" if "ari" in found.stats else name
    return count_table(title, found.classes, columns, counts.T.tolist())


def stat_heading(name: str) -> Heading:
    return _STATS.get(name) or Heading(name.replace("_", " ").capitalize())


def clusterer_table(found: Mapping[str, Clustering | Exception | None], details: bool) -> Table:
    """A row for each named model. None is one that is still running."""
    present = [name for c in found.values() if isinstance(c, Clustering) for name in c.stats]
    stats = [name for name in dict.fromkeys([*_STATS, *present]) if name in present]
    stats = [name for name in stats if details or stat_heading(name).help]

    def row(name: str, each: Clustering | Exception | None) -> Row:
        if not isinstance(each, Clustering):
            return Row([name, *[None] * (len(stats) + 2)], failure=str(each) if each else None)
        sizes = [f"{size:,}" for size in each.sizes[:_MOST_SIZES]]
        text = " · ".join(sizes) + (" …" if len(each.sizes) > _MOST_SIZES else "")
        return Row([name, len(each.sizes), text or None, *map(each.stats.get, stats)])

    sizes = Heading("Sizes", "The rows in each cluster.")
    rows = [row(*each) for each in found.items()]
    return Table(["Model", "Clusters", sizes, *map(stat_heading, stats)], rows, "Clusterers")


def side_by_side(left: Table, right: Table) -> Table:
    """Two tables of the same rows. The first column of `right`, which names them, is left out."""
    pairs = zip(left.rows, right.rows, strict=True)
    rows = [replace(own, cells=[*own.cells, *other.cells[1:]]) for own, other in pairs]
    return Table([*left.columns, *right.columns[1:]], rows, left.title)


def full_score_table(result: Comparison) -> Table:
    """Every score, after the model's name and its spec."""
    names = [Row([m.name, m.spec], failure=m.failure) for m in result.models]
    headings = result.models_heading, "Spec"
    return side_by_side(Table(headings, names, "Scores"), result.table(details=True))


def class_figures(model: ModelScore, name: str) -> Table:
    """What one model's answers come to for one class, in a single row."""
    headings = [Heading(each, format=PERCENT) for each in ("Recall", "Precision", "Error")]
    cells = [model.recall.get(name), model.precision.get(name), model.error]
    if model.weighted_error is not None:
        headings.append(Heading("Cost", "The mean cost of a test row.", "{:.3g}"))
        cells.append(model.weighted_error)
    return Table(headings, [Row(cells)], f"{model.name}: finding “{name}”")


def as_shares(counts: Table) -> Table:
    """A `count_table` with each cell as a share of its row."""

    def shares(row: Row) -> Row:
        cells = np.array(row.cells[1:], float)
        return replace(row, cells=[row.cells[0], *(cells / max(cells.sum(), 1)).tolist()])

    first, *others = counts.headings
    headings = [first, *(replace(each, format="{:.0%}") for each in others)]
    return Table(headings, list(map(shares, counts.rows)), counts.title)
