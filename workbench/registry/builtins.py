"""The catalog of the plugins that ship with the program."""

from functools import cache

from workbench.jobs.errors import ModelError
from workbench.registry.catalog import OWN_DISTRIBUTION, Catalog, Plugin, PluginFailure


@cache
def builtin_catalog() -> Catalog:
    """It imports them. The window has a worker call it, and so is spared these imports."""
    from importlib.metadata import distribution

    from workbench.api.hooks import ENTRY_POINT_GROUP
    from workbench.registry.describing import describe_plugin

    own = distribution(OWN_DISTRIBUTION)
    catalog = Catalog()
    for entry in own.entry_points.select(group=ENTRY_POINT_GROUP):
        try:
            found = describe_plugin(Plugin(entry.name, entry.value, OWN_DISTRIBUTION, own.version))
        except ModelError as error:
            found = Catalog(failures=(PluginFailure(OWN_DISTRIBUTION, str(error), error.details),))
        catalog = catalog.joined(found)
    return catalog
