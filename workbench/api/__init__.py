"""Everything that a plugin imports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.api._public import *  # noqa: F403
else:
    # The window needs the plain modules here at once, but not pydantic, which is slow to import.
    def __getattr__(name: str) -> Any:
        public = import_module("workbench.api._public")
        if name not in (*public.__all__, "__all__"):
            raise AttributeError(f"module 'workbench.api' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
