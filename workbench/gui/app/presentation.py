"""Presentation mode: full screen, with everything large and only what a lecture needs."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow

from workbench.gui.widgets.basic import action
from workbench.gui.widgets.theme import theme

# Text grows until the screen holds about what a window of this size does.
_WIDTH, _HEIGHT = 975, 520
_ENLARGEMENTS = 1.1, 2.0


class Presentation(QObject):
    """The mode's switch. Panels follow `switched`, and text and markers follow the theme."""

    switched = Signal(bool)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window, self._state, self.is_on = window, Qt.WindowState.WindowNoState, False
        self.action = action(window, "&Presentation mode", self._toggle, "F5", "present")
        self.action.setCheckable(True)
        self.action.setIconVisibleInMenu(False)

    def _toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._state = self._window.windowState()
            self._window.showFullScreen()
            self._switch(True)

    def leave(self) -> None:
        if self.is_on:
            self._switch(False)
            self._window.setWindowState(self._state)

    def _switch(self, is_on: bool) -> None:
        self.is_on = is_on
        self.action.setChecked(is_on)
        self._window.menuBar().setVisible(not is_on)
        screen, (least, most) = self._window.screen().size(), _ENLARGEMENTS
        scale = max(min(screen.width() / _WIDTH, screen.height() / _HEIGHT, most), least)
        theme().set_scale(scale if is_on else 1.0)
        self.switched.emit(is_on)
