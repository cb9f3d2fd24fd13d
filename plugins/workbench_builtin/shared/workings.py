"""Steps of a calculation that several models' explanations share."""

from collections.abc import Sequence

import numpy as np

from workbench.api import Explanation, Floats, Heading, Ints, Row, TrainingSet, Units, Working
from workbench_builtin.shared.gaussians import Gaussians
from workbench_builtin.shared.wording import FEW_FEATURES, MOST_ROWS, leading, power, table_of

# A table with a column for each feature or class has at most this many.
MOST_COLUMNS = 12
MOST_WORKING_ROWS = 60
ROUNDING = 1e-12
MAHALANOBIS = "The Mahalanobis distance is D = √((x − μ)ᵀ Σ⁻¹ (x − μ))"


def density_formula(width: int) -> str:
    return f"exp(−D² / 2) / √({power('(2π)', width)} det Σ)"


def relative_note(units: Units, noun: str) -> str:
    """What `density_columns` does with many features."""
    return (
        f" Each {noun} is then divided by the largest." if len(units.factor) > FEW_FEATURES else ""
    )


def tidied(figures: Floats, sizes: Floats) -> Floats:
    """With 0 for what is only rounding, left over from scaling figures of these `sizes`."""
    return np.where(np.abs(figures) > ROUNDING * sizes, figures, 0.0)


def centres_working(
    training: TrainingSet, x: Floats, centres: Floats, shown: Ints, noun: str, is_scaled: bool
) -> list[Working]:
    """The point and the `shown` centres, in the units that their distances have."""
    if len(x) > MOST_COLUMNS:
        return []
    places = np.vstack([x, centres[shown]])
    places = places if is_scaled else training.units.to_data(places)
    point, *others = tidied(places, np.abs(places[1:]).max(axis=0)).tolist()
    rows = [Row([noun, *each], int(group)) for group, each in zip(shown, others, strict=True)]
    columns = list(map(Heading, ("", *training.feature_names)))
    text = "In scaled values." if is_scaled else "In the data's units."
    return [Working(f"{noun.capitalize()}s", text, columns, [Row(["point", *point]), *rows])]


def gaussians_working(
    training: TrainingSet,
    x: Floats,
    gaussians: Gaussians,
    groups: Ints,
    features: Ints | None = None,
) -> list[Working]:
    """The point, and each Gaussian's μ and Σ in the data's units, if there is room for them.

    `groups` has the class or cluster of each, and `features` the columns that they are over.
    """
    features = np.arange(len(x)) if features is None else features
    units = Units(training.units.offset[features], training.units.factor[features])
    names = [training.feature_names[f] for f in features]
    if not 0 < len(names) <= MOST_COLUMNS or len(groups) > MOST_ROWS:
        return []
    is_shared = len(gaussians.covariances) < len(groups)
    # A diagonal that all share is only a part of its Σ.
    is_diagonal = len(names) == 1 or (gaussians.is_diagonal and not is_shared)

    def spread(index: int, group: int | None) -> list[Row]:
        matrix = gaussians.covariance(index) * np.outer(units.factor, units.factor)
        deviations = np.sqrt(np.diag(matrix))
        matrix = tidied(matrix, np.outer(deviations, deviations))
        if is_diagonal:
            return [Row(["variance", *np.diag(matrix).tolist()], group)]
        return [
            Row([f"Σ {n}", *line], group) for n, line in zip(names, matrix.tolist(), strict=True)
        ]

    places = units.to_data(np.vstack([x[features], gaussians.means]))
    point, *means = tidied(places, np.abs(places[1:]).max(axis=0)).tolist()
    rows = [Row(["point x", *point])]
    for index, group in enumerate(groups.tolist()):
        rows += [
            Row(["mean μ", *means[index]], group),
            *([] if is_shared else spread(index, group)),
        ]
    rows += spread(0, None) if is_shared else []
    text = "In the data's units."
    if len(rows) > MOST_WORKING_ROWS:
        rows = [rows[0], *(Row(["mean μ", *m], int(g)) for m, g in zip(means, groups, strict=True))]
        text += " The covariances Σ are too large to list."
    elif is_diagonal:
        text += (
            " Σ is the variance." if len(names) == 1 else " Σ has the variances on its diagonal."
        )
    else:
        text += " All share one covariance Σ." if is_shared else " Each has its own covariance Σ."
    return [Working("Gaussians", text, ["", *map(Heading, names)], rows)]


def explain_weighted_sum(
    about: str, specs: Sequence[str], weights: Floats, posteriors: Floats, total: Floats
) -> Explanation:
    """Each member's term, and their sums. `posteriors` is members × classes."""
    ranking, rows = np.argsort(-total, kind="stable"), []
    for c in leading(ranking, max(MOST_WORKING_ROWS // len(specs), 1)).tolist():
        terms = zip(specs, weights.tolist(), posteriors[:, c].tolist(), strict=True)
        rows += [Row([spec, p, w, w * p], c) for spec, w, p in terms]
    terms_shown = Working(
        "Members", about, ["Member", "Posterior", "Weight", "Weight × posterior"], rows
    )
    return Explanation(
        int(ranking[0]),
        "The largest sum of weight × posterior wins.",
        ["Sum"],
        table_of({"Sum": total}, ranking),
        workings=[terms_shown],
        is_scaled=False,
    )
