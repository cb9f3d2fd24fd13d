"""The legend of named clusters, on the picture where it hides the fewest points."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.widgets.markers import Stamp
from workbench.gui.widgets.theme import translucent

_MOST_LINES = 12
_MOST_COUNTED_POINTS = 2000
_MOST_WIDTH, _MOST_HEIGHT = 0.45, 0.6
_PLACES = [(x, y) for x in (1, 0, 0.5) for y in (0, 1, 0.5) if (x, y) != (0.5, 0.5)]


def paint_cluster_legend(painter: QPainter, scene: Scene, screen: Screen, room: QRectF) -> None:
    metrics, colours = QFontMetricsF(painter.font()), scene.colours
    step = metrics.height() + 1
    most = min(int(_MOST_HEIGHT * screen.rect.height() / step), _MOST_LINES)
    is_wanted = scene.has_named_clusters and (scene.layers.marks or scene.is_export)
    if not is_wanted or scene.is_late or most < 2:
        return
    groups = [*range(len(scene.cluster_names)), *([-1] if scene.noise else [])]
    shown = groups if len(groups) <= most else groups[: most - 1]
    elide, width = Qt.TextElideMode.ElideRight, _MOST_WIDTH * room.width()
    lines = [metrics.elidedText(scene.name(group), elide, width) for group in shown]
    lines += [f"and {len(groups) - len(shown):,} more"] if shown != groups else []
    size = QSizeF(max(map(metrics.horizontalAdvance, lines)) + 2 * step, len(lines) * step + 6)
    box = _emptiest(scene, screen, room, size)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(colours.border), 1))
    painter.setBrush(translucent(colours.canvas, 0.85))
    painter.drawRoundedRect(box, 4, 4)
    for place, text in enumerate(lines):
        line = QRectF(box.left() + 1.5 * step, box.top() + 3 + place * step, box.width(), step)
        if place < len(shown):
            dot = Stamp("circle", 0.6 * step, scene.style(shown[place]).colour, None)
            dot.draw(painter, box.left() + 0.8 * step, line.center().y())
        painter.setPen(QColor(colours.text if place < len(shown) else colours.muted))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)


def _emptiest(scene: Scene, screen: Screen, room: QRectF, size: QSizeF) -> QRectF:
    positions, slack = scene.scatter.positions, room.size() - size
    sample = positions[:: 1 + len(positions) // _MOST_COUNTED_POINTS]
    corners = (room.topLeft() + QPointF(x * slack.width(), y * slack.height()) for x, y in _PLACES)
    boxes = (QRectF(corner, size) for corner in corners)
    return min(boxes, key=lambda box: len(screen.within(sample, box)))
