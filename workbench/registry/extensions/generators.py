"""The generators of simulated data: the workbench's own, and then the plugins'."""

from collections.abc import Sequence
from functools import partial

from workbench.api.extensions import generators as declared
from workbench.data.simulation.generators import GENERATORS, Gaussian, Generator
from workbench.registry.catalog import Catalog


def generators_in(catalog: Catalog) -> tuple[Generator, ...]:
    """A declaration is plain data, so drawing from one runs no plugin's code."""
    infos = catalog.of(declared.Generator).values()
    return *GENERATORS, *(_converted(info.declared) for info in infos)


def _converted(own: declared.Generator) -> Generator:
    classes: dict[str, list[declared.Gaussian]] = {}
    for each in own.gaussians:
        classes.setdefault(each.class_name, []).append(each)
    shapes = {name: partial(_shape, gaussians) for name, gaussians in classes.items()}
    about = own.help.rstrip(".") or own.name
    return Generator(own.id, own.name, about, own.noise, shapes, own.features)


def _shape(gaussians: Sequence[declared.Gaussian], noise: float) -> list[Gaussian]:
    return [(each.mean, each.covariance(noise)) for each in gaussians]
