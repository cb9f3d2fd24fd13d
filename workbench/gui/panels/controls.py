"""One control for each kind of parameter."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSlider,
    QToolButton,
    QWidget,
)

from workbench.data.column import as_number
from workbench.gui.widgets.basic import (
    ComboBox,
    ElidedLabel,
    add_choice,
    set_quietly,
    tool_button,
)
from workbench.gui.widgets.layouts import hbox
from workbench.registry.parameters import ParameterInfo
from workbench.registry.spec import AUTO, member_specs

_SLIDER_STEPS, _LONGEST_EVEN_COUNT = 200, 30


class Control(QWidget):
    """A parameter's editor. `edited` has the value, and a token that lasts for one drag."""

    edited = Signal(object, object)
    refused = Signal(str)

    def __init__(self, info: ParameterInfo, *parts: QWidget) -> None:
        super().__init__()
        self.info = info
        hbox(*parts, on=self, spacing=4)
        for part in parts:
            part.setAccessibleName(part.accessibleName() or info.label)

    def display(self, value: Any) -> None:
        raise NotImplementedError


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TextControl(Control):
    """A field, with a slider if the parameter has a range and a switch if it can be `auto`."""

    def __init__(self, info: ParameterInfo) -> None:
        self.slider, self.field = _Slider(Qt.Orientation.Horizontal), QLineEdit()
        self.auto = QToolButton()
        super().__init__(info, self.slider, self.field, self.auto)
        self._value: Any = None
        self._drag = object()
        self._is_whole = info.editor == "int"
        self.set_range(info.slider, info.log)
        self.slider.sliderPressed.connect(self._start_drag)
        self.slider.valueChanged.connect(self._slid)
        self.field.setPlaceholderText(info.unset or ("default" if info.optional else ""))
        self.field.editingFinished.connect(self._typed)
        # Otherwise Ctrl+Z and the class keys would go on typing into the field.
        self.field.returnPressed.connect(self.field.clearFocus)
        self.auto.setText(AUTO)
        self.auto.setCheckable(True)
        self.auto.setToolTip("Choose the value that does best on the training rows alone")
        self.auto.setVisible(bool(info.search))
        self.auto.clicked.connect(lambda on: self.edited.emit(AUTO if on else None, None))

    def set_range(self, ends: tuple[float, ...], log: bool) -> None:
        self.info = replace(self.info, slider=ends, log=log)
        self.slider.setVisible(bool(ends))
        if ends:
            low, high = ends
            is_short = self._is_whole and not log and high - low <= _SLIDER_STEPS
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, int(high - low) if is_short else _SLIDER_STEPS)
            self.slider.setPageStep(max(1, self.slider.maximum() // 10))
            self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0001") + 12)

    def _start_drag(self) -> None:
        self._drag = object()

    def _slid(self) -> None:
        self.edited.emit(self._slider_value(), self._drag)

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
        if not text or info.editor == "text" or (text == AUTO and not self.auto.isHidden()):
            self.edited.emit(text or None, None)
        elif (number := as_number(text)) is not None and self._allows(number):
            self.edited.emit(int(number) if self._is_whole else number, None)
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
        self._value = value
        if not self.field.isModified():
            text = f"{value:.10g}" if isinstance(value, float) else "" if value is None else value
            self.field.setText(str(text))
            self.field.setCursorPosition(0)
        self.auto.setChecked(value == AUTO)
        number = as_number(str(value))
        # Several positions can round to one value. Pulling the slider back would make it stick.
        if not self.info.slider or number is None or number == self._slider_value():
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
        self.edited.emit(None if is_at_end else self._slider_value(), self._drag)

    def display(self, value: Any) -> None:
        super().display(value)
        if value is None:
            set_quietly(self.slider, self.slider.maximum())


class ChoiceControl(Control):
    def __init__(self, info: ParameterInfo) -> None:
        self.box = ComboBox(info.label)
        super().__init__(info, self.box)
        self.names: dict[Any, str] = {}
        self.box.activated.connect(lambda: self.edited.emit(self.box.currentData(), None))

    def display(self, value: Any) -> None:
        choices = self.info.choices
        current = next((each for each in choices if str(each) == str(value)), None)
        self.box.offer([(self.names.get(each, str(each)), each) for each in choices], current)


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
        super().__init__(info, ElidedLabel(advice, "muted"), self._reset)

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
        case "int" if info.unset:
            return CountControl(info)
    return TextControl(info)
