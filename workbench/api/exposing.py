"""A `Params` class for chosen parameters of a scikit-learn estimator."""

import inspect
import operator
import re
from collections.abc import Mapping
from functools import reduce
from numbers import Integral
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, create_model
from pydantic.fields import FieldInfo

from workbench.api.params import Params, parameter


def final_step(estimator: Any) -> Any:
    return final_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def first_sentence(text: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*\n", text.strip())[0].split())
    return re.split(r"(?<=\.) (?=[A-Z])", paragraph)[0].replace("`", "")


def exposed_params(estimator: Any, hints: Mapping[str, Any]) -> type[Params]:
    """`hints` has a `parameter(...)` or None for each name, such as `C` or `svc__C`."""
    values = estimator.get_params()
    fields: dict[str, Any] = {}
    for path, hint in hints.items():
        if path not in values:
            raise ValueError(f"the estimator has no parameter {path}. It has {', '.join(values)}")
        owner_path, _, name = path.rpartition("__")
        owner = values[owner_path] if owner_path else estimator
        if hint is None:
            value = values[path].item() if isinstance(values[path], np.generic) else values[path]
            label = name if len(name) == 1 else name.replace("_", " ").capitalize()
            hint = parameter(value, _documentation(owner, name), label=label)
        if not isinstance(hint, FieldInfo):
            raise TypeError(f"expose maps {path} to something other than parameter(...) or None")
        # Private, but only a source of better controls: without it the default's type serves.
        rules = getattr(owner, "_parameter_constraints", {}).get(name)
        fields[path] = (_type_of(path, hint.default, rules if type(rules) is list else []), hint)
    return create_model("Exposed", __base__=Params, **fields)


def _documentation(owner: Any, name: str) -> str:
    text = inspect.getdoc(type(owner)) or ""
    entry = re.search(rf"^{name} ?:.*\n((?: +.*\n)+)", text, re.MULTILINE)
    return first_sentence(entry[1]) if entry else ""


def _type_of(path: str, default: Any, rules: list[Any]) -> Any:
    """The narrowest type that holds the default, so that the form can give it a real control."""
    words = sorted({word for rule in rules for word in _options(rule)})
    is_bounded = (rule for rule in rules if hasattr(rule, "closed"))
    ranges = {int if rule.type is Integral else float: _bounded(rule) for rule in is_bounded}
    if isinstance(default, bool):
        return bool
    if isinstance(default, int | float):
        options = [ranges.get(type(default)) or ranges.get(float) or type(default)]
    elif isinstance(default, str):
        options = [_one_of(words) if default in words else str, *_whole_first(ranges)]
    elif default is None:
        options = _whole_first(ranges) or ([_one_of(words)] if words else [int, float, str])
    else:
        raise TypeError(f"{path} cannot be exposed: it is not a number, a word, a switch or None")
    if default is None or any(rule is None for rule in rules):
        options.append(None)
    return reduce(operator.or_, options)


def _options(rule: Any) -> list[str]:
    return [word for word in getattr(rule, "options", ()) if isinstance(word, str)]


def _one_of(words: list[str]) -> Any:
    literal: Any = Literal
    return literal[tuple(word for word in words if word != "precomputed")]


def _whole_first(ranges: Mapping[Any, Any]) -> list[Any]:
    return [ranges[number] for number in (int, float) if number in ranges]


def _bounded(interval: Any) -> Any:
    bounds = {
        "ge" if interval.closed in ("left", "both") else "gt": interval.left,
        "le" if interval.closed in ("right", "both") else "lt": interval.right,
    }
    finite: dict[str, Any] = {k: v for k, v in bounds.items() if v is not None and np.isfinite(v)}
    return Annotated[int if interval.type is Integral else float, Field(**finite)]
