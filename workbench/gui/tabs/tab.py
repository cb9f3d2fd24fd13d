"""The base of the tabs that show the scoreboard."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGraphicsOpacityEffect, QWidget

from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.widgets.basic import label
from workbench.gui.widgets.theme import theme


class ResultsTab(QWidget):
    """A tab that redraws only while it is seen, and whose `body` fades when it is stale."""

    def __init__(self, board: Scoreboard) -> None:
        super().__init__()
        self.board, self.session = board, board.session
        self.body, self.message = QWidget(), label(tone="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._fade = QGraphicsOpacityEffect(self.body, opacity=0.35)
        self._fade.setEnabled(False)
        self.body.setGraphicsEffect(self._fade)
        board.changed.connect(self.refresh)
        theme().changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            self._fade.setEnabled(self.board.is_stale)
            self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

    def show_body(self, has_content: bool, otherwise: str) -> None:
        self.body.setVisible(has_content)
        self.message.setVisible(not has_content)
        self.message.setText(otherwise)

    def why_empty(self) -> str:
        results = self.board.results
        if not self.session.editor.document.models:
            return "Add a model to see how well it does."
        if results.problem or self.board.is_complete:
            return results.problem or "No model has been tested."
        return "Scoring…"
