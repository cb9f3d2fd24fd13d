"""Charts above a caption, as the tabs show `Curves`."""

import math
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.tabs.parts import Captioned
from workbench.gui.widgets.basic import centred_label, tooltip_text
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.layouts import best_columns, vbox
from workbench.reports.charts import Curves

DRAWING = Curves(hint="Drawing…")
_NARROWEST = 11  # a chart's width, in lines of text
_LOWEST_PLOT = 3
_BEST_SHAPE = 1.3  # width over height


class _ChartGrid(QWidget):
    """A grid of charts, in the number of columns that makes them largest."""

    def __init__(self, caption: QWidget) -> None:
        super().__init__()
        self.area = Captioned(self, caption)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.arrange()
        return super().event(event)

    def arrange(self) -> None:
        # One that has given way to an enlarged chart has no width.
        charts = [c for c in self.findChildren(ChartView) if not c.isHidden() and c.maximumWidth()]
        if not charts:
            return
        # The choice goes by the room in view, as the grid's own height follows from it.
        count, width, height = len(charts), self.width(), self.area.height()
        most = max(width // (_NARROWEST * self.fontMetrics().height()), 1)
        columns = min(best_columns(count, width, height, _BEST_SHAPE, heading=0), most)
        self.area.rows = rows = math.ceil(count / columns)
        self.area.fit()
        size = QSize(width // columns, self.height() // rows)
        for place, chart in enumerate(charts):
            row, column = divmod(place, columns)
            chart.setGeometry(
                column * size.width(), row * size.height(), size.width(), size.height()
            )
        # A legend and long labels can take all of a low chart.
        plots = [chart.painted()[0] for chart in charts if chart.content]
        lowest = min((each.bottom - each.top for each in plots), default=math.inf)
        if (lack := _LOWEST_PLOT * self.fontMetrics().height() - lowest) > 0:
            self.area.least = size.height() + math.ceil(lack)
            self.area.fit()


class CurvesView(QWidget):
    """`Curves` on screen, or their hint alone. A tooltip reads out the stop under the pointer.

    Attributes:
        picked: The value of a stop that is clicked or dragged to, and a mark of that one drag.
    """

    picked = Signal(object, object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.curves = session, DRAWING
        self.charts: list[ChartView] = []
        self.caption, self.message = centred_label(), centred_label()
        self._grid = _ChartGrid(self.caption)
        self._area = self._grid.area
        vbox(self._area, self.message, on=self)

    def show_curves(self, curves: Curves) -> None:
        self.curves, charts = curves, curves.charts
        while (place := len(self.charts)) < len(charts):
            self.charts.append(view := ChartView())
            view.picked.connect(partial(self._pick, place))
            view.pointed.connect(partial(self._read_out, place))
            offer_export(self._session, view)
            view.setParent(self._grid)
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
        self._area.least = 0
        self._grid.arrange()
        self._area.setVisible(bool(charts))
        self.message.setVisible(not charts)
        self.message.setText(curves.hint)
        self.caption.setText(curves.hint if charts else "")

    def _read_out(self, place: int, stop: int) -> None:
        """Not in the caption, whose change of height would move the charts under the pointer."""
        self.charts[place].set_guide(None if stop < 0 else stop)
        text = "" if stop < 0 else self.curves.charts[place][1][stop].readout
        QToolTip.showText(QCursor.pos(), tooltip_text(text), self.charts[place])

    def _pick(self, place: int, stop: int) -> None:
        if (value := self.curves.charts[place][1][stop].value) is not None:
            self.picked.emit(value, self.charts[place].drag)
