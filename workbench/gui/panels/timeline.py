"""The strip under the panes: an iterative model's timeline, or else a hint for the chosen tool."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QToolButton

from workbench.api.charts import Axis, Chart, Series
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, action, label, tool_button
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import card, hbox, vbox
from workbench.gui.widgets.shell import Shell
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


class ObjectivePlot(ChartView):
    """The objectives by step, on one scale so that losses can be compared. A drag scrubs."""

    def __init__(self) -> None:
        super().__init__()
        self.timeline: Timeline | None = None
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def show_timeline(self, timeline: Timeline | None, index: int) -> None:
        if timeline is not self.timeline:
            self.timeline, steps = timeline, np.array(timeline.numbers if timeline else ()) + 1.0
            curves = enumerate(timeline.objectives.items() if timeline else ())
            series = [Series(name, steps, y, place or "accent") for place, (name, y) in curves]
            measure = series[0].name if len(series) == 1 else "Objective"
            axes = Axis("Step", includes=[*steps[:1], *steps[-1:]]), Axis(measure)
            self.show_chart(Chart("Timeline", *axes, series) if timeline else None, steps.tolist())
        self.set_guide(index if timeline else None)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.content or self.guide is None:
            return
        chart = self.painted()[0]
        room = QRectF(0, chart.top - 2, self.width() - 20, chart.bottom - chart.top + 4)
        with QPainter(self) as painter:
            for series in reversed(self.content.series):
                if np.isfinite(value := series.y[self.guide]):
                    rises, text = series.y[-1] > series.y[0], f" {series.name} {value:.5g} "
                    side = Qt.AlignmentFlag.AlignBottom if rises else Qt.AlignmentFlag.AlignTop
                    place = painter.boundingRect(room, side | Qt.AlignmentFlag.AlignRight, text)
                    painter.fillRect(place, translucent(theme().colours.base, 0.85))
                    painter.setPen(QColor(chart.colour(series)))
                    painter.drawText(place, text)
                    room.setRight(place.left() - 6)


class TimelineBar(QFrame):
    """A timeline or a hint, of one height so that the panes never move while drawing."""

    def __init__(self, session: Session, shell: Shell, toolbox: Toolbox, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._toolbox, self._lives = session, toolbox, lives
        self._watched: list[LiveModel] = []
        self.live: LiveModel | None = None
        self._player = QTimer(self)
        self._player.timeout.connect(self._play_frame)
        self.hint = label(tone="muted", wrap=True)
        self.note, self.plot = ElidedLabel(), ObjectivePlot()
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plot.picked.connect(self._go_to)
        self.plot.has_legend = False
        offer_export(session, self.plot)
        self.first = action(self, "First step", lambda: self._go_to(0), "Home", "first")
        action(self, "Step back", lambda: self._go_to(self._index - 1), ",", "left")
        self.play = action(self, "Play or pause", self._toggle_play, "K", "play")
        self.forward = action(self, "Step", lambda: self._go_to(self._index + 1), ".", "right")
        self.last = action(self, "Last step", lambda: self._go_to(10**9), "End", "last")
        self._expander = tool_button("up", "Enlarge the plot", self._resize_plot)
        self._expander.setCheckable(True)
        shell.submenu("Models/timeline", "&Timeline", *self.actions())
        self._lay_out()
        lives.changed.connect(self._watch)
        toolbox.changed.connect(self._refresh)
        session.viewer.model_chosen.connect(self._refresh)
        session.settled.connect(self._refresh)
        self._watch()

    def _lay_out(self) -> None:
        controls, buttons = card(QFrame()), [QToolButton() for _ in self.actions()]
        for button, each in zip(buttons, self.actions(), strict=True):
            button.setDefaultAction(each)
        middle = vbox(self.note, (self.plot, 1), spacing=1)
        hbox(
            hbox(*buttons, spacing=0),
            (middle, 1),
            self._expander,
            on=controls,
            margins=(4, 2, 4, 4),
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.hint)
        self._pages.addWidget(controls)
        self._resize_plot()

    def _resize_plot(self) -> None:
        is_tall = self._expander.isChecked() and bool(self.live)
        self.plot.is_bare = not is_tall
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
        able.sort(key=lambda live: live.key != self._session.viewer.state.current_model)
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
        tool, is_table = self._toolbox.tool, self._session.editor.dataset.origin == "table"
        self.hint.setText(_TABLE_HINT if tool == "select" and is_table else _HINTS[tool])
        self.plot.show_timeline(timeline, self._index)
        if self.live:
            if self._session.is_settled:
                self.live.want_timeline()
            self.note.setText(self._note(self.live, timeline))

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
