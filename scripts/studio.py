"""A real window on a screen of a given size, to be posed and photographed."""

import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from workbench.gui.app.application import start_application
from workbench.gui.app.window import MainWindow
from workbench.gui.widgets.theme import theme
from workbench.project.document import Document, ModelEntry
from workbench.registry.folders import HOME_VARIABLE
from workbench.registry.spec import ModelSpec

_PATIENCE_S = 240
_QUIET_ROUNDS = 5
_SOON_MS = 200  # Layouts and tables catch up within this.


class Screen(NamedTuple):
    """The room that a title bar and a task bar leave, in logical pixels."""

    width: int
    height: int
    scale: float = 1


# 1366 × 768, and 1920 × 1080 at two scales.
SCREENS = {"100": Screen(1366, 728), "150": Screen(1280, 680, 1.5), "200": Screen(960, 500, 2)}


def with_models(document: Document, *specs: str, panes: int = 99) -> Document:
    models = (ModelEntry(ModelSpec.parse(spec), n < panes) for n, spec in enumerate(specs))
    return replace(document, models=tuple(models))


def _is_about_to_fire(timer: QTimer) -> bool:
    return timer.isActive() and timer.isSingleShot() and timer.interval() <= _SOON_MS


class Studio:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.session, self.editor = window, window.session, window.session.editor

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE_S
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("The window did not come to rest.")
            QTest.qWait(0)
            time.sleep(0.01)  # Unlike Qt's wait, this lets the window's threads run.

    def wait_for_pictures(self) -> None:
        self._rest(self._is_painted)

    def wait_for_all(self) -> None:
        session, progress = self.session, self.window.status.cancel
        self._rest(
            lambda: (
                session.is_settled
                and not (session.tasks.running or progress.isVisible())
                and self._is_painted()
                and not any(map(_is_about_to_fire, self.window.findChildren(QTimer)))
            )
        )

    def _is_painted(self) -> bool:
        lives = self.window.lives.models.values()
        return self.window.grid.is_idle and not any(live.is_busy for live in lives)

    def _rest(self, condition: Callable[[], object]) -> None:
        """The end of one piece of work often starts another, or a new layout."""
        quiet_rounds = 0
        while quiet_rounds < _QUIET_ROUNDS:
            QTest.qWait(0)
            quiet_rounds = quiet_rounds + 1 if condition() else 0
            if not quiet_rounds:
                self.wait_until(condition)

    def windows(self) -> list[QWidget]:
        """The main one, and then the dialogs, popups and menus that are open."""
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        others = [w for w in shown if w is not self.window and w.windowType() != Qt.ToolTip]
        return [self.window, *sorted(others, key=lambda each: not isinstance(each, QDialog))]

    def close_others(self) -> None:
        for each in reversed(self.windows()[1:]):
            each.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def photograph(self, widget: QWidget | None = None) -> Image.Image:
        """A widget alone, or else the window with whatever is open over it."""
        picture = (widget or self.window).grab()
        with QPainter(picture) as painter:
            for each in [] if widget else self.windows()[1:]:
                place = each.geometry().translated(-self.window.geometry().topLeft())
                painter.fillRect(place.adjusted(-1, -1, 1, 1), theme().colours.muted)
                painter.drawPixmap(place.topLeft(), each.grab())
        return Image.fromqpixmap(picture).convert("RGB")


@contextmanager
def open_studio(screen: Screen) -> Iterator[Studio]:
    """It needs no display, and leaves the user's settings alone. A process can have only one."""
    with tempfile.TemporaryDirectory() as home, chdir(home):
        size = {side: round(getattr(screen, side) * screen.scale) for side in ("width", "height")}
        layout = {"windowFrameMargins": False, "screens": [{"name": "screen", **size}]}
        Path("screen.json").write_text(json.dumps(layout))
        os.environ[HOME_VARIABLE], os.environ["QT_SCALE_FACTOR"] = home, str(screen.scale)
        os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screen.json"
        start_application()
        studio = Studio(window := MainWindow(third_party=False))
        theme().choose("light")
        window.setGeometry(0, 0, screen.width, screen.height)
        window.show()
        window.reset_layout()
        try:
            studio.wait_until(lambda: window.shell.tabs.count())
            studio.wait_until(lambda: studio.session.plugins.is_complete)
            yield studio
        finally:
            studio.close_others()
            studio.editor.mark_saved(None)
            window.close()
