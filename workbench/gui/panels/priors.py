"""The control for a probabilistic classifier's priors."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.api.arrays import Floats
from workbench.data.column import as_number
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.gui.panels.controls import Control
from workbench.gui.widgets.basic import ComboBox, label, set_quietly
from workbench.gui.widgets.fields import LabelledRow, Slider, ValueField
from workbench.gui.widgets.layouts import discard
from workbench.models.priors import EQUAL, prior_weights, priors_among
from workbench.registry.parameters import FROM_DATA, PRIORS_PARAMETER

_BY_HAND = "by hand"
_MODES: list[tuple[str, object]] = [
    ("from the data", FROM_DATA),
    ("equal", EQUAL),
    ("set by hand", _BY_HAND),
]
_LEAST, _STEPS = 0.001, 100
# More classes than this keep their sliders out of the way until the priors are set by hand.
_FEW_CLASSES = 4
_SHORT_NAME = "0" * 10


def _shares(value: Any, data: Dataset, fewest_rows: float) -> Floats:
    """Priors that do not fit these classes give way to the data's own."""
    try:
        weights = prior_weights(priors_among(value, data.classes), data.classes)
    except InputError:
        weights = None
    weights = np.maximum(data.class_counts, fewest_rows) if weights is None else weights
    shares: Floats = weights / (weights.sum() or 1)
    return shares


class PriorsControl(Control):
    """A slider and a percentage for each class. Moving one rescales the others.

    With a `handle`, each slider has that size and a line of its own.
    """

    def __init__(self, data: Callable[[], Dataset], handle: int = 0) -> None:
        self.mode, self._lines = ComboBox("Priors", fits_text=True), QWidget()
        about = "How likely each class is before a point is looked at."
        super().__init__(replace(PRIORS_PARAMETER, help=about), self.mode, below=self._lines)
        self._data, self._handle = data, handle
        self.mode.activated.connect(self._choose_mode)
        self.fields: list[ValueField] = []
        self.sliders: list[Slider] = []
        self._built: object = None
        self._grid = QGridLayout(self._lines)
        self._grid.setContentsMargins(0, 3, 0, 0)
        self._grid.setSpacing(2)
        self._grid.setColumnStretch(1, 1)

    def display(self, value: Any) -> None:
        data, by_hand = self._data(), value not in (FROM_DATA, EQUAL)
        self.mode.offer(_MODES, _BY_HAND if by_hand else value)
        value = (self.in_use or value) if value == FROM_DATA else value
        # An empty class has no share of the data, but must have some once priors are set by hand.
        shown, self._shares = _shares(value, data, 0.0), _shares(value, data, 1.0)
        self._classes = data.classes
        is_open = by_hand or len(data.classes) <= _FEW_CLASSES
        self._lines.setVisible(is_open)
        if not is_open:
            return
        if (data.classes, data.styles) != self._built:
            self._build(data)
        for field, slider, share in zip(self.fields, self.sliders, shown, strict=True):
            text = f"{100 * share:.1f}%" if share >= _LEAST / 2 or not share else "<0.1%"
            field.display(text if by_hand else "", text)
            slider.set_muted(not by_hand)
            set_quietly(slider, round(_STEPS * share ** (1 / self._power)))

    @property
    def _power(self) -> float:
        """Among many classes, an equal share is at the middle, so that small ones can be set."""
        return math.log2(len(self._classes)) if len(self._classes) > _FEW_CLASSES else 1

    def _build(self, data: Dataset) -> None:
        self._built, self.fields, self.sliders = (data.classes, data.styles), [], []
        self._is_typed, grid = np.zeros(len(data.classes), bool), self._grid
        while (item := grid.takeAt(0)) and (widget := item.widget()):
            discard(widget)
        width = self.fontMetrics().horizontalAdvance
        is_stacked = self._handle or max(map(width, data.classes), default=0) > width(_SHORT_NAME)
        for row, (name, style) in enumerate(zip(data.classes, data.styles, strict=True)):
            slider, field = Slider(f"Prior of {name}", style.colour), ValueField()
            slider.setRange(0, _STEPS)
            slider.valueChanged.connect(partial(self._slid, row))
            field.setAccessibleName(f"Prior of {name}, in percent")
            field.editingFinished.connect(partial(self._typed, row))
            if self._handle:
                slider.set_handle(self._handle)
            if is_stacked:
                grid.addWidget(LabelledRow(label(name, wrap=True), field), 2 * row, 0, 1, 3)
                grid.addWidget(slider, 2 * row + 1, 0, 1, 3)
            else:
                for column, part in enumerate((label(name), slider, field)):
                    grid.addWidget(part, row, column)
            self.fields.append(field)
            self.sliders.append(slider)

    def _choose_mode(self) -> None:
        if (mode := self.mode.currentData()) == _BY_HAND:
            self._emit(self._shares)
        else:
            self.edited.emit(mode, None)

    def _slid(self, row: int, position: int) -> None:
        self._is_typed[:] = False
        self._set(row, (position / _STEPS) ** self._power, self.sliders[row].drag)

    def _typed(self, row: int) -> None:
        field = self.fields[row]
        if not field.isModified():
            return
        field.setModified(False)
        percent = as_number(field.text().strip(" %"))
        if percent is not None and 0 < percent < 100:
            self._set(row, percent / 100)
        else:
            self.refused.emit(f"A prior must be between 0 and 100%, not “{field.text()}”.")
        is_by_hand = self.mode.currentData() == _BY_HAND
        field.setText(field.placeholderText() if is_by_hand else "")

    def _set(self, row: int, share: float, drag: object = None) -> None:
        """The classes not yet typed share the rest, so priors can be typed from top to bottom."""
        shares = self._shares.copy()
        shares[row], self._is_typed[row] = np.clip(share, _LEAST, 1 - _LEAST), True
        if self._is_typed.all() or shares[self._is_typed].sum() >= 1:
            self._is_typed = np.arange(len(shares)) == row
        rest = ~self._is_typed
        shares[rest] *= (1 - shares[self._is_typed].sum()) / max(shares[rest].sum(), 1e-12)
        self._is_typed[row] = drag is None
        self._emit(shares, drag)

    def _emit(self, shares: Floats, drag: object = None) -> None:
        rounded = (float(f"{max(share, 1e-6):.4g}") for share in shares)
        self.edited.emit(dict(zip(self._classes, rounded, strict=True)), drag)
