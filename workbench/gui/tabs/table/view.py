"""The grid of rows: selecting, sorting and copying."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.gui.dialogs.column_menu import column_menu
from workbench.gui.files import exporting
from workbench.gui.state.session import Session
from workbench.gui.tabs.table.entry import EntryTable
from workbench.gui.widgets.keys import ENTER
from workbench.gui.widgets.layouts import transient
from workbench.models.request import FitRequest

Modifier = Qt.KeyboardModifier
Key = Qt.Key


class RowsView(EntryTable):
    """A grid whose selection is the viewer's.

    While it `is_filtered`, it shows the rows that were last selected elsewhere. Picking among
    those, editing them and deleting them hide no others.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session.viewer)
        self._session = session
        self.answers: Sequence[Column] = ()
        self.answered: FitRequest | None = None
        self._is_one_cell = False
        self._headings: list[str] = []
        self._fitted_font = self.font()
        self._anchor = 0
        self._kept = session.viewer.selection[:0]
        self._is_picking = False
        header = self.horizontalHeader()
        header.sectionClicked.connect(self._cycle_sort)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_header_menu)
        self.verticalHeader().sectionPressed.connect(self._pick_by_number)
        self.verticalHeader().sectionEntered.connect(self._extend_to)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_row_menu)
        self.is_filtered, self._followed = False, session.editor.dataset
        session.viewer.selection_changed.connect(self._follow_selection)
        session.editor.changed.connect(self._follow_edit)

    def refresh(self) -> None:
        rows, data = self.rows, self._viewer.editor.dataset
        if rows.dataset is not data and self.state() == self.State.EditingState:
            # The cell under the editor may now be another row's.
            self.reset()
        if rows.dataset.key != data.key:
            rows.sort_by(None)
            self._anchor = 0
            self.scrollToTop()
        rows.show(self.answers, self.answered != self._session.current_request)
        self._fit_columns()
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def _fit_columns(self) -> None:
        """Only those that are new, so that a width set by hand stays."""
        headings = list(map(self.rows.heading, range(len(self.rows.columns))))
        measure = self.fontMetrics().horizontalAdvance
        before = dict(enumerate(self._headings)) if self.font() == self._fitted_font else {}
        for section, heading in enumerate(headings):
            if heading != before.get(section):
                levels = self.rows.columns[section].levels
                widest = max((*levels[:50], "missing"), key=len) if levels else "-0.00000"
                self.set_width(section, max(measure(heading) + 20, measure(widest[:60]) + 40))
        self._headings, self._fitted_font = headings, self.font()
        self.verticalHeader().setFixedWidth(measure(f"{len(self.rows.dataset)}") + 18)

    def show_last_column(self) -> None:
        """Unless that would push the prediction, or the cluster, off the left edge."""
        self.updateGeometries()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())
        names = [column.name.partition(" ")[0] for column in self.rows.columns]
        answers = [place for place, name in enumerate(names) if name in ("predicted", "cluster")]
        if answers:
            self.scrollTo(self.rows.index(max(self.rowAt(0), 0), answers[-1]))

    def _cycle_sort(self, section: int) -> None:
        """Ascending, descending, and back to the dataset's own order."""
        name = self.rows.columns[section].name
        following = {(name, False): (name, True), (name, True): None}
        self.rows.sort_by(following.get(self.rows.sorted_by or ("", False), (name, False)))
        self.refresh()
        self.scrollToTop()

    def _show_header_menu(self, point: QPoint) -> None:
        header = self.horizontalHeader()
        section, columns = header.logicalIndexAt(point), self._session.editor.dataset.columns
        if 0 <= section < len(columns):
            column_menu(self._viewer, self, columns[section]).popup(header.mapToGlobal(point))

    def _show_row_menu(self, point: QPoint) -> None:
        menu = transient(QMenu(self))
        menu.addAction("Add a row", self.add_row)
        for text, command in (
            ("Copy the selected rows", self.copy_rows),
            ("Save the selected rows…", self._save_rows),
            ("Delete the selected rows", self.delete_rows),
        ):
            menu.addAction(text, command).setEnabled(bool(len(self._viewer.selection)))
        menu.popup(self.viewport().mapToGlobal(point))

    # Commands

    def delete_rows(self) -> None:
        self._viewer.delete_selection()
        self.refresh()

    def copy_rows(self) -> None:
        if len(self._viewer.selection):
            exporting.copy(self._session, self._selected)
        else:
            self._session.editor.say("Select some rows to copy.")

    def _save_rows(self) -> None:
        exporting.save(self._session, self, f"{self.rows.dataset.name} rows", self._selected)

    def _selected(self, deliver: exporting.Deliver) -> None:
        self.refresh()
        deliver(self.rows.cut(self._viewer.selection))

    # The selection

    def set_filtered(self, is_filtered: bool) -> None:
        selection, self.is_filtered = self._viewer.selection, is_filtered
        ids = self._viewer.editor.dataset.row_ids[selection]
        before, self.rows.only_ids = self.rows.only_ids, ids if is_filtered and len(ids) else None
        if self.rows.only_ids is not before:
            self._anchor = 0
            self.reset()  # A cell that is being edited may now be another row's.
            self.refresh()
            self.scrollToTop()

    def _follow_selection(self) -> None:
        """The viewer hears of an edit first, so a dataset that is new to us means one moved it."""
        is_edit = self._followed is not self._viewer.editor.dataset
        if self.is_filtered and not self._is_picking and not is_edit:
            self.set_filtered(True)
        self.show_selection()

    def _follow_edit(self) -> None:
        before, self._followed = self._followed, self._viewer.editor.dataset
        rows = self.rows.only_rows
        if before.key != self._followed.key or (rows is not None and not len(rows)):
            self.rows.only_ids = None

    def show_selection(self) -> None:
        """Scroll to a selection that was made elsewhere, unless some of it is in sight."""
        if not self.isVisible():
            return
        self.viewport().update()
        if self._is_picking or not len(self._viewer.selection):
            return
        self._is_one_cell = False
        self.refresh()
        places, bar = self.rows.places_of(self._viewer.selection), self.verticalScrollBar()
        self.updateGeometries()
        in_sight = places[(places >= bar.value()) & (places < bar.value() + bar.pageStep())]
        self._anchor = int(in_sight[0] if len(in_sight) else places[0])
        column = self.currentIndex().column()
        if column < 0 or not 0 <= self.columnViewportPosition(column) < self.viewport().width():
            column = max(0, self.columnAt(0))
        self.setCurrentIndex(self.rows.index(self._anchor, column))
        if not len(in_sight):
            bar.setValue(self._anchor)

    def _pick(self, place: int, modifiers: Modifier) -> None:
        session, row = self._session, self.rows.row_at(place)
        if not modifiers & Modifier.ShiftModifier:
            self._anchor = place
        adding = bool(modifiers & Modifier.ControlModifier)
        self._kept = session.viewer.selection if adding else session.viewer.selection[:0]
        if adding and self._anchor == place and self.rows.is_selected(row):
            self._select(self._kept[self._kept != row])
        else:
            self._extend_to(place)

    def _pick_by_number(self, place: int) -> None:
        self._pick(place, QApplication.keyboardModifiers())
        self._is_one_cell = False

    def _extend_to(self, place: int) -> None:
        self._select(np.concatenate([self._kept, self.rows.rows_between(self._anchor, place)]))

    def _select(self, rows: Ints) -> None:
        self._is_picking = True
        self._viewer.select(rows)
        self._is_picking, self._is_one_cell = False, len(self._viewer.selection) <= 1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (place := self.rowAt(round(event.position().y()))) < 0:
            return
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left or not self.rows.is_selected(self.rows.row_at(place)):
            self._pick(place, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != before:
            self._extend_to(self.currentIndex().row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_rows()
        elif event.key() == Key.Key_Delete and not self._is_one_cell:
            self.delete_rows()
        else:
            super().keyPressEvent(event)
            if (place := self.currentIndex().row()) not in (before, -1):
                extends = event.key() not in (Key.Key_Backtab, *ENTER)
                shift = Modifier.ShiftModifier if extends else Modifier.NoModifier
                self._pick(place, event.modifiers() & shift)

    def go_to(self, place: int, section: int) -> None:
        super().go_to(place, section)
        self._pick(self.currentIndex().row(), Modifier.NoModifier)
