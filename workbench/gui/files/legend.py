"""A figure's legend."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from workbench.gui.canvas.scene import NO_CLASS, Scene, group_name, group_style
from workbench.gui.widgets.markers import Stamp
from workbench.gui.widgets.theme import Colours

LegendItem = tuple[Stamp, str]
_MARKER = 10
_MOST_CLUSTERS = 12
_LONGEST_NAME = 260


def legend_items(scenes: list[Scene]) -> list[LegendItem]:
    """Only what the figure shows. In a clusterer's pane a class gives the shape alone."""
    scatter, colours = scenes[0].scatter, scenes[0].colours
    clusterings = [each for each in scenes if each.shows_clusters]
    has_colours = len(clusterings) < len(scenes)
    items = [
        (Stamp(style.marker, _MARKER, style.colour if has_colours else colours.muted, None), name)
        for name, style, count in zip(
            scatter.data.classes, scatter.data.styles, scatter.data.class_counts, strict=True
        )
        if count
    ]
    if items and (scatter.data.codes < 0).any():
        items.append((Stamp("circle", _MARKER, NO_CLASS.colour, None), "no class"))
    # Named clusters have a legend in their own pane.
    plain = [each.picture for each in clusterings if each.picture and not each.has_named_clusters]
    clusters = sorted({group for each in plain for group in set(each.row_groups.tolist())})
    for group in clusters[:_MOST_CLUSTERS]:
        colour = group_style(scatter, group, True).colour
        swatch = Stamp("square", _MARKER + 5, "#55" + colour[1:], colour, 1.5)
        items.append((swatch, group_name(scatter, group, True)))
    if scatter.held_out is not None and has_colours:
        items.append((Stamp("circle", _MARKER - 1, None, colours.muted, 1.5), "test point"))
    if any(s.layers.mistakes and s.mistakes(slice(None)).any() for s in scenes):
        items.append((Stamp("circle", _MARKER + 4, None, colours.error, 1.2), "misclassified"))
    return items


class Legend:
    """The items in centred lines of at most `width`."""

    def __init__(self, items: list[LegendItem], metrics: QFontMetricsF, width: float) -> None:
        self._width, self._line_height = width, metrics.height() + 5
        self._lines: list[list[tuple[Stamp, str, float]]] = []
        for stamp, name in items:
            name = " ".join(name.split())
            name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
            room = metrics.horizontalAdvance(name) + 38
            if not self._lines or sum(each[2] for each in self._lines[-1]) + room > width:
                self._lines.append([])
            self._lines[-1].append((stamp, name, room))
        self.height = len(self._lines) * self._line_height

    def paint(self, painter: QPainter, corner: QPointF, colours: Colours) -> None:
        for number, line in enumerate(self._lines):
            x = corner.x() + (self._width - sum(each[2] for each in line)) / 2
            y = corner.y() + number * self._line_height
            for stamp, name, room in line:
                stamp.draw(painter, x + 14, y + self._line_height / 2)
                painter.setPen(QColor(colours.text))
                place = QRectF(x + 26, y, room, self._line_height)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, name)
                x += room
