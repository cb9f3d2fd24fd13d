"""Labels that came with a reader's rows, such as parts of file names, and what they give away.

Nothing in a name says that "jackson" is a speaker. The rows do: within a class, the nearest
neighbour of one of his recordings is another of his, far more often than chance would have it.
"""

import shlex
from collections.abc import Collection, Sequence

import numpy as np

from workbench.data.column import Column, Role
from workbench.data.leaks.answers import recodes
from workbench.data.leaks.ids import distinct, names_subjects

_MOST_PER_CLASS = 300
_FEWEST_GROUPS, _FEWEST_IN_CLASS = 4, 3
_SURE_Z, _LEAST_EXCESS = 5.0, 0.3


def guard_labels(
    columns: Sequence[Column], names: Collection[str], may_group: bool
) -> tuple[dict[str, Role], list[str]]:
    """Roles for those of the named ids that hold the class or mark subjects, and notes."""
    target = next((column.as_text() for column in columns if column.role == "class"), None)
    labels = [c for c in columns if c.name in names and 1 < distinct(c) < len(c.values)]
    if not target or not labels:
        return {}, []
    roles: dict[str, Role] = {c.name: "leak" for c in labels if recodes(c, target)}
    pairs = _neighbours(columns, target)
    excess = {c.name: _excess(c, pairs) for c in labels if c.name not in roles}
    subjects = [c for c in labels if c.name in excess and (names_subjects(c) or excess[c.name])]
    subjects.sort(key=lambda column: (not names_subjects(column), -excess[column.name]))
    if not subjects or not may_group or any(column.role == "group" for column in columns):
        return roles, []
    if able := [column for column in subjects if _can_group(column, target)]:
        return roles | {able[0].name: "group"}, []
    name = subjects[0].name
    return roles, [
        f"Rows that share their “{name}” are alike, so the test error may be too low for a new "
        f"one. To keep them together, make it the group (--group {shlex.quote(name)})."
    ]


def _neighbours(columns: Sequence[Column], target: Column) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each class, some of its rows, and each one's nearest among them."""
    numbers = [c.values for c in columns if c.role == "feature" and c.is_number]
    numbers = [each for each in numbers if not np.isnan(each).all()]
    pairs = []
    for code in range(len(target.levels or ())) if numbers else ():
        rows = np.flatnonzero(target.values == code)[:_MOST_PER_CLASS]
        if len(rows) > 2:
            cells = np.ma.masked_invalid([each[rows] for each in numbers]).T
            cells = ((cells - cells.mean(axis=0)) / cells.std(axis=0)).filled(0)
            distances = (cells**2).sum(axis=1) - 2 * cells @ cells.T
            np.fill_diagonal(distances, np.inf)
            pairs.append((rows, rows[distances.argmin(axis=1)]))
    return pairs


def _excess(column: Column, pairs: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """How far neighbours agree in it, from 0 for chance to 1 for always. It is 0 if in doubt."""
    agreeing = expected = variance = count = 0.0
    for rows, nearest in pairs:
        cells = column.values[rows]
        chance = ((cells[:, None] == cells).sum(axis=1) - 1) / (len(rows) - 1)
        agreeing += np.count_nonzero(cells == column.values[nearest])
        expected, variance = expected + chance.sum(), variance + chance @ (1 - chance)
        count += len(rows)
    is_sure = agreeing - expected > max(_SURE_Z * variance**0.5, _LEAST_EXCESS * (count - expected))
    return float((agreeing - expected) / (count - expected)) if is_sure else 0.0


def _can_group(column: Column, target: Column) -> bool:
    """Whether every class would still be trained on, with some groups set aside."""
    if column.missing.mean() > 0.2 or distinct(column) < (
        2 if names_subjects(column) else _FEWEST_GROUPS
    ):
        return False
    classes = np.unique(target.values[~target.missing])
    spans = [len(np.unique(column.values[target.values == code])) for code in classes]
    return min(spans, default=0) >= (2 if names_subjects(column) else _FEWEST_IN_CLASS)
