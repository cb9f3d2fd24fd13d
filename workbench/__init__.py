"""Pattern Workbench from Python: the same numbers as the window and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.data.errors import InputError
    from workbench.jobs.errors import ModelError
    from workbench.scripting.classifier import Classifier
    from workbench.scripting.datasets import Dataset, load
    from workbench.scripting.functions import (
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
        predict,
        unusual,
    )
    from workbench.scripting.sweeps import sweep
    from workbench.scripting.window import show

__all__ = [
    "Classifier",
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
    "predict",
    "show",
    "sweep",
    "unusual",
]

# The rest are in scripting.functions.
_MODULES = {
    "Classifier": "scripting.classifier",
    "Dataset": "scripting.datasets",
    "InputError": "data.errors",
    "ModelError": "jobs.errors",
    "load": "scripting.datasets",
    "show": "scripting.window",
    "sweep": "scripting.sweeps",
}


def __getattr__(name: str) -> Any:
    # Every worker and plugin imports this package, and should not pay for all of it.
    if name in __all__:
        module = _MODULES.get(name, "scripting.functions")
        return getattr(import_module(f"workbench.{module}"), name)
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
