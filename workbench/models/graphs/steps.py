"""A pipeline's steps as a graph."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np

from workbench.api.graphs import Tensor
from workbench.api.training import Units
from workbench.jobs.errors import Refused, blamed_on
from workbench.models.pipeline import Fill, Opaque, Pipeline, Project, Rescale, Take, Widen


def plain_steps(pipeline: Pipeline) -> Iterator[Take | Fill | Rescale | Project | Opaque]:
    for step in pipeline.steps:
        if not isinstance(step, Widen):
            yield step
            continue
        # Each new column is x, 1 − x or 0 × x, with a value of its own where x is missing.
        width = len(step.places) - 1
        at_0, at_1, at_missing = step.forward(np.repeat([[0.0], [1.0], [np.nan]], width, axis=1))
        yield Take(np.arange(width).repeat(np.diff(step.places)), width)
        yield Rescale(Units(at_0, np.where(at_0 == at_1, np.inf, at_1 - at_0)))
        yield Fill(at_missing)


def pipeline_graph(pipeline: Pipeline, X: Tensor) -> Tensor:
    for step in plain_steps(pipeline):
        match step:
            case Take():
                X = X.take(step.columns, axis=1)
            case Fill():
                X = X.apply("IsNaN").where(step.values, X)
            case Rescale():
                X = (X - step.units.offset) / step.units.factor
            case Project():
                X = X @ step.axes + step.shift
            case Opaque():
                X = _own_graph(step, X)
            case _:
                assert_never(step)
    return X


def _own_graph(step: Opaque, X: Tensor) -> Tensor:
    if not (graph := getattr(step.fitted, "graph", None)):
        raise Refused(
            f"{step.blame} does not describe its calculation, so ONNX cannot hold it. Switch the "
            "step off to export this model."
        )
    with blamed_on(step.blame, "graph"):
        if not isinstance(found := graph(X), Tensor):
            raise TypeError(f"it returned a {type(found).__name__}, not a Tensor")
    return found
