"""The control for a probabilistic classifier's priors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from workbench.api.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.gui.widgets.basic import ComboBox, ElidedLabel, set_quietly, spin_box
from workbench.gui.widgets.layouts import discard
from workbench.models.priors import EQUAL, prior_weights, priors_among
from workbench.registry.parameters import FROM_DATA

_TYPED = "typed"
_LEAST_PERCENT = 0.1


def _shares(value: Any, data: Dataset) -> Floats:
    """Priors that do not fit these classes give way to the data's own."""
    try:
        weights = prior_weights(priors_among(value, data.classes), data.classes)
    except InputError:
        weights = None
    weights = np.maximum(data.class_counts, 1.0) if weights is None else weights
    shares: Floats = weights / (weights.sum() or 1)
    return shares


class PriorsControl(QWidget):
    """A percentage for each class. Its `mode` goes in the form's row."""

    edited = Signal(object, object)

    def __init__(self, data: Callable[[], Dataset]) -> None:
        super().__init__()
        self._data = data
        self.mode = ComboBox("Priors")
        self.mode.setToolTip("How likely each class is before a point is looked at.")
        self.mode.activated.connect(self._choose_mode)
        self.fields: list[QDoubleSpinBox] = []
        self._classes: tuple[str, ...] = ()
        self._shares = np.empty(0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(0, 1)

    @property
    def is_typed(self) -> bool:
        return bool(self.mode.currentData() == _TYPED)

    def display(self, value: Any) -> None:
        modes = [("from the data", FROM_DATA), ("equal", EQUAL), ("typed in", _TYPED)]
        self.mode.offer(list(modes), value if value in (FROM_DATA, EQUAL) else _TYPED)
        self._value, self._shares = value, _shares(value, data := self._data())
        if data.classes != self._classes:
            self._build(data.classes)
        for field, share in zip(self.fields, self._shares, strict=True):
            set_quietly(field, 100 * share)

    def _build(self, classes: tuple[str, ...]) -> None:
        self._classes, self.fields, self._is_set = classes, [], np.zeros(len(classes), bool)
        while (item := self._grid.takeAt(0)) and (widget := item.widget()):
            discard(widget)
        for row, name in enumerate(classes):
            field = QDoubleSpinBox(suffix=" %", decimals=1, singleStep=5)
            field.setRange(_LEAST_PERCENT, 100 - _LEAST_PERCENT)
            spin_box(field, f"Prior of {name}", partial(self._typed, row))
            field.lineEdit().returnPressed.connect(field.clearFocus)
            self._grid.addWidget(ElidedLabel(name), row, 0)
            self._grid.addWidget(field, row, 1)
            self.fields.append(field)

    def _choose_mode(self) -> None:
        mode = self.mode.currentData()
        if mode == _TYPED:
            self._shares = _shares(self._value, self._data())
            self._emit(self._shares.tolist())
        else:
            self.edited.emit(None if mode == FROM_DATA else mode, None)

    def _typed(self, row: int, percent: float) -> None:
        """The classes not yet typed share the rest, so priors can be typed from top to bottom."""
        shares = self._shares.copy()
        shares[row], self._is_set[row] = percent / 100, True
        if self._is_set.all() or shares[self._is_set].sum() >= 1:
            self._is_set = np.arange(len(shares)) == row
        rest = ~self._is_set
        shares[rest] *= (1 - shares[self._is_set].sum()) / max(shares[rest].sum(), 1e-12)
        self._emit(shares.tolist())

    def _emit(self, shares: list[float]) -> None:
        rounded = (float(f"{max(share, 1e-6):.4g}") for share in shares)
        self.edited.emit(dict(zip(self._classes, rounded, strict=True)), None)
