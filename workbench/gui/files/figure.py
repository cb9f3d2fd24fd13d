"""Panes of a fixed size on white, with a legend, whatever the window's size and theme."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QGraphicsView, QWidget

from workbench.gui.canvas.captions import captions, figures, findings
from workbench.gui.canvas.plot_area import PlotArea, named_axis_sizes
from workbench.gui.canvas.renderers import Renderers
from workbench.gui.canvas.scene import Scene
from workbench.gui.files.formats import PIXEL_RATIO, Graphic
from workbench.gui.files.legend import Item, Legend, cluster_items, legend_items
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

_MARGIN, _GAP = 12, 10
_FONT_PIXELS, _NOTE_PIXELS, _CREDIT_PIXELS = 14, 12, 10


@dataclass(frozen=True)
class FigureModel:
    title: str
    request: FitRequest
    step: int | None = None
    test_error: float | None = None


class _Cell:
    def __init__(self, scene: Scene, size: QSize, font: QFont) -> None:
        self.scene, self.area = scene, PlotArea()
        self.view = pg.GraphicsView(background=None)
        self.view.setCentralItem(self.area)
        _lay_out_unseen(self.view, size)
        self.area.restyle(scene.colours, font, sizes=named_axis_sizes(font, scene.scatter, size))
        self.renderers = Renderers(self.area.box)
        self.failure: Exception | None = None


def _font(pixels: int) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    return font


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
        self.font = _font(_FONT_PIXELS)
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

    def _scenes(self) -> list[Scene]:
        scenes = [cell.scene for cell in self._cells]
        differs = disagreement(s.picture for s in scenes) if self._layers.disagreement else None
        return [replace(s, disagreement=None if s.shows_clusters else differs) for s in scenes]

    def _words(self, index: int, scene: Scene) -> tuple[Legend, Legend]:
        """What stands above one pane, and what stands under it."""
        cell, title, detail = self._cells[index], self._scatter.data.name, ""
        if self.models:
            title, detail = self.models[index].title, figures(scene, self.models[index].test_error)
        above = Item(title, is_bold=True), Item(detail, ink=LIGHT.muted, is_right=True)
        warnings = [str(cell.failure)] if cell.failure else self.notices(index)
        under = cluster_items(scene) if scene.has_named_clusters else []
        under += [Item(text, ink=LIGHT.muted) for text in findings(scene)]
        under += [Item(text, ink=LIGHT.warning) for text in warnings]
        width = cell.area.box.width()
        return Legend(above, self.font, width), Legend(under, _font(_NOTE_PIXELS), width)

    def _foot(self, scenes: list[Scene]) -> list[Legend]:
        width = self._grid()[0] * self._cell_size.width()
        key = dict.fromkeys(line for scene in scenes for line in captions(scene))
        credit = Item(self._scatter.data.credit, ink=LIGHT.muted)
        return [
            Legend(legend_items(scenes), self.font, width, is_centred=True),
            Legend(
                [Item(line, ink=LIGHT.muted) for line in key],
                _font(_NOTE_PIXELS),
                width,
                is_centred=True,
            ),
            Legend([credit], _font(_CREDIT_PIXELS), width, is_centred=True),
        ]

    def _lay_out(self, scenes: list[Scene]) -> tuple[list[QRectF], list[tuple[Legend, QPointF]]]:
        """The places of the panes and their panels, and the words with theirs."""
        (columns, rows), size = self._grid(), self._cell_size
        slots: list[tuple[Legend, Legend] | None] = []
        for index, cell in enumerate(self._cells):
            slots += [self._words(index, scenes[index]), *[None] * len(cell.renderers.panels)]
        places, words, top = [], [], float(_MARGIN)
        for row in (slots[n * columns : (n + 1) * columns] for n in range(rows)):
            top += math.ceil(max((slot[0].height for slot in row if slot), default=0))
            for column, slot in enumerate(row):
                places.append(place := QRectF(QPointF(_MARGIN + column * size.width(), top), size))
                if slot:
                    left = place.left() + self._cells[0].area.box.x()
                    words.append((slot[0], QPointF(left, top - slot[0].height)))
                    words.append((slot[1], QPointF(left, place.bottom() + _GAP / 2)))
            under = max((slot[1].height for slot in row if slot), default=0)
            top += size.height() + math.ceil(under) + _GAP
        for legend in self._foot(scenes):
            words.append((legend, QPointF(_MARGIN, top)))
            top += legend.height
        return places, words

    @property
    def size(self) -> QSize:
        last, corner = self._lay_out(self._scenes())[1][-1]
        width = self._grid()[0] * self._cell_size.width() + 2 * _MARGIN
        return QSize(width, math.ceil(corner.y() + last.height) + _MARGIN)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(QPoint(), self.size), QColor(LIGHT.canvas))
        scenes, widgets = self._scenes(), []
        for cell, scene in zip(self._cells, scenes, strict=True):
            cell.area.display(scene, self._viewport)
            widgets += [cell.view, *cell.renderers.panels]
        places, words = self._lay_out(scenes)
        for widget, place in zip(widgets, places, strict=True):
            _paint_widget(painter, widget, place)
        for legend, corner in words:
            legend.paint(painter, corner)

    def graphic(self) -> Graphic:
        return Graphic(self.size, self.paint)

    def close(self) -> None:
        for cell in self._cells:
            cell.renderers.dispose()
            discard(cell.view)
