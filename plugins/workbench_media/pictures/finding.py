"""Finding the object: the largest patch that differs from the background.

The background is a quadratic surface in each of red, green and blue, fitted to the picture's rim
without the pixels that stray from it. So it may be light or dark, coloured, or gently shaded.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from workbench.api import Bools, Floats
from workbench_media.measured import Unusable
from workbench_media.pictures.decoding import Photo

_LEAST_CONTRAST = 0.025
_ROUGHEST_BACKGROUND = 0.07
_FEWEST_PIXELS, _FEWEST_IN_FILE = 40, 16
_NOISE_MARGIN = 4.5
_TOUCHING = np.ones((3, 3), bool)
NO_OBJECT = "no object was found on a plain background"


@dataclass(frozen=True, eq=False)
class Found:
    """The object's pixels, and whether another patch is at least half as large."""

    mask: Bools
    has_rival: bool


def find_object(photo: Photo) -> Found:
    found = _find(photo)
    # Enlarging a small picture makes no object of a speck.
    if found.mask.sum() * photo.scale**2 < _FEWEST_IN_FILE:
        raise Unusable(NO_OBJECT)
    return found


def _find(photo: Photo) -> Found:
    rim = np.ones(photo.rgb.shape[:2], bool)
    depth = max(min(rim.shape) // 50, 1)
    rim[depth:-depth, depth:-depth] = False
    if photo.alpha is not None and np.median(photo.alpha[rim]) < 0.1:
        return _largest(photo.alpha > photo.alpha.max() / 2)
    rgb = ndimage.gaussian_filter(photo.flattened(), (0.8, 0.8, 0))
    background, noise = _background(rgb, rim)
    difference = _size(rgb - background)
    floor = max(_NOISE_MARGIN * noise, _LEAST_CONTRAST)
    if noise > _ROUGHEST_BACKGROUND:
        raise Unusable(NO_OBJECT)
    contrast = np.quantile(difference[_largest(difference > floor).mask], 0.75)
    # Low enough for a pale belly, and high enough to leave out a faint shadow.
    patches = difference > max(floor, contrast / 5)
    # A blurred edge lies where the difference is half of that just inside it.
    is_past_edge = difference < ndimage.maximum_filter(difference, 5) / 2
    is_inside = ndimage.minimum_filter(patches, 5)
    return _largest(patches & (is_inside | ~is_past_edge))


def _size(colours: Floats) -> Floats:
    size: Floats = np.sqrt(np.einsum("...c,...c->...", colours, colours) / 3)
    return size


def _background(rgb: Floats, rim: Bools) -> tuple[Floats, float]:
    """The colour that each pixel would have with no object, and the rim's scatter about that."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in rim.shape), indexing="ij")
    terms = np.dstack([np.ones_like(x), x, y, x * y, x * x, y * y])
    known, colours = terms[rim], rgb[rim]
    strays = _size(colours - np.median(colours, axis=0))
    for _ in range(5):
        plain = strays <= 3 * np.median(strays) + 0.004
        weights = np.linalg.lstsq(known[plain], colours[plain])[0]
        strays = _size(colours - known @ weights)
    return terms @ weights, 1.5 * float(np.median(strays))


def _largest(patches: Bools) -> Found:
    labels, count = ndimage.label(patches, _TOUCHING)
    sizes = np.bincount(labels.ravel())[1:]
    if not count or sizes.max() < _FEWEST_PIXELS:
        raise Unusable(NO_OBJECT)
    return Found(labels == sizes.argmax() + 1, bool((sizes >= sizes.max() / 2).sum() > 1))
