"""The sections of clusterers that have centres or memberships."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.api import Floats, Focus, Heading, Ints, Part, Row, Section, Table, TrainingSet
from workbench_builtin.shared.summaries.pieces import first_features, foremost
from workbench_builtin.shared.tables import FAR
from workbench_builtin.shared.workings import MOST_COLUMNS

MOST_ROWS = 200


def centres_section(training: TrainingSet, centres: Floats, labels: Ints, about: str) -> Section:
    def parts(focus: Focus) -> list[Part]:
        shown, units = foremost(training, focus)[:MOST_COLUMNS], training.units
        names = [training.feature_names[f] for f in shown]
        squares = ((training.X - centres[labels]) ** 2).sum(axis=1)
        sizes, errors = (np.bincount(labels, each, len(centres)) for each in (None, squares))
        # Distances have the data's units only if all features scale alike.
        is_even = not np.ptp(units.factor)
        errors = errors * (units.factor[0] ** 2 if is_even else 1)
        places = units.to_data(centres)[:, shown].tolist()
        rows = [Row([sizes[c], *place, errors[c]], c) for c, place in enumerate(places)]
        sse = Heading(
            "SSE" if is_even else "SSE, scaled", "Its points' squared distances from its centre."
        )
        table = Table(["Points", *names, sse], rows, "Centres")
        return [about, *first_features(training, len(names)), table]

    return Section("Centres", parts)


def memberships_section(
    title: str, training: TrainingSet, memberships: Callable[[Floats], Floats], about: str
) -> Section:
    return Section(title, partial(_memberships, title, training, memberships, about))


def _memberships(
    title: str,
    training: TrainingSet,
    memberships: Callable[[Floats], Floats],
    about: str,
    focus: Focus,
) -> list[Part]:
    X, shown = training.X[:MOST_ROWS], foremost(training, focus)[:2]
    names = [training.feature_names[f] for f in shown]
    labels = list(map(focus.row_name, range(len(X))))
    if is_probed := focus.x is not None:
        X = np.vstack([focus.x.clip(-FAR, FAR), X])
        labels.insert(0, "Probe" if focus.row is None else focus.row_name(focus.row))
    shares = memberships(X)
    figures = np.column_stack([training.units.to_data(X)[:, shown], shares]).tolist()
    rows = [
        Row([label, *cells], is_bold=is_probed and not place)
        for place, (label, cells) in enumerate(zip(labels, figures, strict=True))
    ]
    clusters = [Heading("", format="{:.3f}", group=c) for c in range(shares.shape[1])]
    if len(training.X) > MOST_ROWS:
        about += f" These are the first {MOST_ROWS} of {len(training.X):,} rows."
    return [f"{about} A probed point comes first.", Table(["Row", *names, *clusters], rows, title)]
