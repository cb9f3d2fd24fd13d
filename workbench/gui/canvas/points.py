"""Painting the rows: as markers, or as a density image when there are too many to tell apart."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QImage, QPainter

from workbench.api.arrays import Bools, Floats, Ints
from workbench.data.styles import COLOURS
from workbench.gui.canvas.images import cached_image, draw_image, rgb
from workbench.gui.canvas.scene import Scene, Screen, group_style
from workbench.gui.canvas.thumbnails import paint_thumbnails, shows_thumbnails
from workbench.gui.widgets.markers import Stamp, stamp_pixmaps, stamp_vectors
from workbench.pictures.scatter import Scatter

MOST_MARKERS = 20_000
_ROWS_WHILE_MOVING = 40_000
_CLOUD_CELL = 2
# The least area for each point, and the markers' size.
_SIZES = (700, 9), (300, 7), (130, 5.5), (40, 4.5), (0, 3.5)
_FEWEST_IN_CROWD, _CROWDED_ROOM = 500, 300
_FADED = 0.4, 0.7
_SPACING_ON_TOP = 2.2  # in markers


def _room(scene: Scene, screen: Screen, count: int) -> float:
    """The area for each of `count` points."""
    return screen.rect.width() * screen.rect.height() / scene.size**2 / max(count, 1)


def marker_size(scene: Scene, screen: Screen, count: int) -> float:
    """Smaller when crowded. The steps are few, so that markers seldom change while drawing."""
    room = _room(scene, screen, count)
    return scene.size * next(size for least, size in _SIZES if room >= least)


def may_crowd(scatter: Scatter) -> bool:
    return len(scatter.positions) > _FEWEST_IN_CROWD


def is_crowded(scene: Scene, screen: Screen) -> bool:
    """Whether the points in view are so many that they would hide lines, and each other."""
    if not may_crowd(scene.scatter):
        return False
    stride = max(1, len(scene.scatter.positions) // _ROWS_WHILE_MOVING)
    count = stride * len(screen.within(_every(scene.scatter, stride), screen.rect))
    return count > _FEWEST_IN_CROWD and _room(scene, screen, count) < _CROWDED_ROOM


def stamp(
    painter: QPainter,
    scene: Scene,
    stamps: Sequence[Stamp],
    pixels: Floats,
    which: Ints | None = None,
    opacity: Floats | float = 1.0,
) -> None:
    if len(pixels):
        which = np.zeros(len(pixels), np.intp) if which is None else which
        (stamp_vectors if scene.is_export else stamp_pixmaps)(
            painter, stamps, which, pixels, opacity
        )


@lru_cache(maxsize=1)
def _sample(scatter: Scatter, stride: int) -> Floats:
    return np.asfortranarray(scatter.positions[::stride])


def _every(scatter: Scatter, stride: int) -> Floats:
    """Gathering scattered rows takes longer than drawing them, so it is done once."""
    return _sample(scatter, stride) if stride > 1 else scatter.positions


def paint_points(painter: QPainter, scene: Scene, screen: Screen) -> None:
    positions, area = scene.scatter.positions, screen.rect.adjusted(-8, -8, 8, 8)
    if not len(positions):
        return
    # A sample tells whether the view is crowded without a look at every row.
    stride = max(1, len(positions) // _ROWS_WHILE_MOVING)
    rows = screen.within(_every(scene.scatter, stride), area)
    if stride > 1 and len(rows) * stride <= MOST_MARKERS:
        rows = screen.within(positions, area)
    elif stride > 1 or len(rows) > MOST_MARKERS:
        _paint_cloud(painter, scene, screen, stride if scene.is_moving else 1)
        rows = rows[:0]
    size = marker_size(scene, screen, len(rows) or MOST_MARKERS)
    pixels, colours = screen.to_pixels(positions[rows]), scene.colours
    is_wrong = scene.ringed(rows)
    if is_crowded(scene, screen):
        _paint_crowd(painter, scene, screen, rows, size, is_wrong)
    else:
        _paint_markers(painter, scene, rows, pixels, size, colours.canvas)
        ring = Stamp("circle", size * 1.75, None, colours.error, size * 0.13)
        stamp(painter, scene, [ring], pixels[is_wrong])
    if shows_thumbnails(scene):
        paint_thumbnails(painter, scene, screen, rows, is_wrong)
    if scene.selection is not None and len(scene.selection):
        chosen = positions[scene.selection]
        chosen = chosen[screen.within(chosen, area)]
        ring = Stamp("circle", size * 1.6, "#40" + colours.accent[1:], colours.text, 1.5)
        stamp(painter, scene, [ring], screen.to_pixels(chosen[:: len(chosen) // MOST_MARKERS + 1]))


def _paint_crowd(
    painter: QPainter, scene: Scene, screen: Screen, rows: Ints, size: float, is_wrong: Bools
) -> None:
    """Rings would merge into a blot. So mistakes get a thin outline, and the other points fade.

    Mistakes lie on top, but for those that would pile up there and hide all the rest.
    """
    pixels, wrong = screen.to_pixels(scene.scatter.positions[rows]), np.flatnonzero(is_wrong)
    cells = (pixels[wrong] // (_SPACING_ON_TOP * size)) @ (1, 1j)
    on_top = wrong[np.unique(cells, return_index=True)[1]]
    faded = float(np.interp(_room(scene, screen, len(rows)), (40, _CROWDED_ROOM), _FADED))
    outlined = size + 0.7 * scene.size, scene.colours.text, 1.0
    for part, look in (
        (np.setdiff1d(wrong, on_top), outlined),
        (~is_wrong, (size, None, faded if len(wrong) else _FADED[1])),
        (on_top, outlined),
    ):
        _paint_markers(painter, scene, rows[part], pixels[part], *look)


def _paint_markers(
    painter: QPainter,
    scene: Scene,
    rows: Ints,
    pixels: Floats,
    size: float,
    rim: str | None,
    opacity: float = 1.0,
) -> None:
    """The shape is always the class's. The colour is the cluster's in a clusterer's pane."""
    scatter, canvas = scene.scatter, scene.colours.canvas
    shapes = scatter.data.codes[rows].astype(np.intp) + 1
    hollow = 0 if scatter.held_out is None or scene.shows_clusters else scatter.held_out[rows]

    def paint(groups: Ints, share: Floats | float = 1.0) -> None:
        if scene.shows_clusters:
            groups = np.fmod(groups, len(COLOURS))
        kinds, which = np.unique(((groups + 1) * 256 + shapes) * 2 + hollow, return_inverse=True)
        stamps = []
        for kind in kinds.tolist():
            colour = scene.style(kind // 512 - 1).colour
            marker = group_style(scatter, kind // 2 % 256 - 1, is_cluster=False).marker
            stamps.append(
                Stamp(marker, size - 1, canvas, colour, 1.5 * scene.size)
                if kind % 2
                else Stamp(marker, size, colour, rim, 0.6 * scene.size)
            )
        stamp(painter, scene, stamps, pixels, which, share * opacity)

    paint(scene.colour_groups[rows].astype(np.intp))
    if scene.picture and scene.picture.blend:
        second, share = (scene.by_row(each, 0)[rows] for each in scene.picture.blend)
        paint(second.astype(np.intp), share.astype(np.float64))


def _paint_cloud(painter: QPainter, scene: Scene, screen: Screen, stride: int) -> None:
    """Each cell takes the mean colour of its rows, and is the more opaque the more there are."""
    cell = _CLOUD_CELL * (2 if stride > 1 else 1)
    grid = screen.viewport.coarse(int(screen.rect.width() * screen.rect.height()) // cell**2)
    groups = scene.colour_groups[::stride].copy()
    hues = tuple(scene.style(group).colour for group in range(-1, min(int(groups.max()) + 1, 255)))

    def cloud() -> QImage:
        inside, rows, columns = grid.pixels(_every(scene.scatter, stride))
        cells, count = (grid.height - 1 - rows) * grid.width + columns, grid.width * grid.height
        hue = np.minimum(groups[inside] + 1, len(hues) - 1)
        counts = np.bincount(cells, minlength=count)
        used = np.flatnonzero(counts)
        pixels = np.zeros((count, 4), np.uint8)
        for channel, values in enumerate(np.array([rgb(each) for each in hues]).T):
            pixels[used, channel] = np.bincount(cells, values[hue], count)[used] / counts[used]
        pixels[used, 3] = 90 + 165 * np.log(counts[used]) / np.log(counts.max() + 1)
        return QImage(pixels.data, grid.width, grid.height, QImage.Format.Format_RGBA8888).copy()

    owner = scene.picture if scene.shows_clusters else scene.scatter
    draw_image(painter, screen.rect, cached_image(owner, (grid, stride, hues), cloud))
