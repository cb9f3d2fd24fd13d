"""A network's forward pass at one point, as tables."""

from collections.abc import Sequence

import numpy as np

from workbench.api import Floats, Row, TrainingSet, Working
from workbench_builtin.shared.workings import MOST_COLUMNS, MOST_WORKING_ROWS

FORMULAS = {"tanh": "tanh(sum)", "sigmoid": "1 / (1 + exp(−sum))", "relu": "max(sum, 0)"}


def layer_workings(
    training: TrainingSet, layers: Sequence[Floats], feeds: Sequence[Floats], activation: str
) -> list[Working]:
    """A table for each hidden layer, and the weights of the outputs.

    Each of `layers` has its biases last, and each of `feeds`, its inputs, ends in a 1.
    """
    workings, inputs = [], list(training.feature_names)
    for depth, (W, below, h) in enumerate(zip(layers, feeds, feeds[1:], strict=False), 1):
        listed = len(inputs) if len(inputs) <= MOST_COLUMNS else 0
        figures = np.column_stack([W[:, :listed], W[:, -1], W @ below, h[:-1]])
        source = "scaled value" if depth == 1 else "activation of the layer before"
        text = (
            f"A unit's sum is its bias plus a weight w × each {source}. "
            f"Its activation is {FORMULAS[activation]}."
        )
        if len(W) > MOST_WORKING_ROWS:
            text += f" The first {MOST_WORKING_ROWS} of {len(W):,} units are listed."
        columns = ["Unit", *(f"w {name}" for name in inputs[:listed]), "Bias", "Sum", "Activation"]
        title = f"Hidden layer {depth}" if len(layers) > 2 else "Hidden layer"
        workings.append(Working(title, text, columns, _by_unit(figures)))
        inputs = [f"unit {unit + 1}" for unit in range(len(W))]
    if training.n_classes <= MOST_COLUMNS:
        columns = ["Unit", *(f"w {name}" for name in training.class_names)]
        text = "The weight that each class gives to each activation of the last hidden layer."
        workings.append(Working("Output weights", text, columns, _by_unit(layers[-1][:, :-1].T)))
    return workings


def _by_unit(figures: Floats) -> list[Row]:
    return [Row([unit, *line]) for unit, line in enumerate(figures[:MOST_WORKING_ROWS].tolist(), 1)]
