"""scikit-learn's own estimators, which join a catalog only once they are asked for."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache

from workbench.registry.catalog import AlgorithmInfo, Catalog, Plugin
from workbench.registry.estimators.names import ESTIMATORS, SKLEARN, sklearn_ids


def with_sklearn(catalog: Catalog, specs: Iterable[object]) -> Catalog:
    """`catalog` with those that these specs name."""
    ids = sklearn_ids(specs).difference(catalog.algorithms)
    return _joined(catalog, ids) if ids else catalog


@lru_cache(16)
def _joined(catalog: Catalog, ids: frozenset[str]) -> Catalog:
    """Remembered, because requests share results only if they share a catalog."""
    return replace(catalog, algorithms={**catalog.algorithms, **describe_sklearn(sorted(ids))})


def describe_sklearn(ids: Iterable[str] = ESTIMATORS) -> Mapping[str, AlgorithmInfo]:
    """It imports them, so the window has a worker call it."""
    return {id: _describe(id) for id in ids}


@cache
def _describe(id: str) -> AlgorithmInfo:
    from sklearn import __version__

    from workbench.registry.describing import describe_algorithm
    from workbench.registry.loading import load_algorithms

    plugin = Plugin(id, id, SKLEARN, __version__, is_library=True)
    info = describe_algorithm(load_algorithms(plugin)[id], plugin)
    minor = ESTIMATORS[id].minor.split()
    own = (replace(p, advanced=p.advanced or p.name in minor) for p in info.parameters)
    presets = {"scale": "none"} if ESTIMATORS[id].takes_counts else {}
    common = (replace(p, default=presets.get(p.name, p.default)) for p in info.common_parameters)
    return replace(info, parameters=tuple(own), presets=presets, common_parameters=tuple(common))
