"""A `Params` class for the arguments of an estimator."""

import math
import operator
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, create_model
from pydantic.fields import FieldInfo

from workbench.api.constructors.arguments import REQUIRED, Argument, arguments_of
from workbench.api.constructors.familiar import (
    KERNELS,
    UNRANKED,
    Familiar,
    familiar,
    familiar_words,
    rank,
)
from workbench.api.constructors.values import Values
from workbench.api.params import Params, parameter

_MOST_IN_VIEW = 4
_SIZES = Annotated[str, Field(pattern=r"^[1-9]\d*(x[1-9]\d*)*$")]


def final_step(estimator: Any) -> Any:
    return final_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def first_sentence(text: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*\n", text.strip())[0].split())
    sentence = re.split(r"(?<=\.) (?=[A-Z])", paragraph)[0]
    return re.sub(r":\w+:(?=`)|`", "", sentence)


def exposed_params(estimator: Any, hints: Mapping[str, Any], is_clusterer: bool) -> type[Params]:
    """`hints` has a `parameter(...)` or None for each name, such as `C` or `svc__C`."""
    values = estimator.get_params()
    fields: dict[str, Any] = {}
    for path, hint in hints.items():
        if path not in values:
            raise ValueError(f"the estimator has no parameter {path}. It has {', '.join(values)}")
        if not isinstance(hint, FieldInfo | None):
            raise TypeError(f"expose maps {path} to something other than parameter(...) or None")
        owner_path, _, name = path.rpartition("__")
        arguments = arguments_of(type(values[owner_path] if owner_path else estimator))
        argument = replace(arguments.get(name, Argument(name, None)), default=hint or values[path])
        known = familiar(name, is_clusterer, arguments)
        if isinstance(values[path], tuple) or not (field := _field(argument, known, True)):
            raise TypeError(
                f"{path} cannot be exposed: it is not a number, a word, a switch or None"
            )
        fields[path] = field
    return create_model("Exposed", __base__=Params, **fields)


def constructor_params(
    arguments: Mapping[str, Argument], is_clusterer: bool, is_own: bool
) -> type[Params]:
    """A field for each argument that can have one. Only the user's own class takes free text.

    A short form of one's own keeps its order. In any other, the familiar names lead.
    """
    known = {name: familiar(name, is_clusterer, arguments) for name in arguments}
    names = [name for name, each in arguments.items() if _field(each, known[name], is_own)]
    in_view = names
    if not is_own or len(names) > _MOST_IN_VIEW + 2:
        ranks = {name: rank(arguments[name], known[name]) for name in names}
        names.sort(key=lambda name: (ranks[name], not known[name]))
        leading = [name for name in names if is_own or ranks[name] < UNRANKED]
        # What a library leaves undocumented is mostly a synonym.
        leading = [name for name in leading if is_own or arguments[name].documentation] or leading
        in_view = (leading or names)[:_MOST_IN_VIEW]
    fields: dict[str, Any] = {}
    kernels = arguments["kernel"].values.words if "kernel" in names and not is_own else ()
    for name in names:
        counts_for = [each for each in KERNELS.get(name, ()) if each in kernels]
        layout = {"advanced": name not in in_view, "only_if": counts_for and {"kernel": counts_for}}
        fields[field_name(name)] = _field(arguments[name], known[name], is_own, **layout)
    return create_model("Arguments", __base__=Params, **fields)


def field_name(name: str) -> str:
    """An argument's name in specs. One that the workbench or pydantic uses gains a `_`."""
    is_taken = name in ("scale", "project", "priors") or hasattr(Params, name)
    return name.lstrip("_") + "_" if is_taken or name.startswith("_") else name


def argument_value(argument: Argument, value: Any) -> Any:
    """A field's value as the constructor takes it."""
    if _is_sizes(argument.default):
        return type(argument.default)(map(int, value.split("x")))
    return value


def _is_sizes(value: Any) -> bool:
    is_sequence = isinstance(value, tuple | list) and len(value) > 0
    return is_sequence and all(type(each) is int and each > 0 for each in value)


def _field(
    argument: Argument, known: Familiar | None, takes_text: bool, **layout: Any
) -> tuple[Any, Any] | None:
    """The type and the declaration, or None if no control could hold the argument."""
    name, default = argument.name, argument.default
    hint = default if isinstance(default, FieldInfo) else None
    default = (
        hint.default if hint else default.item() if isinstance(default, np.generic) else default
    )
    if default is REQUIRED and known and known.search:
        default = known.search[len(known.search) // 2]
    if _is_sizes(default):
        default, annotation, values = "x".join(map(str, default)), _SIZES, Values()
    elif values := _narrowed(argument, default, known, takes_text):
        annotation = _annotation(values)
    else:
        return None
    label = name if len(name) == 1 else name.replace("_", " ").strip().capitalize()
    ranges = _ranges(known, values, annotation, default) if known else {}
    help = first_sentence(argument.documentation)
    return annotation, hint or parameter(default, help, label=label, **layout, **ranges)


def _narrowed(argument: Argument, default: Any, known: Familiar | None, takes_text: bool) -> Values:
    """The narrowest values that hold the default, so that the form can give a real control."""
    values = argument.values
    numbers, words = dict(values.numbers), values.words
    if not words and values.is_text and default in (None, *familiar_words(argument)):
        words = familiar_words(argument)
    is_optional = values.is_optional or default is None
    if isinstance(default, bool) or (default is None and values.is_switch and not numbers):
        return Values(is_switch=True, is_optional=default is None)
    if isinstance(default, int | float) and math.isfinite(default):
        if default in words:
            return Values(words=words, is_optional=is_optional)
        usual = known.number if known and not numbers and type(default) is int else type(default)
        number = usual if usual in numbers or float not in numbers else float
        numbers, words = {number: numbers.get(number, {})}, ()
    elif isinstance(default, str):
        if default not in words and not (takes_text or numbers):
            return Values()
        if default not in words:
            return Values(numbers, () if takes_text else (default,), takes_text, False, is_optional)
    elif default is not None:
        return Values()
    elif not values and known:
        numbers = {known.number: {}}
    elif not numbers and not words and takes_text:
        anything = Values.of([str] if values.is_text else [int, float, str])
        return replace(anything, is_optional=True)
    if known and list(numbers.values()) == [{}]:
        numbers = dict.fromkeys(numbers, known.bounds_around(default))
    return Values(numbers, words, is_optional=is_optional)


def _annotation(values: Values) -> Any:
    literal: Any = Literal
    options: list[Any] = [literal[values.words]] if values.words else []
    for number in (each for each in (int, float) if each in values.numbers):
        bounds: dict[str, Any] = dict(values.numbers[number])
        options.append(Annotated[number, Field(**bounds)])
    takes = {str: values.is_text, bool: values.is_switch, None: values.is_optional}
    union = reduce(operator.or_, [*options, *(each for each in takes if takes[each])])
    is_mixed = len(options) + values.is_text > 1 or any(type(w) is not str for w in values.words)
    return Annotated[union, BeforeValidator(_as_written)] if is_mixed else union


def _as_written(value: Any) -> Any:
    """A spec's values are text. Where both kinds of number are taken, 1 and 1.0 differ."""
    for number in (int, float) if isinstance(value, str) else ():
        with suppress(ValueError):
            return number(value)
    return value


def _allows(annotation: Any, value: Any) -> bool:
    try:
        TypeAdapter(annotation).validate_python(value)
    except ValidationError:
        return False
    return True


def _ranges(known: Familiar, values: Values, annotation: Any, default: Any) -> dict[str, Any]:
    """The familiar slider and search, as far as this estimator's own bounds allow."""
    if known.number not in values.numbers:
        return {}
    bounds = values.numbers[known.number]
    low, high = known.slider
    if isinstance(default, int | float) and default > 0:
        low, high = min(low, default), max(high, default)
    # A slider stops just short of a bound that is itself refused.
    low = max(
        low, bounds.get("ge", low), bounds["gt"] + 0.01 if bounds.get("gt", -1) >= low else low
    )
    high = min(high, bounds.get("le", high), bounds.get("lt", math.inf) - 0.01)
    # Where `auto` is one of the estimator's own words, it keeps that meaning.
    search = [] if "auto" in values.words else [v for v in known.search if _allows(annotation, v)]
    has_slider = low < high and not values.words and not isinstance(default, str)
    return {
        "slider": (low, high) if has_slider else None,
        "log": known.is_log,
        "search": search if len(search) > 1 else (),
    }
