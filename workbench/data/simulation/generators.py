"""Simulated data. Every generator is a mixture of Gaussians, so its true densities are exact."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import add_class, unique_name
from workbench.data.errors import InputError
from workbench.data.simulation.mixture import class_names, draw
from workbench.data.simulation.sources import as_source
from workbench.data.truth import Truth

_CREDIT = "Simulated data, not real measurements."
Gaussian = tuple[tuple[float, ...], NDArray[np.float64]]  # mean and covariance
Shape = Callable[[float], list[Gaussian]]  # a class's equally likely Gaussians, given the noise


@dataclass(frozen=True)
class Generator:
    """A kind of simulated data. `noise` is its default standard deviation, in its own units."""

    id: str
    name: str
    description: str
    noise: float
    shapes: Mapping[str, Shape]
    features: tuple[str, ...] = ("x", "y")

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.shapes)


def _blobs(*means: tuple[float, ...], spread: tuple[float, ...] = (1, 1), r: float = 0) -> Shape:
    """Gaussians with standard deviations `spread` × noise, and correlation `r`."""
    correlation = r + (1 - r) * np.eye(len(spread))
    shape = np.outer(spread, spread) * correlation
    return lambda noise: [(mean, noise**2 * shape) for mean in means]


def _chain(curve: Callable[[NDArray[np.float64]], NDArray[np.complex128]], links: int) -> Shape:
    """Gaussians along a curve in the complex plane, traced as its argument goes from 0 to 1."""

    def gaussians(noise: float) -> list[Gaussian]:
        centres = curve((np.arange(links) + 0.5) / links)
        steps = np.diff(curve(np.linspace(0, 1, links + 1)))
        # Each is stretched along the curve to meet the next, or low noise would give beads.
        along = 0.5 * np.column_stack([steps.real, steps.imag])
        return [
            ((float(z.real), float(z.imag)), noise**2 * np.eye(2) + np.outer(step, step))
            for z, step in zip(centres, along, strict=True)
        ]

    return gaussians


def _spiral(t: NDArray[np.float64]) -> NDArray[np.complex128]:
    turned = np.sqrt(0.02 + 0.98 * t)  # the root spaces the links evenly
    return np.asarray(4 * turned * np.exp(3j * np.pi * turned), np.complex128)


def _two(first: Shape, second: Shape) -> dict[str, Shape]:
    return {"Class 1": first, "Class 2": second}


GENERATORS = (
    Generator(
        "gaussians",
        "Gaussians",
        "Two round clouds of equal spread: the best boundary is a straight line",
        1.0,
        _two(_blobs((-1.2, -0.5)), _blobs((1.2, 0.5))),
    ),
    Generator(
        "mixtures",
        "Mixtures",
        "Each class is three clouds, set among those of the other",
        0.7,
        _two(
            _blobs((-3, 1.2), (0, -1.6), (2.6, 1.8), spread=(1.2, 0.9), r=0.3),
            _blobs((-2.6, -1.6), (-0.2, 1.4), (3, -1), spread=(0.9, 1.2), r=-0.3),
        ),
    ),
    Generator(
        "moons",
        "Moons",
        "Two interlocking half circles",
        0.4,
        _two(
            _chain(lambda t: 2 * np.exp(1j * np.pi * t) - (1 + 0.5j), 16),
            _chain(lambda t: (1 + 0.5j) - 2 * np.exp(1j * np.pi * t), 16),
        ),
    ),
    Generator(
        "rings",
        "Rings",
        "One ring inside another: no straight line helps",
        0.35,
        _two(
            _chain(lambda t: 1.4 * np.exp(2j * np.pi * t), 16),
            _chain(lambda t: 3 * np.exp(2j * np.pi * t), 32),
        ),
    ),
    Generator(
        "xor",
        "XOR",
        "Opposite corners share a class: neither feature tells anything alone",
        0.7,
        _two(_blobs((-1.5, -1.5), (1.5, 1.5)), _blobs((-1.5, 1.5), (1.5, -1.5))),
    ),
    Generator(
        "spirals",
        "Spirals",
        "Two arms wound round each other",
        0.22,
        _two(_chain(_spiral, 40), _chain(lambda t: -_spiral(t), 40)),
    ),
    Generator(
        "fish",
        "Salmon and sea bass",
        "Simulated length (cm) and lightness (0–100): lightness tells more, and both tell most",
        7.0,
        {
            "salmon": _blobs((58, 40), spread=(1.3, 0.9), r=-0.35),
            "sea bass": _blobs((68, 56), spread=(1.6, 1.1), r=-0.15),
        },
        ("length", "lightness"),
    ),
    Generator(
        "heights",
        "Heights",
        "Simulated heights (cm) of women and men: one feature, one threshold",
        7.0,
        {"women": _blobs((164,), spread=(0.95,)), "men": _blobs((178,), spread=(1.05,))},
        ("height",),
    ),
    Generator(
        "vowels",
        "Three vowels",
        "Simulated formants F1 and F2 (Hz) of u, o and a",
        60.0,
        {
            "u": _blobs((340, 800), spread=(0.8, 1.7), r=0.2),
            "o": _blobs((500, 900), spread=(1.0, 1.5), r=0.45),
            "a": _blobs((740, 1180), spread=(1.5, 1.8), r=0.4),
        },
        ("F1", "F2"),
    ),
)


def generate(
    id: str,
    *,
    size: int = 300,
    noise: float | None = None,
    priors: Sequence[float] | None = None,
    seed: int = 0,
    among: Sequence[Generator] = GENERATORS,
) -> Dataset:
    """Draw a dataset. `priors` has a weight for each class, equal by default."""
    generator = next((generator for generator in among if generator.id == id), None)
    if generator is None:
        known = ", ".join(generator.id for generator in among)
        raise InputError(f"There is no generator “{id}”. The generators are {known}.")
    noise = generator.noise if noise is None else noise
    if not 1e-9 <= noise <= 1e9:
        raise InputError(f"The noise must be between 1e-9 and 1e9, not {noise:g}.")
    count = len(generator.classes)
    weights = [1.0] * count if priors is None else list(map(float, priors))
    if len(weights) != count or min(weights) < 0 or not 0 < sum(weights) < math.inf:
        raise InputError(f"{generator.name} needs {count} priors, none negative and not all zero.")
    sources = []
    for (name, shape), weight in zip(generator.shapes.items(), weights, strict=True):
        gaussians = shape(noise)
        share = weight / sum(weights) / len(gaussians)
        sources += [as_source(name, mean, covariance, share) for mean, covariance in gaussians]
    truth = Truth(generator.features, tuple(sources), size, seed)
    return resample(Dataset(generator.name, ()), truth)


def resample(data: Dataset, truth: Truth) -> Dataset:
    """Replace the old sample with one of `truth`. Points that were added or moved by hand stay."""
    X, drawn = draw(truth, truth.size, truth.seed)
    names = class_names(truth)
    for name in names:
        if name not in data.classes:
            data = add_class(data, name)
    codes = np.array([data.classes.index(name) for name in names], np.int32)[drawn]
    if data.truth and data.truth.features == truth.features:
        old = draw(data.truth, data.truth.size, data.truth.seed)[0]
        rows = np.column_stack([data.column(name).values for name in truth.features])
        by_hand = ~np.isin(rows[:, 0], old[:, 0])
        X, codes = np.vstack([X, rows[by_hand]]), np.concatenate([codes, data.codes[by_hand]])
    label = unique_name(data.target.name if data.target else "class", truth.features)
    values = dict(zip(truth.features, X.T, strict=True))
    # The features stay ticked, and in the order, that the user has them.
    own = {each.name: each for each in data.columns if each.name in values and each.is_number}
    features = (
        own[name].with_values(values[name])
        if name in own
        else Column.of_numbers(name, values[name])
        for name in {**own, **values}
    )
    columns = (*features, Column(label, codes, data.classes, "class"))
    kept = {column.name for column in columns}
    notes = tuple(
        f"“{column.name}” is removed, because the rows were drawn again."
        for column in data.columns
        if column.name not in kept and column.role != "class"
    )
    return replace(
        data, columns=columns, origin="generated", notes=notes, credit=_CREDIT, truth=truth
    )
