"""The densities that simulated data was drawn from."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from itertools import chain


@dataclass(frozen=True)
class Source:
    """One Gaussian of a class. A class's prior is its sources' share of the total weight."""

    class_name: str
    mean: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    weight: float


@dataclass(frozen=True)
class Truth:
    """A mixture of Gaussians over the named features, and the size and seed of its sample."""

    features: tuple[str, ...]
    sources: tuple[Source, ...]
    size: int
    seed: int

    @cached_property
    def digest(self) -> bytes:
        """A hash of all this. Every edit hashes and sends it, which the sources would slow."""
        sources = [
            (each.class_name, *map(float, chain(each.mean, *each.covariance, [each.weight])))
            for each in self.sources
        ]
        return hashlib.sha256(
            repr((self.features, sources, self.size, self.seed)).encode()
        ).digest()
