"""A summary's diagrams and clouds on their way from a plugin to the user."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.diagrams import Cloud, Diagram, Edge, Node
from workbench.models.fitted import FittedModel
from workbench.pictures.drawings import (
    NO_GROUP,
    Dots,
    Drawing,
    drawings_of,
    shown_group,
    shown_groups,
)
from workbench.pictures.positions import View
from workbench.pictures.viewport import Viewport

Draw = Callable[[Node], tuple[Drawing, ...]]

_MOST_HALOS = 1_000


@dataclass(frozen=True, eq=False)
class ShownNode(Node):
    """A node whose marks have become `drawings` on the plane."""

    drawings: tuple[Drawing, ...] = ()


def node_drawings(
    model: FittedModel, view: View, viewport: Viewport, is_cut: bool, node: Node
) -> tuple[Drawing, ...]:
    drawings = drawings_of(node.marks, model, view.plane, viewport, is_cut)
    if drawings or node.rows is None:
        return drawings
    own = np.asarray(node.rows, np.intp)[:: 1 + len(node.rows) // _MOST_HALOS]
    rows = model.given_rows[own]
    return (Dots(view.positions[rows], np.full(len(rows), NO_GROUP), "halo"),)


def shown_diagram(diagram: Diagram, model: FittedModel, draw: Draw | None) -> Diagram:
    nodes = [
        ShownNode(
            str(node.label),
            int(node.layer),
            float(node.place),
            str(node.note),
            shown_group(model, node.group),
            None if node.map is None else np.array(node.map, float),
            None if node.shares is None else _shown_shares(node.shares, model),
            is_lit=bool(node.is_lit),
            drawings=draw(node) if draw else (),
        )
        for node in diagram.nodes
    ]
    edges = [
        Edge(int(e.source), int(e.target), e.weight and float(e.weight), str(e.label), str(e.note))
        for e in diagram.edges
    ]
    return Diagram(str(diagram.title), nodes, edges, [*map(str, diagram.layers)])


def _shown_shares(shares: Floats, model: FittedModel) -> Floats:
    groups = shown_groups(model, np.arange(len(shares)))
    return np.bincount(groups[groups >= 0], np.asarray(shares)[groups >= 0]).astype(float)


def shown_cloud(cloud: Cloud, model: FittedModel) -> Cloud:
    return Cloud(
        str(cloud.title),
        [*map(str, cloud.axes)],
        np.array(cloud.points, float),
        shown_groups(model, np.asarray(cloud.groups, np.intp)),
        np.array(cloud.normal, float),
        float(cloud.offset),
        None if cloud.ringed is None else np.array(cloud.ringed, bool),
        None if cloud.probe is None else np.array(cloud.probe, float),
    )
