"""Pattern Workbench from Python: the same numbers as the window and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.scripting import (
        Dataset,
        InputError,
        ModelError,
        cluster,
        compare,
        contrast,
        decision_map,
        errors,
        explain,
        export,
        fit,
        importance,
        leaderboard,
        load,
        unusual,
    )

__all__ = [
    "Dataset",
    "InputError",
    "ModelError",
    "cluster",
    "compare",
    "contrast",
    "decision_map",
    "errors",
    "explain",
    "export",
    "fit",
    "importance",
    "leaderboard",
    "load",
    "unusual",
]


def __getattr__(name: str) -> Any:
    # Every worker and plugin imports this package, and should not pay for all of it.
    if name in __all__:
        return getattr(import_module("workbench.scripting"), name)
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
