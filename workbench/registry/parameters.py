"""Parameters as plain descriptions, so that forms and help need not import a plugin."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from workbench.api.extensions.steps import PipelineStep

Scale = Literal["auto", "standard", "uniform", "none"]
Balance = Literal["none", "weights", "undersample"]
EditorKind = Literal[
    "int", "float", "bool", "choice", "text", "models", "canvas", "lines", "features"
]
FEATURES, SELECT, BALANCE, BEST_PAIR = "features", "select", "balance", "best_pair"
PRIORS, FROM_DATA = "priors", "data"
COUNTS = (1, 2, 3, 5, 8, 12, 20, 30, 50, 100)  # of columns, for `auto` to try
# What an ensemble's member takes from its owner, unless it has its own.
INHERITED = ("scale", "categories_as", "seed")


@dataclass(frozen=True)
class ParameterInfo:
    """One field of a `Params` class. `workbench.api.parameter` explains the hints.

    `unset` says what None means, where that is not "work it out from the data".
    """

    name: str
    label: str
    help: str
    editor: EditorKind
    default: Any
    optional: bool = False
    choices: tuple[Any, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    slider: tuple[float, ...] = ()
    log: bool = False
    search: tuple[Any, ...] = ()
    only_if: Mapping[str, list[Any]] = field(default_factory=dict)
    advanced: bool = False
    unset: str = ""

    def applies(self, values: Mapping[str, Any]) -> bool:
        """Whether it has any effect while the parameters have these values."""
        return all(
            str(values.get(name)).lower() in (str(each).lower() for each in allowed)
            for name, allowed in self.only_if.items()
        )


def step_parameter(step: PipelineStep, can_search: bool) -> ParameterInfo:
    """The parameter that adds the step to a model."""
    switch = ParameterInfo(step.id, step.name, step.help, "bool", False, advanced=True)
    if step.setting is None:
        return switch
    count = replace(switch, editor="int", default=None, optional=True, unset="off")
    if step.setting == "columns":
        return replace(count, minimum=1, search=COUNTS if can_search else ())
    low, high = step.setting
    ranged = replace(count, minimum=low, maximum=high, slider=step.setting)
    return ranged if isinstance(low, int) else replace(ranged, editor="float")


PRIORS_PARAMETER = ParameterInfo(
    PRIORS, "Priors", "data, equal, or a weight for each class, as in 0.9/0.1.", "text", FROM_DATA
)
