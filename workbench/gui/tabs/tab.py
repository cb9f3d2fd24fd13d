"""The base of the tabs that show the scoreboard."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.api.models import Kind
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.parts import Fade
from workbench.gui.widgets.basic import ComboBox, centred_label
from workbench.gui.widgets.theme import theme
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import FOR_CURVES
from workbench.jobs.task import Task, Work


class ResultsTab(QWidget):
    """A tab that redraws only while it is seen, and whose `body` fades when it is stale.

    Attributes:
        needs: The kind of model without which the tab is not offered.
        tasks: Those of the last `ask`.
    """

    needs: Kind | Literal["search"] | None = None

    def __init__(self, board: Scoreboard) -> None:
        super().__init__()
        self.board, self.session = board, board.session
        self.body, self.message = QWidget(), centred_label()
        self.fades = [Fade(self.body)]
        self.tasks: Sequence[Task[Any]] = ()
        self._asked: object = None
        self._chosen: dict[ComboBox, object] = {}
        self.session.editor.changed.connect(self._follow)
        board.changed.connect(self.refresh)
        theme().changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def ask(self, asked: object, start: Callable[[], Sequence[Task[Any]]], label: str = "") -> None:
        """Start the tasks behind what the tab shows, and redraw as each ends.

        `asked` is all that decides their results, so asking the same again is free.
        """
        if asked == self._asked:
            return
        self._asked, self.tasks = asked, ()
        self.session.tasks.abandon(self)
        tasks = start()
        for task in tasks:
            task.on_end(lambda: self.refresh() if tasks is self.tasks else None)
        self.tasks = tasks
        self.session.tasks.gather(tasks, label, self)

    def start(self, plan: Callable[[], Sequence[Work[Any]]]) -> list[Task[Any]]:
        """A task for each planned work, after the scores. A refusal to plan is a failed task."""
        planned = attempt(plan)
        works = [planned] if isinstance(planned, Exception) else planned
        return [self.session.tasks.start(work, priority=FOR_CURVES) for work in works]

    def pause(self) -> None:
        """Free the workers, but keep results that are whole."""
        if any(task.is_running for task in self.tasks):
            self.ask(None, list)

    def ask_again(self) -> None:
        self._asked = None
        self.refresh()

    def _follow(self) -> None:
        if self.session.requests != self.board.results.requests:
            self.pause()

    def chooser(self, name: str) -> ComboBox:
        """A box for `offer`, whose choice redraws the tab."""
        box = ComboBox(name)
        box.activated.connect(lambda: self._chosen.update({box: box.currentData()}))
        box.activated.connect(self.refresh)
        return box

    def offer(self, box: ComboBox, items: list[tuple[str, object]], default: object) -> None:
        """The user's choice holds for as long as it is on offer."""
        wanted = self._chosen.get(box, default)
        box.offer(items, wanted if wanted in [value for _, value in items] else default)

    def model_chooser(self) -> ComboBox:
        """A box for `offer_models`, which follows and sets the window's current model."""
        box, viewer = ComboBox("Model"), self.session.viewer
        box.activated.connect(lambda: viewer.choose_model(box.currentData()))
        viewer.model_chosen.connect(self.refresh)
        return box

    def offer_models(self, box: ComboBox, keys: Collection[str]) -> str | None:
        """Returns the one shown: the current model if it is among them, or else the first."""
        titles, current = self.board.results.names, self.session.viewer.state.current_model
        shown = current if current in keys else next(iter(keys), None)
        box.offer([(titles[key], key) for key in keys], shown)
        return shown

    def refresh(self) -> None:
        if self.isVisible():
            self.fade(self.board.is_stale)
            self.redraw()

    def fade(self, is_stale: bool) -> None:
        for each in self.fades:
            each.setVisible(is_stale)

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
        if not self.session.requests:
            return "Every model is hidden. Press U to reveal one."
        if results.problem or self.board.is_complete:
            return results.problem or "No model has been tested."
        return "Scoring all the rows… Scores has a first ranking." if results.first else "Scoring…"
