"""The size, noise, priors and seed of the active simulated dataset. Changes show at once."""

import math
from dataclasses import replace

from PySide6.QtCore import QPoint, QSignalBlocker
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLayout,
    QSpinBox,
    QWidget,
)

from workbench.data.simulation.generators import resample
from workbench.data.simulation.mixture import class_names, class_priors
from workbench.data.simulation.recipe import Recipe, recipe_of
from workbench.data.truth import Truth
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label, push_button, set_quietly, spin_box
from workbench.gui.widgets.fields import Slider
from workbench.gui.widgets.layouts import PADDED, Dialog, discard, hbox, vbox
from workbench.gui.widgets.shell import Shell
from workbench.registry.extensions.generators import generators_in

MOST_ROWS = 1_000_000
_MOST_IN_ONE_COLUMN = 4
_WIDTH = 42  # digits
# The noise slider runs from an eighth of the generator's own noise to eight times it.
_NOTCHES_PER_DOUBLING, _DOUBLINGS = 20, 3


class SimulationDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Simulation settings")
        self._session = session
        self.form: SimulationForm | None = None
        self._about = label(tone="muted", wrap=True)
        self._about.setMinimumWidth(_WIDTH * self.fontMetrics().horizontalAdvance("0"))
        self._column = vbox(self._about, self.buttons, on=self, margins=PADDED)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

        session.settled.connect(self._follow)
        self._follow()
        # Over the sidebar, so that the canvas stays in view.
        self.move(parent.geometry().topLeft() + QPoint(8, 40))

    def _follow(self) -> None:
        data, form = self._session.editor.dataset, self.form
        if form and form.is_current:
            return
        discard(form)
        self.form = form = SimulationForm(self._session, data.truth) if data.truth else None
        if not form:
            self._about.setText("This dataset is not simulated.")
            return
        self._column.insertWidget(1, form)
        by_hand = "The source tool sets the classes' shapes and weights"
        self._about.setText(f"{form.recipe.generator.description if form.recipe else by_hand}.")


class SimulationForm(QWidget):
    """The controls of one simulation. All that they change in a row is one undo step."""

    def __init__(self, session: Session, truth: Truth) -> None:
        super().__init__()
        self._session, self._key, self._truth = session, session.editor.dataset.key, truth
        self._gesture, self._catalog = object(), session.plugins.catalog
        self.recipe = recipe_of(truth, generators_in(self._catalog))
        self.rows = self._counter("Rows", 1, max(MOST_ROWS, truth.size), truth.size)
        self.rows.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
        self.rows.setGroupSeparatorShown(True)
        self.seed = self._counter("Seed", 0, 2**31 - 1, truth.seed)
        again = push_button("Draw again", self.seed.stepUp, "Another sample of the same densities")
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 4, 0, 4)
        self._form.addRow("Rows", self.rows)
        self._form.addRow("Seed", hbox((self.seed, 1), again))
        self.priors: list[QDoubleSpinBox] = []
        self._shares: list[QLabel] = []
        if self.recipe:
            self._add_noise(self.recipe)
            self._add_priors()

    @property
    def is_current(self) -> bool:
        data = self._session.editor.dataset
        is_same = data.key == self._key and data.truth == self._truth
        return is_same and self._catalog is self._session.plugins.catalog

    def _counter(self, name: str, low: int, high: int, value: int) -> QSpinBox:
        box = QSpinBox(minimum=low, maximum=high, value=min(value, high))
        return spin_box(box, name, self._apply)

    def _add_noise(self, recipe: Recipe) -> None:
        usual, reach = recipe.generator.noise, _NOTCHES_PER_DOUBLING * _DOUBLINGS
        self.noise = spin_box(QDoubleSpinBox(), "Noise", self._apply)
        self.noise.setToolTip("A standard deviation, in the units of the features")
        with QSignalBlocker(self.noise):
            self.noise.setDecimals(max(2, 1 - math.floor(math.log10(usual))))
            self.noise.setRange(10 ** -self.noise.decimals(), max(100 * usual, recipe.noise))
            self.noise.setValue(recipe.noise)
        self.noise.setSingleStep(usual / 10)
        self.slider = slider = Slider("Noise")
        slider.setRange(-reach, reach)

        def place_slider() -> None:
            slider.setValue(round(_NOTCHES_PER_DOUBLING * math.log2(self.noise.value() / usual)))

        def slide() -> None:
            self.noise.setValue(usual * 2 ** (slider.sliderPosition() / _NOTCHES_PER_DOUBLING))

        place_slider()
        slider.actionTriggered.connect(slide)
        self.noise.editingFinished.connect(place_slider)

        self._form.addRow("Noise", hbox((slider, 1), self.noise))

    def _add_priors(self) -> None:
        self._form.addRow(label("Priors, as weights", "heading"))
        names, grid = class_names(self._truth), QGridLayout()
        columns = 2 if len(names) > _MOST_IN_ONE_COLUMN else 1
        self._form.addRow(grid)
        for place, (name, prior) in enumerate(zip(names, class_priors(self._truth), strict=True)):
            box = QDoubleSpinBox(decimals=1, maximum=1000, singleStep=5)
            set_quietly(spin_box(box, f"Prior of {name}", self._apply), 100 * prior)
            share = label(tone="muted")
            share.setFixedWidth(self.fontMetrics().horizontalAdvance("100.0% "))
            self.priors.append(box)
            self._shares.append(share)
            row, column = divmod(place, columns)
            grid.addWidget(label(name), row, 2 * column)
            grid.addLayout(hbox((box, 1), share), row, 2 * column + 1)
            grid.setColumnStretch(2 * column + 1, 1)
        self._show_shares()

    def _show_shares(self) -> None:
        for share, prior in zip(self._shares, class_priors(self._truth), strict=False):
            share.setText(f"{prior:.1%}")

    def _apply(self, _: float) -> None:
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
