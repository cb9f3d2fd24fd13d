"""Simulated photographs of salmon and sea bass on a conveyor belt.

The numbers are made up, after the textbook's story: a sea bass tends to be longer, lighter and
broader than a salmon, and length tells least.
"""

import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

SIDE = 144
_BELT = 28, 44, 62
# Half the height from the snout to the tips of the tail, as shares of the length and of the width.
_ALONG = np.array([0, 0.03, 0.1, 0.2, 0.32, 0.45, 0.6, 0.72, 0.83, 0.9, 1])
_HALF = np.array([0.03, 0.15, 0.31, 0.44, 0.5, 0.49, 0.4, 0.26, 0.13, 0.2, 0.42])


@dataclass(frozen=True)
class _Kind:
    """The mean and standard deviation of its length and width in pixels, and of its grey."""

    length: tuple[float, float]
    width: tuple[float, float]
    grey: tuple[float, float]


_KINDS = {
    "salmon": _Kind((88, 10), (26, 2.6), (135, 17)),
    "sea bass": _Kind((95, 10), (31, 2.6), (178, 17)),
}


@lru_cache(maxsize=1)  # A lesson measures the same files in two ways.
def photographs(count: int, seed: int = 0) -> dict[str, bytes]:
    """PNG files by their paths, half of each kind, in any position and turn."""
    random, files = np.random.default_rng(seed), {}
    for number in range(count):
        name, kind = list(_KINDS.items())[number % 2]
        length, width, grey = (random.normal(*each) for each in vars(kind).values())
        image = photograph(min(length, 124), width, grey, random)
        image.save(content := io.BytesIO(), "PNG", compress_level=1)
        files[f"{name}/fish{number + 1:03}.png"] = content.getvalue()
    return files


def photograph(
    length: float, width: float, grey: float, random: np.random.Generator
) -> Image.Image:
    turn = np.exp(2j * np.pi * random.random())
    room = SIDE / 2 - length / 2 - 8
    centre = complex(*(SIDE / 2 + random.uniform(-room, room, 2)))
    zoom = 3  # Pillow draws hard edges, which shrinking softens.

    def placed(along: np.ndarray, across: np.ndarray) -> list[float]:
        points = zoom * (centre + turn * ((along - 0.5) * length + 1j * across * width))
        return np.column_stack([points.real, points.imag]).ravel().tolist()  # type: ignore[no-any-return]

    def silver(share: float) -> tuple[int, ...]:
        return tuple(np.clip(grey * share * np.array([0.98, 1, 1.01]), 0, 255).astype(int))

    image = Image.new("RGB", (zoom * SIDE, zoom * SIDE), _BELT)
    draw, there_and_back = ImageDraw.Draw(image), np.r_[_ALONG, 0.94, _ALONG[::-1]]
    for top, share in ((1, 0.86), (0.4, 1), (-0.45, 1.12)):
        half = np.r_[-top * _HALF, 0, _HALF[::-1]]
        draw.polygon(placed(there_and_back, half), silver(share))
    draw.line(placed(np.array([0.17, 0.2, 0.17]), np.array([-0.25, 0, 0.27])), silver(0.72), zoom)
    draw.circle(placed(np.array([0.085]), np.array([-0.07])), 1.7 * zoom, silver(0.55))
    light = random.uniform(-6, 6) * np.linspace(-1, 1, SIDE)[:, None]
    pixels = np.asarray(image.reduce(zoom)) + light + random.normal(0, 2, (SIDE, SIDE, 1))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
