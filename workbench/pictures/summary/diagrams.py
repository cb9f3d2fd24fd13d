"""A summary's diagrams and clouds on their way from a plugin to the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.diagrams import Cloud, Diagram, Edge, Node
from workbench.api.marks import Mark
from workbench.models.fitted import FittedModel
from workbench.pictures.drawings import Drawing, shown_groups

Draw = Callable[[Sequence[Mark]], tuple[Drawing, ...]]


@dataclass(frozen=True, eq=False)
class ShownNode(Node):
    """A node whose marks have become `drawings` on the plane."""

    drawings: tuple[Drawing, ...] = ()


def shown_diagram(diagram: Diagram, model: FittedModel, draw: Draw | None) -> Diagram:
    nodes = [
        ShownNode(
            str(node.label),
            int(node.layer),
            float(node.place),
            str(node.note),
            None if node.group is None else int(shown_groups(model, np.array([node.group]))[0]),
            None if node.map is None else np.array(node.map, float),
            None if node.shares is None else _shown_shares(node.shares, model),
            is_lit=bool(node.is_lit),
            drawings=draw(node.marks) if draw and node.marks else (),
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
