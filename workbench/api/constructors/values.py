"""The values that an argument takes, read from a constraint, an annotation or documentation."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

Bounds = Mapping[str, float]
_TYPES = {"int": int, "integer": int, "float": float, "double": float, "bool": bool}
_TYPES |= {"boolean": bool, "str": str, "string": str, "none": NoneType, "optional": NoneType}


@dataclass(frozen=True)
class Values:
    """Whole or real `numbers` with their bounds, a closed set of `words`, any text, or a switch."""

    numbers: Mapping[type, Bounds] = field(default_factory=dict)
    words: tuple[Any, ...] = ()
    is_text: bool = False
    is_switch: bool = False
    is_optional: bool = False

    def __bool__(self) -> bool:
        return bool(self.numbers or self.words or self.is_text or self.is_switch)

    @staticmethod
    def of(types: Iterable[Any], words: Iterable[Any] = ()) -> "Values":
        types, words = list(types), [each for each in words if each != "precomputed"]
        return Values(
            {number: {} for number in (int, float) if number in types},
            tuple(dict.fromkeys(each for each in words if each is not None)),
            str in types,
            bool in types,
            NoneType in types or None in words,
        )


def from_constraints(rules: list[Any]) -> Values:
    """scikit-learn's `_parameter_constraints` for one argument."""
    words = {word for rule in rules for word in getattr(rule, "options", ()) if type(word) is str}
    numbers: dict[type, Bounds] = {
        int if rule.type is Integral else float: _bounds(rule)
        for rule in rules
        if hasattr(rule, "closed")
    }
    plain = Values.of([int if rule is Integral else rule for rule in rules], sorted(words))
    is_switch = plain.is_switch or "boolean" in rules
    return Values(
        {**plain.numbers, **numbers}, plain.words, plain.is_text, is_switch, None in rules
    )


def _bounds(interval: Any) -> Bounds:
    ends = {
        "ge" if interval.closed in ("left", "both") else "gt": interval.left,
        "le" if interval.closed in ("right", "both") else "lt": interval.right,
    }
    return {side: end for side, end in ends.items() if end is not None and math.isfinite(end)}


def from_annotation(annotation: Any) -> Values:
    if isinstance(annotation, str):
        return from_text(annotation)
    options = _alternatives(annotation)
    words = [word for each in options if get_origin(each) is Literal for word in get_args(each)]
    return Values.of(options, words)


def _alternatives(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [each for option in get_args(annotation) for each in _alternatives(option)]
    return [annotation]


def from_text(text: str) -> Values:
    """A type as people write it: `int, optional`, `{'l1', 'l2'} or float`, `Optional[int]`."""
    text = re.split(r"\bdefault", text, flags=re.IGNORECASE)[0]
    listed = " ".join(re.findall(r"\{[^}]*\}|Literal\[[^\]]*\]", text))
    # The items of a container say nothing about the argument itself.
    text = re.sub(
        r"(?i)\b(list|dict|tuple|sequence|array[\w-]*|callable)(\[.*\]| of \w+)", "", text
    )
    types = (_TYPES.get(word) for word in re.findall(r"[a-z]+", text.lower()))
    return Values.of(types, re.findall(r"""['"]([\w.+-]+)['"]""", listed))
