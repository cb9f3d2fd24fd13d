"""The probe's position, to read and to type."""

import math
import re
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from workbench.data.errors import InputError
from workbench.data.simulation.sources import typed_number
from workbench.gui.state.session import Session
from workbench.gui.tabs.explain.flow import Flow
from workbench.gui.widgets.basic import ComboBox, label
from workbench.gui.widgets.fields import ValueField
from workbench.gui.widgets.layouts import hbox
from workbench.models.plane import Levels
from workbench.pictures.probe import Probe


class Field(QWidget):
    """A name, with a number to type or a category to choose."""

    def __init__(self, letters: int) -> None:
        super().__init__()
        self.name = label(tone="muted", wrap=True)
        self.number, self.choice = ValueField(), ComboBox("")
        self.choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self._letters = letters
        hbox((self.name, 1), self.number, self.choice, on=self, spacing=4)
        self.display("", None)

    def display(self, name: str, value: float | None, levels: Levels | None = None) -> None:
        self.setVisible(bool(name))
        self.name.setText(name)
        for control, is_shown in ((self.number, not levels), (self.choice, bool(levels))):
            control.setVisible(is_shown)
            control.setAccessibleName(f"Probe: {name}")
        if levels:
            at = None if value is None else levels.first + int(levels.nearest(np.array(value)))
            self.choice.offer(
                [(n, place) for place, n in enumerate(levels.names, levels.first)], at
            )
        else:
            self.number.display("" if value is None else f"{value:z.12g}", "")
        # Wide enough that the fields hold still while the probe is dragged.
        self.number.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * self._letters))

    def sizeHint(self) -> QSize:
        """With the name on one line, if the bar has room for that."""
        more = self.fontMetrics().horizontalAdvance(self.name.text()) - self.name.sizeHint().width()
        return super().sizeHint() + QSize(max(more + 2, 0), 0)

    def take_text(self) -> str | None:
        """What has been typed since the last time, if anything."""
        is_new = self.number.isModified()
        self.number.setModified(False)
        return self.number.text().strip() if is_new else None


class PositionBar(Flow):
    """A field for each of the canvas's `axes`, and one for the `row`."""

    def __init__(self, session: Session) -> None:
        super().__init__(QSize(12, 3), fills=False)
        self._viewer, self._say = session.viewer, session.editor.say
        self.axes, self.row = (Field(10), Field(10)), Field(4)
        self.parts = *self.axes, self.row
        for field in self.parts:
            field.setParent(self)
        for axis, field in enumerate(self.axes):
            field.number.editingFinished.connect(partial(self._take_number, axis))
            field.choice.activated.connect(partial(self._take_choice, axis))
        self.row.number.editingFinished.connect(self._take_row)

    def display(self) -> None:
        probe, view = self._viewer.state.probe, self._viewer.scatter.view
        x0, x1, y0, y1 = self._viewer.bounds
        place = (probe.x, probe.y) if probe else (None, None)
        for axis, (field, value) in enumerate(zip(self.axes, place, strict=True)):
            # A position from the pointer has many more digits than a pixel is worth.
            if value is not None and float(f"{value:.11g}") != value:
                value = round(value, 4 - math.floor(math.log10((x1 - x0, y1 - y0)[axis])))
            name = view.names[axis] if view and view.plane else ""
            field.display(name, value, view.levels[axis] if view else None)
        self.row.display("Row", None if not probe or probe.row is None else probe.row + 1)
        self.arrange()

    def _take_choice(self, axis: int, index: int) -> None:
        self._move(axis, float(self.axes[axis].choice.itemData(index)))

    def _take_number(self, axis: int) -> None:
        if text := self.axes[axis].take_text():
            try:
                self._move(axis, typed_number(text, "The probe’s position"))
            except InputError as error:
                self._say(str(error))
        self.display()

    def _move(self, axis: int, value: float) -> None:
        """As a drag does: a row's other values stay, if the axes do not show them all."""
        viewer = self._viewer
        x0, x1, y0, y1 = viewer.bounds
        probe = viewer.state.probe or Probe(
            (x0 + x1) / 2, 0.5 if viewer.scatter.is_line else (y0 + y1) / 2
        )
        row = None if viewer.scatter.shows_all else probe.row
        x, y = (probe.x, value) if axis else (value, probe.y)
        viewer.set(probe=Probe(x, y, row, is_moved=row is not None))

    def _take_row(self) -> None:
        text, viewer = self.row.take_text(), self._viewer
        positions, probe = viewer.scatter.positions, viewer.state.probe
        number = re.fullmatch(r"\d{1,12}", (text or "").replace(",", ""))
        if number and 0 <= (row := int(number[0]) - 1) < len(positions):
            x, y = positions[row].tolist()
            viewer.set(probe=Probe(x, y, row))
            viewer.reveal(np.array([row]))
        elif text:
            self._say(f"There is no row “{text}” among the {len(positions):,} on the canvas.")
        elif text is not None and probe:
            viewer.set(probe=Probe(probe.x, probe.y))
        self.display()
