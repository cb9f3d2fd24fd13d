"""Make the README's screenshot and animation from the real window.

    uv run --group benchmark python scripts/make_readme_pictures.py

It needs a display of at least 1366 × 768, such as `xvfb-run`'s.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.data.samples import load_sample
from workbench.gui.app.application import start_application
from workbench.gui.app.window import MainWindow
from workbench.gui.widgets.theme import theme
from workbench.pictures.views import Axes
from workbench.project.document import Document, ModelEntry
from workbench.registry.folders import HOME_VARIABLE
from workbench.registry.spec import ModelSpec

FOLDER = Path(__file__).parents[1] / "docs" / "images"
LEFT = Qt.MouseButton.LeftButton
ALONG = np.linspace(0, 1, 14)
STROKES = {
    0: np.column_stack([-2 + 5 * np.cos(np.pi * ALONG), -1 + 5 * np.sin(np.pi * ALONG)]),
    1: np.column_stack([2.5 - 5 * np.cos(np.pi * ALONG), 1 - 5 * np.sin(np.pi * ALONG)]),
    2: np.column_stack([5.5 + 2 * ALONG[::2], 7.5 - 3 * ALONG[::2]]),
}


def open_models(window, document, *specs):
    models = tuple(ModelEntry(ModelSpec.parse(spec)) for spec in specs)
    window.session.editor.open(Document(document.datasets, document.active, models, document.axes))


def wait_for_pictures(window):
    QTest.qWait(20)
    while not window.lives.models or any(live.is_busy for live in window.lives.models.values()):
        QTest.qWait(20)
    QTest.qWait(20)


def grab(widget):
    return Image.fromqpixmap(widget.grab()).convert("RGB")


def screenshot(window):
    axes = Axes(x="bill_length_mm", y="flipper_length_mm", only=True)
    penguins = Document.new().add_dataset(load_sample("penguins"), axes)
    open_models(window, penguins, "lda", "qda", "knn", "svm")
    while len(window.lives.test_errors) < 4:
        QTest.qWait(100)
    wait_for_pictures(window)
    QTest.qWait(500)
    grab(window).save(FOLDER / "window.png", optimize=True)


def animation(window):
    window.sidebar.hide()
    window.resize(960, 430)
    open_models(window, Document.new(), "qda", "knn", "svm")
    window.session.viewer.set(results="closed")
    window.toolbox.choose("brush")
    window.toolbox.set_radius(20)
    wait_for_pictures(window)
    frames = []
    for index, stroke in STROKES.items():
        window.session.viewer.choose_class(index)
        view = window.grid.panes[index].view
        QTest.mousePress(view.viewport(), LEFT, pos=view.pixel_of(stroke[0]))
        for position in stroke:
            QTest.mouseMove(view.viewport(), view.pixel_of(position))
            wait_for_pictures(window)
            frames.append(grab(window.grid))
        QTest.mouseRelease(view.viewport(), LEFT, pos=view.pixel_of(stroke[-1]))
        QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    # The finished picture goes first as well, for viewers that show only one frame.
    first, *rest = (
        f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames[-1:] + frames
    )
    pauses = [1200, *[90] * (len(rest) - 1), 1200]
    first.save(FOLDER / "drawing.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


with tempfile.TemporaryDirectory() as home:
    os.environ[HOME_VARIABLE] = home
    FOLDER.mkdir(exist_ok=True)
    application = start_application()
    main = MainWindow(third_party=False)
    theme().choose("light")
    main.resize(1366, 860)
    main.show()
    main.reset_layout()
    screenshot(main)
    animation(main)
    main.session.editor.mark_saved(None)
    main.close()
