"""What models are called on screen and in figures."""

from collections.abc import Sequence
from itertools import zip_longest

from workbench.data.edits import unique_name
from workbench.data.notices import counted
from workbench.registry.catalog import Catalog
from workbench.registry.parameters import FEATURES
from workbench.registry.spec import ModelSpec

_ROOM = 26
_NEED_THEIR_NAME = {
    "auto", "none", "standard", "uniform", "principal", "discriminant", "equal", "data",
    "true", "false", "n", "numbers", "weights",
}  # fmt: skip


def model_titles(
    specs: Sequence[ModelSpec], catalog: Catalog, room: int = _ROOM, names: Sequence[str] = ()
) -> list[str]:
    """Such as "k-NN (k=5)", unless `names` has the user's own. No two are the same."""
    titles: list[str] = []
    for spec, own in zip_longest(specs, names):
        info = catalog.algorithms.get(spec.algorithm)
        siblings = [other for other in specs if other.algorithm == spec.algorithm]
        settings = _settings(spec, siblings, room)
        name = info.name if info else spec.algorithm
        titles.append(unique_name(own or (f"{name} ({settings})" if settings else name), titles))
    return titles


def _settings(spec: ModelSpec, siblings: Sequence[ModelSpec], room: int) -> str:
    """Those that tell it from its siblings come first, and a title has room for only a few."""

    def sharers(name: str) -> int:
        return sum(other.params.get(name) == spec.params[name] for other in siblings)

    words = [_setting(name, spec.params[name]) for name in sorted(spec.params, key=sharers)]
    words = [word for word in words if word]
    fitting = sum(len(", ".join(words[: count + 1])) <= room for count in range(len(words))) or 1
    return ", ".join(words[:fitting] + ([f"{left} more"] if (left := len(words[fitting:])) else []))


def _setting(name: str, value: object) -> str:
    if isinstance(value, dict):
        return f"own {name}"
    if name == FEATURES and isinstance(value, list) and value:
        names = " + ".join(" ".join(str(each).split()) for each in value)
        return names if len(names) <= _ROOM else counted(len(value), "feature")
    if isinstance(value, list):
        return f"{len(value)} {name}" if all(isinstance(each, str) for each in value) else ""
    # "SVM (linear)" is clear, but "SVM (none)" and "k-NN (auto)" are not.
    if isinstance(value, str) and value.isalpha() and value not in _NEED_THEIR_NAME:
        return value
    if isinstance(value, bool):
        return name.replace("_", " ") if value else f"no {name.replace('_', ' ')}"
    return f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}"
