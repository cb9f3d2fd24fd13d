"""What the user sees of an error that nothing else caught."""

import platform
import traceback
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.gui.widgets.basic import message_box
from workbench.jobs.errors import cause
from workbench.registry.catalog import OWN_DISTRIBUTION

if TYPE_CHECKING:
    from workbench.gui.app.window import MainWindow


class CrashReporter:
    """For `sys.excepthook`. One fault is shown once, even if every repaint repeats it."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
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
        self._window.projects.autosave.save_now()
        # The error may have come from inside a paint, where no dialog can be opened.
        self._window.session.courier.post(lambda: self._show(error, details))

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
