"""Adapting a colour to the background that it is painted on."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# From linear sRGB to XYZ as shares of the D65 white, and from their cube roots to CIELAB.
_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
_LIGHTEST_ON_LIGHT, _DARKEST_ON_DARK = 78, 54.2


def _lab(colour: str) -> NDArray[np.float64]:
    rgb = np.array(list(bytes.fromhex(colour[1:7]))) / 255
    xyz = _XYZ @ np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    roots = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29)
    lab: NDArray[np.float64] = _LAB @ roots - (16, 0, 0)
    return lab


def _hex(lab: NDArray[np.float64]) -> str:
    roots = np.linalg.solve(_LAB, np.add(lab, (16, 0, 0)))
    xyz = np.where(roots > 6 / 29, roots**3, (roots - 4 / 29) * 108 / 841)
    linear = np.linalg.solve(_XYZ, xyz).clip(0, 1)
    rgb = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return "#" + bytes(round(255 * each) for each in rgb).hex()


@lru_cache(maxsize=1024)
def readable(colour: str, background: str) -> str:
    """The colour's hue, at a lightness that stands out from the background. Both are `#rrggbb`.

    On a dark one every colour is lifted, and not only the darkest, so that blue and sky blue
    still differ.
    """
    lab = _lab(colour)
    if _lab(background)[0] < 50:
        lab[0] = max(25 + 0.75 * lab[0], _DARKEST_ON_DARK)
    else:
        lab[0] = min(lab[0], _LIGHTEST_ON_LIGHT)
    # No screen has a light blue as vivid as its dark one.
    while abs(_lab(_hex(lab))[0] - lab[0]) > 0.5:
        lab[1:] *= 0.9
    return _hex(lab)
