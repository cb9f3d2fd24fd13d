"""A point's expanded and standardised terms, as a table."""

import numpy as np

from workbench.api import Floats, Heading, Row, TrainingSet, Working
from workbench_builtin.perceptron.basis import Basis
from workbench_builtin.shared.wording import MOST_ROWS
from workbench_builtin.shared.workings import MOST_COLUMNS


def terms_working(training: TrainingSet, basis: Basis, W: Floats, z: Floats) -> Working:
    """Each of the terms `z`, how it was scaled, and every class's weight for it."""
    units, features = training.units, training.feature_names
    # The basis standardises the features before it multiplies them, and then every term again.
    mean, spread, width = basis.mean[:-1].copy(), basis.spread[:-1].copy(), len(features)
    mean[:width] = units.to_data(basis.origin + mean[:width] * basis.unit)
    spread[:width] *= basis.unit * units.factor
    classes = training.class_names if training.n_classes <= MOST_COLUMNS else ()
    figures = np.c_[z[:-1] * spread + mean, mean, spread, z[:-1], W[: len(classes), :-1].T]
    lines = zip(basis.names(features), figures[:MOST_ROWS].tolist(), strict=False)
    rows = [Row([name, *line]) for name, line in lines]
    text = (
        "Each term is scaled to z = (value − mean) / divisor, by its mean and standard deviation "
        "(over n) in the training rows."
    )
    if basis.degree > 1:
        text += " The value of a product is the product of its features' z."
    if len(figures) > MOST_ROWS:
        text += f" The first {MOST_ROWS} of {len(figures):,} terms are listed."
    scaling = map(Heading, ("Value", "Mean", "Divisor"))
    return Working("Terms", text, ["Term", *scaling, "z", *(f"w {c}" for c in classes)], rows)
