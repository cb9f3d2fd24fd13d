"""A row of charts above a caption, as the tabs show `Curves`."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, label
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.layouts import hbox, vbox
from workbench.reports.charts import Curves

DRAWING = Curves(hint="Drawing…")


class CurvesView(QWidget):
    """The caption reads out the stop under the pointer. With no charts, the hint has their room.

    Attributes:
        picked: The value of a stop that is clicked or dragged to, and a mark of that one drag.
    """

    picked = Signal(object, object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.curves = session, DRAWING
        self.charts: list[ChartView] = []
        self.caption, self.message = ElidedLabel(tone="muted"), label(tone="muted", wrap=True)
        for each in (self.caption, self.message):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._row = hbox((self.message, 1))
        vbox((self._row, 1), self.caption, on=self, spacing=0)

    def show_curves(self, curves: Curves) -> None:
        self.curves, charts = curves, curves.charts
        while (place := len(self.charts)) < len(charts):
            self.charts.append(view := ChartView())
            view.picked.connect(partial(self._pick, place))
            view.pointed.connect(partial(self._read_out, place))
            offer_export(self._session, view)
            self._row.addWidget(view, 1)
        for place, view in enumerate(self.charts):
            view.setVisible(place < len(charts))
            if place < len(charts):
                chart, stops = charts[place]
                adopts = bool(stops) and stops[0].value is not None
                view.setCursor(
                    Qt.CursorShape.PointingHandCursor if adopts else Qt.CursorShape.ArrowCursor
                )
                view.has_legend = not curves.legend
                view.show_chart(chart, [stop.x for stop in stops])
        self.message.setVisible(not charts)
        self.message.setText(curves.hint)
        self.caption.setText(curves.hint if charts else "")

    def _read_out(self, place: int, stop: int) -> None:
        self.charts[place].set_guide(None if stop < 0 else stop)
        self.caption.setText(
            self.curves.hint if stop < 0 else self.curves.charts[place][1][stop].readout
        )

    def _pick(self, place: int, stop: int) -> None:
        if (value := self.curves.charts[place][1][stop].value) is not None:
            self.picked.emit(value, self.charts[place].drag)
