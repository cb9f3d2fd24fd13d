"""The size, noise, priors and seed of the active simulated dataset. Changes show at once."""

import math
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QSlider,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from workbench.data.simulation.generators import resample
from workbench.data.simulation.mixture import class_names, class_priors
from workbench.data.simulation.recipe import Recipe, recipe_of
from workbench.data.truth import Truth
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, label
from workbench.gui.widgets.shell import Shell

Box = TypeVar("Box", QSpinBox, QDoubleSpinBox)
_MOST_ROWS = 1_000_000
_WIDTH = 330
# The noise slider runs from an eighth of the generator's own noise to eight times it.
_NOTCHES_PER_DOUBLING, _DOUBLINGS = 20, 3


class SimulationDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Simulation settings")
        self._session = session
        self.form: SimulationForm | None = None
        self._about = label(tone="muted", wrap=True)
        self._about.setFixedWidth(_WIDTH)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        self._column = QVBoxLayout(self)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._column.addWidget(self._about)
        self._column.addWidget(buttons)
        session.settled.connect(self._follow)
        self._follow()
        # Over the models' dock, so that the canvas stays in view.
        corner = parent.geometry().topRight()
        self.move(corner.x() - _WIDTH - 40, corner.y() + 90)

    def _follow(self) -> None:
        data, form = self._session.editor.dataset, self.form
        if form and form.is_current:
            return
        if form:
            form.hide()
            form.deleteLater()
        self.form = form = SimulationForm(self._session, data.truth) if data.truth else None
        if not form:
            self._about.setText("This dataset is not simulated.")
            return
        self._column.insertWidget(1, form)
        by_hand = "The source tool sets the classes' shapes and weights"
        self._about.setText(f"{form.recipe.generator.description if form.recipe else by_hand}.")


class SimulationForm(QWidget):
    """All that it changes in a row is one undo step."""

    def __init__(self, session: Session, truth: Truth) -> None:
        super().__init__()
        self._session, self._key, self._truth = session, session.editor.dataset.key, truth
        self._gesture = object()
        self.recipe = recipe_of(truth)
        self.rows = self._counter("Rows", 1, max(_MOST_ROWS, truth.size), truth.size)
        self.rows.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
        self.rows.setGroupSeparatorShown(True)
        self.seed = self._counter("Seed", 0, 2**31 - 1, truth.seed)
        again = QPushButton("Draw again", autoDefault=False)
        again.setToolTip("Another sample of the same densities")
        again.clicked.connect(self.seed.stepUp)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 4, 0, 4)
        self._form.addRow("Rows", self.rows)
        self._form.addRow("Seed", _side_by_side(self.seed, again))
        self.priors: list[QDoubleSpinBox] = []
        self._shares: list[ElidedLabel] = []
        if self.recipe:
            self._add_noise(self.recipe)
            self._add_priors()

    @property
    def is_current(self) -> bool:
        data = self._session.editor.dataset
        return data.key == self._key and data.truth == self._truth

    def _counter(self, name: str, low: int, high: int, value: int) -> QSpinBox:
        box = _named(QSpinBox(minimum=low, maximum=high), name)
        box.setValue(min(value, high))
        box.valueChanged.connect(self._apply)
        return box

    def _add_noise(self, recipe: Recipe) -> None:
        usual, reach = recipe.generator.noise, _NOTCHES_PER_DOUBLING * _DOUBLINGS
        self.noise = _named(QDoubleSpinBox(), "Noise")
        self.noise.setToolTip("A standard deviation, in the units of the features")
        self.noise.setRange(0.01, max(100 * usual, recipe.noise))
        self.noise.setSingleStep(usual / 10)
        self.noise.setValue(recipe.noise)
        self.slider = slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-reach, reach)
        slider.setAccessibleName("Noise")

        def place_slider() -> None:
            slider.setValue(round(_NOTCHES_PER_DOUBLING * math.log2(self.noise.value() / usual)))

        def slide() -> None:
            self.noise.setValue(usual * 2 ** (slider.sliderPosition() / _NOTCHES_PER_DOUBLING))

        place_slider()
        slider.actionTriggered.connect(slide)
        self.noise.editingFinished.connect(place_slider)
        self.noise.valueChanged.connect(self._apply)
        self._form.addRow("Noise", _side_by_side(slider, self.noise))

    def _add_priors(self) -> None:
        self._form.addRow(label("Priors, as weights", "heading"))
        for name, prior in zip(class_names(self._truth), class_priors(self._truth), strict=True):
            box = _named(QDoubleSpinBox(decimals=1, maximum=1000, singleStep=5), f"Prior of {name}")
            box.setValue(100 * prior)
            box.valueChanged.connect(self._apply)
            title, share = ElidedLabel(name), ElidedLabel(tone="muted")
            title.setMaximumWidth(110)
            share.setFixedWidth(self.fontMetrics().horizontalAdvance("100.0% "))
            self.priors.append(box)
            self._shares.append(share)
            self._form.addRow(title, _side_by_side(box, share))
        self._show_shares()

    def _show_shares(self) -> None:
        for share, prior in zip(self._shares, class_priors(self._truth), strict=False):
            share.setText(f"{prior:.1%}")

    def _apply(self) -> None:
        weights = [box.value() for box in self.priors]
        if not self.is_current:
            return
        if weights and not any(weights):
            self._session.editor.say("At least one class needs a prior above zero.")
            return
        truth = replace(self._truth, size=self.rows.value(), seed=self.seed.value())
        if self.recipe:
            truth = replace(self.recipe, noise=self.noise.value()).truth_like(truth, weights)
        if self._session.editor.edit_data(
            "simulation change", lambda d: resample(d, truth), self._gesture
        ):
            self._truth = truth
            self._show_shares()


def _named(box: Box, name: str) -> Box:
    """A half-typed number is not applied."""
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    return box


def _side_by_side(wide: QWidget, narrow: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(wide, 1)
    row.addWidget(narrow)
    return row


def register(session: Session, shell: Shell) -> None:
    def show() -> None:
        dialog = shell.window.findChild(SimulationDialog) or SimulationDialog(session, shell.window)
        dialog.show()
        dialog.activateWindow()

    def enable() -> None:
        item.setEnabled(session.editor.dataset.truth is not None)

    item = shell.action("Data/change", "Simula&tion settings…", show)
    session.editor.changed.connect(enable)
    enable()
