"""The densities that simulated data was drawn from."""

from dataclasses import dataclass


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
