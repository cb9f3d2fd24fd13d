"""Open the first lesson in a window, wait for its pictures, and save it under the given name."""

import sys
import time
from pathlib import Path

from workbench.gui.app.application import start_application
from workbench.gui.app.window import MainWindow
from workbench.project.lessons import lessons, open_lesson
from workbench.project.storage import save_project
from workbench.reports.manual import pages

application = start_application()
window = MainWindow()
window.show()
window.projects.start(*open_lesson(lessons()[0].id))
deadline = time.monotonic() + 120
while not window.shell.tabs.count() or not all(
    pane.live and pane.live.picture for pane in window.grid.panes
):
    if time.monotonic() > deadline:
        sys.exit("The lesson's pictures never came.")
    application.processEvents()
    time.sleep(0.01)
session = window.session
save_project(
    Path(sys.argv[1]), session.editor.document, session.viewer.state, session.plugins.catalog
)
if "guide.md" not in [page.name for page in pages()]:
    sys.exit("The manual was not installed.")
print("Opened:", window.windowTitle())
window.close()
