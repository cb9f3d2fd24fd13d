"""A model spec: an algorithm's id and the parameters that differ from its defaults."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from workbench.data.column import number_text
from workbench.data.errors import InputError

AUTO = "auto"
_NAME = re.compile(r"\s*([^=,\s]+)\s*=\s*")
_BARE_VALUE = re.compile(r"""[^,\[{"\s]([^,]*[^,\s])?""")


@dataclass(frozen=True)
class ModelSpec:
    """An algorithm and its parameters, written `ID` or `ID:name=value,name=value`.

    A value that starts with `[`, `{` or `"` is JSON, and so is `null`.
    Values are checked when the model is fitted, so a spec can outlive its plugin.
    """

    algorithm: str
    params: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, spec: "str | ModelSpec") -> "ModelSpec":
        if isinstance(spec, ModelSpec):
            return spec
        algorithm, _, rest = spec.partition(":")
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

    def __str__(self) -> str:
        params = ",".join(f"{name}={_value_text(value)}" for name, value in self.params.items())
        return f"{self.algorithm}:{params}" if params else self.algorithm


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
