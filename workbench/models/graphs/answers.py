"""A fitted classifier's answers as a graph, from its pipeline to the decision rule."""

import numpy as np

from workbench.api.graphs import Linear, Tensor
from workbench.jobs.errors import Refused
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.graphs.steps import pipeline_graph

NO_ANSWER = ""


def linear_of(model: FittedModel) -> Linear | None:
    found: Linear | None = model.call("linear") if model.can("linear") else None
    return found


def support_graph(model: FittedModel, matrix: Tensor) -> Tensor:
    """`FittedModel.support`: the probabilities if there are any, or else a vote."""
    X, count = pipeline_graph(model.pipeline, matrix), len(model.classes)
    if linear := linear_of(model):
        table = linear.graph(X)
    elif model.can("graph"):
        table = model.call("graph", X)
    else:
        raise Refused(
            f"{model.info.name} cannot be exported, because its plugin does not describe its "
            "calculation."
        )
    if not isinstance(table, Tensor):
        raise Refused(f"{model.info.blame}: graph returned a {type(table).__name__}, not a Tensor.")
    if not model.has_probabilities:
        return table.argmax(1).reshape(0, 1).equals(np.arange(count)).astype(float)
    if model.prior_ratio is None:
        return table
    table = table * model.prior_ratio
    return table / table.sum(1)


def label_graph(names: list[str], support: Tensor, rule: DecisionRule) -> Tensor:
    """`DecisionRule.decide`, as the name of each row's class."""
    gains = -(support @ rule.cost_matrix(names)) if rule.costs else support
    if (cut := rule.threshold) and cut.answer in names:
        is_own = Tensor.of([name == cut.answer for name in names])
        gains = is_own.where((support >= cut.probability).where(np.inf, -np.inf), gains)
    places = gains.argmax(1)
    if rule.reject:
        places = (support.max(1).reshape(-1) < rule.reject).where([len(names)], places)
    return Tensor.of(np.array([*names, NO_ANSWER], object)).take(places)
