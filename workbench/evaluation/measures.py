"""The columns of the score table."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.api.extensions.scores import Score
from workbench.api.tables import Cell, Heading, Interval, Row, Table
from workbench.data.notices import capitalised
from workbench.evaluation.scores import ModelScore
from workbench.registry.catalog import Catalog

PERCENT, _DECIMALS = "{:.1%}", "{:.3f}"


@dataclass(frozen=True)
class Measure:
    """One score. `path`, and then `key` if given, lead to it from a `ModelScore`."""

    path: str
    name: str
    help: str
    format: str = PERCENT
    is_detail: bool = False
    key: str | None = None

    def value(self, score: ModelScore) -> Cell:
        found: object = score
        for name in self.path.split("."):
            found = getattr(found, name, None)
        if isinstance(found, dict):
            found = found.get(self.key)
        if isinstance(found, tuple):
            return Interval(found[0], found[1], score.error or 0)
        return found if isinstance(found, int | float) else None


_RANKED = {"balanced": "balanced_accuracy", "auc": "auc", "log-loss": "log_loss"}
MEASURES = (
    Measure(
        "train_error", "Training error", "Fitted to all rows and tested on them. This flatters."
    ),
    Measure("error", "Test error", "Wrong on rows that it had not seen."),
    Measure("interval", "95% interval", "Where its error on new data probably lies."),
    Measure("rejected_share", "Rejected", "Test rows that got no answer. The errors omit them."),
    Measure("weighted_error", "Mean cost", "What a test row costs, on average.", _DECIMALS),
    Measure("truth.error", "True error", "Its error on the densities that the data came from."),
    Measure("truth.excess", "Excess", "The true error less the Bayes error.", is_detail=True),
    Measure(
        "truth.removable",
        "From priors",
        "How much of the excess the best priors or threshold would remove.",
        is_detail=True,
    ),
    Measure("balanced_accuracy", "Balanced accuracy", "The classes' mean recall.", is_detail=True),
    Measure("auc", "AUC", "The classes' mean area under the ROC curve.", _DECIMALS, True),
    Measure("log_loss", "Log loss", "Punishes confident mistakes. 0 is best.", _DECIMALS, True),
    Measure("fit_seconds", "Fit time", "The median time of one fit.", "{:.3f} s", True),
)


def class_measures(name: str) -> tuple[Measure, Measure]:
    found, right = f"The share of “{name}” that it finds.", f"How often “{name}” is right."
    return (
        Measure("recall", f"Recall of {name}", found, key=name),
        Measure("precision", f"Precision of {name}", right, key=name),
    )


def measures_for(
    models: Sequence[ModelScore], catalog: Catalog, details: bool, rank: str = "error"
) -> list[Measure]:
    """Both errors always, and the others where some model has a figure to show."""

    def applies(measure: Measure) -> bool:
        values = [measure.value(model) for model in models]
        if measure.path == "rejected_share":
            return any(values)
        return measure.path in ("train_error", "error") or any(v is not None for v in values)

    scores = (info.declared for info in catalog.of(Score).values())
    declared = [
        Measure("scores", capitalised(s.name), s.help, _DECIMALS, s.id != rank, s.id)
        for s in scores
    ]
    every = *MEASURES[:-1], *declared, MEASURES[-1]
    wanted = (m for m in every if details or not m.is_detail or m.path == _RANKED.get(rank))
    return list(filter(applies, wanted))


def score_table(
    models: Sequence[ModelScore], measures: Sequence[Measure], best: int | None = None
) -> Table:
    """The model at `best` is bold, with any that equals it."""
    means = [None if each.losses is None else each.losses.mean() for each in models]
    top = None if best is None or len(models) < 2 else means[best]
    rows = [
        Row(
            [model.name, *(each.value(model) for each in measures)],
            is_bold=top is not None and mean == top,
            failure=model.failure,
        )
        for model, mean in zip(models, means, strict=True)
    ]
    return Table(["Model", *(Heading(m.name, m.help, m.format) for m in measures)], rows, "Scores")
