"""Panes of a fixed size on white, with a legend, whatever the window's size and theme."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QGraphicsView, QWidget

from workbench.data.errors import InputError
from workbench.gui.canvas.captions import captions, figures, findings
from workbench.gui.canvas.plot_area import PlotArea, named_axis_sizes
from workbench.gui.canvas.renderers import Renderers
from workbench.gui.canvas.scene import Scene
from workbench.gui.files.formats import PIXEL_RATIO, Graphic
from workbench.gui.files.legend import Item, Legend, cluster_items, legend_items
from workbench.gui.widgets.layouts import best_columns, discard
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import LIGHT
from workbench.jobs.errors import NeedsData, attempt
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task, Work, chained
from workbench.models.request import FitRequest
from workbench.pictures.frames import Frame, Look, still_frame
from workbench.pictures.picture import disagreement
from workbench.pictures.scatter import Scatter
from workbench.pictures.shown import pictured
from workbench.pictures.variance import Boundaries, boundaries_work
from workbench.project.document import ViewState

_MARGIN, _GAP = 12, 10
_FONT_PIXELS, _NOTE_PIXELS, _CREDIT_PIXELS = 14, 12, 10
SIDES = 240, 3000
# A figure of a given size may have this much height to spare, of which a line of notes takes most.
_SLACK, _SMALLEST_CELL = 22, 130


@dataclass(frozen=True)
class FigureModel:
    """A pane. One with no `request` is hidden, and one that `is_named` has the user's title."""

    title: str
    request: FitRequest | None
    step: int | None = None
    test_error: float | None = None
    is_named: bool = False


class _Cell:
    def __init__(self, scene: Scene, size: QSize, font: QFont) -> None:
        self.scene, self.area = scene, PlotArea()
        self.view = pg.GraphicsView(background=None)
        self.view.setCentralItem(self.area)
        _lay_out_unseen(self.view, size)
        self.area.restyle(scene.colours, font, sizes=named_axis_sizes(font, scene.scatter, size))
        self.renderers = Renderers(self.area.box)
        self.failure: Exception | None = None
        self.frames: Sequence[Frame] = ()
        self.caption = ""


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
    """The panes for a slide or a paper. Its `graphic` is ready once `draw` is done.

    With no `size`, each pane has a usual one and the figure grows to hold them.
    """

    def __init__(
        self,
        scatter: Scatter,
        view: ViewState,
        models: Sequence[FigureModel],
        size: QSize | None = None,
    ) -> None:
        if not scatter.view or not len(scatter.data):
            raise NeedsData(scatter.problem or "There are no points to draw.")
        self._scatter, self._layers, self.models = scatter, view.layers, models
        self.font, self._wanted = _font(_FONT_PIXELS), size
        self._cell_size = QSize(640, 460) if len(models) <= 1 else QSize(470, 370)
        self._row = scatter.sliced_row(view.probe)
        self._scene = Scene(scatter, LIGHT, view.layers, probe=view.probe, is_export=True)
        self.cells = [
            _Cell(self._scene, self._cell_size, self.font) for _ in range(len(models) or 1)
        ]
        self._bounds = view.bounds.get(scatter.data.key) or scatter.fitted_bounds()

    @property
    def ratio(self) -> float:
        """The pixels of its regions to each of its own."""
        return PIXEL_RATIO

    @property
    def look(self) -> Look:
        assert self._scatter.view
        return self._scatter.view, self._viewport, self._layers, self._row

    def work(self, model: FigureModel, request: FitRequest) -> Work[Frame]:
        return request.work(still_frame, model.step, self.look)

    def draw(self, scheduler: Scheduler) -> Task[None]:
        return chained(self._draw(scheduler))

    def _draw(self, scheduler: Scheduler) -> Generator[Task[Any], None, None]:
        """Words and panels come with the pictures. If they upset a given size, it draws again."""
        asked = [
            (c, m, m.request) for c, m in zip(self.cells, self.models, strict=False) if m.request
        ]
        for slack in (_SLACK, 0):
            self._fit_cells(slack)
            self._viewport = self.cells[0].area.viewport(self._scatter, self._bounds, self.ratio)
            tasks = [scheduler.start(attempt(self.work, m, pictured(r))) for _, m, r in asked]
            grid = self._grid()
            yield scheduler.gather(tasks, "Drawing the figure")
            for (cell, *_), task in zip(asked, tasks, strict=True):
                cell.failure, cell.frames = task.error, () if task.error else task.parts
            self.settle()
            if self._layers.variance:
                yield self._draw_samples(scheduler)
            if not self._wanted or (grid == self._grid() and 0 <= self._spare_height() <= _SLACK):
                break

    def _draw_samples(self, scheduler: Scheduler) -> Task[Any]:
        def start(cell: _Cell, request: FitRequest) -> Task[Any]:
            def take() -> None:
                cell.scene = replace(cell.scene, variance=Boundaries.of(request, task))

            task = scheduler.start(attempt(boundaries_work, request, *self.look[:2]))
            return task.on_end(take)

        pairs = zip(self.cells, (model.request for model in self.models), strict=False)
        tasks = [start(c, r) for c, r in pairs if r and c.frames and not r.is_clusterer]
        return scheduler.gather(tasks, "Fitting other samples")

    def _spare_height(self) -> int:
        return self._wanted.height() - self._natural_size().height() if self._wanted else 0

    def _fit_cells(self, slack: int) -> None:
        if not self._wanted:
            return
        columns, rows = self._grid()
        self._resize_cells(QSize((self._wanted.width() - 2 * _MARGIN) // columns, 300))
        self.settle()
        spare = (self._spare_height() - slack) // rows
        self._resize_cells(self._cell_size + QSize(0, spare))

    def _resize_cells(self, size: QSize) -> None:
        if min(size.width(), size.height()) < _SMALLEST_CELL:
            raise InputError("The panes do not fit in that size. Make it larger, or choose fewer.")
        self._cell_size, sizes = size, named_axis_sizes(self.font, self._scatter, size)
        for cell in self.cells:
            cell.view.resize(size)
            cell.area.restyle(LIGHT, self.font, sizes=sizes)
            cell.area.layout.activate()

    def settle(self) -> None:
        """Get ready to be measured and painted."""
        self.turn_to(0)

    def turn_to(self, number: int) -> None:
        for cell, model in zip(self.cells, self.models, strict=False):
            if cell.frames and model.request:
                frame = cell.frames[min(number, len(cell.frames) - 1)]
                cell.scene = replace(
                    cell.scene, picture=frame.picture, picture_scatter=self._scatter
                )
                cell.caption = frame.caption
                cell.renderers.display(cell.scene, model.request.info)

    def notices(self, index: int) -> list[str]:
        cell = self.cells[index]
        own = cell.scene.picture.notices if cell.scene.picture else ()
        return [*own, *cell.renderers.failures]

    def _grid(self) -> tuple[int, int]:
        count = sum(1 + len(cell.renderers.panels) for cell in self.cells)
        columns = count if count <= 3 else math.ceil(math.sqrt(count))
        if size := self._wanted:
            columns = best_columns(count, size.width(), size.height(), 1.2, 4 * _FONT_PIXELS)
        return columns, math.ceil(count / columns)

    def scenes(self) -> list[Scene]:
        scenes = [cell.scene for cell in self.cells]
        differs = disagreement(s.picture for s in scenes) if self._layers.disagreement else None
        return [replace(s, disagreement=None if s.shows_clusters else differs) for s in scenes]

    def words(self, index: int, scene: Scene) -> tuple[Legend, Legend]:
        """What stands above one pane, and what stands under it."""
        cell, title, detail = self.cells[index], self._scatter.data.name, ""
        if self.models:
            title, detail = self.models[index].title, figures(scene, self.models[index].test_error)
            detail = detail if self.models[index].request else "hidden"
        above = Item(title, is_bold=True), Item(detail, ink=LIGHT.muted, is_right=True)
        warnings = [str(cell.failure)] if cell.failure else self.notices(index)
        under = [Item(cell.caption), *(cluster_items(scene) if scene.has_named_clusters else ())]
        under += [Item(text, ink=LIGHT.muted) for text in findings(scene)]
        under += [Item(text, ink=LIGHT.warning) for text in warnings]
        width = cell.area.box.width()
        return Legend(above, self.font, width), Legend(
            under, _font(_FONT_PIXELS if cell.caption else _NOTE_PIXELS), width
        )

    def foot(self, scenes: list[Scene]) -> list[Legend]:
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
        for index, cell in enumerate(self.cells):
            slots += [self.words(index, scenes[index]), *[None] * len(cell.renderers.panels)]
        places, words, top = [], [], float(_MARGIN)
        for row in (slots[n * columns : (n + 1) * columns] for n in range(rows)):
            top += math.ceil(max((slot[0].height for slot in row if slot), default=0))
            for column, slot in enumerate(row):
                places.append(place := QRectF(QPointF(_MARGIN + column * size.width(), top), size))
                if slot:
                    left = place.left() + self.cells[0].area.box.x()
                    words.append((slot[0], QPointF(left, top - slot[0].height)))
                    words.append((slot[1], QPointF(left, place.bottom() + _GAP / 2)))
            under = max((slot[1].height for slot in row if slot), default=0)
            top += size.height() + math.ceil(under) + _GAP
        for legend in self.foot(scenes):
            words.append((legend, QPointF(_MARGIN, top)))
            top += legend.height
        return places, words

    @property
    def size(self) -> QSize:
        return self._wanted or self._natural_size()

    def _natural_size(self) -> QSize:
        last, corner = self._lay_out(self.scenes())[1][-1]
        width = self._grid()[0] * self._cell_size.width() + 2 * _MARGIN
        return QSize(width, math.ceil(corner.y() + last.height) + _MARGIN)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(QPoint(), self.size), QColor(LIGHT.canvas))
        scenes, widgets = self.scenes(), []
        for cell, scene in zip(self.cells, scenes, strict=True):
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
        for cell in self.cells:
            cell.renderers.dispose()
            discard(cell.view)
