"""One control for each kind of parameter."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QToolButton, QWidget

from workbench.data.column import as_number
from workbench.gui.widgets.basic import (
    ComboBox,
    add_choice,
    label,
    set_quietly,
    tool_button,
    tooltip_text,
)
from workbench.gui.widgets.fields import LabelledRow, Slider, ValueField
from workbench.gui.widgets.layouts import hbox, vbox
from workbench.registry.parameters import ParameterInfo
from workbench.registry.spec import AUTO, member_specs

_SLIDER_STEPS, _LONGEST_EVEN_COUNT = 200, 30


def _numbers(value: Any) -> list[float]:
    """A value in use may hold one for each class."""
    return [n for each in np.ravel(value) if (n := as_number(str(each))) is not None]


def value_text(value: Any) -> str:
    """A value in use, rounded for reading. Those of several classes give their range."""
    if isinstance(value, str) or not (numbers := _numbers(value)):
        return value if isinstance(value, str) else ""
    ends = (f"{n:.0f}" if 100 <= abs(n) < 1e9 else f"{n:.3g}" for n in (min(numbers), max(numbers)))
    return "–".join(dict.fromkeys(ends))


class Control(QWidget):
    """A parameter's row: its label, the `parts` that edit it, its pin, and any part `below`.

    `edited` has the value, and a token that lasts for one drag. `in_use` is what the fitted model
    made of an unset or `auto` value, or None while that is not known.
    """

    edited = Signal(object, object)
    refused = Signal(str)
    pinned = Signal(bool)

    def __init__(self, info: ParameterInfo, *parts: QWidget, below: QWidget | None = None) -> None:
        super().__init__()
        self.info = info
        self.in_use: Any = None
        self.row = LabelledRow(label(info.label, wrap=True), *parts)
        tip = f"Pin {info.label}, to show it in presentation mode"
        self.pin = tool_button("pin", tip, lambda: self.pinned.emit(self.pin.isChecked()))
        self.pin.setCheckable(True)
        self.pin.setObjectName("pin")
        self.pin.setToolTip(tooltip_text(tip))
        column = vbox(self.row, *filter(None, [below]), spacing=0)
        hbox((column, 1), self.pin, on=self, spacing=2).setAlignment(
            self.pin, Qt.AlignmentFlag.AlignTop
        )
        self.setToolTip(tooltip_text(f"{info.name}: {info.help}"))
        for part in filter(None, (*parts, below)):
            part.setAccessibleName(part.accessibleName() or info.label)
            part.setAccessibleDescription(info.help)

    def display(self, value: Any) -> None:
        raise NotImplementedError


class TextControl(Control):
    """A field, with a slider if the parameter has a range and a switch if it can be `auto`."""

    def __init__(self, info: ParameterInfo) -> None:
        self.slider, self.field, self.auto = Slider(info.label), ValueField(), QToolButton()
        self.unset = tool_button("undo", f"Unset {info.label}", partial(self._edit, None))
        self.unset.setToolTip(tooltip_text(self.unset.toolTip()))
        self.auto.setAccessibleName(f"Choose {info.label} automatically")
        super().__init__(info, self.unset, self.auto, self.field, below=self.slider)
        self._value: Any = None
        self._is_whole = info.editor == "int"
        self.set_range(info.slider, info.log)
        self.slider.valueChanged.connect(self._slid)
        self.field.editingFinished.connect(self._typed)
        self.auto.setText(AUTO)
        self.auto.setObjectName("auto")
        self.auto.setCheckable(True)
        self.auto.setToolTip("Choose the value that does best on the training rows alone")
        self.auto.setVisible(bool(info.search))
        self.auto.clicked.connect(lambda on: self._edit(AUTO if on else info.default))

    def set_range(self, ends: tuple[float, ...], log: bool) -> None:
        self.info = replace(self.info, slider=ends, log=log)
        self.slider.setVisible(bool(ends))
        if ends:
            low, high = ends
            is_short = self._is_whole and not log and high - low <= _SLIDER_STEPS
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, int(high - low) if is_short else _SLIDER_STEPS)
            self.slider.setPageStep(max(1, self.slider.maximum() // 10))

    def _edit(self, value: Any) -> None:
        self.edited.emit(value, None)

    def _slid(self) -> None:
        self.edited.emit(self._slider_value(), self.slider.drag)

    def _slider_value(self) -> float:
        (low, high), share = self.info.slider, self.slider.value() / max(self.slider.maximum(), 1)
        value = low * (high / low) ** share if self._is_log else low + (high - low) * share
        return round(value) if self._is_whole else float(f"{value:.3g}")

    @property
    def _is_log(self) -> bool:
        return self.info.log and self.info.slider[0] > 0

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        self.field.setModified(False)
        text, info = self.field.text().strip(), self.info
        text = "" if text == info.unset else text
        if not text or info.editor == "text" or (text == AUTO and info.search):
            self._edit(text or None)
        elif (number := as_number(text)) is not None and self._allows(number):
            self._edit(int(number) if self._is_whole else number)
        else:
            limits = [f" from {info.minimum:g}"] if info.minimum is not None else []
            limits += [f" up to {info.maximum:g}"] if info.maximum is not None else []
            kind = "a whole number" if self._is_whole else "a number"
            self.refused.emit(f"{info.label} must be {kind}{''.join(limits)}, not “{text}”.")
        self.display(self._value)

    def _allows(self, number: float) -> bool:
        low, high = self.info.minimum, self.info.maximum
        in_range = (low is None or number >= low) and (high is None or number <= high)
        return in_range and (number.is_integer() or not self._is_whole)

    def display(self, value: Any) -> None:
        self._value, info = value, self.info
        is_auto = value == AUTO and bool(info.search)
        is_set = value is not None and not is_auto
        text = f"{value:.10g}" if isinstance(value, float) else str(value)
        unknown = "…" if is_auto else info.unset or ("default" if info.default is None else "none")
        self.field.display(text if is_set else "", value_text(self.in_use) or unknown)
        self.auto.setChecked(is_auto)
        self.unset.setVisible(is_set and info.optional)
        self.slider.set_muted(not is_set)
        if info.slider and (numbers := _numbers(value if is_set else self.in_use)):
            self._slide_to(max(numbers))

    def _slide_to(self, number: float) -> None:
        # Several positions can round to one value. Pulling the slider back would make it stick.
        if number == self._slider_value():
            return
        low, high = self.info.slider
        number = min(max(number, low), high)
        share = (
            math.log(number / low, high / low) if self._is_log else (number - low) / (high - low)
        )
        set_quietly(self.slider, round(share * self.slider.maximum()))


class CountControl(TextControl):
    """How many of the data's columns to keep. The end of the slider leaves the parameter unset."""

    def count_to(self, most: int) -> None:
        self.set_range((1, max(most, 2)), most > _LONGEST_EVEN_COUNT)

    def _slid(self) -> None:
        is_at_end = self.slider.value() == self.slider.maximum()
        self.edited.emit(None if is_at_end else self._slider_value(), self.slider.drag)

    def display(self, value: Any) -> None:
        super().display(value)
        if value is None:
            set_quietly(self.slider, self.slider.maximum())


class ChoiceControl(Control):
    """A list of the choices, led by none if the parameter is optional."""

    def __init__(self, info: ParameterInfo) -> None:
        self.box = ComboBox(info.label, fits_text=True)
        super().__init__(info, self.box)
        self.box.activated.connect(lambda: self.edited.emit(self.box.currentData(), None))

    def display(self, value: Any) -> None:
        info = self.info
        names: dict[Any, str] = {each: str(each) for each in info.choices}
        if info.optional:
            names = {None: "unset" if "none" in names else "none", **names}
        if info.search:
            names[AUTO] = AUTO
        current = next((each for each in names if str(each) == str(value)), value)
        if current in (None, AUTO) and (used := value_text(self.in_use)):
            names[current] = f"{current or 'unset'} ({used})"
        self.box.offer([(name, each) for each, name in names.items()], current)


class SwitchControl(Control):
    def __init__(self, info: ParameterInfo) -> None:
        self.box = QCheckBox()
        super().__init__(info, self.box)
        self.box.clicked.connect(lambda on: self.edited.emit(on, None))

    def display(self, value: Any) -> None:
        self.box.setChecked(str(value).lower() in ("true", "1", "yes", "on"))


class PlacedControl(Control):
    """A reset button for points that are set by dragging their handles on the canvas."""

    def __init__(self, info: ParameterInfo) -> None:
        self._reset = tool_button(
            "undo", "Forget the placed points", lambda: self.edited.emit(None, None)
        )
        advice = "Draw on its pane" if info.editor == "lines" else "Drag the squares"
        super().__init__(info, label(advice, "muted"), self._reset)

    def display(self, value: Any) -> None:
        self._reset.setEnabled(bool(value))


class ModelsControl(Control):
    """A menu of ticks among `offered`, which are (title, spec) pairs."""

    def __init__(self, info: ParameterInfo) -> None:
        self.button = QPushButton()
        super().__init__(info, self.button)
        self.offered: Sequence[tuple[str, str]] = ()
        self._chosen: list[str] = []
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list)
        self.button.setMenu(self._menu)

    def display(self, value: Any) -> None:
        self._chosen = member_specs(value)
        self.button.setText(f"{len(self._chosen)} chosen")

    def _list(self) -> None:
        self._menu.clear()
        titles = {spec: spec for spec in self._chosen}
        titles |= {spec: title for title, spec in self.offered}
        for spec, title in titles.items():
            add_choice(self._menu, title, spec in self._chosen, partial(self._toggle, spec))

    def _toggle(self, spec: str) -> None:
        others = [each for each in self._chosen if each != spec]
        self.edited.emit(others if spec in self._chosen else [*others, spec], None)


def control_for(info: ParameterInfo) -> Control:
    match info.editor:
        case "choice":
            return ChoiceControl(info)
        case "bool":
            return SwitchControl(info)
        case "canvas" | "lines":
            return PlacedControl(info)
        case "models":
            return ModelsControl(info)
        case "int" if info.unset and not info.slider:
            return CountControl(info)
    return TextControl(info)
