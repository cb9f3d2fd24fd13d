"""Starting Qt, or saying what it lacks."""

import ctypes
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.data.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_PACKAGES = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libdbus-1-3 libfontconfig1 libglib2.0-0"
)
_NO_DISPLAY = (
    "There is no display to open the window on: check DISPLAY or WAYLAND_DISPLAY. "
    "The commands in `pattern-workbench --help` work without one."
)


def start_application(*, offscreen: bool = False) -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt needs a system library: {error}. {_PACKAGES}") from None

    def explain_abort(kind: QtMsgType, _: Any, message: str) -> None:
        """Qt aborts the process when this returns, so there is no exception to catch."""
        if kind == QtMsgType.QtFatalMsg:
            print(_what_is_missing(), file=sys.stderr, flush=True)
            os._exit(2)

    if isinstance(running := QApplication.instance(), QApplication):
        return running
    qInstallMessageHandler(explain_abort)
    application = QApplication(["pattern-workbench", *(["-platform", "offscreen"] * offscreen)])
    qInstallMessageHandler(None)
    application.setApplicationName("Pattern Workbench")
    return application


def _what_is_missing() -> str:
    """Qt blames the same library whatever the cause. The system's loader knows the real one."""
    from PySide6.QtCore import QLibraryInfo

    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        platforms = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms"
        for plugin in platforms.glob("*qxcb*"):
            try:
                ctypes.CDLL(str(plugin))
            except OSError as error:
                return f"Qt needs a system library: {error}. {_PACKAGES}"
    return _NO_DISPLAY
