"""The Training tab: an iterative fit's objectives by step. A drag scrubs the timeline."""

from typing import Protocol

import numpy as np
from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.api.charts import Axis, Chart, Series
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import centred_label
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.layouts import vbox
from workbench.pictures.replay import Timeline

_MOST_TICKS = 20


class Player(Protocol):
    """What this tab needs of the timeline's strip."""

    @property
    def changed(self) -> SignalInstance: ...

    @property
    def timeline(self) -> Timeline | None: ...

    @property
    def index(self) -> int: ...

    def go_to(self, index: int) -> None: ...


def objective_chart(timeline: Timeline) -> Chart:
    """All on one scale, so that losses can be compared."""
    steps, curves = np.array(timeline.numbers) + 1.0, enumerate(timeline.objectives.items())
    series = [Series(name, steps, y, place) for place, (name, y) in curves]
    measure = series[0].name if len(series) == 1 else "Objective"
    # Round ticks would fall between the steps of a short run.
    ticks = [(x, f"{x:.0f}") for x in steps.tolist()] if steps[-1] <= _MOST_TICKS else ()
    across = Axis("Step", includes=[steps[0], steps[-1]], ticks=ticks)
    return Chart("Timeline", across, Axis(measure), series)


class TrainingTab(QWidget):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._player = player
        self._shown: Timeline | None = None
        self.chart, self.values = ChartView(), centred_label()
        self.chart.setCursor(Qt.CursorShape.SizeHorCursor)
        self.chart.picked.connect(player.go_to)
        offer_export(session, self.chart)
        vbox((self.chart, 1), self.values, on=self, margins=(8, 5, 8, 2), spacing=0)
        player.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        timeline, index = self._player.timeline, self._player.index
        if timeline is not self._shown:
            self._shown, stops = timeline, [n + 1.0 for n in timeline.numbers] if timeline else []
            self.chart.has_legend = bool(timeline and len(timeline.objectives) > 1)
            self.chart.show_chart(objective_chart(timeline) if timeline else None, stops)
        self.chart.set_guide(index if timeline else None)
        curves = timeline.objectives.items() if timeline else ()
        values = (f"{name} {y[index]:.5g}" for name, y in curves if np.isfinite(y[index]))
        self.values.setText("  ·  ".join(values))
