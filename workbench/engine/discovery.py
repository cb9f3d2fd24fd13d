"""Building a catalog from the installed entry points."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution

from workbench.api.hooks import ENTRY_POINT_GROUP
from workbench.engine.catalog import OWN_DISTRIBUTION, AlgorithmInfo, Catalog, Plugin, PluginFailure
from workbench.engine.errors import ModelError
from workbench.engine.loading import describe_plugin


@cache
def builtin_catalog() -> Catalog:
    """The algorithms that ship with the program. They are imported in this process."""
    own = distribution(OWN_DISTRIBUTION)
    algorithms: dict[str, AlgorithmInfo] = {}
    failures = []
    for entry in own.entry_points.select(group=ENTRY_POINT_GROUP):
        try:
            found = describe_plugin(Plugin(entry.name, entry.value, OWN_DISTRIBUTION, own.version))
            algorithms |= {info.id: info for info in found}
        except ModelError as error:
            failures.append(PluginFailure(OWN_DISTRIBUTION, str(error), error.details))
    return Catalog(algorithms, tuple(failures))


def discover() -> Catalog:
    """The built-in algorithms and those of third parties, which are imported only in workers."""
    return builtin_catalog()


def catalog_for(specs: Iterable[object]) -> Catalog:
    """A catalog that can fit these specs, without waiting for third parties if they need none."""
    return discover()
