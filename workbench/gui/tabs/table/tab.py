"""The Table tab. It does nothing while it is hidden."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from workbench.api.tables import Table
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import take_rows
from workbench.data.notices import counted
from workbench.evaluation.predictions import prediction_work
from workbench.gui.canvas.scene import group_style
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.tabs.parts import Captioned, Side, Throttle
from workbench.gui.tabs.table.differences import Differences
from workbench.gui.tabs.table.view import RowsView
from workbench.gui.widgets.basic import label, tool_button
from workbench.gui.widgets.layouts import hbox, holding
from workbench.gui.widgets.table import TableView
from workbench.gui.widgets.theme import theme
from workbench.jobs.errors import attempt
from workbench.models.request import FitRequest
from workbench.reports.tables import class_table, column_table

# A drag changes the data at every move of the mouse, and the table need not follow each one.
_CATCH_UP_MS = 80
_WIDEST_CLASS = 130


class TableTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._asked: FitRequest | None = None
        self._summarised: tuple[Dataset, object] | None = None
        self._awaits_outputs = False
        self.view = RowsView(session)
        self.columns, self.classes = TableView("Column summaries"), TableView("Class counts")
        self.classes.widest_column = _WIDEST_CLASS
        self.summary = holding(hbox((self.columns, 8), (self.classes, 3)))
        offer_export(session, self.columns, self.classes)
        self._pages, self._switch = QStackedWidget(), QButtonGroup(self)
        self.show_rows = self._add_page("Rows", "Every row, to read and edit", self.view)
        self.show_summary = self._add_page("Summary", "Columns and class counts", self.summary)
        self.differences = Differences(session)
        self.show_differences = self._add_page(
            "Differences", "How the selected rows differ from the rest", self.differences.table
        )
        self.show_rows.setChecked(True)
        self._switch.idToggled.connect(self._turn_page)
        self.add = tool_button("add", "Add a row", self.view.add_row)
        self.copy = tool_button("copy", "Copy the selected rows", self.view.copy_rows)
        self.delete = tool_button("remove", "Delete the selected rows", self.view.delete_rows)
        self.with_outputs = QCheckBox("Model's answers")
        self.with_outputs.setToolTip("Add the current model's predictions or clusters as columns")
        self.with_outputs.setChecked(True)
        self.with_outputs.toggled.connect(self._toggle_outputs)
        self.only_selected = QCheckBox("Selected rows only")
        self.only_selected.setToolTip("Show and summarise only the rows selected on the canvas")
        self.only_selected.toggled.connect(self._toggle_filter)
        self._count, self.caption = label(tone="muted", wrap=True), label(tone="muted", wrap=True)
        self._lay_out()
        self._soon = Throttle(self, _CATCH_UP_MS, self.refresh)
        session.editor.changed.connect(self._soon.ask)
        for signal in (session.settled, session.viewer.model_chosen, theme().changed):
            signal.connect(self.refresh)
        session.viewer.selection_changed.connect(self._follow_selection)

    def _add_page(self, title: str, tip: str, page: QWidget) -> QToolButton:
        button = QToolButton()
        button.setText(title)
        button.setToolTip(tip)
        button.setCheckable(True)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._switch.addButton(button, self._pages.addWidget(page))
        return button

    def _lay_out(self) -> None:
        commands = hbox((self._count, 1), self.add, self.copy, self.delete, spacing=0)
        switch = hbox(*self._switch.buttons(), spacing=3)
        options = self.only_selected, self.with_outputs
        side = Side(switch, commands, *options, self.caption)
        main = Captioned(self._pages, self.differences.sentence)
        hbox((main, 3), (side, 2), on=self, margins=(8, 6, 4, 4), spacing=8)

    def _turn_page(self) -> None:
        self._pages.setCurrentIndex(self._switch.checkedId())
        self.refresh()

    def _toggle_outputs(self, wanted: bool) -> None:
        self._awaits_outputs = wanted
        self.refresh()

    def _toggle_filter(self, wanted: bool) -> None:
        self.view.set_filtered(wanted)
        self.refresh()
        self.view.show_selection()

    def _follow_selection(self) -> None:
        # A pick in a table that shows every row is no request to hide the others.
        if self.view.rows.only_ids is None and len(self._session.viewer.selection):
            self.only_selected.setChecked(False)
        self._show_count()
        self._soon.ask()

    def _ask(self, request: FitRequest | None) -> None:
        """Have the table show this model's answers, or none."""
        session, view = self._session, self.view
        names = [each and each.data.named_rows for each in (request, self._asked)]
        if request == self._asked and names[0] == names[1]:
            return
        self._asked, title = request, session.titles.get(session.viewer.state.current_model or "")
        session.tasks.abandon(self)

        def show(columns: Sequence[Column], caption: str) -> None:
            view.answers, view.answered = columns, request
            self.caption.setText(caption)
            view.refresh()
            if columns and self._awaits_outputs:
                self._awaits_outputs = False
                view.show_last_column()

        if not request:
            show((), "")
            return
        rows = "all the rows" if request.is_clusterer else "all the labelled rows"
        self.caption.setText(f"Running {title}…")
        task = session.tasks.start(attempt(prediction_work, request), f"Running {title}", self)

        def end() -> None:
            if request is self._asked:
                done = task.result.columns(request.data) if task.state == "done" else ()
                show(done, str(task.error or f"{title}, fitted to {rows}."))

        task.on_end(end)

    def _summarise(self) -> None:
        """The figures are greyed until those of the present rows arrive."""
        data, scatter = self._session.editor.dataset, self._session.viewer.scatter

        rows, ids = self.view.rows.only_rows, self.view.rows.only_ids

        def summarise(_: object) -> tuple[Table, Table]:
            shown = data if rows is None else take_rows(data, rows)
            return column_table(shown), class_table(shown)

        def show(tables: tuple[Table, Table]) -> None:
            self._summarised = data, ids
            self.columns.show_table(tables[0])
            self.classes.show_table(tables[1], partial(group_style, scatter, is_cluster=False))
            self.classes.setVisible(bool(data.target))
            self.refresh()

        done = self._summarised
        self.summary.setEnabled(is_current := bool(done and done[0] is data and done[1] is ids))
        if not is_current and self._session.is_settled:
            self._session.tasks.in_thread(summarise, key=self.summary).then(show)

    def show_added_columns(self) -> None:
        self.show_rows.setChecked(True)
        self.only_selected.setChecked(False)
        self.refresh()
        self.view.show_last_column()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.view.show_selection()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ask(None)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        has_rows = self._pages.currentWidget() is self.view
        can_answer = has_rows and not self._session.editor.dataset.answered_by
        if not can_answer or not self.with_outputs.isChecked():
            self._ask(None)
        elif self._session.is_settled:
            self._ask(self._session.current_request)
        if has_rows:
            self.view.refresh()
        elif self.show_summary.isChecked():
            self._summarise()
        rows = self.view.rows.only_rows
        is_told = self.differences.compare(self._session.viewer.selection if rows is None else rows)
        self.differences.sentence.setVisible(is_told or self.show_differences.isChecked())
        self.with_outputs.setVisible(can_answer)
        self._show_count()

    def _show_count(self) -> None:
        if not self.isVisible():
            return
        selected, rows = len(self._session.viewer.selection), len(self._session.editor.dataset)
        has_rows = self._pages.currentWidget() is self.view
        if (shown := self.view.rows.only_rows) is None:
            self._count.setText(f"{selected:,} selected" if selected else counted(rows, "row"))
        elif 0 < selected < len(shown):
            self._count.setText(f"{selected:,} of {len(shown):,} selected")
        else:
            self._count.setText(f"{len(shown):,} of {counted(rows, 'row')}")
        self.only_selected.setEnabled(bool(selected) or self.only_selected.isChecked())
        for button in (self.add, self.copy, self.delete):
            button.setVisible(has_rows)
            button.setEnabled(button is self.add or bool(selected))
