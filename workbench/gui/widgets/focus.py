"""The keyboard's focus: the order that it moves in, and a ring that shows where it is."""

from collections.abc import Iterator, Sequence
from functools import cache

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QBoxLayout,
    QFormLayout,
    QGridLayout,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QWidget,
)

from workbench.gui.widgets.layouts import discard
from workbench.gui.widgets.theme import theme

_BY_KEYBOARD = Qt.WidgetAttribute.WA_KeyboardFocusChange
_SHOW_THEIR_OWN = QLineEdit, QAbstractSpinBox, QSlider


def takes_tab(widget: QWidget) -> bool:
    accepts = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    return bool(accepts) and widget.isEnabled() and not widget.focusProxy()


def _laid_out(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`: PySide keeps an item's wrapper after Qt has deleted the item, and hands it
    out for whatever is next made at that address, which crashes.
    """
    inner = [each for each in layout.children() if isinstance(each, QLayout)]
    parts: list[QWidget | QLayout] = [*widgets, *inner]
    for part in sorted((each for each in parts if layout.indexOf(each) >= 0), key=layout.indexOf):
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """In reading order. Qt's own is that of their making, which puts a new form last of all."""
    if takes_tab(widget):
        yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget)]
    children.sort(key=lambda each: (each.y(), each.x()))
    if isinstance(layout := widget.layout(), QBoxLayout | QGridLayout | QFormLayout):
        children = list(dict.fromkeys([*_laid_out(layout, children), *children]))
    for child in children:
        if child.isVisible() and not child.isWindow():
            yield from tab_stops(child)


def give_focus(widget: QWidget) -> None:
    widget.window().setAttribute(_BY_KEYBOARD)
    widget.setFocus(Qt.FocusReason.TabFocusReason)


def step_focus(window: QWidget, step: int) -> bool:
    """What Tab does, and with a step of -1, Shift+Tab."""
    stops, current = list(tab_stops(window)), window.focusWidget()
    if current in stops:
        give_focus(stops[(stops.index(current) + step) % len(stops)])
    elif stops:
        give_focus(next(tab_stops(current or window), stops[0]))
    return bool(stops)


def step_region(regions: Sequence[QWidget], step: int) -> None:
    """Go to the next of a window's parts that is in sight."""
    regions = [each for each in regions if each.isVisible() and any(tab_stops(each))]
    if regions:
        current = regions[0].window().focusWidget()
        places = (n for n, each in enumerate(regions) if current and each.isAncestorOf(current))
        give_focus(next(tab_stops(regions[(next(places, -1) + step) % len(regions)])))


class FocusRing(QWidget):
    """An outline just inside the control that it belongs to."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self._control = control
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(control.size())
        control.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._control.size())
        elif event.type() == QEvent.Type.MouseButtonPress or (
            # A popup only borrows the focus.
            isinstance(event, QFocusEvent)
            and event.lostFocus()
            and event.reason() != Qt.FocusReason.PopupFocusReason
        ):
            discard(self)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        control = self._control
        area = (
            control.tabRect(control.currentIndex()) if isinstance(control, QTabBar) else self.rect()
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme().colours.accent), 2))
            painter.drawRoundedRect(QRectF(area).adjusted(1, 1, -1, -1), 4, 4)


def _follow_focus(_: QWidget | None, control: QWidget | None) -> None:
    if not control:
        return
    if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
        control.window().setAttribute(_BY_KEYBOARD, False)
    if not control.window().testAttribute(_BY_KEYBOARD) or not takes_tab(control):
        return
    if not isinstance(control, _SHOW_THEIR_OWN):
        FocusRing(control)
    outer = control
    while parent := outer.parentWidget():
        if isinstance(outer := parent, QScrollArea):
            outer.ensureWidgetVisible(control, 0, 12)


@cache
def show_keyboard_focus() -> None:
    """From now on, in every window. A click draws no ring."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.focusChanged.connect(_follow_focus)
