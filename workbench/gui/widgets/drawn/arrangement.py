"""Where a diagram's nodes, labels and edges go in a given room."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from workbench.api.arrays import Floats, Ints
from workbench.api.diagrams import Diagram, Node
from workbench.gui.widgets.drawn.look import Look

# Lengths, in heights of a line of text.
_TILES = np.geomspace(4, 0.9, 16).tolist()
_LONGEST_LABEL, _GAP, BAR = 13.0, 0.25, 0.3
_LOW = 16
_MOST_STRETCH = 3.0
_FAN = 0.7  # The share of a map's side that its edges spread over.
_ALONG = np.linspace(0, 1, 17)[:, None]


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A diagram's geometry, in pixels.

    Attributes:
        size: At least the room that was offered, and more if the diagram must scroll.
        boxes: Each node's.
        labels, headings: Texts and their places. A node's label is empty where it is not drawn.
        curves: Edges × points × 2.
    """

    size: QSizeF
    is_across: bool
    boxes: list[QRectF]
    labels: list[tuple[str, QRectF]]
    headings: list[tuple[str, QRectF]]
    curves: Floats

    def node_at(self, x: float, y: float) -> int | None:
        return next((i for i, box in enumerate(self.boxes) if box.contains(x, y)), None)

    def edge_at(self, x: float, y: float, reach: float) -> int | None:
        if not len(self.curves):
            return None
        steps, offsets = np.diff(self.curves, axis=1), (x, y) - self.curves[:, :-1]
        along = ((offsets * steps).sum(axis=2) / (steps**2).sum(axis=2).clip(1e-9)).clip(0, 1)
        gaps = np.linalg.norm(offsets - along[..., None] * steps, axis=2).min(axis=1)
        return int(gaps.argmin()) if gaps.min() <= reach else None


def arrange(diagram: Diagram, look: Look, room: QSizeF) -> Arrangement:
    """A network runs across and a tree down, unless the other way leaves less to scroll.

    Maps are the largest that fit.
    """
    has_maps = any(node.map is not None for node in diagram.nodes)
    offered = np.array([room.width(), room.height()]).clip(1)
    whole = [look.fitted(node.label, _LONGEST_LABEL) for node in diagram.nodes]
    # In a low room, labels may keep their other lines for the note.
    brief = [label.partition("\n")[0] for label in whole]
    plans = []
    for labels in [whole, brief] if whole != brief and offered[1] < _LOW * look.line else [whole]:
        texts = np.array([[look.width(t), look.line * (t.count("\n") + 1)] for t in labels])
        plans += [
            _Plan(diagram, look, labels, texts, tile * look.line, is_across)
            for is_across in (has_maps, not has_maps)
            for tile in (_TILES if has_maps else (0,))
        ]
    best = min(plans, key=lambda plan: np.maximum(plan.least[plan.xy] / offered, 1).prod())
    return best.fill(offered)


class _Plan:
    """One direction and size of map. Pairs are (along the layers, within a layer) until `xy`."""

    def __init__(
        self,
        diagram: Diagram,
        look: Look,
        labels: list[str],
        texts: Floats,
        tile: float,
        is_across: bool,
    ) -> None:
        self.diagram, self.look, self.is_across = diagram, look, is_across
        self.xy = [0, 1] if is_across else [1, 0]
        nodes, self.gap = diagram.nodes, _GAP * look.line
        self.layers = np.array([node.layer for node in nodes])
        self.places = np.array([node.place for node in nodes], float)
        self.places -= self.places.min()
        self.is_tile = is_tile = np.array([node.map is not None for node in nodes])
        # A map's label goes before the first layer and after the last, where no edge runs.
        self.sides = is_tile * np.where(self.layers == 0, -1, self.layers == self.layers.max())
        self.labels = np.where(is_tile & (self.sides == 0), "", labels).tolist()
        self.texts = texts[:, self.xy]
        padded = texts + np.array([self._padding(node) for node in nodes])
        self.boxes = np.where(is_tile[:, None], tile, padded[:, self.xy])
        self.before, self.after = (
            self.texts[self.sides == side, 0].max(initial=0) + self.gap for side in (-1, 1)
        )
        self.breadths = np.maximum(self.boxes[:, 1], self.texts[:, 1] * (self.sides != 0))
        self.depths = np.zeros(self.layers.max() + 1)
        np.maximum.at(self.depths, self.layers, self.boxes[:, 0])
        self.spacing = self._least_spacing()
        self.step = look.line * (3 if is_across else 2.5 if tile else 1.6)
        widest = max(map(look.width, diagram.layers), default=0)
        self.heading = np.array([widest, look.line * bool(widest)])[self.xy]
        self.start = self.heading[1] + self.gap + self.breadths.max() / 2
        along = self.before + self.depths.sum() + self.step * (len(self.depths) - 1) + self.after
        within = self.start + self.spacing * self.places.max() + self.breadths.max() / 2
        self.least = np.array([along + 2 * self.gap, within + self.gap])

    def _padding(self, node: Node) -> tuple[float, float]:
        return 2.5 * self.gap, self.gap + BAR * self.look.line * (node.shares is not None)

    def _least_spacing(self) -> float:
        """The pixels for each unit of `place` that keep neighbours apart."""
        order = np.lexsort((self.places, self.layers))
        apart, breadths = np.diff(self.places[order]), self.breadths[order]
        wanted = (breadths[1:] + breadths[:-1]) / 2 + self.gap
        neighbours = (np.diff(self.layers[order]) == 0) & (apart > 0)
        return float((wanted[neighbours] / apart[neighbours]).max(initial=self.gap))

    def fill(self, offered: Floats) -> Arrangement:
        size = np.maximum(offered[self.xy], self.least)
        spare = size - self.least
        counts = np.array([len(self.depths) - 1, self.places.max()])
        most = np.array([self.look.line * 14, self.spacing * _MOST_STRETCH])
        extra = np.minimum(spare / np.where(counts, counts, 1), most)
        origin = (spare - extra * counts) / 2
        strides = self.depths + self.step + extra[0]
        middles = origin[0] + self.gap + self.before + strides.cumsum() - strides + self.depths / 2
        within = origin[1] + self.start + self.places * (self.spacing + extra[1])
        centres = np.column_stack([middles[self.layers], within])
        beside = centres.copy()
        beside[:, 0] += self.sides * ((self.boxes[:, 0] + self.texts[:, 0]) / 2 + self.gap)
        top = origin[1] + self.heading[1] / 2 + self.gap / 2
        return Arrangement(
            QSizeF(*size[self.xy]),
            self.is_across,
            list(map(self._rect, centres, self.boxes)),
            list(zip(self.labels, map(self._rect, beside, self.texts), strict=True)),
            [
                (text, self._rect(np.array([middle, top]), self.heading))
                for text, middle in zip(self.diagram.layers, middles, strict=False)
            ],
            self._curves(centres),
        )

    def _rect(self, centre: Floats, size: Floats) -> QRectF:
        return QRectF(*(centre - size / 2)[self.xy], *size[self.xy])

    def _curves(self, centres: Floats) -> Floats:
        """Each leaves and meets its nodes square on."""
        ends = np.array([(e.source, e.target) for e in self.diagram.edges], int).reshape(-1, 2).T
        reach = self.boxes * (0.5, 0)
        start, end = (centres + reach)[ends[0], None], (centres - reach)[ends[1], None]
        start[:, 0, 1] += self._fanned(ends[0], ends[1])
        end[:, 0, 1] += self._fanned(ends[1], ends[0])
        t = _ALONG
        eased = np.hstack([1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t)])
        curves: Floats = (start + (end - start) * eased)[..., self.xy]
        return curves

    def _fanned(self, own: Ints, other: Ints) -> Floats:
        """How far from a map's middle each edge meets it, so that they do not run into one."""
        share = self.places[other] / (self.places.max() or 1) - 0.5
        offsets: Floats = _FAN * share * self.boxes[own, 1] * self.is_tile[own]
        return offsets
