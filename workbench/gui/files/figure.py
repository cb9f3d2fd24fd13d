"""Panes of a fixed size on white, with a legend, whatever the window's size and theme."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsView, QWidget

from workbench.gui.canvas.captions import figures
from workbench.gui.canvas.plot_area import PlotArea
from workbench.gui.canvas.renderers import Renderers
from workbench.gui.canvas.scene import Scene
from workbench.gui.files.formats import PIXEL_RATIO, Graphic
from workbench.gui.files.legend import Legend, legend_items
from workbench.gui.widgets.layouts import discard
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import LIGHT
from workbench.jobs.errors import NeedsData, attempt
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task
from workbench.models.request import FitRequest
from workbench.pictures.picture import Picture, disagreement, draw_picture
from workbench.pictures.scatter import Scatter
from workbench.pictures.shown import pictured
from workbench.project.document import ViewState

_MARGIN, _TITLE_HEIGHT = 12, 26
_FONT_PIXELS = 14


@dataclass(frozen=True)
class FigureModel:
    title: str
    request: FitRequest
    step: int | None = None
    test_error: float | None = None


def paint_title(
    painter: QPainter, rect: QRectF, font: QFont, title: tuple[str, str], colours: tuple[str, str]
) -> None:
    """A name in bold at the left and figures at the right, of which the last matters most."""
    bold, (name, detail) = QFont(font), title
    bold.setWeight(QFont.Weight.DemiBold)
    middle, elide = Qt.AlignmentFlag.AlignVCenter, Qt.TextElideMode.ElideRight
    least = QFontMetrics(bold).horizontalAdvance(name)
    if QFontMetrics(font).horizontalAdvance(detail) > rect.width() - least - 8:
        detail = detail.rpartition(" · ")[2]
    room = int(rect.width()) - QFontMetrics(font).horizontalAdvance(detail) - 8
    painter.setFont(bold)
    painter.setPen(QColor(colours[0]))
    painter.drawText(rect, middle, QFontMetrics(bold).elidedText(name, elide, room))
    painter.setFont(font)
    painter.setPen(QColor(colours[1]))
    painter.drawText(rect, middle | Qt.AlignmentFlag.AlignRight, detail)


class _Cell:
    def __init__(self, scene: Scene, size: QSize, font: QFont) -> None:
        self.scene, self.area = scene, PlotArea()
        self.view = pg.GraphicsView(background=None)
        self.view.setCentralItem(self.area)
        _lay_out_unseen(self.view, size)
        self.area.restyle(scene.colours, font)
        self.renderers = Renderers(self.area.box)
        self.failure: Exception | None = None


def _lay_out_unseen(widget: QWidget, size: QSize) -> None:
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.resize(size)
    widget.show()
    widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)


def _paint_widget(painter: QPainter, widget: QWidget, place: QRectF) -> None:
    _lay_out_unseen(widget, place.size().toSize())
    if not isinstance(widget, QGraphicsView):
        widget.render(painter, place.topLeft().toPoint())
        return
    for item in widget.scene().items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True, "painter": painter})
    widget.scene().render(painter, place, QRectF(QPointF(), place.size()))


class Figure:
    """The panes for a slide or a paper. Its `graphic` is ready once `draw` is done."""

    def __init__(self, scatter: Scatter, view: ViewState, models: Sequence[FigureModel]) -> None:
        if not scatter.view or not len(scatter.data):
            raise NeedsData(scatter.problem or "There are no points to draw.")
        self._scatter, self._layers, self.models = scatter, view.layers, models
        self.font = QFont()
        self.font.setPixelSize(_FONT_PIXELS)
        self._cell_size = QSize(640, 460) if len(models) <= 1 else QSize(470, 370)
        self._row = scatter.sliced_row(view.probe)
        probe = None if self._row is None else view.probe
        self._scene = Scene(scatter, LIGHT, view.layers, probe=probe, is_export=True)
        self._cells = [
            _Cell(self._scene, self._cell_size, self.font) for _ in range(len(models) or 1)
        ]
        bounds = view.bounds.get(scatter.data.key) or scatter.fitted_bounds()
        self._viewport = self._cells[0].area.viewport(scatter, bounds, PIXEL_RATIO)

    def draw(self, scheduler: Scheduler) -> Task[Sequence[Task[Picture]]]:
        def start(index: int, model: FigureModel) -> Task[Picture]:
            shown = model.step, self._scatter.view, self._viewport, self._layers, self._row
            task = scheduler.start(attempt(pictured(model.request).work, draw_picture, *shown))
            return task.on_end(lambda: self._take(index, task))

        return scheduler.gather(
            [start(*each) for each in enumerate(self.models)], "Drawing the figure"
        )

    def _take(self, index: int, task: Task[Picture]) -> None:
        cell = self._cells[index]
        cell.failure = task.error
        if not task.error:
            cell.scene = replace(self._scene, picture=task.result, picture_scatter=self._scatter)
            cell.renderers.display(cell.scene, self.models[index].request.info)

    def notices(self, index: int) -> list[str]:
        cell = self._cells[index]
        own = cell.scene.picture.notices if cell.scene.picture else ()
        return [*own, *cell.renderers.failures]

    def _grid(self) -> tuple[int, int]:
        count = sum(1 + len(cell.renderers.panels) for cell in self._cells)
        columns = count if count <= 3 else math.ceil(math.sqrt(count))
        return columns, math.ceil(count / columns)

    def _legend(self) -> Legend:
        items = legend_items([cell.scene for cell in self._cells])
        return Legend(items, QFontMetricsF(self.font), self._grid()[0] * self._cell_size.width())

    @property
    def size(self) -> QSize:
        columns, rows = self._grid()
        foot = self._legend().height + (18 if self._scatter.data.credit else 0)
        height = rows * (self._cell_size.height() + _TITLE_HEIGHT) + math.ceil(foot)
        return QSize(columns * self._cell_size.width() + 2 * _MARGIN, height + 2 * _MARGIN)

    def paint(self, painter: QPainter) -> None:
        (columns, rows), size = self._grid(), self._cell_size
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(QPoint(), self.size), QColor(LIGHT.canvas))
        corners = (
            QPoint(column * size.width(), row * (size.height() + _TITLE_HEIGHT) + _TITLE_HEIGHT)
            + QPoint(_MARGIN, _MARGIN)
            for row in range(rows)
            for column in range(columns)
        )
        pictures = [cell.scene.picture for cell in self._cells]
        differs = disagreement(pictures) if self._layers.disagreement else None
        for index, cell in enumerate(self._cells):
            scene = replace(cell.scene, disagreement=None if cell.scene.shows_clusters else differs)
            self._paint_pane(painter, index, scene, QRectF(next(corners), size))
            for panel in cell.renderers.panels:
                _paint_widget(painter, panel, QRectF(next(corners), size))
        self._paint_foot(painter, _MARGIN + rows * (size.height() + _TITLE_HEIGHT))

    def _paint_pane(self, painter: QPainter, index: int, scene: Scene, place: QRectF) -> None:
        cell, title = self._cells[index], (self._scatter.data.name, "")
        if self.models:
            title = self.models[index].title, figures(scene, self.models[index].test_error)
        cell.area.display(scene, self._viewport)
        _paint_widget(painter, cell.view, place)
        left = cell.area.box.x()
        header = QRectF(
            place.x() + left, place.y() - _TITLE_HEIGHT, cell.area.box.width(), _TITLE_HEIGHT
        )
        paint_title(painter, header, self.font, title, (LIGHT.text, LIGHT.muted))

    def _paint_foot(self, painter: QPainter, top: float) -> None:
        legend, small = self._legend(), QFont(self.font)
        painter.setFont(self.font)
        legend.paint(painter, QPointF(_MARGIN, top + 5), LIGHT)
        small.setPixelSize(10)
        line = QRectF(_MARGIN, top + legend.height + 6, self.size.width() - 2 * _MARGIN, 18)
        elide = Qt.TextElideMode.ElideRight
        credit = QFontMetricsF(small).elidedText(self._scatter.data.credit, elide, line.width())
        painter.setFont(small)
        painter.setPen(QColor(LIGHT.muted))
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, credit)

    def graphic(self) -> Graphic:
        return Graphic(self.size, self.paint)

    def close(self) -> None:
        for cell in self._cells:
            cell.renderers.dispose()
            discard(cell.view)
