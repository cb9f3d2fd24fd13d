"""A linear classifier as a complete formula, in the table's own columns and units."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.api.graphs import Linear
from workbench.data.column import Column, number_text
from workbench.data.errors import InputError
from workbench.data.formulas import Operation
from workbench.exports.inputs import lineage, operands
from workbench.exports.privacy import check_privacy
from workbench.exports.result import Exported
from workbench.exports.sums import Sums, features_in, through_pipeline
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.graphs.answers import class_names, linear_of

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
    names = [_quoted(name) for name in class_names(model)]
    weights, bias = linear.weights, linear.bias - linear.origin @ linear.weights
    titles = [f"score({name})" for name in names]
    if len(names) == 2:
        weights, bias, titles = np.diff(weights), np.diff(bias), ["score"]
    sums = through_pipeline(model, weights, bias)
    used = features_in(model, sums)
    paragraphs = [
        [f"{model.info.name}: the formula for {_quoted(model.data.target.name)}"],
        list(_derivations(used, model)),
        *(list(_sum(title, model, used, sums, place)) for place, title in enumerate(titles)),
        _probabilities(linear, names),
        list(_decision(rule, class_names(model), model.has_probabilities)),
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


def _probabilities(linear: Linear, names: Sequence[str]) -> list[str]:
    if linear.rule == "largest":
        return []
    if len(names) == 2:
        return [f"P({names[1]}) = 1 / (1 + exp(-score))", f"P({names[0]}) = 1 - P({names[1]})"]
    total = " + ".join(f"exp(score({name}))" for name in names)
    return [f"total = {total}", *(f"P({name}) = exp(score({name})) / total" for name in names)]


def _decision(rule: DecisionRule, classes: Sequence[str], has_probabilities: bool) -> Iterator[str]:
    names, cut = [_quoted(name) for name in classes], rule.threshold
    if rule.is_plain and len(names) == 2:
        yield f"The answer is {names[1]} if score > 0, and otherwise {names[0]}."
        return
    rest = [name for name in names if not cut or name != _quoted(cut.answer)]
    measure = "largest P" if has_probabilities else "largest score"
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
        else f"  {rest[0]}"
    )
