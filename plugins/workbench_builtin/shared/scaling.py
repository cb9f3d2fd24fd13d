"""Saying how the figures in a summary were scaled."""

import numpy as np

from workbench.api import Floats, TrainingSet

MOST_NAMED = 3


def scaling_sentence(
    training: TrainingSet, origin: Floats | float = 0.0, unit: Floats | float = 1.0
) -> str:
    """What (x − origin) / unit is in the data's own terms. It is empty if that changes nothing."""
    units, zeros = training.units, np.zeros(len(training.feature_names))
    offsets, factors = units.to_data(zeros + origin), units.factor * unit
    if not offsets.any() and (factors == 1).all():
        return ""

    def scaled(name: str, offset: float, factor: float) -> str:
        # Enough digits to place a timestamp within its spread.
        digits = 5 + max(int(np.log10(abs(offset) / factor + 1)), 0)
        is_shifted = abs(offset) > 1e-9 * factor
        shifted = f"({name} {'−' if offset > 0 else '+'} {abs(offset):.{digits}g})"
        return (shifted if is_shifted else name) + (f" / {factor:.5g}" if factor != 1 else "")

    shown = map(scaled, training.feature_names[:MOST_NAMED], offsets, factors)
    return f"The scaled features are {', '.join(shown)}{', …' if len(zeros) > MOST_NAMED else '.'}"
