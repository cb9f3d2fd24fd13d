"""The window's renderer of a `Diagram`."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from workbench.api.diagrams import Diagram
from workbench.data.styles import nth_style
from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.drawn.arrangement import Arrangement, arrange
from workbench.gui.widgets.drawn.diagram_painting import paint_card, paint_diagram
from workbench.gui.widgets.drawn.look import Look
from workbench.gui.widgets.keys import ARROWS, claim
from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.theme import Colours, theme

_HINT = "Point at a unit to see it large, or at a line for its weight. Click to keep it."
_REACH_PIXELS = 4
_SCROLL_BAR = 12
_NARROW = 38


class DiagramView(QAbstractScrollArea):
    """A `Diagram` on screen. A click or the arrow keys choose a node, and Esc lets it go.

    Attributes:
        node_changed: `node` is another one, or belongs to a new diagram.
    """

    node_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.content: Diagram | None = None
        self.styles: Styles = nth_style
        self.chosen: int | None = None
        self.pointed_edge: int | None = None
        self._pointed: int | None = None
        self._arranged: tuple[object, Arrangement] | None = None
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        theme().changed.connect(self._fit)

    @property
    def node(self) -> int | None:
        """The node that is pointed at, or else the one that is chosen."""
        return self.chosen if self._pointed is None else self._pointed

    def show_diagram(self, diagram: Diagram, styles: Styles) -> None:
        """The choice is kept if the shape is, as along the timeline."""
        old, self.content, self.styles = self.content, diagram, styles
        if not old or _shape(old) != _shape(diagram):
            self.chosen = self._pointed = self.pointed_edge = None
        self.setAccessibleName(diagram.title)
        self._fit()
        if lit := [index for index, node in enumerate(diagram.nodes) if node.is_lit]:
            self._reveal(lit[-1] if self.chosen is None else self.chosen)
        elif not old:
            self._reveal(0)
        self._announce()

    def _look(self, colours: Colours | None = None) -> Look:
        return Look(colours or theme().colours, self.font(), self.styles)

    def _card_width(self) -> float:
        if not self.content or all(node.map is None for node in self.content.nodes):
            return 0
        line = self._look().line
        # In a narrow view the note goes in a tooltip, and the network gets the room.
        return min(19 * line, 0.3 * self.width()) if self.width() >= _NARROW * line else 0

    def arrangement(self) -> Arrangement:
        assert self.content
        key = self.content, self.size(), self.font()
        if not self._arranged or self._arranged[0] != key:
            room = QSizeF(self.width() - self._card_width(), self.height())
            room -= QSizeF(_SCROLL_BAR, _SCROLL_BAR)
            self._arranged = key, arrange(self.content, self._look(), room)
        return self._arranged[1]

    def _room(self) -> QSizeF:
        return QSizeF(self.viewport().width() - self._card_width(), self.viewport().height())

    def _scrolled(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _fit(self) -> None:
        if not self.content:
            return
        room, bars = self._room(), (self.horizontalScrollBar(), self.verticalScrollBar())
        whole = self.arrangement().size
        lengths = (whole.width(), room.width()), (whole.height(), room.height())
        for bar, (length, page) in zip(bars, lengths, strict=True):
            bar.setRange(0, max(math.ceil(length - page), 0))
            bar.setPageStep(int(page))
            bar.setSingleStep(self.fontMetrics().height())
        self.viewport().update()

    def _reveal(self, node: int) -> None:
        box, room = self.arrangement().boxes[node], self._room()
        if not QRectF(self._scrolled(), room).contains(box):
            self.horizontalScrollBar().setValue(round(box.center().x() - room.width() / 2))
            self.verticalScrollBar().setValue(round(box.center().y() - room.height() / 2))

    def sizeHint(self) -> QSize:
        return QSize(40, 12) * self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return QSize(20, 5) * self.fontMetrics().height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.content:
            return
        look, edge = self._look(), self.pointed_edge
        node = self.node if edge is None else None
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(look.colours.canvas))
            painter.translate(-self._scrolled())
            paint_diagram(painter, self.content, self.arrangement(), look, node, edge)
            painter.resetTransform()
            if width := self._card_width():
                card = QRectF(self._room().width(), 0, width, self.viewport().height())
                shown = None if node is None else self.content.nodes[node]
                paint_card(painter, card, shown, self.note() or _HINT, look)

    def paint_figure(self, painter: QPainter, colours: Colours) -> None:
        """The whole diagram, at `figure_size`, for a file."""
        assert self.content
        painter.fillRect(QRectF(QPointF(), self.figure_size()), QColor(colours.canvas))
        paint_diagram(painter, self.content, self.arrangement(), self._look(colours))

    def figure_size(self) -> QSize:
        return self.arrangement().size.toSize()

    def note(self) -> str:
        """About the edge or node that is pointed at or chosen."""
        if self.content and self.pointed_edge is not None:
            return self.content.edges[self.pointed_edge].note
        if self.content and self.node is not None:
            node = self.content.nodes[self.node]
            return f"{node.label}\n{node.note}".strip()
        return ""

    def _announce(self) -> None:
        self.setAccessibleDescription(self.note())
        self.viewport().update()
        self.node_changed.emit()

    def _point(self, node: int | None, edge: int | None) -> None:
        if (node, edge) != (self._pointed, self.pointed_edge):
            self._pointed, self.pointed_edge = node, edge
            is_told = self._card_width() or (node is None and edge is None)
            self.viewport().setToolTip("" if is_told else tooltip_text(self.note()))
            self._announce()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.content or event.position().x() > self._room().width():
            self._point(None, None)
            return
        at, where = event.position() + self._scrolled(), self.arrangement()
        node = where.node_at(at.x(), at.y())
        edge = where.edge_at(at.x(), at.y(), _REACH_PIXELS) if node is None else None
        self._point(node, edge if edge is not None and self.content.edges[edge].note else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self.chosen = self._pointed
            self._announce()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point(None, None)
        return super().viewportEvent(event)

    def event(self, event: QEvent) -> bool:
        others = () if self.chosen is None else (Qt.Key.Key_Escape,)
        return claim(event, others) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.content and event.key() in ARROWS:
            self.chosen = 0 if self.chosen is None else self._next(self.chosen, event.key())
            self._reveal(self.chosen)
        elif event.key() == Qt.Key.Key_Escape and self.chosen is not None:
            self.chosen = None
        else:
            event.ignore()
            return
        self._pointed = self.pointed_edge = None
        self._announce()
        if self.chosen is not None and not self._card_width():
            corner = self.arrangement().boxes[self.chosen].bottomRight() - self._scrolled()
            QToolTip.showText(self.mapToGlobal(corner.toPoint()), tooltip_text(self.note()), self)

    def _next(self, node: int, key: int) -> int:
        """The nearest node that way: in the same layer, or in the next."""
        assert self.content
        nodes, here = self.content.nodes, self.content.nodes[node]
        onward, sideways = ARROWS[key][:: 1 if self.arrangement().is_across else -1]
        gaps = {
            index: abs(each.place - here.place)
            for index, each in enumerate(nodes)
            if each.layer == here.layer + onward
            and (onward or (each.place - here.place) * sideways > 0)
        }
        return min(gaps, key=gaps.__getitem__, default=node)


def _shape(diagram: Diagram) -> list[tuple[int, int]]:
    return [(len(diagram.nodes), 0), *((edge.source, edge.target) for edge in diagram.edges)]
