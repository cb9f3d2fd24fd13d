"""Choosing a figure's panes, its size and whether it moves, beside a preview."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSpinBox, QWidget

from workbench.gui.files.animation import sweeps_of
from workbench.gui.files.figure import SIDES, FigureModel
from workbench.gui.files.formats import PIXEL_RATIO, Graphic, raster
from workbench.gui.widgets.basic import ComboBox, centred_label, label, set_quietly, spin_box
from workbench.gui.widgets.layouts import PADDED, Dialog, hbox, holding, vbox
from workbench.jobs.task import Task

_SIZES = {
    "To suit the panes": None,
    "Slide, 16:9": (960, 540),
    "Slide, 4:3": (720, 540),
    "Half a slide": (480, 540),
    "Another size": (),
}
_STILL, _TIMELINE = "still", "timeline"
_SWEEP = "sweep "


@dataclass(frozen=True)
class Choice:
    """The models' `keys`, or None for all. With no `sweep`, one that moves plays the timeline."""

    keys: tuple[str, ...] | None = None
    size: QSize | None = None
    moves: bool = False
    sweep: str | None = None


Draw = Callable[[Choice, Callable[[Graphic], object], Callable[[Exception], object]], Task[Any]]


class FigureDialog(Dialog):
    """The dialog that exports a figure. `iterative` has the keys of the models with timelines."""

    def __init__(
        self,
        parent: QWidget,
        models: Mapping[str, FigureModel],
        iterative: set[str],
        size: QSize | None,
        draw: Draw,
    ) -> None:
        super().__init__(parent, "Export the figure", "Save…")
        self._models, self._iterative, self._draw = models, iterative, draw
        self._task: Task[Any] | None = None
        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self._preview)
        self.panes, self.motion, self.sizes = QListWidget(), ComboBox("Show"), ComboBox("Size")
        self.panes.setAccessibleName("Panes")
        self.panes.setWordWrap(True)
        for model in models.values():
            QListWidgetItem(model.title, self.panes).setCheckState(Qt.CheckState.Checked)
        self.sizes.addItems(list(_SIZES))
        self.sides = [
            spin_box(QSpinBox(minimum=SIDES[0], maximum=SIDES[1], singleStep=20), name, self._typed)
            for name in ("Width", "Height")
        ]
        self.picture, self.about = centred_label(), label(tone="muted", wrap=True)
        self._lay_out()
        if size:
            self._show_size(size)
            self._typed(0)
        self.panes.itemChanged.connect(self._follow)
        self.motion.activated.connect(self._describe)
        self.sizes.activated.connect(self._preset)
        self.finished.connect(self._stop)
        self._follow()

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        self.picture.setAccessibleName("Preview")
        self.picture.setFixedSize(QSize(32, 20) * min(line, 19))
        sides = hbox((self.sides[0], 1), label("×"), (self.sides[1], 1))
        headings = [label(text, "heading") for text in ("Panes", "Show", "Size")]
        parts = headings[0], (self.panes, 1), headings[1], self.motion, headings[2], self.sizes
        side = holding(vbox(*parts, sides, spacing=4))
        side.setFixedWidth(13 * line)
        foot = hbox((self.about, 1), self.buttons)
        vbox(hbox(side, (self.picture, 1), spacing=12), foot, on=self, margins=PADDED)

    @property
    def choice(self) -> Choice:
        ticks = (self.panes.item(row).checkState() for row in range(self.panes.count()))
        pairs = zip(self._models, ticks, strict=True)
        keys = tuple(key for key, tick in pairs if tick == Qt.CheckState.Checked)
        size = QSize(*(box.value() for box in self.sides)) if self.sizes.currentIndex() else None
        motion: str = self.motion.currentData() or _STILL
        sweep = motion.removeprefix(_SWEEP) if motion.startswith(_SWEEP) else None
        return Choice(keys, size, motion != _STILL, sweep)

    def _show_size(self, size: QSize) -> None:
        for box, side in zip(self.sides, (size.width(), size.height()), strict=True):
            set_quietly(box, side)

    def _preset(self) -> None:
        if sides := _SIZES[self.sizes.currentText()]:
            self._show_size(QSize(*sides))
        self._follow()

    def _typed(self, _: int) -> None:
        sides, known = tuple(box.value() for box in self.sides), list(_SIZES.values())
        self.sizes.setCurrentIndex(known.index(sides) if sides in known else len(known) - 1)
        self._follow()

    def _follow(self) -> None:
        keys, before = self.choice.keys or (), self.motion.currentData()
        items: list[tuple[str, object]] = [("The picture as it is", _STILL)]
        if self._iterative.intersection(keys):
            items.append(("The timeline, as a GIF", _TIMELINE))
        labels = {n: each.label for key in keys for n, each in sweeps_of(self._models[key]).items()}
        items += [(f"Sweep of {text}, as a GIF", _SWEEP + name) for name, text in labels.items()]
        self.motion.offer(items, before if before in [each for _, each in items] else _STILL)
        self._describe()
        self._stop()
        self.picture.setEnabled(False)
        self._soon.start()

    def _describe(self) -> None:
        still = f"Saves as PNG, at {PIXEL_RATIO} times this size, or as SVG or PDF."
        moving = "Saves as a GIF, with a caption under each pane that moves."
        self.about.setText(moving if self.choice.moves else still)

    def _stop(self) -> None:
        self._soon.stop()
        if self._task:
            self._task.abandon()

    def _preview(self) -> None:
        choice = self.choice
        self._task = self._draw(Choice(choice.keys, choice.size), self._show, self._refuse)

    def _show(self, graphic: Graphic) -> None:
        if not self.sizes.currentIndex():
            self._show_size(graphic.size)
        fitted = graphic.size.scaled(self.picture.size(), Qt.AspectRatioMode.KeepAspectRatio)
        image = raster(graphic.size, graphic.paint, 2).scaledToWidth(
            round(fitted.width() * self.devicePixelRatio()),
            Qt.TransformationMode.SmoothTransformation,
        )
        image.setDevicePixelRatio(self.devicePixelRatio())
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.picture.setEnabled(True)
        self.accept_button.setEnabled(True)

    def _refuse(self, error: Exception) -> None:
        self.picture.setText(str(error))
        self.picture.setEnabled(True)
        self.accept_button.setEnabled(False)
