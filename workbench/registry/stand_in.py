"""What a catalog holds in place of a plugin's function."""

from dataclasses import dataclass
from typing import Any

from workbench.jobs.errors import ModelError
from workbench.registry.catalog import Plugin


@dataclass(frozen=True)
class StandIn:
    """One of an extension's functions, by name. It can cross processes, and imports when called."""

    plugin: Plugin
    hook: str
    id: str
    field: str

    def __call__(self, *arguments: Any) -> Any:
        # A window receives its catalog as it opens, and must not wait for pluggy and pydantic.
        from workbench.registry.loading import declared_by

        extension = declared_by(self.plugin, self.hook)[0].get(self.id)
        if extension is None:
            name = self.plugin.distribution
            raise ModelError(f"{name} no longer has “{self.id}”. Reload plugins.")
        return getattr(extension, self.field)(*arguments)
