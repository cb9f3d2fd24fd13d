"""Getting about the window by keyboard."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.canvas.grid import PaneGrid
from workbench.gui.widgets.focus import give_focus, show_keyboard_focus, step_region
from workbench.gui.widgets.keys import ARROWS
from workbench.gui.widgets.shell import Shell


class Navigation(QObject):
    """The keys that move the focus: F6 among the `regions`, and an arrow from grid to pane."""

    def __init__(self, shell: Shell, grid: PaneGrid, regions: Sequence[QWidget]) -> None:
        super().__init__(grid)
        self._grid = grid
        show_keyboard_focus()
        for text, step, key in (("Next", 1, "F6"), ("Previous", -1, "Shift+F6")):
            move = partial(step_region, regions, step)
            shell.action("View/panes", f"{text} part of the window", move, key)
        grid.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_arrow = isinstance(event, QKeyEvent) and event.key() in ARROWS
        if not (is_arrow and event.type() == QEvent.Type.KeyPress and self._grid.hasFocus()):
            return False
        for pane in [each for each in self._grid.panes if each.isVisible()][:1]:
            give_focus(pane.view)
        return True
