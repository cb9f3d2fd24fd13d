"""Draw the gallery's thumbnails, light and dark, from the lessons' own pictures.

Run `python scripts/make_thumbnails.py` after changing a recipe or the way that panes are painted.
"""

from dataclasses import replace

from PIL import Image, ImageQt
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from workbench.gui.app.application import start_application
from workbench.gui.canvas.painting import paint_scene
from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.dialogs.lessons import THUMBNAIL_SIZE
from workbench.gui.files.formats import raster
from workbench.gui.widgets.theme import DARK, LIGHT, Colours
from workbench.pictures.picture import draw_picture
from workbench.pictures.shown import pictured
from workbench.project.lessons import LessonRecipe, lesson_packs, lessons
from workbench.registry.builtins import builtin_catalog

PIXEL_RATIO = 2
MARKER_SIZE = 0.62


def thumbnail(recipe: LessonRecipe, colours: Colours) -> QImage:
    """The pane of the chosen model in the recipe's `thumbnail` step, without axes or words."""
    document, view = recipe.open(builtin_catalog(), recipe.contents.get("thumbnail", 1) - 1)
    scatter, model = document.scatter().completed(), view.current_model
    assert scatter.view and model
    size, layers = THUMBNAIL_SIZE * PIXEL_RATIO, replace(view.layers, mistakes=False)
    bounds = view.bounds.get(document.active) or scatter.fitted_bounds()
    viewport = scatter.viewport(bounds, size.width(), size.height())
    request = pictured(document.requests(builtin_catalog())[model])
    *_, picture = draw_picture(request, view.timeline.get(model), scatter.view, viewport, layers)
    scene = Scene(scatter, colours, layers, picture, scatter, size=MARKER_SIZE, is_export=True)
    screen = Screen(viewport, QRectF(0, 0, *THUMBNAIL_SIZE.toTuple()))

    def paint(painter: QPainter) -> None:
        painter.fillRect(screen.rect, QColor(colours.canvas))
        paint_scene(painter, scene, screen)

    return raster(THUMBNAIL_SIZE, paint, PIXEL_RATIO)


def main() -> None:
    start_application(offscreen=True)
    packs = lesson_packs(builtin_catalog())
    for recipe in (each for pack in packs for each in lessons(pack.folder)):
        for colours in (LIGHT, DARK):
            path = recipe.path.with_name(recipe.thumbnail_name(dark=colours is DARK))
            # A palette makes the file a third of the size.
            image = ImageQt.fromqimage(thumbnail(recipe, colours)).convert("RGB")
            image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)
            print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
