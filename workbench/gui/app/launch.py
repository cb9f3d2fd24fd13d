"""From the command to the first window."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.gui.state.workers import first_worker
from workbench.jobs.process import ONE_THREAD

if TYPE_CHECKING:
    from PySide6.QtCore import QObject

    from workbench.data.dataset import Dataset
    from workbench.gui.app.window import MainWindow


def tune_interpreter(window: "MainWindow") -> None:
    # Threads that carry results wait for the GIL while the window paints: by default, 5 ms a time.
    sys.setswitchinterval(0.0005)
    # A full collection would walk all that was imported, and drop five frames of a drag.
    gc.set_threshold(2000, 10, 100)
    gc.freeze()
    window.completed.connect(lambda: gc.freeze())
    collect_garbage_on_this_thread(window)


def collect_garbage_on_this_thread(owner: "QObject") -> None:
    """Left alone, Python collects on whichever thread allocates. One that frees a Qt connection
    takes Qt's lock and waits for the GIL, while the window holds the GIL and waits for the lock."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    collector = GarbageCollector(interval=0.5)
    collector.timer.setParent(owner)
    owner.setProperty("garbage_collector", collector)  # The timer does not keep it alive.


def run(files: Sequence[Path], plugins: bool, shown: "Dataset | None" = None) -> int:
    """`shown` is a dataset from a script, to start on."""
    os.environ.update(ONE_THREAD)
    gc.disable()  # Imports make no garbage, and the search for it would take a tenth of the launch.
    # The first worker imports its modules while this process imports Qt.
    first = first_worker()

    from workbench.data.errors import InputError
    from workbench.data.reading.files import input_file
    from workbench.gui.app.application import handle_file_open_events, start_application

    try:
        application = start_application()
        inputs = [input_file(file) for file in files]
    except InputError as error:
        first.close()
        print(error, file=sys.stderr)
        return 2

    from workbench.gui.app.crashes import CrashReporter
    from workbench.gui.app.shutdown import save_before_ending
    from workbench.gui.app.window import MainWindow
    from workbench.gui.widgets.icons import application_icon

    application.setWindowIcon(application_icon())
    window = MainWindow(plugins, first)
    sys.excepthook = CrashReporter(window, window.projects.autosave)
    save_before_ending(application, window, window.projects.autosave)
    handle_file_open_events(application, window.open_paths)
    tune_interpreter(window)
    window.show()
    window.session.tasks.post(lambda: window.projects.offer_recovery(not (files or shown)))
    if shown:
        window.session.tasks.post(lambda: window.features.importer.start_on(shown))
    if files:
        window.session.tasks.post(lambda: window.open_paths(inputs))
    return application.exec()
