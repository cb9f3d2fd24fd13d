"""A dataset as tables of text."""

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.notices import counted
from workbench.evaluation.measures import NOTHING, TextTable, figure, percent


def headline(data: Dataset) -> str:
    counts = [counted(len(data), "row"), counted(len(data.features), "feature")]
    counts.append(counted(len(data.classes), "class", "classes") if data.target else "no classes")
    return f"{data.name}: {', '.join(counts)}"


def column_type(column: Column) -> str:
    return "number" if column.is_number else "category"


def column_table(data: Dataset) -> TextTable:
    def row(column: Column) -> list[str]:
        known = column.values[~column.missing]
        figures = [NOTHING] * 3
        if column.is_number and len(known):
            figures = [figure(each) for each in (known.mean(), known.min(), known.max())]
        missing = f"{len(column.values) - len(known):,}"
        return [column.name, column.role, column_type(column), missing, *figures]

    headings = ["Column", "Role", "Type", "Missing", "Mean", "Least", "Greatest"]
    return TextTable(headings, [row(column) for column in data.columns])


def class_table(data: Dataset) -> TextTable:
    counts = data.class_counts.tolist()
    rows = [
        [name, f"{count:,}", percent(count / max(sum(counts), 1))]
        for name, count in zip(data.classes, counts, strict=True)
    ]
    return TextTable(["Class", "Rows", "Share"], rows)
