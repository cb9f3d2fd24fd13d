"""Sentences that say how a dataset's columns and rows will be treated."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workbench.data.column import Column
from workbench.data.dataset import Dataset, Rereading
from workbench.data.edits import set_role
from workbench.data.leaks.answers import give_aways
from workbench.data.leaks.copies import copies_differ_in, count_copies
from workbench.data.leaks.ids import subjects_in

_MOST_NAMED = 12
_WHY_LEFT_OUT = {
    "id": "as an id",
    "split": "as a mark of training and test rows",
    "leak": "as the class under another name",
}
_GAP_TREATMENTS = {False: "filled in with the training rows' mean", True: "kept as a category"}


@dataclass(frozen=True)
class Remedy:
    """The other course that a notice leaves open, as a button and as a command's flags."""

    label: str
    edit: Callable[[Dataset], Dataset]
    flags: str


@dataclass(frozen=True)
class Notice:
    """One sentence. The window shows its remedy as a button, and `text` names the flags."""

    sentence: str
    remedy: Remedy | Rereading | None = None

    @property
    def text(self) -> str:
        if not self.remedy or not self.remedy.flags:
            return self.sentence
        return f"{self.sentence} To change that, add {self.remedy.flags}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """ "1 row", "1,520 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def shortened(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def _names(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns])


def class_question(data: Dataset) -> str:
    """What a command or a script is told while the class is in doubt, and otherwise nothing."""
    if len(names := data.class_candidates) < 2:
        return ""
    return (
        f"The class column of {data.name} is in doubt: it may be {listed(names, _MOST_NAMED)}. "
        f"Name it, as in --target {shlex.quote(names[0])} (in Python, target={names[0]!r})."
    )


def _copies(data: Dataset) -> str:
    text = counted(count_copies(data), "row is a copy of another", "rows are copies of others")
    return f"{text} but for {listed(odd)}" if (odd := copies_differ_in(data)) else text


def cautions(data: Dataset) -> list[Notice]:
    """The notices of what may still flatter a model, which stand beside the verdict."""
    found = [
        Notice(
            f"“{name}” alone tells the class of {int(1000 * share) / 10:g}% of the rows: leave it "
            "out if it is known only once the class is.",
            Remedy("Leave it out", partial(set_role, name=name, role="ignored"), ""),
        )
        for name, share in give_aways(data).items()
    ]
    if data.split_copies and count_copies(data):
        sentence = f"{_copies(data)} and may be split off, so the test error may be far too low."
        remedy = Remedy("Keep them together", partial(replace, split_copies=False), "")
        found.append(Notice(sentence, remedy))
    return found


def _leak_notices(data: Dataset) -> list[Notice]:
    found = []
    for column in (column for column in data.columns if column.role in (*_WHY_LEFT_OUT, "group")):
        if column.role == "id" and (column.thumbnails or data.origin == "drawn"):
            continue  # Nobody expects the names of files, or of drawn points, to be a feature.
        name, edit = column.name, partial(set_role, name=column.name, role="feature")
        shared = f"that share their “{name}”"
        if column.role == "group" and (stems := subjects_in(column)) is not column:
            shared = f"whose “{name}” starts alike, as with {listed((stems.levels or ())[:1])},"
        sentence = f"Rows {shared} stay on one side of every split."
        remedy = Remedy("Split them freely", partial(edit, role="id"), '--group ""')
        if column.role != "group":
            sentence = f"“{name}” is left out of the features, {_WHY_LEFT_OUT[column.role]}."
            remedy = Remedy("Use it as a feature", edit, f"--keep {shlex.quote(name)}")
        found.append(Notice(sentence, remedy))
    if not data.split_copies and count_copies(data):
        remedy = Remedy("Split them freely", partial(replace, split_copies=True), "--split-copies")
        found.append(Notice(f"{_copies(data)}; copies stay on one side of every split.", remedy))
    return found


def notices(data: Dataset) -> list[Notice]:
    found = [Notice(note, data.rereadings.get(note)) for note in data.notes] + _leak_notices(data)
    if data.class_candidates and not data.target:
        found.insert(0, Notice(f"No column is set aside as the class. {class_question(data)}"))
    if texts := [column for column in data.features if not column.is_number]:
        found.append(Notice(f"Text in {_names(texts)} is encoded as 0 or 1 for each category."))
    gaps = [column for column in data.features if column.missing.any()]
    for are_categories, treatment in _GAP_TREATMENTS.items():
        if columns := [column for column in gaps if column.is_category == are_categories]:
            values = counted(sum(int(column.missing.sum()) for column in columns), "missing value")
            found.append(Notice(f"{values} in {_names(columns)}: {treatment}."))
    if data.target and (unlabelled := int(data.target.missing.sum())):
        rows = counted(unlabelled, "row")
        found.append(Notice(f"{rows} with no class: predicted, but not trained on or scored."))
    return found
