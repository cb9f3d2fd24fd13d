"""The words round a figure's plots: headings, legends, captions and warnings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from workbench.data.colours import readable
from workbench.data.styles import COLOURS
from workbench.gui.canvas.points import may_crowd
from workbench.gui.canvas.scene import NO_CLASS, Scene
from workbench.gui.widgets.markers import Stamp
from workbench.gui.widgets.theme import LIGHT

_MARKER, _INDENT = 10, 20
_GAP, _LEADING = 18, 4


@dataclass(frozen=True)
class Item:
    """Some words, after a marker if they name one. One that `is_right` ends its line."""

    text: str
    stamp: Stamp | None = None
    ink: str = LIGHT.text
    is_bold: bool = False
    is_right: bool = False


def legend_items(scenes: list[Scene]) -> list[Item]:
    """Only what the figure shows. In a clusterer's pane a class gives the shape alone."""
    scatter, colours = scenes[0].scatter, scenes[0].colours
    data, has_colours = scatter.data, not all(each.shows_clusters for each in scenes)
    items = []
    for name, style, count in zip(data.classes, data.styles, data.class_counts, strict=True):
        ink = readable(style.colour, colours.canvas) if has_colours else colours.muted
        items += [Item(name, Stamp(style.marker, _MARKER, ink, None))] if count else []
    if items and (data.codes < 0).any():
        items.append(Item("no class", Stamp("circle", _MARKER, NO_CLASS.colour, None)))
    numbered = (cluster_items(each) for each in scenes if not each.has_named_clusters)
    items += dict.fromkeys(item for each in numbered for item in each)
    if scatter.held_out is not None and has_colours:
        items.append(Item("test point", Stamp("circle", _MARKER - 1, None, colours.muted, 1.5)))
    # In a crowd, mistakes have another mark, which a caption names.
    if not may_crowd(scatter) and any(each.marks_mistakes for each in scenes):
        items.append(Item("misclassified", Stamp("circle", _MARKER + 4, None, colours.error, 1.2)))
    return items


def cluster_items(scene: Scene) -> list[Item]:
    """One pane's clusters, for as long as each has a colour of its own, and its noise."""

    def item(group: int) -> Item:
        colour = scene.style(group).colour
        return Item(scene.name(group), Stamp("square", _MARKER + 4, "#99" + colour[1:], colour))

    groups = np.unique(scene.colour_groups).tolist() if scene.shows_clusters else []
    clusters = [group for group in groups if group >= 0]
    items = list(map(item, clusters[: len(COLOURS)]))
    if more := len(clusters) - len(items):
        items.append(Item(f"and {more:,} more", ink=LIGHT.muted))
    return items + ([item(-1)] if scene.noise else [])


class Legend:
    """Items in lines of at most `width`. One that is wider is wrapped, so nothing is cut."""

    def __init__(
        self, items: Sequence[Item], font: QFont, width: float, is_centred: bool = False
    ) -> None:
        self._font, self._width = font, width
        lines: list[list[tuple[Item, QRectF, int]]] = []
        self.height = left = top = 0.0
        for item in (each for each in items if each.text or each.stamp):
            box, flags = self._measure(item)
            indent = _INDENT if item.stamp else 0
            if not lines or left + indent + box.width() > width:
                lines.append([])
                left, top = 0, self.height
            box.moveTo(width - box.width() if item.is_right else left + indent, top)
            lines[-1].append((item, box, flags))
            left, self.height = box.right() + _GAP, max(self.height, box.bottom() + _LEADING)
        self.placed = [
            (item, box.translated((width - line[-1][1].right()) / 2 if is_centred else 0, 0), flags)
            for line in lines
            for item, box, flags in line
        ]

    def _font_of(self, item: Item) -> QFont:
        font = QFont(self._font)
        font.setWeight(QFont.Weight.DemiBold if item.is_bold else QFont.Weight.Normal)
        return font

    def _measure(self, item: Item) -> tuple[QRectF, int]:
        metrics, text = QFontMetricsF(self._font_of(item)), " ".join(item.text.split())
        room = QRectF(0, 0, self._width - (_INDENT if item.stamp else 0) - 1, 0)
        for wrap in (Qt.TextFlag.TextWordWrap, Qt.TextFlag.TextWrapAnywhere):
            box = metrics.boundingRect(room, wrap, text)
            if box.width() <= room.width():
                break
        is_wrapped = box.height() > 1.5 * metrics.height()
        return box, int(Qt.TextFlag.TextDontClip) | (int(wrap) if is_wrapped else 0)

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        middle = QFontMetricsF(self._font).height() / 2
        for item, own, flags in self.placed:
            box = own.translated(corner)
            if item.stamp:
                item.stamp.draw(painter, box.left() - 0.6 * _INDENT, box.top() + middle)
            painter.setFont(self._font_of(item))
            painter.setPen(QColor(item.ink))
            painter.drawText(box.adjusted(0, 0, 1, 0), flags, " ".join(item.text.split()))
