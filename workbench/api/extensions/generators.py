"""Generators of simulated data."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.extensions.base import Extension


@dataclass(frozen=True)
class Gaussian:
    """A cloud of one class. Its standard deviations are `spread` × the noise; by default 1 ×."""

    __pydantic_config__: ClassVar = {"revalidate_instances": "always"}

    class_name: str
    mean: tuple[float, ...]
    spread: tuple[float, ...] = ()
    correlation: float = 0.0

    def covariance(self, noise: float) -> Floats:
        spread = self.spread or np.ones(len(self.mean))
        correlations = self.correlation + (1 - self.correlation) * np.eye(len(spread))
        return np.asarray(noise**2 * (np.outer(spread, spread) * correlations))


@dataclass(frozen=True, kw_only=True)
class Generator(Extension):
    """A mixture of Gaussians. Its densities are known, so models get their true errors.

    Attributes:
        gaussians: Those of one class are equally likely. Many small ones can trace any shape.
        noise: Its default, in the features' units.
    """

    noun = "generator"

    gaussians: tuple[Gaussian, ...]
    features: tuple[str, ...] = ("x", "y")
    noise: float = 1.0

    def check(self) -> None:
        width = len(self.features)
        if not self.gaussians or not 0 < width == len(set(self.features)):
            raise ValueError("it needs some Gaussians, and features with different names")
        if not 1e-9 <= self.noise <= 1e9:
            raise ValueError("its noise must be between 1e-9 and 1e9")
        for each in self.gaussians:
            which = f"a Gaussian of “{each.class_name}”"
            if len(each.mean) != width or len(each.spread) not in (0, width):
                raise ValueError(f"{which} needs a mean and a spread for each of {width} features")
            shape = each.covariance(1)
            if not np.isfinite([each.mean, *shape]).all() or np.linalg.eigvalsh(shape)[0] <= 0:
                raise ValueError(f"{which} has an impossible mean, spread or correlation")
