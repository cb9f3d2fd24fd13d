"""Getting unsaved work onto the disk when the system, and not the user, ends the program."""

import signal
import socket

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication, QWidget

from workbench.gui.files.autosave import Autosave
from workbench.gui.widgets.basic import finish_typing

_ENDINGS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")


def save_before_ending(application: QApplication, window: QWidget, autosave: Autosave) -> None:
    def flush() -> None:
        finish_typing(window)
        autosave.flush()

    def end() -> None:
        number = reader.recv(1)[0]
        try:
            flush()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    application.commitDataRequest.connect(flush)
    # A display that goes away ends the program with no warning, but the focus has left by then.
    application.applicationStateChanged.connect(autosave.hurry)
    # Python's handlers cannot run while Qt waits for events, so the signal wakes Qt by a socket.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, window).activated.connect(end)
    for ending in (each for each in signal.Signals if each.name in _ENDINGS):
        if signal.getsignal(ending) != signal.SIG_IGN:
            # The same signal again ends the program at once, even if the window is stuck.
            signal.signal(ending, lambda number, _: signal.signal(number, signal.SIG_DFL))
