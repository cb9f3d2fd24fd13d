"""The sections of logistic regression, k-NN and the ensemble."""

from collections.abc import Sequence

import numpy as np

from workbench.api import Floats, Focus, Heading, Part, Row, Section, Table, TrainingSet

MOST_WEIGHTS = 200


def weights_section(training: TrainingSet, W: Floats, b: Floats, origin: Floats) -> Section:
    """Of the scores W (x − origin) + b. Of two classes, the first scores 0."""

    def parts(focus: Focus) -> list[Part]:
        units, is_pair = training.units, training.n_classes == 2
        classes = [1] if is_pair else list(range(training.n_classes))
        own = W[classes] / units.factor
        bias = b[classes] - own @ units.to_data(origin)
        effects = (W[classes] * training.X.std(axis=0)).T
        order = np.sort(np.argsort(-np.abs(effects).max(axis=1), kind="stable")[:MOST_WEIGHTS])
        columns = [Heading("Feature"), *(Heading("", group=c) for c in classes)]
        names = training.feature_names
        weights = [Row([names[f], *own[:, f]]) for f in order]
        words = "A class's score is bias + Σ weight × value, and the softmax gives the posteriors."
        if is_pair:
            words = f"The log odds of “{training.class_names[1]}” are bias + Σ weight × value."
        words += " Weights depend on the units, so compare features by the second table."
        if len(order) < len(names):
            words += f" These are the {len(order)} weightiest of {len(names):,}."
        return [
            words,
            Table(columns, [Row(["(bias)", *bias]), *weights], "Weight for each unit"),
            Table(columns, [Row([names[f], *effects[f]]) for f in order], "For each SD"),
        ]

    return Section("Weights", parts)


def voters_section(training: TrainingSet, k: int, metric: str) -> Section:
    def parts(focus: Focus) -> list[Part]:
        names, factors = training.feature_names[:MOST_WEIGHTS], training.units.factor
        sizes = [Row([size], c) for c, size in enumerate(np.bincount(training.y).tolist())]
        scales = [Row(each) for each in zip(names, factors.tolist(), strict=False)]
        return [
            f"k-NN estimates nothing. It keeps all {len(training.X):,} rows, and the nearest "
            f"{k:,} by {metric.capitalize()} distance vote. Features are scaled first.",
            Table(["Rows"], sizes, "Rows kept"),
            Table(["Feature", "Divided by"], scales, "Scaling"),
        ]

    return Section("Stored rows", parts)


def members_parts(
    specs: Sequence[str], weights: Floats | None, errors: Floats, about: str
) -> list[Part]:
    """`weights` is None while they depend on a point that has not been given."""
    shown = [None] * len(specs) if weights is None else weights.tolist()
    rows = [Row(each) for each in zip(specs, shown, errors.tolist(), strict=True)]
    columns = Heading("Weight", format="{:.3f}"), Heading("Training error", format="{:.1%}")
    ask = " Probe a point to see them there." if weights is None else ""
    return [about + ask, Table(["Member", *columns], rows, "Members")]
