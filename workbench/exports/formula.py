"""A linear classifier as a complete formula, in the table's own columns and units."""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.graphs import CASTING_VOTE, Linear
from workbench.data.column import Column, number_text
from workbench.data.errors import InputError
from workbench.data.formulas import Operation
from workbench.exports.inputs import lineage, operands
from workbench.exports.privacy import check_privacy
from workbench.exports.result import Exported
from workbench.exports.sums import Sums, features_in, through_pipeline
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.graphs.answers import linear_of

_DERIVED: dict[Operation, str] = {
    "log": "ln({})",
    "square": "{0} * {0}",
    "product": "{} * {}",
    "ratio": "{} / {}",
}


def as_formula(model: FittedModel, rule: DecisionRule) -> Exported:
    if not (linear := linear_of(model)):
        raise InputError(
            f"{model.info.name} is not linear here, so it has no formula. Export it as ONNX, or "
            "use LDA, logistic regression, nearest mean, a linear SVM or a perceptron of degree 1."
        )
    assert model.data.target
    names = [_quoted(name) for name in model.class_names]
    weights, bias = linear.weights, linear.bias - linear.origin @ linear.weights
    titles = [f"score({name})" for name in names]
    # Priors that the workbench applies add to the exponents, which for a softmax are the sums.
    shifts = None if model.prior_ratio is None else np.log(model.prior_ratio)
    if shifts is not None and linear.rule == "softmax":
        bias, shifts = bias + shifts, None
    if len(names) == 2:
        towards_second = np.array([[-1.0]] if linear.rule == "pairs" else [[-1.0], [1.0]])
        weights, bias, titles = weights @ towards_second, bias @ towards_second, ["score"]
    elif linear.rule == "pairs":
        titles = [f"f({first}, {second})" for first, second in combinations(names, 2)]
    sums = through_pipeline(model, weights, bias)
    used = features_in(model, sums)
    paragraphs = [
        [f"{model.info.name}: the formula for {_quoted(model.data.target.name)}"],
        list(_derivations(used, model)),
        *(list(_sum(title, model, used, sums, place)) for place, title in enumerate(titles)),
        list(_contests(linear, names)) if linear.rule == "pairs" else [],
        list(_probabilities(linear, names, shifts)) if model.has_probabilities else [],
        list(_decision(rule, model, by_sign=len(names) == 2 and shifts is None)),
    ]
    text = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    return Exported(f"{text}\n".encode(errors="replace"), tuple(check_privacy(model, used, ())))


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _number(value: float) -> str:
    return number_text(value + 0.0)


def _derivations(used: Sequence[Column], model: FittedModel) -> Iterator[str]:
    for column in lineage(used, model.data):
        if column.formula and operands(column, model.data):
            right = _DERIVED[column.formula.operation].format(
                *map(_quoted, column.formula.operands)
            )
            yield f"{_quoted(column.name)} = {right}, or missing if that cannot be worked out"


def _sum(
    title: str, model: FittedModel, used: Sequence[Column], sums: Sums, place: int
) -> Iterator[str]:
    yield f"{title} = {_number(sums.bias[place])}"
    names = {column.name for column in used}
    for feature, span in model.encoding.spans.items():
        if feature.name not in names:
            continue
        weights, gap = sums.weights[span, place], _number(sums.if_missing[span, place].sum())
        if feature.levels is None:
            yield f"  + {_number(weights[0])} * {_quoted(feature.name)}, or {gap} if it is missing"
            continue
        yield f"  + by {_quoted(feature.name)}:"
        terms = dict(zip(feature.indicated, weights, strict=True))
        for level in feature.levels:
            yield f"      {_number(terms.get(level, 0))} if {_quoted(level)}"
        yield f"      {gap} if it is missing, or anything else"


def _probabilities(linear: Linear, names: Sequence[str], shifts: Floats | None) -> Iterator[str]:
    factor = "" if linear.sharpness is None else "k * "
    if len(names) == 2:
        shift = "" if shifts is None else f" + {_number(shifts[0] - shifts[1])}"
        yield f"P({names[1]}) = 1 / (1 + exp(-{factor}score{shift}))"
        yield f"P({names[0]}) = 1 - P({names[1]})"
        return
    added = [""] * len(names) if shifts is None else [f" + {_number(each)}" for each in shifts]
    terms = {n: f"exp({factor}score({n}){shift})" for n, shift in zip(names, added, strict=True)}
    yield f"total = {' + '.join(terms.values())}"
    yield from (f"P({name}) = {term} / total" for name, term in terms.items())


def _contests(linear: Linear, names: Sequence[str]) -> Iterator[str]:
    """From the pairs' sums to each class's score, and to the factor k of its probabilities."""
    if len(names) == 2:
        if linear.sharpness is not None:
            below, above = map(_number, 2 * linear.sharpness)
            yield f"k = {above} if score > 0, and otherwise {below}"
        return
    own = {
        name: [f"f({name}, {b})" for b in names[at + 1 :]]
        + [f"-f({a}, {name})" for a in names[:at]]
        for at, name in enumerate(names)
    }
    yield from (f"sums({name}) = {', '.join(sums)}" for name, sums in own.items())
    yield "The leader has the most sums above 0, or in a tie, the largest total of them."
    yield "Each class's score is the least of its sums."
    yield f"The leader's score then becomes the largest score + {CASTING_VOTE}."
    if linear.sharpness is not None:
        factors = zip(linear.sharpness, names, strict=True)
        yield from (f"k = {_number(k)} if the leader is {name}" for k, name in factors)


def _decision(rule: DecisionRule, model: FittedModel, by_sign: bool) -> Iterator[str]:
    classes = model.class_names
    names, cut = [_quoted(name) for name in classes], rule.threshold
    if rule.is_plain and by_sign:
        yield f"The answer is {names[1]} if score > 0, and otherwise {names[0]}."
        return
    rest = [name for name in names if not cut or name != _quoted(cut.answer)]
    measure = "largest P" if model.has_probabilities else "largest score"
    if rule.costs and rest[1:]:
        measure = "least cost"
        for name, costs in zip(names, rule.cost_matrix(classes).T, strict=True):
            terms = (f"{_number(costs[true])} * P({names[true]})" for true in np.flatnonzero(costs))
            yield f"cost({name}) = {' + '.join(terms) or 0}"
        yield ""
    yield "The first of these that applies gives the answer:"
    if rule.reject:
        yield f"  no answer, if every P < {_number(rule.reject)}"
    if cut:
        yield f"  {_quoted(cut.answer)}, if P({_quoted(cut.answer)}) >= {_number(cut.probability)}"
    yield (
        f"  whichever of {', '.join(rest)} is first with the {measure}"
        if rest[1:]
        else f"  {rest[0]}, otherwise"
    )
