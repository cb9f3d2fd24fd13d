"""Results as rows of text and numbers, for the terminal, the window, the report and Python."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.data.column import Column
from workbench.evaluation.scores import ModelScore

NOTHING = "–"


@dataclass(frozen=True)
class TextTable:
    """The first column names the row, and the others hold figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        lines = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in lines
        )


def percent(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.1%}"


def figure(value: float | None, digits: int = 5) -> str:
    """With `digits` significant figures, but never fewer than it has before the point."""
    if value is None:
        return NOTHING
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:,.{digits}g}"


@dataclass(frozen=True)
class Measure:
    """A column of the score table. `path` leads to it from a `ModelScore`."""

    path: str
    heading: str
    help: str
    style: str = "{:.1%}"
    is_detail: bool = False

    def value(self, score: ModelScore) -> float | tuple[float, float] | None:
        found: object = score
        for name in self.path.split("."):
            found = getattr(found, name, None)
        return found if isinstance(found, float | tuple) else None

    def text(self, score: ModelScore) -> str:
        value = self.value(score)
        if isinstance(value, tuple):
            return " – ".join(map(self.style.format, value))
        return NOTHING if value is None else self.style.format(value)


MEASURES = (
    Measure(
        "train_error", "Training error", "Fitted to all rows and tested on them. This flatters."
    ),
    Measure("error", "Test error", "Wrong on rows that it had not seen."),
    Measure("interval", "95% interval", "Where its error on new data probably lies."),
    Measure("rejected_share", "Rejected", "Test rows that got no answer. The errors omit them."),
    Measure("weighted_error", "Weighted error", "The mean cost of a test row.", "{:.3f}"),
    Measure("truth.error", "True error", "Its error on the densities that the data came from."),
    Measure("truth.excess", "Excess", "The true error less the Bayes error.", is_detail=True),
    Measure(
        "truth.removable",
        "From priors",
        "How much of the excess the best priors or threshold would remove.",
        is_detail=True,
    ),
    Measure("balanced_accuracy", "Balanced accuracy", "The classes' mean recall.", is_detail=True),
    Measure("f1", "F1", "The classes' mean F1 score. 1 is best.", "{:.3f}", True),
    Measure("auc", "AUC", "The classes' mean area under the ROC curve.", "{:.3f}", True),
    Measure("log_loss", "Log loss", "Punishes confident mistakes. 0 is best.", "{:.3f}", True),
    Measure("fit_seconds", "Fit time", "The median time of one fit.", "{:.3f} s", True),
)


def measures_for(models: Sequence[ModelScore], details: bool) -> list[Measure]:
    """Both errors always, and the others where some model has a figure to show."""

    def applies(measure: Measure) -> bool:
        values = [measure.value(model) for model in models]
        if measure.path == "rejected_share":
            return any(values)
        return measure.path in ("train_error", "error") or any(v is not None for v in values)

    return [each for each in MEASURES if (details or not each.is_detail) and applies(each)]


def score_table(models: Sequence[ModelScore], measures: Sequence[Measure]) -> TextTable:
    rows = [[model.name, *(each.text(model) for each in measures)] for model in models]
    return TextTable(["Model", *(each.heading for each in measures)], rows)


def fold_table(models: Sequence[ModelScore]) -> TextTable:
    scored = [model for model in models if model.fold_errors]
    by_fold = zip(*(model.fold_errors for model in scored), strict=True)
    rows = [[str(fold), *map(percent, errors)] for fold, errors in enumerate(by_fold, 1)]
    return TextTable(["Fold", *(model.name for model in scored)], rows)


def count_table(
    corner: str, rows: Sequence[str], columns: Sequence[str], counts: Sequence[Sequence[int]]
) -> TextTable:
    cells = [[name, *(f"{n:,}" for n in row)] for name, row in zip(rows, counts, strict=True)]
    return TextTable([corner, *columns], cells)


def score_columns(models: Sequence[ModelScore]) -> list[Column]:
    """Every figure at full precision, for a spreadsheet. Errors are fractions."""
    columns = [
        Column.of_texts("Model", [model.name for model in models]),
        Column.of_texts("Spec", [model.spec for model in models]),
    ]
    for measure in measures_for(models, details=True):
        values = [measure.value(model) for model in models]
        if measure.path != "interval":
            columns.append(Column.of_numbers(measure.heading, values))
            continue
        for end, word in enumerate(("from", "to")):
            ends = [each[end] if isinstance(each, tuple) else None for each in values]
            columns.append(Column.of_numbers(f"{measure.heading} {word}", ends))
    if any(model.failure for model in models):
        columns.append(Column.of_texts("Failure", [model.failure for model in models]))
    return columns
