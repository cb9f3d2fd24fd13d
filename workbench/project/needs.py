"""The plugins and Python files that a project's models need."""

from dataclasses import replace
from pathlib import Path

from workbench.project.document import ModelEntry
from workbench.project.linking.places import place_of
from workbench.registry.catalog import Catalog
from workbench.registry.requirements import Requirement


def with_needs(entry: ModelEntry, catalog: Catalog, project: Path) -> ModelEntry:
    """With the plugin of the model and of each member written down, as `project` is to state it."""
    spec = entry.resolved(catalog)
    # Without all of them here, there is no telling which members it has.
    needs = dict(entry.needs) if catalog.lacks(spec) else {}
    for info in filter(None, map(catalog.algorithms.get, catalog.used_by(spec))):
        if not info.plugin.is_builtin:
            needs[info.id] = Requirement.of(info.plugin)
        if info.plugin.is_file:
            place = place_of(Path(info.plugin.target), project, ("py",))
            needs[info.id] = replace(needs[info.id], source=place)
    return replace(entry, needs=needs)
