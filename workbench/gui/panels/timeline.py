"""The strip under the panes that steps through an iterative model's fit."""

import numpy as np
from PySide6.QtCore import QRect, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.gui.panels.speed import SpeedButton
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import action, action_button, label
from workbench.gui.widgets.fields import Slider
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import hbox
from workbench.gui.widgets.shell import Shell
from workbench.pictures.replay import Timeline

_PLAY_SECONDS = 10
_FRAME_MS = (33, 600)


class TimelineBar(QWidget):
    """The controls of the timeline, and what the step did. It is hidden if no model has steps.

    Attributes:
        changed: The model, its timeline or the step may have changed.
    """

    changed = Signal()

    def __init__(self, session: Session, shell: Shell, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._lives = session, lives
        self._watched: list[LiveModel] = []
        self._iterative: set[LiveModel] = set()
        self.live: LiveModel | None = None
        self._player, self._stride = QTimer(self), 1
        self._player.timeout.connect(self._play_frame)
        self.note, self.slider = label(wrap=True), Slider("Step")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.slider.valueChanged.connect(self.go_to)
        self.first = action(self, "First step", lambda: self.go_to(0), "Home", "first")
        action(self, "Step back", lambda: self.go_to(self.index - 1), ",", "left")
        self.play = action(self, "Play or pause", self._toggle_play, "K", "play")
        self.forward = action(self, "Step", lambda: self.go_to(self.index + 1), ".", "right")
        self.last = action(self, "Last step", lambda: self.go_to(10**9), "End", "last")
        self.loop = action(self, "Loop", self._pace, "L", "reload")
        self.loop.setCheckable(True)
        self.speed = SpeedButton(self._pace)
        menu = shell.submenu("Models/timeline", "&Timeline", *self.actions())
        menu.addMenu(self.speed.menu())
        buttons = hbox(*map(action_button, self.actions()), self.speed, spacing=0)
        hbox(buttons, (self.slider, 1), 4, (self.note, 5), on=self)
        self.hide()
        lives.changed.connect(self._watch)
        session.viewer.model_chosen.connect(self._refresh)
        session.viewer.arrived.connect(self._pause)
        session.settled.connect(self._refresh)
        self._watch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_notes()

    def _fit_notes(self) -> None:
        """As tall as the longest note needs, so that the panes hold still from step to step."""
        timeline, metrics = self.timeline, self.fontMetrics()
        longest = int(np.argmax([len(each) for each in timeline.notes])) if timeline else 0
        room = QRect(0, 0, round(0.95 * self.note.width()), 0)
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self._note(longest)).height()
        self.setFixedHeight(int(np.clip(needed, metrics.height() + 10, 5 * metrics.height())))

    def _watch(self) -> None:
        for live in self._lives.models.values():
            if live not in self._watched:
                live.picture_changed.connect(self._refresh)
                live.finished.connect(self._refresh)
                live.timeline_changed.connect(self._refresh)
        self._watched = list(self._lives.models.values())
        self._refresh()

    @property
    def timeline(self) -> Timeline | None:
        timeline = self.live.timeline if self.live else None
        return timeline if isinstance(timeline, Timeline) and timeline.numbers else None

    @property
    def index(self) -> int:
        if not self.live or not self.timeline:
            return 0
        last = len(self.timeline.numbers) - 1
        return last if self.live.step is None else min(self.live.step, last)

    def _refresh(self) -> None:
        """It follows the chosen model, or else the first that has steps."""
        # A model that is between pictures keeps its strip, so that the window does not jump.
        able = [
            live
            for live in self._watched
            if (live.picture.has_steps if live.picture else live in self._iterative)
        ]
        self._iterative = set(able)
        able.sort(key=lambda live: live.key != self._session.viewer.state.current_model)
        before, self.live = self.live, able[0] if able else None
        if before and before is not self.live and before.step is not None:
            before.show_step(None)
        timeline = self.timeline
        if self.live is not before or not timeline:
            self._pause()
        for each in self.actions():
            each.setEnabled(bool(timeline))
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(timeline.numbers) - 1 if timeline else 0)
            self.slider.setValue(self.index)
        self.slider.setEnabled(bool(timeline))
        self.note.setText(self._note(self.index))
        self.setVisible(bool(self.live))
        if timeline:
            self._fit_notes()
        if self.live and self._session.is_settled:
            self.live.want_timeline()
        self.changed.emit()

    def _note(self, index: int) -> str:
        live, timeline = self.live, self.timeline
        name = self._session.titles.get(live.key, "") if live else ""
        if not timeline:
            return str(live.timeline) if live and isinstance(live.timeline, Exception) else name
        return f"{name}, step {timeline.caption(index)}"

    def _show(self, index: int) -> None:
        if self.live and self.timeline:
            is_last = index >= len(self.timeline.numbers) - 1
            self.live.show_step(None if is_last else max(index, 0))

    def go_to(self, index: int) -> None:
        self._pause()
        self._show(index)

    def _toggle_play(self) -> None:
        if self._player.isActive():
            self._pause()
        elif self.live and self.timeline:
            if self.live.step is None:
                self._show(0)
            self._pace()
            self._player.start()
            self.play.setIcon(icon("pause"))

    def _pace(self) -> None:
        """Faster than frames can come, it skips steps."""
        count = len(self.timeline.numbers) if self.timeline else 1
        each = float(np.clip(1000 * _PLAY_SECONDS / count, *_FRAME_MS)) / self.speed.factor
        self._stride = max(1, round(_FRAME_MS[0] / each))
        self._player.setInterval(round(each * self._stride))

    def _play_frame(self) -> None:
        if not self.live or (self.live.step is None and not self.loop.isChecked()):
            self._pause()
        elif not self.live.is_busy:
            self._show(0 if self.live.step is None else self.index + self._stride)

    def _pause(self) -> None:
        if self._player.isActive():
            self._player.stop()
            self.play.setIcon(icon("play"))
