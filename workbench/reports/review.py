"""Rows that deserve a look, and how a selection differs, as tables and sentences."""

from collections.abc import Sequence

from workbench.api.tables import Cell, Heading, Row, Table
from workbench.data.dataset import Dataset
from workbench.data.describing.contrast import Difference
from workbench.data.notices import counted
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.measures import PERCENT
from workbench.evaluation.review.findings import Review
from workbench.evaluation.review.mislabelled import Suspect
from workbench.evaluation.review.unlabelled import Candidate

_MOST_TRAITS = 5


def _row_table(
    title: str, data: Dataset, headings: list[Heading], lines: dict[int, list[Cell]]
) -> Table:
    """Each row is named by its number from 1, as in the Table tab, and by its id if it has one."""
    ids = [column for column in data.columns if column.role == "id"][:1]
    rows = [
        Row([row + 1, *(column.text(row) for column in ids), *cells])
        for row, cells in lines.items()
    ]
    return Table([Heading("Row", format="{}"), *(c.name for c in ids), *headings], rows, title)


def suspect_table(result: Comparison, found: Sequence[Suspect]) -> Table:
    headings = [
        Heading("Label", "The row's class in the table."),
        Heading("Models say", "Their answer when the row was held out."),
        Heading("P(label)", "The mean probability that they gave to its label.", PERCENT),
    ]
    lines: dict[int, list[Cell]] = {s.row: [s.label, s.answer, s.probability] for s in found}
    return _row_table(
        "Confidently wrong", result.request.test or result.request.data, headings, lines
    )


def suspect_sentence(result: Comparison, found: Sequence[Suspect]) -> str:
    tested = sum(bool(model.pooled) for model in result.models)
    if not tested:
        return "No model has been tested."
    source = f" of {test.name}" if (test := result.request.test) else ""
    rows = f"{counted(len(found), 'row') if found else 'no row'}{source} confidently wrong"
    if tested == 1:
        return f"The model gets {rows}.{' Add models to confirm that.' if found else ''}"
    if not found:
        return f"No row{source} is confidently wrong for every model."
    return f"Every model gets {rows}. Check the labels."


def candidate_table(data: Dataset, found: Sequence[Candidate]) -> Table:
    headings = [
        Heading("Models say", "The likeliest class, over all the models."),
        Heading("Or", "The second likeliest."),
        Heading("Doubt", "100% if those two are equally likely.", "{:.0%}"),
        Heading("Dissent", "How many models give another answer."),
    ]
    lines: dict[int, list[Cell]] = {
        each.row: [each.answer, each.runner_up, each.doubt, each.dissent] for each in found
    }
    return _row_table("Worth labelling", data, headings, lines)


def candidate_sentence(data: Dataset, found: Sequence[Candidate]) -> str:
    rows = counted(len(data) - int(data.class_counts.sum()), "unlabelled row")
    if not found:
        return f"The models are sure of the {rows}."
    return f"Of {rows}, label {'this' if len(found) == 1 else f'these {len(found)}'} first."


def review_tables(found: Review) -> dict[str, Table]:
    """Each list that applies, by its sentence."""
    result, wrong, unsure = found.comparison, found.suspects, found.worth_labelling
    tables = {suspect_sentence(result, wrong): suspect_table(result, wrong)}
    if ((data := result.request.data).codes < 0).any():
        tables[candidate_sentence(data, unsure)] = candidate_table(data, unsure)
    return tables


def difference_table(found: Sequence[Difference]) -> Table:
    headings: list[str | Heading] = [
        "Trait",
        Heading("Figure", "The share of the rows that have the trait, or the column's mean."),
        "Selected",
        "The rest",
        Heading("Effect", "The widest gap in the share of rows that have some values.", "{:.2f}"),
    ]
    rows = [
        Row([each.trait, "share" if each.is_share else "mean", *each.figures, each.effect])
        for each in found
    ]
    return Table(headings, rows, "Differences")


def difference_sentence(found: Sequence[Difference]) -> str:
    if not found:
        return "These rows have no more in common than chance would give them."
    return f"Unlike the rest: {'; '.join(each.trait for each in found[:_MOST_TRAITS])}."
