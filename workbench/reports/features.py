"""Charts of what drives a model: the columns' importances, and how the answer moves with one."""

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.charts import Axis, Chart, Series
from workbench.evaluation.features.dependence import Dependence
from workbench.evaluation.features.importance import Driver, Importance
from workbench.reports.charts import Curves, Stop, names_axis, share_axis

_MOST_LINES, _MOST_CATEGORIES = 6, 8


def importance_chart(result: Importance, most: int = 10) -> Chart:
    shown = [each for each in result.features[:most] if each.interval]
    series = []
    for row, each in enumerate(shown):
        ends, at = np.array(each.interval), np.array([each.importance])
        bar = Series("", ends, np.full(2, -row), 0 if each.is_clear else "muted")
        series += [bar, Series("", at, bar.y[:1], bar.colour, None, "dot")]
    x = Axis("AUC lost when the column is shuffled, with its 95% interval", includes=(0,))
    names = names_axis("Column", [each.name for each in shown])
    return Chart(f"Importance to {result.name}", x, names, series)


def dependence_curves(result: Importance, driver: Driver, positive: int | None) -> Curves:
    """The answer for the `positive` class, or else for the classes that the column moves most."""
    found = driver.dependence
    if not found or not found.values:
        return Curves(hint=f"The model was not tried on other values of “{driver.name}”.")
    moving = np.argsort(-np.ptp(found.probabilities, axis=0), kind="stable")[:_MOST_LINES]
    codes = sorted(moving.tolist()) if positive is None else [positive]
    # One scale for every column, so that a small effect looks small.
    tables = (each.dependence.probabilities for each in result.features if each.dependence)
    highest = max(float(table[:, codes].max(initial=0.01)) for table in tables)
    measure = "probability" if result.has_probabilities else "share"
    label, about = measure.capitalize(), "each class"
    if positive is not None:
        label, about = f"P({result.classes[positive]})", f"“{result.classes[positive]}”"
    answers, title = share_axis(label, 0, highest), f"{result.name} by {driver.name}"
    hint = f"The {measure} of {about}, if every row had this value of “{driver.name}”."
    names = {code: result.classes[code] for code in codes}
    if not all(isinstance(value, float) for value in found.values):
        if len(found.values) > _MOST_CATEGORIES:
            hint = f"Of the {len(found.values)} commonest values, the highest and lowest. {hint}"
        return Curves([(_by_category(title, driver.name, answers, found, names), ())], hint)
    x, table = np.array(found.values), found.probabilities
    lines = [
        Series(name, x, table[:, code], marker="dot", group=code) for code, name in names.items()
    ]

    def stop(value: float, row: Floats) -> Stop:
        shares = ", ".join(f"{name} {row[code]:.1%}" for code, name in names.items())
        return Stop(value, f"{driver.name} = {value:,.6g}: {shares}")

    return Curves(
        [(Chart(title, Axis(driver.name), answers, lines), list(map(stop, x, table)))], hint
    )


def _by_category(
    title: str, column: str, x: Axis, found: Dependence, classes: dict[int, str]
) -> Chart:
    table = found.probabilities
    leading = max(classes, key=lambda code: np.ptp(table[:, code]))
    order = np.argsort(-table[:, leading], kind="stable")
    order = np.delete(order, np.s_[_MOST_CATEGORIES // 2 : -_MOST_CATEGORIES // 2])
    table, y = table[order], -np.arange(len(order), dtype=float)
    series = [
        Series(name, table[:, code], y, line=None, marker="dot", group=code)
        for code, name in classes.items()
    ]
    if len(classes) == 1:
        ends = np.column_stack([0 * y, series[0].x])
        series += [Series("", xs, np.full(2, -row), group=leading) for row, xs in enumerate(ends)]
    values = [str(found.values[at] or "(missing)") for at in order]
    return Chart(title, x, names_axis(column, values), series)
