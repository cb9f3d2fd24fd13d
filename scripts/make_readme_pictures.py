"""Make the README's screenshot and animation from the real window.

uv run python scripts/make_readme_pictures.py
"""

from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from studio import Screen, Studio, open_studio, with_models

from workbench.data.samples import load_sample
from workbench.pictures.views import Axes
from workbench.project.document import Document

FOLDER = Path(__file__).absolute().parents[1] / "docs" / "images"
LEFT = Qt.MouseButton.LeftButton
ALONG = np.linspace(0, 1, 14)
STROKES = {
    0: np.column_stack([-2 + 5 * np.cos(np.pi * ALONG), -1 + 5 * np.sin(np.pi * ALONG)]),
    1: np.column_stack([2.5 - 5 * np.cos(np.pi * ALONG), 1 - 5 * np.sin(np.pi * ALONG)]),
    2: np.column_stack([5.5 + 2 * ALONG[::2], 7.5 - 3 * ALONG[::2]]),
}


def screenshot(studio: Studio) -> None:
    axes = Axes(x="bill_length_mm", y="flipper_length_mm", only=True)
    penguins = Document.new().add_dataset(load_sample("penguins"), axes)
    studio.editor.open(with_models(penguins, "lda", "qda", "knn", "svm"))
    studio.wait_for_all()
    studio.photograph().save(FOLDER / "window.png", optimize=True)


def animation(studio: Studio) -> None:
    window = studio.window
    window.sidebar.hide()
    window.resize(960, 430)
    studio.editor.open(with_models(Document.new(), "qda", "knn", "svm"))
    window.session.viewer.set(results="closed")
    window.toolbox.choose("brush")
    window.toolbox.set_radius(20)
    studio.wait_for_all()
    frames = []
    for index, stroke in STROKES.items():
        window.session.viewer.choose_class(index)
        view = window.grid.panes[index].view
        QTest.mousePress(view.viewport(), LEFT, pos=view.pixel_of(stroke[0]))
        for position in stroke:
            QTest.mouseMove(view.viewport(), view.pixel_of(position))
            studio.wait_for_pictures()
            frames.append(studio.photograph(window.grid))
        QTest.mouseRelease(view.viewport(), LEFT, pos=view.pixel_of(stroke[-1]))
        QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    # The finished picture goes first as well, for viewers that show only one frame.
    first, *rest = (
        f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames[-1:] + frames
    )
    pauses = [1200, *[90] * (len(rest) - 1), 1200]
    first.save(FOLDER / "drawing.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


if __name__ == "__main__":
    with open_studio(Screen(1366, 768)) as opened:
        screenshot(opened)
        animation(opened)
