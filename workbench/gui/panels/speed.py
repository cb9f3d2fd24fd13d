"""The button that sets how fast the timeline plays."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton

from workbench.gui.widgets.basic import add_choice

_SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class SpeedButton(QToolButton):
    def __init__(self, on_change: Callable[[], object]) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.factor, self._on_change = 1.0, on_change
        self.setText(_SPEEDS[self.factor])
        self.setToolTip("Speed")
        self.setAccessibleName("Speed")
        menu, group = QMenu("&Speed", self), QActionGroup(self)
        for factor, text in _SPEEDS.items():
            group.addAction(add_choice(menu, text, factor == 1, partial(self._choose, factor)))
        self.setMenu(menu)

    def _choose(self, factor: float) -> None:
        self.factor = factor
        self.setText(_SPEEDS[factor])
        self._on_change()
