"""What models are called on screen and in figures."""

from collections.abc import Sequence

from workbench.data.edits import unique_name
from workbench.engine.catalog import Catalog
from workbench.engine.spec import ModelSpec

_NEED_THEIR_NAME = {
    "auto", "none", "standard", "uniform", "principal", "discriminant", "equal", "data",
    "true", "false", "n",
}  # fmt: skip


def model_titles(specs: Sequence[ModelSpec], catalog: Catalog) -> list[str]:
    """Such as "k-NN (k=5)". No two are the same."""
    titles: list[str] = []
    for spec in specs:
        info = catalog.algorithms.get(spec.algorithm)
        settings = ", ".join(filter(None, (_setting(*each) for each in spec.params.items())))
        name = info.name if info else spec.algorithm
        titles.append(unique_name(f"{name} ({settings})" if settings else name, titles))
    return titles


def _setting(name: str, value: object) -> str:
    if isinstance(value, dict):
        return f"own {name}"
    if isinstance(value, list):
        return " + ".join(value) if all(isinstance(each, str) for each in value) else ""
    # "SVM (linear)" is clear, but "SVM (none)" and "k-NN (auto)" are not.
    if isinstance(value, str) and value.isalpha() and value not in _NEED_THEIR_NAME:
        return value
    if isinstance(value, bool):
        return name.replace("_", " ") if value else f"no {name.replace('_', ' ')}"
    return f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}"
