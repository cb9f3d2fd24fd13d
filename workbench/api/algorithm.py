"""The declaration that a plugin hands to the workbench."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from workbench.api.models import Kind, Model
from workbench.api.params import Params
from workbench.api.training import TrainingSet


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """A way to fit a model.

    Attributes:
        id: Its name in specs and saved projects: lower-case letters, digits, `-` and `_`.
        name: Its name on screen.
        kind: Whether it learns the rows' classes or finds groups without them.
        fit: Takes a `TrainingSet` and an instance of `params`, and returns the model.
        help: A paragraph that states the rule.
        summary: One short line for the Add menu. By default, the first sentence of `help`.
        family: The heading that it goes under in the Add menu, such as "Trees".
        params: The class that declares its parameters.
        priors: How the user's priors take effect. `"own"`: `fit` uses `TrainingSet.priors`.
            `"reweight"`: the workbench rescales the model's probabilities. `"none"`: the model has
            no probabilities, and the form offers no priors.
        max_rows: The most rows that it can take. Above that, the workbench offers a sample.
        takes_weights: Whether `fit` uses `TrainingSet.weights`. If not, the workbench gives them
            effect through the priors or by repeating rows.
        searches: Whether it chooses among other models. It then gets the user's `TrainingSet.goal`,
            is fitted again when that changes, and has a leaderboard: its model's `standings`.
    """

    id: str
    name: str
    kind: Kind
    fit: Callable[[TrainingSet, Any], Model]
    help: str = ""
    summary: str = ""
    family: str = ""
    params: type[Params] = Params
    priors: Literal["own", "reweight", "none"] = "reweight"
    max_rows: int | None = None
    takes_weights: bool = False
    searches: bool = False
