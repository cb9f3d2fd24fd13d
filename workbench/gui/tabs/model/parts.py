"""The widgets that show a summary's parts, other than its sentences."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.api.charts import Chart
from workbench.api.diagrams import Cloud, Diagram
from workbench.api.tables import Table
from workbench.data.styles import nth_style
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, action
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.drawn.cloud import CloudView
from workbench.gui.widgets.drawn.diagram import DiagramView
from workbench.gui.widgets.layouts import vbox
from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.table import TableView
from workbench.pictures.probe import Probe
from workbench.pictures.summary.diagrams import ShownNode
from workbench.pictures.summary.error_areas import ThresholdChart

_CHART_LINES = 12
_KEY_STOPS = 4


class PartView(QWidget):
    """One part under its title. It is kept while its section is, and is given each new version.

    Attributes:
        stretches: Whether it takes a share of the spare room.
        lit: It has other drawings to show on the canvas.
    """

    stretches = True
    lit = Signal(object)

    def __init__(self, session: Session, view: QWidget) -> None:
        super().__init__()
        self.title = ElidedLabel(tone="heading")
        vbox(self.title, (view, 1), on=self, spacing=2)
        offer_export(session, view)

    def display(self, part: Any, styles: Styles) -> None:
        self.title.setText(part.title)


class TablePart(PartView):
    stretches = False

    def __init__(self, session: Session) -> None:
        self.view = TableView("Table")
        super().__init__(session, self.view)
        self.view.heading_letters, self.view.widest_heading = 12, 40
        self.view.widest_column = 340
        self.view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self._zoom = 1.0
        self._styles: Styles = nth_style

    def zoom(self, factor: float) -> None:
        """Set the size of the cells' text, as a share of the usual."""
        if factor != self._zoom:
            self._zoom, font, part = factor, self.font(), self.view.content
            font.setPointSizeF(font.pointSizeF() * factor)
            for each in (self.view, self.view.horizontalHeader()):
                each.setFont(font)
            self.view.show_table(Table())
            self.display(part, self._styles)

    def display(self, part: Table, styles: Styles) -> None:
        """Columns only ever widen, so that they hold still while their numbers change."""
        super().display(part, styles)
        view, bar, self._styles = self.view, self.view.verticalScrollBar(), styles
        kept = len(part.columns) if len(part.columns) == len(view.content.columns) else 0
        widths, scrolled = [view.columnWidth(column) for column in range(kept)], bar.value()
        view.setAccessibleName(part.title or "Table")
        groups = [row.group for row in part.rows] + [each.group for each in part.headings]
        view.show_table(part, styles if set(groups) - {None} else None)
        for column, width in enumerate(widths):
            view.set_width(column, max(width, view.columnWidth(column)))
        bar.setValue(scrolled)
        for place in (place for place, row in enumerate(view.order) if part.rows[row].marked):
            view.scrollTo(view.model().index(place, 0))
        self.setFixedWidth(max(each.sizeHint().width() for each in (view, self.title)))


class ChartPart(PartView):
    def __init__(self, session: Session) -> None:
        self.view = ChartView()
        super().__init__(session, self.view)
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def display(self, part: Chart, styles: Styles) -> None:
        super().display(part, styles)
        self.setMinimumWidth(_CHART_LINES * self.fontMetrics().height())
        self.view.show_chart(part)


class DiagramPart(PartView):
    def __init__(self, session: Session) -> None:
        self.view = DiagramView()
        super().__init__(session, self.view)
        self.title.hide()  # The section's name says as much, and a diagram needs the height.
        self.view.node_changed.connect(self._light)

    def display(self, part: Diagram, styles: Styles) -> None:
        self.view.show_diagram(part, styles)

    def _light(self) -> None:
        diagram, index = self.view.content, self.view.node
        node = diagram.nodes[index] if diagram and index is not None else None
        self.lit.emit(node.drawings if isinstance(node, ShownNode) else ())


class CloudPart(PartView):
    def __init__(self, session: Session) -> None:
        self.view = CloudView()
        super().__init__(session, self.view)
        self.title.hide()

    def display(self, part: Cloud, styles: Styles) -> None:
        self.view.show_cloud(part, styles)


class ThresholdPart(ChartPart):
    """A chart whose threshold is the probe, so the canvas shows it too, and a lesson saves it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._viewer, self._stops, self._place = session.viewer, [0.0], 0
        self.view.setCursor(Qt.CursorShape.SizeHorCursor)
        self.view.picked.connect(self._move)
        for text, key, way in (
            ("Move left", "Left", -_KEY_STOPS),
            ("Move right", "Right", _KEY_STOPS),
        ):
            nudge = action(self.view, text, partial(self._nudge, way), key)
            nudge.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def display(self, part: Any, styles: Styles) -> None:
        super().display(part, styles)
        self._stops = part.stops.tolist()
        self._place = int(np.abs(part.stops - part.marked).argmin())
        self.view.show_chart(part, self._stops)

    def _nudge(self, way: int) -> None:
        self._move(min(max(self._place + way, 0), len(self._stops) - 1))

    def _move(self, stop: int) -> None:
        self._place = stop
        self._viewer.set(probe=Probe(self._stops[stop], 0.0))


PART_VIEWS: dict[type, Callable[[Session], PartView]] = {
    Table: TablePart,
    Chart: ChartPart,
    Diagram: DiagramPart,
    Cloud: CloudPart,
    ThresholdChart: ThresholdPart,
}
