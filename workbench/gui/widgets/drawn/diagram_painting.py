"""Painting a `Diagram`, and the card that shows one of its nodes large."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from workbench.api.diagrams import Diagram, Node
from workbench.gui.widgets.drawn.arrangement import BAR, Arrangement
from workbench.gui.widgets.drawn.look import Look
from workbench.gui.widgets.theme import translucent

_HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_DIMMED = 0.15


def paint_diagram(
    painter: QPainter,
    diagram: Diagram,
    where: Arrangement,
    look: Look,
    node: int | None = None,
    edge: int | None = None,
) -> None:
    """`node` or `edge` is the one that is pointed at or chosen."""
    painter.setRenderHints(_HINTS)
    _paint_edges(painter, diagram, where, look, node, edge)
    for index, each in enumerate(diagram.nodes):
        box, (label, place) = where.boxes[index], where.labels[index]
        if each.map is not None:
            paint_map(painter, box, each, look)
        else:
            _paint_box(painter, box, each, look)
            place = place.translated(0, -BAR * look.line * (each.shares is not None) / 2)
        look.write(painter, place, label)
        colours = look.colours
        ink = colours.text if index == node else colours.accent if each.is_lit else None
        painter.setPen(QPen(QColor(ink), 2) if ink else QPen(translucent(colours.muted, 0.6), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3, 3)
    for text, place in where.headings:
        look.write(painter, place, text, is_muted=True)


def _paint_edges(
    painter: QPainter,
    diagram: Diagram,
    where: Arrangement,
    look: Look,
    node: int | None,
    edge: int | None,
) -> None:
    sizes = np.array([abs(each.weight or 0) for each in diagram.edges])
    # Small weights stay thin, so that they can be seen to grow along the timeline.
    sizes = sizes / sizes.max(initial=2)
    for index in np.argsort(sizes, kind="stable").tolist():
        each, curve = diagram.edges[index], where.curves[index]
        if each.weight is not None:
            colour, width = look.signed(each.weight >= 0), look.line * (0.04 + 0.3 * sizes[index])
            is_picked = index == edge or node in (each.source, each.target)
            usual = 0.25 + 0.65 * sizes[index] ** 0.5
            colour.setAlphaF(1 if is_picked else usual * (1 if node is edge is None else _DIMMED))
        elif diagram.nodes[each.source].is_lit and diagram.nodes[each.target].is_lit:
            colour, width = QColor(look.colours.accent), 2.5
        else:
            colour, width = translucent(look.colours.muted, 0.7), 1
        path, pairs = QPainterPath(QPointF(*curve[0])), curve[[0, -1]]
        bends = np.where([where.is_across, not where.is_across], pairs.mean(axis=0), pairs)
        path.cubicTo(*bends.ravel().tolist(), *curve[-1].tolist())
        painter.strokePath(path, QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
    for each, curve in zip(diagram.edges, where.curves, strict=True):
        if each.label:
            place = QRectF(0, 0, look.width(each.label) + 2, look.line)
            place.moveCenter(QPointF(*curve[len(curve) // 2]))
            painter.fillRect(place.adjusted(0, 2, 0, -1), QColor(look.colours.canvas))
            look.write(painter, place, each.label, is_muted=True)


def _paint_box(painter: QPainter, box: QRectF, node: Node, look: Look) -> None:
    painter.fillRect(box, QColor(look.colours.canvas))
    if node.group is not None:
        painter.fillRect(box, translucent(look.styles(node.group).colour, 0.2))
    if node.shares is not None and (total := node.shares.sum()) > 0:
        left, height = box.left() + 1, BAR * look.line
        for group in np.flatnonzero(node.shares).tolist():
            width = (box.width() - 2) * node.shares[group] / total
            bar = QRectF(left, box.bottom() - height, width, height)
            painter.fillRect(bar, QColor(look.styles(group).colour))
            left += width


def paint_map(painter: QPainter, box: QRectF, node: Node, look: Look) -> None:
    assert node.map is not None
    values = node.map[::-1].clip(-1, 1)
    above = look.signed(True) if node.group is None else QColor(look.styles(node.group).colour)
    inks = above, look.signed(False), QColor(look.colours.canvas), QColor(look.colours.border)
    positive, negative, paper, grey = (np.array(ink.getRgb()) for ink in inks)
    is_blank = np.isnan(values)[..., None]
    # Among blanks, a value of 0 must still show that there is a row.
    zero, values = grey if is_blank.any() else paper, np.nan_to_num(values)[..., None]
    mixed = zero + np.abs(values) * (np.where(values > 0, positive, negative) - zero)
    pixels = np.ascontiguousarray(np.where(is_blank, paper, mixed), np.uint8)
    height, width = node.map.shape
    painter.drawImage(box, QImage(pixels.data, width, height, QImage.Format.Format_RGBX8888).copy())


def paint_card(painter: QPainter, card: QRectF, node: Node | None, text: str, look: Look) -> None:
    """A node's map, as large as its text leaves room for. Without a node, what the colours mean."""
    painter.setRenderHints(_HINTS)
    painter.fillRect(card, QColor(look.colours.canvas))
    painter.setPen(QColor(look.colours.border))
    painter.drawLine(card.topLeft(), card.bottomLeft())
    gap = look.line / 2
    room = card.adjusted(gap, gap / 2, -gap / 2, -gap / 2)
    if node is None:
        for is_positive, word in ((True, "Positive"), (False, "Negative")):
            swatch = QRectF(room.left(), room.top() + 0.35 * look.line, look.line, 0.3 * look.line)
            painter.fillRect(swatch, look.signed(is_positive))
            look.write(painter, room.adjusted(3 * gap, 0, 0, 0), word, _WRAPPED)
            room.setTop(room.top() + look.line)
        room.setTop(room.top() + gap)
    elif node.map is not None:
        needed = look.metrics.boundingRect(room, _WRAPPED, text).height() + gap
        under = min(room.width(), room.height() - needed)
        beside = min(room.height(), room.width() - look.width(text) - gap)
        side = max(under, beside, 2 * look.line)
        box = QRectF(room.left(), room.top(), side, side)
        paint_map(painter, box, node, look)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        if under > beside:
            room.setTop(box.bottom() + gap)
        else:
            room.setLeft(box.right() + gap)
    look.write(painter, room, text, _WRAPPED, is_muted=node is None)
