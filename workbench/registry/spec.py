"""A model spec: an algorithm's id and the parameters that differ from its defaults."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from workbench.data.column import number_text
from workbench.data.errors import InputError
from workbench.registry.parameters import FEATURES

AUTO = "auto"
# A file's path may hold a colon, as on Windows. `ensemble:members=a.py` is no path.
_FILE = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]*?|[^=]*?)\.py(#[\w-]+)?\s*(?=:|$)", re.IGNORECASE)
_NAME = re.compile(r"\s*([^=,\s]+)\s*=\s*")
_BARE_VALUE = re.compile(r"""[^,\[{"\s]([^,]*[^,\s])?""")
# The plus in a number such as 1e+3 joins nothing.
_JOINT = re.compile(r"(?<![0-9.][eE])\+|\+(?![0-9])")


@dataclass(frozen=True)
class ModelSpec:
    """An algorithm and its parameters, written `ID` or `ID:name=value,name=value`.

    The id may be a Python file's path, with `#NAME` after it to pick one of its algorithms.
    A value that starts with `[`, `{` or `"` is JSON, and so is `null`.
    Values are checked when the model is fitted, so a spec can outlive its plugin.
    """

    algorithm: str
    params: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, spec: "str | ModelSpec") -> "ModelSpec":
        if isinstance(spec, ModelSpec):
            return spec
        file = _FILE.match(spec.lstrip())
        algorithm = file[0] if file else spec.lstrip().partition(":")[0]
        rest = spec.lstrip()[len(algorithm) + 1 :]
        params: dict[str, Any] = {}
        while rest.strip():
            name = _NAME.match(rest)
            if not name:
                raise InputError(f"In “{spec}”, “{rest}” is not of the form name=value.")
            if name[1] in params:
                raise InputError(f"“{spec}” sets {name[1]} twice.")
            try:
                params[name[1]], rest = _split_value(rest[name.end() :])
            except (ValueError, RecursionError):
                raise InputError(f"In “{spec}”, the value of {name[1]} is not JSON.") from None
        return cls(algorithm.strip(), params)

    def with_params(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some parameters changed. None returns one to its default."""
        merged = {**self.params, **changes}.items()
        return type(self)(
            self.algorithm, {k: v for k, v in merged if changes.get(k, 0) is not None}
        )

    def throughout(self, change: "Callable[[ModelSpec], ModelSpec]") -> "ModelSpec":
        """With `change` made to it, and to each model that is written in its parameters."""
        params = {
            name: value if name == FEATURES else _changed_members(value, change)
            for name, value in self.params.items()
        }
        return change(ModelSpec(self.algorithm, params))

    def __str__(self) -> str:
        params = ",".join(f"{name}={_value_text(value)}" for name, value in self.params.items())
        return f"{self.algorithm}:{params}" if params else self.algorithm


def file_of(algorithm: str) -> str:
    """The Python file in an algorithm's id, or "" if it names none."""
    found = re.fullmatch(r"(.+\.py)(#[\w-]+)?", algorithm, re.IGNORECASE)
    return found[1] if found else ""


def member_specs(value: Any) -> list[str]:
    """The models in a parameter that lists them, or joins them with +."""
    texts = _JOINT.split(value) if isinstance(value, str) else map(str, value or ())
    return [text.strip() for text in texts]


def feature_names(value: Any, columns: Collection[str]) -> list[str]:
    """The names in a list, or in a text that joins them with + and is not one of `columns`."""
    if not isinstance(value, str):
        return list(dict.fromkeys(map(str, value))) if isinstance(value, list | tuple) else []
    return [value] if value in columns else [*dict.fromkeys(map(str.strip, value.split("+")))]


def _changed_members(value: Any, change: Callable[[ModelSpec], ModelSpec]) -> Any:
    """It goes by the look of the value, so that it also serves a model whose plugin is absent."""

    def changed(text: str) -> str:
        try:
            old = ModelSpec.parse(text)
        except InputError:
            return text
        new = old.throughout(change) if old.params else old
        return text if new == old else str(new)

    if not isinstance(value, str | list | tuple):
        return value
    members = member_specs(value)
    return value if (after := list(map(changed, members))) == members else after


def _split_value(text: str) -> tuple[Any, str]:
    if text.startswith(("[", "{", '"')):
        value, end = json.JSONDecoder().raw_decode(text)
        return value, text[end:].lstrip().removeprefix(",")
    bare, _, rest = text.partition(",")
    return None if bare.strip() == "null" else bare.strip(), rest


def _value_text(value: Any) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, str) and value != "null" and _BARE_VALUE.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
