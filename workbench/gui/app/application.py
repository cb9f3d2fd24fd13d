"""Starting Qt, or saying what it lacks."""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.data.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_ADVICE = {
    "linux": "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libdbus-1-3 libfontconfig1 "
    "libglib2.0-0",
    "win32": "Qt needs Windows 10 (1809) or later, and can clash with conda's libraries, such as "
    "icuuc.dll. Install the program outside conda: uv tool install --managed-python --reinstall .",
    "darwin": "Qt needs macOS 13 or later. If you have that, install the program again.",
}
_NO_DISPLAY = (
    "There is no display to open the window on: check DISPLAY or WAYLAND_DISPLAY. "
    "The commands in `pattern-workbench --help` work without one."
)
_SEARCH_SYSTEM32 = 0x800

# What to call, after the reason is printed, if Qt ends the process as it starts.
before_abort: list[Callable[[], None]] = []


def start_application(*, offscreen: bool = False) -> "QApplication":
    if sys.platform == "win32":
        # Qt needs Windows' own ICU. Once that is loaded, conda's of the same name is passed over.
        with suppress(OSError):
            ctypes.CDLL("icuuc.dll", winmode=_SEARCH_SYSTEM32)
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_cannot_load(error)) from None

    def explain_abort(kind: QtMsgType, _: Any, message: str) -> None:
        """Qt aborts the process when this returns, so there is no exception to catch."""
        if kind == QtMsgType.QtFatalMsg:
            reason = _what_is_missing() if sys.platform == "linux" else _cannot_load(message)
            print(reason, file=sys.stderr, flush=True)
            for call in before_abort:
                call()
            os._exit(2)

    if isinstance(running := QApplication.instance(), QApplication):
        return running
    qInstallMessageHandler(explain_abort)
    application = QApplication(["pattern-workbench", *qt_arguments(offscreen)])
    qInstallMessageHandler(None)
    application.setApplicationName("Pattern Workbench")
    return application


def qt_arguments(offscreen: bool) -> list[str]:
    if offscreen:
        # Only on Windows has the offscreen platform no fonts, and the native one needs no display.
        return ["-platform", "windows" if sys.platform == "win32" else "offscreen"]
    # macOS asks a starting program to open each of its arguments. Qt drops those that it knows of.
    return sys.orig_argv[1:] if sys.platform == "darwin" else []


def handle_file_open_events(
    application: "QApplication", open_paths: Callable[[list[Path]], object]
) -> None:
    """Open the files that macOS's Finder and Dock send, as events in place of arguments."""
    from PySide6.QtCore import QEvent, QObject, QTimer
    from PySide6.QtGui import QFileOpenEvent

    class Opener(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if not isinstance(event, QFileOpenEvent) or not event.file():
                return False
            paths = [Path(event.file())]
            # Opening may ask a question, which must not keep the Finder waiting.
            QTimer.singleShot(0, self, lambda: open_paths(paths))
            return True

    # The filter sees every event of every widget, which other systems need not pay for.
    if sys.platform == "darwin":
        application.installEventFilter(Opener(application))


def _cannot_load(cause: object) -> str:
    return f"Qt cannot be loaded: {str(cause).strip().rstrip('.')}. {_ADVICE.get(sys.platform, '')}"


def _what_is_missing() -> str:
    """Qt blames the same library whatever the cause. The system's loader knows the real one."""
    from PySide6.QtCore import QLibraryInfo

    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        platforms = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms"
        for plugin in platforms.glob("*qxcb*"):
            try:
                ctypes.CDLL(str(plugin))
            except OSError as error:
                return _cannot_load(error)
    return _NO_DISPLAY
