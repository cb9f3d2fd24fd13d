"""A grid that is typed and pasted into as a spreadsheet is."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QStyledItemDelegate, QWidget

from workbench.data.entering import clipboard_cells
from workbench.gui.tabs.table.model import RowsModel
from workbench.gui.widgets.keys import ENTER
from workbench.gui.widgets.table import CompactTable
from workbench.gui.widgets.theme import theme
from workbench.project.viewer import Viewer

Modifier = Qt.KeyboardModifier
Key = Qt.Key

_MOST_PASTED_CELLS = 200_000
_COMMAND_KEYS = Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier
_SIDEWAYS = {Key.Key_Left: -1, Key.Key_Right: 1}
_TABS = (Key.Key_Tab, Key.Key_Backtab)
_MOVES = (*_TABS, Key.Key_Up, Key.Key_Down, *ENTER)


class _CellEditors(QStyledItemDelegate):
    def __init__(self, table: "EntryTable") -> None:
        super().__init__(table)
        self._table = table

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Text that is refused stays in its editor, so that what follows is not typed elsewhere."""
        moves = (*_MOVES, *_SIDEWAYS) if self._table.is_overtyping else _MOVES
        is_move = isinstance(event, QKeyEvent) and event.key() in moves
        if not is_move or event.type() != QEvent.Type.KeyPress:
            return super().eventFilter(editor, event)
        assert isinstance(editor, QLineEdit) and isinstance(event, QKeyEvent)
        if self._table.rows.setData(self._table.currentIndex(), editor.text()):
            self.closeEditor.emit(editor, self.EndEditHint.NoHint)
            self._table.move_on(event)
        else:
            editor.setStyleSheet(f"border: 2px solid {theme().colours.error}")
        return True


class EntryTable(CompactTable):
    """A grid where Tab goes along a row and on to the next, and Enter down to where Tabs began."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__("Rows")
        self._viewer, self.rows = viewer, RowsModel(viewer)
        self.setModel(self.rows)
        self.setItemDelegate(_CellEditors(self))
        self._run_start: int | None = None
        self.is_overtyping = False
        self.selectionModel().currentChanged.connect(self._end_run)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        self.is_overtyping = False
        super().closeEditor(editor, hint)

    def _end_run(self) -> None:
        self._run_start = None

    @property
    def _typed_sections(self) -> list[int]:
        return [place for place, each in enumerate(self.rows.dataset.columns) if not each.formula]

    def go_to(self, place: int, section: int) -> None:
        self.setCurrentIndex(self.rows.index(min(max(place, 0), self.rows.count), section))

    def add_row(self) -> None:
        self.setFocus()
        self.go_to(self.rows.count, self._typed_sections[0])
        self.edit(self.currentIndex())
        self.is_overtyping = True

    def move_on(self, event: QKeyEvent) -> bool:
        """Go where this key leads. False if that is off the grid."""
        here, start, sections = self.currentIndex(), self._run_start, self._typed_sections
        place, section = here.row(), here.column()
        if event.key() == Key.Key_Tab and (later := [s for s in sections if s > section]):
            self.go_to(place, later[0])
            self._run_start = section if start is None else start
        elif event.key() == Key.Key_Tab:
            self.go_to(place + 1, sections[0])
            return place < self.rows.count
        elif event.key() == Key.Key_Backtab and (earlier := [s for s in sections if s < section]):
            self.go_to(place, earlier[-1])
            self._run_start = None if start is None else min(start, earlier[-1])
        elif event.key() == Key.Key_Backtab:
            self.go_to(place - 1, sections[-1] if place else section)
            return place > 0
        elif step := _SIDEWAYS.get(Key(event.key())):
            self.go_to(place, min(max(section + step, 0), len(self.rows.columns) - 1))
        elif event.key() in ENTER and not event.modifiers() & Modifier.ShiftModifier:
            self.go_to(place + 1, section if start is None else start)
        else:
            self.go_to(place + (1 if event.key() == Key.Key_Down else -1), section)
        return True

    def paste(self) -> None:
        corner, lines = self.currentIndex(), clipboard_cells(QApplication.clipboard().text())
        names = [column.name for column in self.rows.columns[corner.column() :]]
        width, say = max(map(len, lines), default=0), self._viewer.editor.say
        # Rows that were copied from here come with their headings.
        if len(lines) > 1 and lines[0] == names[:width]:
            del lines[0]
        if not lines or not corner.isValid():
            say("Copy some cells, and click where they should go.")
        elif corner.column() + width > len(self.rows.dataset.columns):
            say("These cells do not fit here. Paste on the canvas for a new dataset.")
        elif len(lines) * width > _MOST_PASTED_CELLS:
            say(f"Up to {_MOST_PASTED_CELLS:,} cells can be pasted into a table.")
        else:
            self.rows.enter("paste", corner, [line + [""] * (width - len(line)) for line in lines])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        here = self.currentIndex()
        if self.state() == self.State.EditingState or not here.isValid():
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in ENTER and self._run_start is not None:
            self.move_on(event)
        elif event.key() in (*ENTER, Key.Key_Backspace):
            self.edit(here, self.EditTrigger.EditKeyPressed, event)
            editor = self.indexWidget(here)
            if event.key() == Key.Key_Backspace and isinstance(editor, QLineEdit):
                editor.clear()
        elif event.key() == Key.Key_Delete:
            self.rows.setData(here, "")
        else:
            super().keyPressEvent(event)
            # The side arrows leave a cell that was typed over, but not one that is being edited.
            self.is_overtyping = (
                self.state() == self.State.EditingState and event.key() != Key.Key_F2
            )

    def event(self, event: QEvent) -> bool:
        """Here the plain keys type into a cell, and are not the canvas's shortcuts."""
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        is_plain, has_cell = not event.modifiers() & _COMMAND_KEYS, self.currentIndex().isValid()
        if event.type() == QEvent.Type.ShortcutOverride:
            types = bool(event.text()) and event.text().isprintable()
            erases = event.key() in (Key.Key_Delete, Key.Key_Backspace)
            pastes = event.matches(QKeySequence.StandardKey.Paste) and has_cell
            moves = event.key() in (Key.Key_Home, Key.Key_End)
            if (is_plain and (types or erases)) or pastes or moves:
                event.accept()
                return True
        tabs = event.type() == QEvent.Type.KeyPress and event.key() in _TABS
        return (tabs and is_plain and has_cell and self.move_on(event)) or super().event(event)
