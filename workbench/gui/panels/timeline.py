"""The strip under the panes: an iterative model's timeline, or else a hint for the chosen tool."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QStackedLayout, QToolButton, QWidget

from workbench.api.arrays import Floats
from workbench.data.styles import COLOURS
from workbench.gui.canvas.painting import draw_line
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, action, label, tool_button
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.theme import theme, translucent
from workbench.pictures.replay import Timeline

_HINTS = {
    "point": "Click to add a point, or drag one to move it. Keys 1–9 choose the class.",
    "brush": "Drag to spray points. [ and ] change the brush's size.",
    "eraser": "Drag over points to erase them. [ and ] change the eraser's size.",
    "select": "Drag a box to select points. Then drag them, press 1–9 to relabel, or Delete.",
    "probe": "Click or drag anywhere, and the Explain tab shows why each model decides as it does.",
    "source": "Click to place a true Gaussian of the current class. Drag its centre, its squares "
    "to shape it, or its diamond to weight it. Delete removes it.",
    "pan": "Drag to pan, and scroll to zoom. The right button pans with any tool.",
}
_TABLE_HINT = "Drag a box to select rows. Then press 1–9 to relabel them, or Delete."
_PLAY_SECONDS = 10
_FRAME_MS = (33, 600)
_TALL_PLOT = 130


class ObjectivePlot(QWidget):
    """The objectives by step, with a cursor. Dragging along it scrubs."""

    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.timeline: Timeline | None = None
        self.index = 0
        self.setAccessibleName("Timeline")
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(7, 4, -7, -4)

    def _across(self, timeline: Timeline) -> Floats:
        numbers, area = np.array(timeline.numbers, np.float64), self._area()
        across: Floats = area.left() + area.width() * numbers / max(numbers[-1], 1)
        return across

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.timeline:
            distances = np.abs(self._across(self.timeline) - event.position().x())
            self.scrubbed.emit(int(distances.argmin()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area, timeline = theme().colours, self._area(), self.timeline
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.window))
            painter.drawRoundedRect(self.rect(), 4, 4)
            if timeline:
                across = self._across(timeline)
                self._paint_curves(painter, timeline, across, area)
                x = across[self.index]
                painter.setPen(QPen(QColor(colours.text), 2))
                painter.drawLine(QPointF(x, 1), QPointF(x, self.height() - 1))
                self._paint_values(painter, timeline, area.adjusted(0, -3, -6, 3))

    def _paint_curves(
        self, painter: QPainter, timeline: Timeline, across: Floats, area: QRectF
    ) -> None:
        """They share one scale, so that training and validation loss can be compared."""
        values = np.concatenate([[], *timeline.objectives.values()])
        if not len(values := values[np.isfinite(values)]):
            return
        low, span = values.min(), np.ptp(values) or 1.0
        for number, curve in enumerate(timeline.objectives.values()):
            heights = area.bottom() - area.height() * (curve - low) / span
            draw_line(painter, np.column_stack([across, heights]), QPen(_colour(number), 1.5))

    def _paint_values(self, painter: QPainter, timeline: Timeline, room: QRectF) -> None:
        for number, (name, curve) in reversed(list(enumerate(timeline.objectives.items()))):
            if np.isfinite(value := curve[self.index]):
                rises, text = curve[-1] > curve[0], f" {name} {value:.5g} "
                side = Qt.AlignmentFlag.AlignBottom if rises else Qt.AlignmentFlag.AlignTop
                place = painter.boundingRect(room, side | Qt.AlignmentFlag.AlignRight, text)
                painter.fillRect(place, translucent(theme().colours.window, 0.85))
                painter.setPen(_colour(number))
                painter.drawText(place, text)
                room.setRight(place.left() - 6)


def _colour(number: int) -> QColor:
    return QColor(COLOURS[number % len(COLOURS)] if number else theme().colours.accent)


class TimelineBar(QFrame):
    """It keeps its height whichever it shows, so that the panes never move while drawing."""

    def __init__(self, session: Session, toolbox: Toolbox, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._toolbox, self._lives = session, toolbox, lives
        self._watched: list[LiveModel] = []
        self.live: LiveModel | None = None
        self._player = QTimer(self)
        self._player.timeout.connect(self._play_frame)
        self.hint, self.note, self.plot = (
            label(tone="muted", wrap=True),
            ElidedLabel(),
            ObjectivePlot(),
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plot.scrubbed.connect(self._go_to)
        self.first = action(self, "First step", lambda: self._go_to(0), "Home", "first")
        self.back = action(self, "Step back", lambda: self._go_to(self._index - 1), ",", "left")
        self.play = action(self, "Play or pause", self._toggle_play, "K", "play")
        self.forward = action(self, "Step", lambda: self._go_to(self._index + 1), ".", "right")
        self.last = action(self, "Last step", lambda: self._go_to(10**9), "End", "last")
        self._expander = tool_button("up", "Enlarge the plot", self._resize_plot)
        self._expander.setCheckable(True)
        self._lay_out()
        lives.changed.connect(self._watch)
        toolbox.changed.connect(self._refresh)
        session.current_model_changed.connect(self._refresh)
        session.settled.connect(self._refresh)
        self._watch()

    def _lay_out(self) -> None:
        self._controls = QFrame()
        self._controls.setProperty("card", True)
        buttons = QHBoxLayout()
        buttons.setSpacing(0)
        for each in self.actions():
            button = QToolButton()
            button.setDefaultAction(each)
            buttons.addWidget(button)
        grid = QGridLayout(self._controls)
        grid.setContentsMargins(4, 2, 4, 4)
        grid.setVerticalSpacing(1)
        grid.addLayout(buttons, 0, 0, 2, 1)
        grid.addWidget(self.note, 0, 1)
        grid.addWidget(self.plot, 1, 1)
        grid.addWidget(self._expander, 0, 2, 2, 1)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(1, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.hint)
        self._pages.addWidget(self._controls)
        self._resize_plot()

    def _resize_plot(self) -> None:
        is_tall = self._expander.isChecked() and bool(self.live)
        self._expander.setIcon(icon("down" if is_tall else "up"))
        self.setFixedHeight(self.fontMetrics().height() + 9 + (_TALL_PLOT if is_tall else 28))

    def _watch(self) -> None:
        for live in self._lives.models.values():
            if live not in self._watched:
                live.picture_changed.connect(self._refresh)
                live.finished.connect(self._refresh)
                live.timeline_changed.connect(self._refresh)
        self._watched = list(self._lives.models.values())
        self._refresh()

    @property
    def _timeline(self) -> Timeline | None:
        timeline = self.live.timeline if self.live else None
        return timeline if isinstance(timeline, Timeline) and timeline.numbers else None

    @property
    def _index(self) -> int:
        if not self.live or not self._timeline:
            return 0
        return len(self._timeline.numbers) - 1 if self.live.step is None else self.live.step

    def _refresh(self) -> None:
        """It follows the chosen model, or else the first that has steps."""
        able = [live for live in self._watched if live.picture and live.picture.has_steps]
        able.sort(key=lambda live: live.key != self._session.view.current_model)
        before, self.live = self.live, able[0] if able else None
        if before and before is not self.live and before.step is not None:
            before.show_step(None)
        timeline = self._timeline
        if self.live is not before or not timeline:
            self._pause()
        for each in self.actions():
            each.setEnabled(bool(timeline))
        self._pages.setCurrentIndex(1 if self.live else 0)
        if bool(before) != bool(self.live):
            self._resize_plot()
        tool, is_table = self._toolbox.tool, self._session.dataset.origin == "table"
        self.hint.setText(_TABLE_HINT if tool == "select" and is_table else _HINTS[tool])
        self.plot.timeline, self.plot.index = timeline, self._index
        if self.live:
            if self._session.is_settled:
                self.live.want_timeline()
            self.note.setText(self._note(self.live, timeline))
            self.plot.update()

    def _note(self, live: LiveModel, timeline: Timeline | None) -> str:
        name = live.info.name if live.info else ""
        if not timeline:
            return str(live.timeline) if isinstance(live.timeline, Exception) else name
        number, total = timeline.numbers[self._index] + 1, timeline.numbers[-1] + 1
        return f"{name}, step {number:,} of {total:,}. {timeline.notes[self._index]}"

    def _show(self, index: int) -> None:
        if self.live and self._timeline:
            is_last = index >= len(self._timeline.numbers) - 1
            self.live.show_step(None if is_last else max(index, 0))

    def _go_to(self, index: int) -> None:
        self._pause()
        self._show(index)

    def _toggle_play(self) -> None:
        if self._player.isActive():
            self._pause()
        elif self.live and (timeline := self._timeline):
            if self.live.step is None:
                self._show(0)
            self._player.start(
                int(np.clip(1000 * _PLAY_SECONDS / len(timeline.numbers), *_FRAME_MS))
            )
            self.play.setIcon(icon("pause"))

    def _play_frame(self) -> None:
        if not self.live or self.live.step is None:
            self._pause()
        elif not self.live.is_busy:
            self._show(self._index + 1)

    def _pause(self) -> None:
        if self._player.isActive():
            self._player.stop()
            self.play.setIcon(icon("play"))
