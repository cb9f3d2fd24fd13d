"""The generator and the noise behind a dataset, worked out from its true densities.

Nothing else has to be stored, so this survives saving, undo and renaming.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.simulation.generators import GENERATORS, Generator, generate
from workbench.data.simulation.mixture import class_names, class_priors
from workbench.data.truth import Truth


@dataclass(frozen=True)
class Recipe:
    generator: Generator
    noise: float

    def truth_like(self, old: Truth, priors: Sequence[float]) -> Truth:
        """The generator's densities, under the names, size and seed of `old`."""
        own = self.generator
        fresh = generate(own.id, size=0, noise=self.noise, priors=priors, among=[own]).truth
        assert fresh
        names = dict(zip(self.generator.classes, class_names(old), strict=True))
        sources = (replace(each, class_name=names[each.class_name]) for each in fresh.sources)
        return replace(old, sources=tuple(sources))


def recipe_of(truth: Truth, among: Sequence[Generator] = GENERATORS) -> Recipe | None:
    """None if the sources were placed or moved by hand."""
    for generator in among:
        sizes = len(generator.features), len(generator.classes)
        if sizes != (len(truth.features), len(class_names(truth))):
            continue
        # A covariance is a fixed part plus noise² times another.
        shape = generator.shapes[generator.classes[0]]
        fixed, unit = (float(np.trace(shape(noise)[0][1])) for noise in (0, 1))
        variance = (np.trace(truth.sources[0].covariance) - fixed) / (unit - fixed)
        if not 1e-12 < variance < 1e12:
            continue
        recipe = Recipe(generator, math.sqrt(variance))
        if _agree(recipe.truth_like(truth, class_priors(truth).tolist()), truth):
            return recipe
    return None


def _agree(first: Truth, second: Truth) -> bool:
    return len(first.sources) == len(second.sources) and all(
        a.class_name == b.class_name
        and np.allclose([a.mean, *a.covariance], [b.mean, *b.covariance])
        and math.isclose(a.weight, b.weight, abs_tol=1e-9)
        for a, b in zip(first.sources, second.sources, strict=True)
    )
