"""The Table tab. It does nothing while it is hidden."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QHBoxLayout,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.data.notices import counted
from workbench.gui.state.session import Session
from workbench.gui.tabs.table.answers import LiveOutputs
from workbench.gui.tabs.table.summary import SummaryPage
from workbench.gui.tabs.table.view import RowsView
from workbench.gui.widgets.basic import ElidedLabel, label, tool_button, tooltip_text
from workbench.gui.widgets.theme import theme

# A drag changes the data at every move of the mouse, and the table need not follow each one.
_CATCH_UP_MS = 80


class TableTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.outputs = LiveOutputs(session, self._take_outputs)
        self._awaits_outputs = False
        self.view, self.summary = RowsView(session, self.outputs), SummaryPage(session)
        self._pages, self._switch = QStackedWidget(), QButtonGroup(self)
        self.show_rows = self._add_page("Rows", "Every row, to read and edit", self.view)
        self.show_summary = self._add_page("Summary", "Columns and class counts", self.summary)
        self.show_rows.setChecked(True)
        self._switch.idToggled.connect(self._turn_page)
        self.add = tool_button("add", "Add a row", self.view.add_row)
        self.copy = tool_button("copy", "Copy the selected rows", self.view.copy_rows)
        self.delete = tool_button("remove", "Delete the selected rows", self.view.delete_rows)
        self.with_outputs = QCheckBox("Model's answers")
        self.with_outputs.setToolTip("Add the current model's predictions or clusters as columns")
        self.with_outputs.setChecked(True)
        self.with_outputs.toggled.connect(self._toggle_outputs)
        self._count, self.caption = ElidedLabel(tone="muted"), label(tone="muted", wrap=True)
        self._lay_out()
        self._catching_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._catching_up.timeout.connect(self.refresh)
        session.changed.connect(self._refresh_soon)
        for signal in (session.settled, session.current_model_changed, theme().changed):
            signal.connect(self.refresh)
        session.selection_changed.connect(self._show_count)

    def _add_page(self, title: str, tip: str, page: QWidget) -> QToolButton:
        button = QToolButton()
        button.setText(title)
        button.setToolTip(tip)
        button.setCheckable(True)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._switch.addButton(button, self._pages.addWidget(page))
        return button

    def _lay_out(self) -> None:
        switch, commands = QHBoxLayout(), QHBoxLayout()
        for button in self._switch.buttons():
            switch.addWidget(button)
        commands.setSpacing(0)
        commands.addWidget(self._count, 1)
        for button in (self.add, self.copy, self.delete):
            commands.addWidget(button)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        side = QWidget()
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 25)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addLayout(switch)
        column.addLayout(commands)
        column.addWidget(self.with_outputs)
        column.addWidget(self.caption, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 6, 0, 4)
        row.setSpacing(8)
        row.addWidget(self._pages, 1)
        row.addWidget(side)

    def _turn_page(self) -> None:
        self._pages.setCurrentIndex(self._switch.checkedId())
        self.refresh()

    def _toggle_outputs(self, wanted: bool) -> None:
        self._awaits_outputs = wanted
        self.refresh()

    def _take_outputs(self) -> None:
        self.refresh()
        if self._awaits_outputs:
            self._awaits_outputs = False
            self.view.show_last_column()

    def show_added_columns(self) -> None:
        self.show_rows.setChecked(True)
        self.refresh()
        self.view.show_last_column()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.view.show_selection()

    def hideEvent(self, event: QHideEvent) -> None:
        self.outputs.drop()

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._catching_up.isActive():
            self._catching_up.start()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        has_rows = self._pages.currentWidget() is self.view
        if not has_rows or not self.with_outputs.isChecked():
            self.outputs.drop()
        elif self._session.is_settled:
            self.outputs.update()
        (self.view if has_rows else self.summary).refresh()
        self.with_outputs.setVisible(has_rows)
        self.caption.setText(self.outputs.caption)
        self.caption.setToolTip(tooltip_text(self.outputs.caption))
        self._show_count()

    def _show_count(self) -> None:
        if not self.isVisible():
            return
        selected, rows = len(self._session.selection), len(self._session.dataset)
        has_rows = self._pages.currentWidget() is self.view
        self._count.setText(f"{selected:,} selected" if selected else counted(rows, "row"))
        for button in (self.add, self.copy, self.delete):
            button.setVisible(has_rows)
            button.setEnabled(button is self.add or bool(selected))
