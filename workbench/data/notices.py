"""Sentences that say how a dataset's columns and rows will be treated."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.data.column import Column
from workbench.data.dataset import Dataset, Rereading


@dataclass(frozen=True)
class Notice:
    """One sentence. `left_out` names a column that the user may want as a feature after all."""

    sentence: str
    left_out: str | None = None
    rereading: Rereading | None = None

    @property
    def text(self) -> str:
        if self.rereading:
            return f"{self.sentence} To change that, add {self.rereading.flags}"
        return self.sentence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 row", "1,520 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:6])
    return shown if len(names) <= 6 else f"{shown} and {len(names) - 6} more"


def _names(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns])


def reading_notices(data: Dataset) -> list[Notice]:
    return [Notice(note, rereading=data.rereadings.get(note)) for note in data.notes]


def notices(data: Dataset) -> list[Notice]:
    found = reading_notices(data)
    found += [
        Notice(f"“{column.name}” is left out of the features, as an id.", column.name)
        for column in data.columns
        if column.role == "id"
    ]
    if data.group:
        found.append(
            Notice(f"Rows that share a “{data.group.name}” stay on one side of every split.")
        )
    if texts := [column for column in data.features if not column.is_number]:
        found.append(Notice(f"Text in {_names(texts)} is encoded as 0 or 1 for each category."))
    if gaps := [column for column in data.features if column.missing.any()]:
        values = counted(sum(int(column.missing.sum()) for column in gaps), "missing value")
        found.append(
            Notice(
                f"{values} in {_names(gaps)}: filled in with the training rows' mean or commonest "
                "category."
            )
        )
    if data.target and (unlabelled := int(data.target.missing.sum())):
        rows = counted(unlabelled, "row")
        found.append(Notice(f"{rows} with no class: predicted, but not trained on or scored."))
    return found
