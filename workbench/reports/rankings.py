"""Charts of classifiers' scores on the test rows. A stop's value is a change to the rule."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.charts import Axis, Chart, Series
from workbench.api.tables import Heading, Row, Table
from workbench.data.styles import model_line
from workbench.evaluation import rankings
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.measures import PERCENT
from workbench.models.decisions import DecisionRule, Threshold
from workbench.reports.charts import Curves, Stop, share_axis

_DIAGONAL = Series("", np.array([0.0, 1.0]), np.array([0.0, 1.0]), "muted", "dashed")
_PERCENTS = np.arange(101) / 100
_NEEDS_PROBABILITIES = "This needs a model with probabilities, and some test rows."


def _model_line(name: str, curve: rankings.Curve, place: int) -> Series:
    return Series(name, curve.x, curve.y, place, model_line(place))


def ranking_curves(result: Comparison, positive: int | None, current: int | None = None) -> Curves:
    """ROC, precision-recall and rejection, with the stops of the `current` model."""
    roc, recall, rejection, areas = [], [], [], []
    stops: list[Stop] = []
    marked = None
    for place, model in enumerate(result.models):
        if not model.pooled or not (curve := rankings.roc_line(model.pooled, positive)):
            continue
        precise = rankings.precision_recall_line(model.pooled, positive)
        assert precise
        roc.append(_model_line(model.name, curve, place))
        recall.append(_model_line(model.name, precise, place))
        areas.append(Row([model.name, curve.area, precise.area], place))
        if careful := rankings.rejection_line(model.pooled, result.request):
            rejection.append(_model_line(model.name, careful, place))
            if not stops or place == current:
                stops, marked = _rejection_stops(model.name, careful), model.rejected_share or None
    if not roc:
        return Curves(
            hint="These curves need a model with scores, and a split that tests rows of two "
            "classes. Leave-one-out has none."
        )
    about = "mean of the classes" if positive is None else f"finding “{result.classes[positive]}”"
    rates = share_axis("False positives"), share_axis("True positives")
    finds = share_axis("Recall"), share_axis("Precision")
    cuts, alarms = ([], None) if positive is None else _roc_stops(result, current or 0, positive)
    charts: list[tuple[Chart, Sequence[Stop]]] = [
        (Chart(f"ROC, {about}", *rates, [_DIAGONAL, *roc], alarms), cuts),
        (Chart(f"Precision and recall, {about}", *finds, recall), ()),
    ]
    hint = "AUC and AP are the areas under the first two."
    hint += " Click the first to set a threshold." if cuts else ""
    if rejection:
        axes = share_axis("Rows rejected"), share_axis("Error on the rest", 0, 0.01)
        charts.append((Chart("Error against rejection", *axes, rejection, marked), stops))
        hint += " Click the third to reject doubtful rows."
    auc, precision = Heading("AUC", format="{:.3f}"), Heading("AP", "Average precision", "{:.3f}")
    return Curves(charts, hint, Table(["Model", auc, precision], areas, "Areas under the curves"))


def _rejection_stops(name: str, curve: rankings.Curve) -> list[Stop]:
    assert curve.thresholds is not None
    text = "{}, rejecting below {:.1%}: {:.1%} rejected, and {:.1%} of the rest wrong."
    places = zip([0.0, *curve.thresholds[1:].tolist()], curve.x, curve.y, strict=True)
    return [Stop(x, text.format(name, cut, x, y), {"reject": cut}) for cut, x, y in places]


def threshold_in_force(rule: DecisionRule, classes: Sequence[str], positive: int) -> float | None:
    """The one that is set, or else the one that the costs imply between two classes."""
    if rule.threshold:
        return rule.threshold.probability if rule.threshold.answer == classes[positive] else None
    if len(classes) != 2:
        return None
    costs = rule.cost_matrix(classes)
    alarm, miss = (costs[true, 1 - true] - costs[true, true] for true in (1 - positive, positive))
    return float(alarm / (alarm + miss)) if min(alarm, miss) > 0 else None


def _threshold_stops(
    result: Comparison, place: int, positive: int, sweep: rankings.ThresholdSweep, xs: Floats
) -> list[Stop]:
    name, answer = result.models[place].name, result.classes[positive]
    figures = {"recall": sweep.recall, "precision": sweep.precision, "error": sweep.error}

    def stop(at: int, threshold: float) -> Stop:
        parts = [f"{what} {v[at]:.1%}" for what, v in figures.items() if np.isfinite(v[at])]
        parts += [f"mean cost {sweep.cost[at]:.3g}"] if result.rule.is_priced else []
        text = f"{name}, answering “{answer}” from {threshold:.1%}: {', '.join(parts)}."
        return Stop(float(xs[at]), text, {"threshold": Threshold(answer, threshold)})

    return [stop(*each) for each in enumerate(sweep.thresholds.tolist())]


def _roc_stops(result: Comparison, place: int, positive: int) -> tuple[list[Stop], float | None]:
    """Stops spread evenly over the false positives, and the share of those at present."""
    pooled = result.models[place].pooled
    if not pooled or (table := pooled.answers.probabilities) is None:
        return [], None
    others = pooled.truth != positive
    at = np.unique([float(f"{p:.3g}") for p in np.quantile(table[others, positive], _PERCENTS)])
    sweep = rankings.threshold_sweep(pooled, result.request, positive, at)
    stops = _threshold_stops(result, place, positive, sweep, np.nan_to_num(sweep.false_positives))
    return stops, float((pooled.decisions[others] == positive).mean())


def threshold_curves(result: Comparison, place: int, positive: int) -> Curves:
    """One model's figures for a class at every threshold, and its cost if there are costs."""
    pooled, answer = result.models[place].pooled, result.classes[positive]
    if not pooled or pooled.answers.probabilities is None:
        return Curves(hint=_NEEDS_PROBABILITIES)
    sweep = rankings.threshold_sweep(pooled, result.request, positive, _PERCENTS)
    stops = _threshold_stops(result, place, positive, sweep, _PERCENTS)
    marked = threshold_in_force(result.rule, result.classes, positive)
    x = share_axis(f"Threshold for “{answer}”")
    lines = [
        Series("Recall", _PERCENTS, sweep.recall, 0),
        Series("Precision", _PERCENTS, sweep.precision, 2),
        Series("Error", _PERCENTS, sweep.error, "muted"),
    ]
    title = f"{result.models[place].name} by threshold"
    charts = [(Chart(title, x, share_axis("Share"), lines, marked), stops)]
    hint = "Drag to set the threshold."
    if result.rule.is_priced:
        costs = Axis("Mean cost", includes=(0,)), [Series("Mean cost", _PERCENTS, sweep.cost, 1)]
        charts.append((Chart(f"Mean cost of {title}", x, *costs, marked), stops))
        hint += f" The cost of these rows is least at {_PERCENTS[sweep.cost.argmin()]:.0%}."
    return Curves(charts, hint)


def calibration_curves(result: Comparison, positive: int | None) -> Curves:
    lines, gaps = [], []
    for place, model in enumerate(result.models):
        if model.pooled and (found := rankings.calibration_line(model.pooled, positive)):
            lines.append(replace(_model_line(model.name, found[0], place), marker="dot"))
            gaps.append(Row([model.name, found[1]], place))
    if not lines:
        return Curves(hint=_NEEDS_PROBABILITIES)
    about = "the likeliest class" if positive is None else f"“{result.classes[positive]}”"
    axes = share_axis(f"Probability given to {about}"), share_axis("How often true")
    gap = Heading("Gap", "The mean distance from the diagonal.", PERCENT)
    return Curves(
        [(Chart(f"Calibration of {about}", *axes, [_DIAGONAL, *lines]), ())],
        "On the diagonal, a probability of 70% comes true 70% of the time.",
        Table(["Model", gap], gaps, "Calibration"),
    )
