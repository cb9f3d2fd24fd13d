"""The parameters that every model takes, and reading descriptions out of a `Params` class."""

from typing import Any, Literal

from workbench.api.params import Params, parameter
from workbench.registry.parameters import EditorKind, ParameterInfo, Scale

_EDITORS: dict[str, EditorKind] = {"integer": "int", "number": "float", "boolean": "bool"}


class CommonParams(Params):
    """What every model takes. The engine applies them."""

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
    choices = tuple(own.get("enum", ()))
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


COMMON_PARAMETERS = describe_params(CommonParams)
