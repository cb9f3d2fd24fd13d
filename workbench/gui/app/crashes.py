"""What the user sees of an error that nothing else caught."""

import platform
import traceback
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from workbench.gui.files.autosave import Autosave
from workbench.gui.widgets.basic import message_box
from workbench.jobs.errors import cause
from workbench.registry.catalog import OWN_DISTRIBUTION


class CrashReporter:
    """A `sys.excepthook` that shows each fault once, even if every repaint repeats it."""

    def __init__(self, window: QWidget, autosave: Autosave) -> None:
        self._window, self._autosave = window, autosave
        self._seen: set[str] = set()

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        from importlib.metadata import version

        place = "".join(traceback.format_tb(trace)[-1:])
        if place in self._seen:
            return
        self._seen.add(place)
        details = "".join(traceback.format_exception(error))
        details += f"\n{OWN_DISTRIBUTION} {version(OWN_DISTRIBUTION)}, {platform.platform()}"
        self._autosave.save_now()
        # The error may have come from inside a paint, where no dialog can be opened.
        QTimer.singleShot(0, self._window, lambda: self._show(error, details))

    def _show(self, error: BaseException, details: str) -> None:
        text = (
            "Something went wrong inside the program or a plugin. Your work is safe, and you can "
            f"carry on.\n\n{cause(error)}"
        )
        box = message_box(self._window, "Unexpected error", text, details)
        copy = box.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.addButton(QMessageBox.StandardButton.Close)
        box.open()
