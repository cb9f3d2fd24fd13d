"""The parameters that every model takes, and reading descriptions out of a `Params` class."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from pydantic import field_validator

from workbench.api.models import Kind
from workbench.api.params import Params, parameter
from workbench.registry.parameters import (
    BALANCE,
    COUNTS,
    FEATURES,
    PRIORS,
    SELECT,
    Balance,
    EditorKind,
    ParameterInfo,
    Scale,
)

_EDITORS: dict[str, EditorKind] = {"integer": "int", "number": "float", "boolean": "bool"}
# No plugin may use these names. Any other common parameter gives way to a plugin's own.
RESERVED = frozenset({"scale", "project", "seed", PRIORS})


class CommonParams(Params):
    """What every model takes. The engine applies them."""

    features: list[str] | str | None = parameter(
        None, "The features that this model looks at, as in length+width.", advanced=True
    )
    select: int | None = parameter(
        None,
        "Keep this many features: those that say most about the class in the training rows.",
        label="Keep the best",
        ge=1,
        search=COUNTS,
        advanced=True,
    )
    balance: Balance = parameter(
        "none",
        "Make every class count the same in training: by giving rare classes' rows more weight, "
        "or by leaving out rows of the common ones.",
        advanced=True,
    )
    scale: Scale = parameter(
        "auto",
        "standard scales each number by its spread; uniform scales all by one factor, so that "
        "distances on screen hold; auto is uniform for drawn data and standard for tables.",
    )
    project: Literal["none", "principal", "discriminant"] = parameter(
        "none",
        "Train on the two leading axes of this kind, found from the training rows.",
        advanced=True,
    )
    best_pair: int = parameter(
        0,
        "Train on the pair of features with this rank in the training rows: 1 is the pair that "
        "separates the classes best, and 0 keeps every feature.",
        ge=0,
        le=10,
        advanced=True,
    )
    categories_as: Literal["categories", "numbers"] = parameter(
        "categories",
        "As categories, columns of 0 and 1 are not standardised, and missing is a value of its "
        "own. As numbers, they are treated like any others, and the commonest fills a gap.",
        advanced=True,
    )
    seed: int = parameter(0, "The same seed gives the same model.", ge=0, le=2**31, advanced=True)

    @field_validator(FEATURES, mode="before")
    @classmethod
    def _names_some(cls, names: Any) -> Any:
        if names is not None and not (names and isinstance(names, str | list | tuple)):
            raise ValueError("it should name one or more columns, as in length+width")
        return names


def describe_params(params: type[Params]) -> tuple[ParameterInfo, ...]:
    schema = params.model_json_schema()
    if required := schema.get("required"):
        raise ValueError(f"the parameter {required[0]} has no default")
    defaults = params().model_dump(mode="json")
    return tuple(
        _describe(name, params.model_fields[name].title, defaults[name], entry, schema)
        for name, entry in schema["properties"].items()
    )


def _describe(
    name: str, title: str | None, default: Any, entry: dict[str, Any], schema: dict[str, Any]
) -> ParameterInfo:
    types = [option for option in entry.get("anyOf", [entry]) if option.get("type") != "null"]
    own = types[0] if len(types) == 1 else {}
    if "$ref" in own:
        own = schema["$defs"][own["$ref"].rpartition("/")[2]]
    choices = (own["const"],) if "const" in own else tuple(own.get("enum", ()))
    editor: EditorKind = "choice" if choices else _EDITORS.get(own.get("type", ""), "text")
    return ParameterInfo(
        name=name,
        label=title or (name if len(name) == 1 else name.replace("_", " ").capitalize()),
        help=entry.get("description", ""),
        editor=entry.get("editor") or editor,
        default=default,
        optional=len(types) < len(entry.get("anyOf", ())),
        choices=choices,
        minimum=own.get("minimum", own.get("exclusiveMinimum")),
        maximum=own.get("maximum", own.get("exclusiveMaximum")),
        slider=tuple(entry.get("slider") or ()),
        log=entry.get("log", False),
        search=tuple(entry.get("search", ())),
        only_if=entry.get("only_if", {}),
        advanced=entry.get("advanced", False),
    )


_HINTS: dict[str, dict[str, Any]] = {
    FEATURES: {"editor": "features", "unset": "all"},
    SELECT: {"unset": "all"},
}
_COMMON = tuple(replace(p, **_HINTS.get(p.name, {})) for p in describe_params(CommonParams))


def common_parameters(kind: Kind, own_names: Collection[str]) -> tuple[ParameterInfo, ...]:
    """Those that suit an algorithm of this kind, less any whose name it uses itself."""
    offered = tuple(each for each in _COMMON if each.name not in own_names)
    if kind == "classifier":
        return offered
    # Clusters in spaces of different sizes cannot be compared, so `auto` has nothing to go by.
    return tuple(replace(each, search=()) for each in offered if each.name not in (SELECT, BALANCE))
