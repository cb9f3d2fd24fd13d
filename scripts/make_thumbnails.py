"""Draw the gallery's thumbnails, light and dark, from the lessons' own pictures.

Run `python scripts/make_thumbnails.py` after changing a recipe or the way that panes are painted.
"""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from workbench.engine.discovery import builtin_catalog
from workbench.engine.pictures.picture import picture_job
from workbench.gui.application import start_application
from workbench.gui.canvas.painting import paint_scene
from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.dialogs.lessons import THUMBNAIL_SIZE
from workbench.gui.theme import DARK, LIGHT, Colours
from workbench.project.lessons import FOLDER, LessonRecipe, lessons, open_lesson
from workbench.project.stage import Stage

PIXEL_RATIO = 2
MARKER_SIZE = 0.62


def thumbnail(recipe: LessonRecipe, colours: Colours) -> QImage:
    """The pane of the lesson's chosen model, without axes or words."""
    document, view = open_lesson(recipe.id)
    stage, model = Stage.of(document), document.find_model(view.current_model)
    assert stage.plane and model
    size, layers = THUMBNAIL_SIZE * PIXEL_RATIO, replace(view.layers, mistakes=False)
    viewport = stage.viewport(stage.fitted_bounds(), size.width(), size.height())
    subject = stage.subject(document, model.spec)
    *_, picture = picture_job(
        stage.training_data, builtin_catalog(), subject, stage.plane, viewport, layers
    )
    scene = Scene(stage, colours, layers, picture, stage, size=MARKER_SIZE, is_export=True)
    image = QImage(size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PIXEL_RATIO)
    image.fill(QColor(colours.canvas))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_scene(painter, scene, Screen(viewport, QRectF(0, 0, *THUMBNAIL_SIZE.toTuple())))
    return image


def main() -> None:
    start_application(offscreen=True)
    for recipe in lessons():
        for colours in (LIGHT, DARK):
            path = Path(str(FOLDER)) / recipe.thumbnail_name(dark=colours is DARK)
            thumbnail(recipe, colours).save(str(path), quality=0)
            print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
