"""An object's size, colour and shape, none of which depends on its position or turn."""

from pathlib import Path
from typing import IO

import numpy as np
from contourpy import contour_generator
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

from workbench.api import Bools, Floats
from workbench_media.measured import THUMBNAIL_SIDE, Measured, as_jpeg
from workbench_media.pictures.decoding import decode
from workbench_media.pictures.finding import find_object

UNITS = {"length": "px", "width": "px", "area": "px²"}
_OUTLINE_COLOUR = "#ff2fa0"
_MARGIN = 4
# From linear sRGB to CIE XYZ, as shares of the white's.
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)


def measure_object(file: Path | IO[bytes]) -> Measured:
    photo = decode(file)
    found = find_object(photo)
    rows, columns = box = ndimage.find_objects(found.mask.astype(np.int8))[0]
    mask = np.pad(found.mask[box], _MARGIN)
    body = ndimage.binary_fill_holes(mask)
    outline = _outline(body)
    length, width = _calipers(outline)
    # Pixels at the edge are mixed with the background.
    core = ndimage.binary_erosion(found.mask[box], iterations=2)
    values = {
        "length": round(length * photo.scale, 1),
        "width": round(width * photo.scale, 1),
        "area": round(float(body.sum()) * photo.scale**2, 1),
        **_colour(photo.rgb[box][core if core.any() else found.mask[box]]),
        "elongation": round(length / width, 3),
        **_shape(body, outline),
        "holes": round(float(1 - mask.sum() / body.sum()), 2),
    }
    placed = outline + np.array([columns.start, rows.start]) - _MARGIN + 0.5
    doubt = "The largest of several objects was measured" if found.has_rival else ""
    return Measured(values, _close_up(photo.flattened(), placed), doubt)


def measure_pixels(file: Path | IO[bytes], side: int) -> Measured:
    """The whole picture as `side` × `side` cells, each with its mean lightness."""
    rgb = decode(file).flattened()
    lightness = Image.fromarray(_lab(rgb)[..., 0].astype(np.float32))
    cells = np.asarray(lightness.resize((side, side), Image.Resampling.BOX))
    values = {
        f"pixel r{row + 1}c{column + 1}": round(float(value), 1)
        for (row, column), value in np.ndenumerate(cells)
    }
    image = _as_image(rgb)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return Measured(values, as_jpeg(image))


def _outline(body: Bools) -> Floats:
    """A closed line of (x, y). Smoothing takes off the stairs, which lengthen a slanting edge."""
    smooth = np.where(body, 0.05, 0) + 0.95 * ndimage.gaussian_filter(body.astype(float), 1)
    lines = contour_generator(z=smooth).lines(min(0.5, smooth[body].mean() * 0.75))
    return max((np.asarray(line, np.float64) for line in lines), key=len)


def _calipers(outline: Floats) -> tuple[float, float]:
    """The width is the narrowest gap that the object passes, and the length is at right angles."""
    angles = np.linspace(0, np.pi, 720, endpoint=False)
    spans = np.ptp(outline @ np.array([np.cos(angles), np.sin(angles)]), axis=0)
    # Directions that nearly tie share the say, so that one pixel cannot swing the length.
    weights = np.exp(-100 * (spans / spans.min() - 1))
    return float(np.average(np.roll(spans, 360), weights=weights)), float(spans.min())


def _lab(rgb: Floats) -> Floats:
    """CIE L*, a* and b*."""
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = linear @ _TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def _colour(rgb: Floats) -> dict[str, float]:
    lab = _lab(rgb)
    names = "lightness", "redness", "yellowness", "mottling"
    values = *lab.mean(axis=0), lab[:, 0].std()
    return {name: round(float(value), 1) + 0.0 for name, value in zip(names, values, strict=True)}


def _shape(body: Bools, outline: Floats) -> dict[str, float]:
    """Ratios, which do not depend on the size either."""
    area, hull = body.sum(), ConvexHull(outline)
    steps = np.hypot(*np.diff(outline, axis=0).T)
    y, x = np.nonzero(body)
    centre = complex(x.mean(), y.mean())
    points, radii = x + 1j * y - centre, np.abs(outline[1:] @ [1, 1j] - centre)
    mean_radius = np.average(radii, weights=steps)
    distances, angles = np.abs(points), np.angle(points)
    values = {
        "roundness": 4 * np.pi * area / steps.sum() ** 2,
        # In two dimensions, Qhull's volume is the area, and its area the perimeter.
        "solidity": min(area / hull.volume, 1),
        "convexity": hull.area / steps.sum(),
        "thickness": ndimage.distance_transform_edt(body).max() / np.sqrt(area / np.pi),
        "spread": 2 * np.pi * np.mean(distances**2) / area,
        "spikiness": np.sqrt(np.average((radii / mean_radius - 1) ** 2, weights=steps)),
    }
    for lobes in range(1, 7):
        harmonic = np.average(np.exp(1j * lobes * angles), weights=distances**2)
        values["lopsidedness" if lobes == 1 else f"{lobes} lobes"] = abs(harmonic)
    return {name: round(float(value), 3) for name, value in values.items()}


def _as_image(rgb: Floats) -> Image.Image:
    return Image.fromarray((rgb * 255).round().astype(np.uint8))


def _close_up(rgb: Floats, outline: Floats) -> bytes:
    """The object and a little around it, with the outline drawn in."""
    margin = 0.1 * np.ptp(outline, axis=0).max()
    low = np.maximum(outline.min(axis=0) - margin, 0)
    high = np.minimum(outline.max(axis=0) + margin, rgb.shape[1::-1])
    # Twice as large at first, because Pillow draws lines with hard edges.
    zoom = 2 * THUMBNAIL_SIDE / (high - low).max()
    width, height = np.maximum((high - low) * zoom, 2).round().astype(int).tolist()
    image = _as_image(rgb).resize((width, height), Image.Resampling.BICUBIC, (*low, *high))
    ImageDraw.Draw(image).line(((outline - low) * zoom).ravel().tolist(), _OUTLINE_COLOUR, 3)
    return as_jpeg(image.reduce(2))
