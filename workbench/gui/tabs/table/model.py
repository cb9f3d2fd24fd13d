"""The active dataset's rows, for a view that only ever asks about the cells on screen."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from workbench.api.arrays import Floats, Ints
from workbench.data.column import Column, sorted_levels
from workbench.data.dataset import Dataset
from workbench.data.entering import set_cells
from workbench.gui.canvas.scene import group_name, group_style
from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.table import LEFT, LONGEST_CELL, RIGHT, ROOT, Index, Item
from workbench.gui.widgets.theme import theme, translucent
from workbench.project.viewer import Viewer

_READABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_UNUSED_ROLES = (Item.FontRole, Item.CheckStateRole, Item.SizeHintRole)


def _short_number(value: float) -> str:
    """Six figures are enough to read, but a whole number may be an id, and keeps them all."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


class RowsModel(QAbstractTableModel):
    """The rows, with a model's answers after them. A *place* is a row's position on screen.

    One more place than there are rows holds a blank line, and typing there adds a row.
    The selection is the viewer's, painted as a background. Qt's own selections are lists of
    ranges, which take minutes to build for a lasso round half a million scattered rows.
    """

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer = viewer
        self.dataset = viewer.editor.dataset
        self.columns: list[Column] = []
        self._outputs: Sequence[Column] = ()
        self.answers_are_stale = False
        self._height = self._width = 0
        self.sorted_by: tuple[str, bool] | None = None
        self._sorted_for: object = None
        self._order: Ints | None = None
        self._typed: Dataset | None = None

    def show(self, outputs: Sequence[Column], are_stale: bool) -> None:
        """Catch up with the viewer, keeping the scroll position and the current cell."""
        self.dataset, self._outputs = self._viewer.editor.dataset, outputs
        self.answers_are_stale = are_stale
        self.columns = [*self.dataset.columns, *outputs]
        self._sort()
        self._resize(len(self.dataset) + 1, len(self.columns))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._width - 1)

    def _resize(self, height: int, width: int) -> None:
        if height < self._height:
            self.beginRemoveRows(ROOT, height, self._height - 1)
            self._height = height
            self.endRemoveRows()
        if width < self._width:
            self.beginRemoveColumns(ROOT, width, self._width - 1)
            self._width = width
            self.endRemoveColumns()
        if width > self._width:
            self.beginInsertColumns(ROOT, self._width, width - 1)
            self._width = width
            self.endInsertColumns()
        if height > self._height:
            self.beginInsertRows(ROOT, self._height, height - 1)
            self._height = height
            self.endInsertRows()

    # Order

    @property
    def _sorted_section(self) -> int:
        names = [column.name for column in self.columns]
        return (
            names.index(self.sorted_by[0]) if self.sorted_by and self.sorted_by[0] in names else -1
        )

    def _sort(self) -> None:
        """Missing cells go last either way, and equal cells keep their order."""
        section, count = self._sorted_section, len(self.dataset)
        if self._order is not None and self.dataset is self._typed:
            # As in a spreadsheet, rows stay where they are while they are typed into.
            self._order = np.append(self._order, np.arange(len(self._order), count))
        elif not self.sorted_by or section < 0 or len(self.columns[section].values) != count:
            self._order = self._sorted_for = None
        elif self._sorted_for != (wanted := (self.columns[section], self.sorted_by)):
            keys = _sort_keys(self.columns[section])
            self._order = np.argsort(-keys if self.sorted_by[1] else keys, kind="stable")
            self._sorted_for = wanted

    def sort_by(self, order: tuple[str, bool] | None) -> None:
        """`order` is a column's name, and whether its values fall."""
        self.sorted_by, self._typed = order, None

    def row_at(self, place: int) -> int:
        return (
            place if self._order is None or place >= len(self._order) else int(self._order[place])
        )

    def rows_between(self, first: int, last: int) -> Ints:
        places = np.arange(min(first, last), min(max(first, last) + 1, len(self.dataset)))
        return places if self._order is None else self._order[places]

    def places_of(self, rows: Ints) -> Ints:
        """In the order of the view."""
        chosen = np.zeros(len(self.dataset), bool)
        chosen[rows[rows < len(chosen)]] = True
        return np.flatnonzero(chosen if self._order is None else chosen[self._order])

    def cut(self, rows: Ints) -> list[Column]:
        """These rows as they are shown, with the outputs if they are current."""
        places = self.places_of(rows)
        ordered = places if self._order is None else self._order[places]
        columns = self.dataset.columns if self.answers_are_stale else self.columns
        return [column.with_values(column.values[ordered]) for column in columns]

    def is_selected(self, row: int) -> bool:
        selection = self._viewer.selection
        found = int(np.searchsorted(selection, row))
        return found < len(selection) and bool(selection[found] == row)

    # Cells

    def is_answer(self, section: int) -> bool:
        return section >= len(self.dataset.columns)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._height

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            _READABLE if self.is_answer(index.column()) else _READABLE | Qt.ItemFlag.ItemIsEditable
        )

    def data(self, index: Index, role: int = Item.DisplayRole) -> Any:
        if role in _UNUSED_ROLES:
            return None
        place, section, colours = index.row(), index.column(), theme().colours
        if place >= len(self.dataset) or section >= len(self.columns):
            return "" if role == Item.EditRole else None
        row, column, output = self.row_at(place), self.columns[section], self.is_answer(section)
        is_stale, scatter = output and self.answers_are_stale, self._viewer.scatter
        cell = None if is_stale else column.cell(row)
        is_group = not is_stale and (section == len(self.dataset.columns) or column.role == "class")
        is_cluster = output and column.is_number
        match role:
            case Item.DisplayRole if is_group and output:
                return group_name(scatter, int(column.values[row]), is_cluster)
            case Item.DisplayRole if cell is None:
                return "…" if is_stale else "missing"
            case Item.DisplayRole if isinstance(cell, float):
                return f"{cell:.3f}" if output else _short_number(cell)
            case Item.DisplayRole:
                return str(cell)[:LONGEST_CELL]
            case Item.EditRole if not is_stale:
                return column.text(row)
            case Item.ToolTipRole if cell is not None and len(text := column.text(row)) > 7:
                return tooltip_text(text[:LONGEST_CELL])
            case Item.TextAlignmentRole:
                return RIGHT if column.is_number and not is_group else LEFT
            case Item.ForegroundRole if cell is None and not output:
                return QColor(colours.warning)
            case Item.ForegroundRole if cell is None or (
                column.role in ("id", "split", "leak", "ignored") and not output
            ):
                return QColor(colours.muted)
            case Item.BackgroundRole if self.is_selected(row):
                return QColor(colours.selected)
            case Item.BackgroundRole if output:
                return translucent(colours.muted, 0.08)
            case Item.DecorationRole if is_group and column.values[row] >= 0:
                return style_icon(group_style(scatter, int(column.values[row]), is_cluster))
        return None

    def enter(self, label: str, corner: Index, lines: Sequence[Sequence[str]]) -> bool:
        """Put in a rectangle of texts from `corner` down and to the right, all or nothing."""
        rows = np.array([self.row_at(corner.row() + line) for line in range(len(lines))])
        columns = self.dataset.columns[corner.column() :]
        texts = {c.name: cells for c, cells in zip(columns, zip(*lines, strict=True), strict=False)}
        if accepted := self._viewer.editor.edit_data(
            label, partial(set_cells, rows=rows, texts=texts)
        ):
            self._typed = self._viewer.editor.dataset
            self.show(self._outputs, are_stale=True)
            self._viewer.reveal(rows)
        return accepted

    def setData(self, index: Index, value: Any, role: int = Item.EditRole) -> bool:
        if self.dataset is not self._viewer.editor.dataset or self.is_answer(index.column()):
            return False
        return value == index.data(Item.EditRole) or self.enter("cell edit", index, [[value]])

    def heading(self, section: int) -> str:
        column = self.columns[section]
        is_plain = self.is_answer(section) or column.role in ("feature", column.name.casefold())
        text = column.name if is_plain else f"{column.name} · {column.role}"
        if self.sorted_by and self.sorted_by[0] == column.name:
            return f"{text} {'↓' if self.sorted_by[1] else '↑'}"
        return text

    def headerData(self, section: int, way: Qt.Orientation, role: int = Item.DisplayRole) -> Any:
        if way == Qt.Orientation.Vertical:
            if role == Item.DisplayRole:
                return str(self.row_at(section) + 1) if section < len(self.dataset) else "+"
            return RIGHT if role == Item.TextAlignmentRole else None
        if section >= len(self.columns):
            return None
        column, output = self.columns[section], self.is_answer(section)
        match role:
            case Item.DisplayRole:
                return self.heading(section)
            case Item.TextAlignmentRole:
                return RIGHT if column.is_number else LEFT
            case Item.ForegroundRole if output:
                return QColor(theme().colours.accent)
            case Item.ToolTipRole if output:
                return tooltip_text(f"{column.name}\nThe model's answer. Click to sort.")
            case Item.ToolTipRole:
                kind = f"{column.role.capitalize()}, {'numbers' if column.is_number else 'text'}"
                return tooltip_text(
                    f"{column.name}\n{kind}. Click to sort, or right-click for more."
                )
        return None


def _sort_keys(column: Column) -> Floats:
    if column.levels is None:
        return column.values
    rank = {level: place for place, level in enumerate(sorted_levels(column.levels))}
    keys: Floats = np.array([*map(rank.__getitem__, column.levels), np.nan])[column.values]
    return keys
