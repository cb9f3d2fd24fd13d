"""Two drawings for a model's summary, as plain data: a diagram, and points in three dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.marks import Mark
from workbench.api.tables import Row, Table


@dataclass(frozen=True, eq=False)
class Node:
    """A box of text in a `Diagram`, or with a `map`, a small picture.

    Attributes:
        label: A line or two. Beside a map, it is drawn only in the first and the last layer.
        layer: 0, 1, …, from the inputs or the root.
        place: Where it stands within its layer, on any scale that the layers share.
        note: More lines, which are shown while it is pointed at or chosen.
        group: The class or cluster that gives it its colour.
        map: Height × width values from −1 to 1, with row 0 at the bottom. NaN is left blank.
        shares: One number for each class, drawn as a bar under the label.
        marks: Drawn on the canvas while it is pointed at or chosen.
        rows: Rows of `TrainingSet.X`, which get halos wherever the canvas has no place for `marks`.
        is_lit: Whether it stands out, as on the probe's path. So does an edge between two such.
    """

    label: str
    layer: int
    place: float
    note: str = ""
    group: int | None = None
    map: Floats | None = None
    shares: Floats | None = None
    marks: Sequence[Mark] = ()
    rows: Ints | None = None
    is_lit: bool = False


@dataclass(frozen=True)
class Edge:
    """A line to a later layer, between two places in `Diagram.nodes`.

    Attributes:
        weight: Its size sets the line's thickness, and its sign the colour.
        label: A word on the line.
        note: Shown while it is pointed at.
    """

    source: int
    target: int
    weight: float | None = None
    label: str = ""
    note: str = ""


@dataclass(frozen=True, eq=False)
class Diagram:
    """A network or a tree. It runs across or down, whichever fits. `layers` are their headings."""

    title: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    layers: Sequence[str] = ()

    @property
    def table(self) -> Table:
        """A row for each edge."""
        names = [node.label.replace("\n", ": ") for node in self.nodes]
        rows = [Row([names[e.source], names[e.target], e.label, e.weight]) for e in self.edges]
        return Table(["From", "To", "Label", "Weight"], rows, self.title)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points in three dimensions, with the plane where `normal · point + offset = 0`.

    Attributes:
        axes: Three labels. The last axis points up.
        points: Rows × 3.
        groups: Each point's class or cluster.
        ringed: Which points stand out, such as support vectors.
        probe: Where the probed point is.
    """

    title: str
    axes: Sequence[str]
    points: Floats
    groups: Ints
    normal: Floats
    offset: float
    ringed: Bools | None = None
    probe: Floats | None = None

    @property
    def sides(self) -> Floats:
        """`normal · point + offset` for each point."""
        values: Floats = self.points @ self.normal + self.offset
        return values

    @property
    def table(self) -> Table:
        """A row for each point."""
        lines = zip(self.points.tolist(), self.sides.tolist(), self.groups.tolist(), strict=True)
        rows = [Row([*point, side], group) for point, side, group in lines]
        return Table([*self.axes, "Side of the plane"], rows, self.title)
