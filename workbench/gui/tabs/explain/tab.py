"""The Explain tab: every model's conclusion at the probe, and the chosen model's calculation."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.canvas.scene import names_in
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.tabs.explain.conclusions import Conclusions
from workbench.gui.tabs.explain.pages import describe, page_of, with_shares
from workbench.gui.tabs.explain.position import PositionBar
from workbench.gui.tabs.explain.scored import ScoredRows
from workbench.gui.tabs.explain.steps import Page, PageView
from workbench.gui.tabs.parts import Throttle
from workbench.gui.widgets.layouts import hbox, vbox
from workbench.gui.widgets.theme import theme
from workbench.pictures.probe import ProbeResult


class ExplainTab(QWidget):
    def __init__(self, session: Session, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._lives, self._watched = session, lives, list[LiveModel]()
        self._explained: LiveModel | None = None
        # Laying out text for every answer of every model would slow the probe's drag.
        self._soon = Throttle(self, 30, self._write)
        self._scored = ScoredRows(session, self._soon.ask)
        self.conclusions, self.position = Conclusions(), PositionBar(session)
        self.details = PageView(session)
        right = vbox(self.position, (self.details, 1), spacing=3)
        self._layout = hbox(self.conclusions, (right, 1), on=self, margins=(0, 3, 0, 0))
        self._layout.setSizeConstraint(self._layout.SizeConstraint.SetNoConstraint)

        self.conclusions.currentRowChanged.connect(self._choose_model)
        self.details.row_chosen.connect(self._select_row)
        for signal in (lives.changed, session.viewer.model_chosen, theme().changed):
            signal.connect(self._follow_models)
        theme().changed.connect(self.conclusions.forget_width)
        for change in (session.editor.changed, session.viewer.changed):
            change.connect(self._soon.ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_models()

    def hideEvent(self, event: QHideEvent) -> None:
        self._scored.stop()
        for live in self._watched:
            live.is_explained = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.conclusions.forget_width()
        self._soon.ask()

    def _follow_models(self) -> None:
        """Only the chosen model's calculation and shares are worked out."""
        lives = list(self._lives.models.values())
        chosen = self._lives.models.get(self._session.viewer.state.current_model or "")
        self._explained = chosen or next(iter(lives), None)
        for live in lives:
            if live not in self._watched:
                live.explanation_changed.connect(self._soon.ask)
                live.picture_changed.connect(self._soon.ask)
            live.is_explained = self.isVisible() and live is self._explained
            if self.isVisible():
                live.refresh()
        if lives != self._watched:
            self.conclusions.forget_width()
        self._watched = lives
        self.details.display(Page(""))
        self._soon.ask()

    def _choose_model(self, place: int) -> None:
        if 0 <= place < len(self._watched):
            self._session.viewer.choose_model(self._watched[place].key)

    def _select_row(self, row: int) -> None:
        editor, viewer = self._session.editor, self._session.viewer
        if editor.dataset.answered_by and (source := self._scored.source):
            editor.turn_to(source.active)
        viewer.select(np.array([row]))

    def _write(self) -> None:
        data, live = self._session.editor.dataset, self._explained
        self.position.display()
        self.conclusions.setVisible(len(self._watched) > 1 and not data.answered_by)
        if data.answered_by:
            page, shares = self._scored.page(), self._scored.shares
        elif live:
            self._scored.stop()
            pages, place = list(map(self._page, self._watched)), self._watched.index(live)
            with QSignalBlocker(self.conclusions):
                self.conclusions.display(pages, place, self._layout.contentsRect().size())
            page, shares = pages[place], live.shares
        else:
            page, shares = Page("", note="Add or tick a model to see its reasons."), None
        # A wide table's reader wants the shares first, and anyone else the calculation.
        is_wide = data.origin == "table" and len(data.features) > 2
        self.details.display(with_shares(page, shares, self.details.page, is_wide))

    def _page(self, live: LiveModel) -> Page:
        title, found = self._session.titles.get(live.key, ""), live.explanation
        scatter, probe = self._session.viewer.scatter, self._session.viewer.state.probe
        if live.is_late or not isinstance(found, ProbeResult):
            problem = live.failure or (found if isinstance(found, Exception) else None)
            is_busy = not problem and (probe or live.is_explained)
            return Page(
                title, "no answer" if problem else "fitting…" if is_busy else "", str(problem or "")
            )
        clusters = names_in(live.picture, (live.picture_scatter or scatter).data)
        return page_of(title, found, scatter, describe(probe, scatter), clusters)
