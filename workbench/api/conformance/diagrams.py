"""Checking that a summary's diagrams and clouds can be drawn."""

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.conformance.faults import labels, numbers, require
from workbench.api.conformance.marks import check_marks
from workbench.api.diagrams import Cloud, Diagram


def check_diagram(diagram: Diagram, classes: int | None) -> None:
    """`classes` is how many there are, or None for clusters."""
    nodes = diagram.nodes
    require(nodes, "gave a Diagram with no nodes")
    layers = labels([node.layer for node in nodes], len(nodes), len(nodes), "Node.layer")
    numbers([node.place for node in nodes], (None,), "Node.place")
    spots = {(node.layer, node.place) for node in nodes}
    require(len(spots) == len(nodes), "gave two nodes the same layer and place")
    for node in nodes:
        if node.group is not None:
            labels([node.group], 1, classes, "Node.group")
        if node.map is not None:
            numbers(np.nan_to_num(node.map), (None, None), "Node.map")
        if node.rows is not None:
            numbers(node.rows, (None,), "Node.rows")
        if node.shares is not None:
            numbers(node.shares, (classes,), "Node.shares")
    for edge in diagram.edges:
        ends = labels([edge.source, edge.target], 2, len(nodes), "an Edge")
        require(layers[ends[0]] < layers[ends[1]], "gave an Edge that leads to no later layer")
        numbers(edge.weight or 0, (), "Edge.weight")


def check_node_marks(diagram: Diagram, queries: Floats, classes: int | None) -> None:
    check_marks((mark for node in diagram.nodes for mark in node.marks), queries, classes)


def check_cloud(cloud: Cloud, classes: int | None) -> None:
    require(len(cloud.axes) == 3, "gave a Cloud without three axes")
    count = len(numbers(cloud.points, (None, 3), "Cloud.points"))
    require(count, "gave a Cloud with no points")
    labels(cloud.groups, count, classes, "Cloud.groups")
    numbers(cloud.normal, (3,), "Cloud.normal")
    numbers(cloud.offset, (), "Cloud.offset")
    if cloud.ringed is not None:
        numbers(cloud.ringed, (count,), "Cloud.ringed")
    if cloud.probe is not None:
        numbers(cloud.probe, (3,), "Cloud.probe")
