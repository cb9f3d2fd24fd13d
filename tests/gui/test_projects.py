import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from workbench.data.simulation.generators import generate
from workbench.gui.app.crashes import CrashReporter
from workbench.gui.files.autosave import orphans
from workbench.gui.widgets.preferences import recent_files
from workbench.project.document import Document, ViewState
from workbench.project.saved import SavedFile
from workbench.project.storage import load_project, save_project
from workbench.registry.catalog import Catalog

CTRL, Button = Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton
DRAW_AND_WAIT = """
import sys, numpy
from workbench.gui.app.application import start_application
application = start_application()
from workbench.gui.app.window import MainWindow
session = (window := MainWindow()).session
points = numpy.ones((int(sys.argv[1]), 2))
session.editor.edit_data("points", lambda _: session.viewer.scatter.with_points(points, 0))
application.exec()
"""


DRAW_AND_END = """
import os, signal, sys, numpy
from workbench.gui.files import autosave
from workbench.gui.app import launch
from workbench.gui.files import projects
def draw_and_end(self, _):
    editor, scatter = self._session.editor, self._session.viewer.scatter
    editor.edit_data("points", lambda _: scatter.with_points(numpy.ones((4, 2)), 0))
    os.kill(os.getpid(), getattr(signal, sys.argv[1]))
autosave.INTERVAL_MS, projects.Projects.offer_recovery = 10**6, draw_and_end
signal.signal(signal.SIGHUP, signal.SIG_DFL)
launch.run([], plugins=False)
"""


def answer_next(user, kind, reply):
    """The dialog blocks the caller, so the reply is given from inside its event loop."""

    def attempt():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, kind):
            reply(dialog)
        else:
            QTimer.singleShot(20, user.window, attempt)

    attempt()


def answer_question(user, button):
    answer_next(user, QMessageBox, lambda box: user.push(box.button(button)))


def answer_file_name(user, path):
    def reply(dialog):
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        user.qtbot.keyClick(field, Qt.Key.Key_Return)

    answer_next(user, QFileDialog, reply)


def shown_message(user):
    (box,) = [each for each in user.window.findChildren(QMessageBox) if each.isVisible()]
    text = box.text()
    box.close()
    return text


def test_work_is_saved_reopened_and_never_dropped_without_a_question(user, tmp_path):
    window, path = user.window, tmp_path / "mine.pwb"
    user.wait_for_pictures()
    user.click((1, 1))
    answer_question(user, Button.Cancel)
    assert not window.close() and len(user.editor.dataset) == 1

    answer_file_name(user, tmp_path / "mine")
    user.key("S", CTRL)
    assert len(load_project(path)[0].dataset) == 1 and recent_files() == [path]
    assert window.windowTitle() == "mine — Pattern Workbench"
    user.click((3, 3))
    assert user.editor.is_modified
    user.key("Z", CTRL)
    assert not user.editor.is_modified

    user.click((4, 4))
    answer_question(user, Button.Save)
    user.key("N", CTRL)
    assert len(user.editor.dataset) == 0
    window.open_paths([path])
    assert len(user.editor.dataset) == 2

    (tmp_path / "bad.pwb").write_text("not a project")
    window.open_paths([tmp_path / "bad.pwb"])
    assert "damaged" in shown_message(user) and user.editor.file.path == path

    user.click((-4, 4))
    user.editor.mark_saved(SavedFile.at(tmp_path / "gone" / "a.pwb"), saved=False)
    answer_question(user, Button.Save)
    assert not window.close()
    assert "still open" in shown_message(user) and len(user.editor.dataset) == 3


def test_two_killed_windows_both_get_their_work_back(new_user, qtbot, user_home):
    doomed = [subprocess.Popen([sys.executable, "-c", DRAW_AND_WAIT, n]) for n in ("3", "5")]
    try:
        qtbot.waitUntil(lambda: len(list(user_home.glob("autosave/*.pwb"))) == 2, timeout=90_000)
        assert orphans() == [], "a living window's work is not for the taking"
    finally:
        for process in doomed:
            process.kill()
            process.wait()
    first, second = new_user(), new_user()
    first.window.projects.offer_recovery(window_is_free=True)
    second.window.projects.offer_recovery(window_is_free=False)
    assert len(second.editor.dataset) == 0
    second.push(second.window.status.fix)
    assert {len(each.editor.dataset) for each in (first, second)} == {3, 5}
    assert first.editor.is_modified

    answer_question(first, Button.Discard)
    assert first.window.close()
    assert len(list(user_home.glob("autosave/*.pwb"))) == 1


def press(user, text):
    def reply(box):
        user.push(next(each for each in box.buttons() if each.text().replace("&", "") == text))

    answer_next(user, QMessageBox, reply)


def add_points(user, count):
    user.editor.edit_data(
        "points", lambda _: user.viewer.scatter.with_points(np.ones((count, 2)), 0)
    )


def rows_in(path):
    return len(load_project(path)[0].dataset)


def test_of_two_windows_on_one_project_neither_loses_its_work(new_user, tmp_path):
    first, second, path = new_user(), new_user(), tmp_path / "fish.pwb"
    save_project(path, Document.new(), ViewState(), Catalog())
    for user, count in ((first, 3), (second, 5)):
        user.window.open_paths([path])
        add_points(user, count)
    os.utime(path, (1, 1))
    assert first.window.projects.save(), "new times alone are no change"
    press(second, "Cancel")
    assert not second.window.projects.save() and second.editor.is_modified
    press(second, "Keep both")
    assert second.window.projects.save() and second.editor.file.path.name == "fish 2.pwb"
    assert (rows_in(path), rows_in(second.editor.file.path)) == (3, 5)

    save_project(path, Document.new(), ViewState(), Catalog())
    press(first, "Replace")
    assert first.window.projects.save() and rows_in(path) == 3


def test_an_old_autosave_never_replaces_newer_work(user, user_home, tmp_path):
    path, projects = tmp_path / "fish.pwb", user.window.projects
    save_project(path, Document.new(), ViewState(), Catalog())
    user.window.open_paths([path])
    add_points(user, 2)
    projects.autosave.flush()
    (copy,) = user_home.glob("autosave/*.pwb")
    shutil.copy(copy, copy.with_stem("left by a crash"))
    add_points(user, 5)
    assert projects.save() and not copy.exists()

    projects.offer_recovery(window_is_free=True)
    assert len(user.editor.dataset) == 2 and "older than" in user.window.status.text.text()
    press(user, "Keep both")
    assert projects.save() and (rows_in(path), rows_in(tmp_path / "fish 2.pwb")) == (7, 2)


def test_a_scripts_data_is_not_autosaved_until_the_user_saves_it(user, user_home, tmp_path):
    user.window.features.importer.start_on(generate("xor"))
    assert len(user.editor.dataset) == 300 and not user.editor.is_modified
    add_points(user, 2)
    user.window.projects.autosave.flush()
    assert user.editor.is_modified and not list(user_home.glob("autosave/*"))
    user.editor.mark_saved(SavedFile.at(tmp_path / "a.pwb"), saved=False)
    user.window.projects.autosave.flush()
    assert list(user_home.glob("autosave/*.pwb"))


def test_a_damaged_autosave_is_set_aside_and_the_next_is_recovered(user, user_home):
    (user_home / "autosave").mkdir()
    save_project(
        user_home / "autosave/sound.pwb", Document.new(generate("xor")), ViewState(), Catalog()
    )
    os.utime(user_home / "autosave/sound.pwb", (1, 1))
    (user_home / "autosave/torn.pwb").write_bytes(b"PK")
    user.window.projects.offer_recovery(window_is_free=True)
    assert len(user.editor.dataset) == 300 and not user.window.findChildren(QMessageBox)
    assert orphans() == [] and (user_home / "autosave/torn.damaged").exists()


def test_saving_takes_the_cell_that_is_being_typed_into(user, tmp_path):
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    user.editor.mark_saved(SavedFile.at(tmp_path / "a.pwb"))
    user.push(user.open_tab("Table").add)
    user.qtbot.keyClicks(user.window.focusWidget(), "42")
    user.qtbot.keyClick(user.window.focusWidget(), "S", CTRL)
    assert load_project(tmp_path / "a.pwb")[0].dataset.column("x").values.tolist() == [42]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_end_puts_the_work_by_first(user_home, ending):
    done = subprocess.run([sys.executable, "-c", DRAW_AND_END, ending], timeout=90)
    assert done.returncode == -getattr(signal, ending)
    assert [rows_in(each.file) for each in orphans()] == [4]


def test_an_unexpected_error_is_shown_plainly_and_the_work_is_put_by(user, user_home):
    user.wait_for_pictures()
    user.click((1, 1))
    CrashReporter(user.window, user.window.projects.autosave)(
        KeyError, KeyError("<b>odd</b>"), None
    )
    user.wait_until(lambda: user.window.findChildren(QMessageBox))
    assert "<b>odd</b>" in shown_message(user)
    user.wait_until(lambda: list(user_home.glob("autosave/*.pwb")))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_command_says_so():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "workbench.cli"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=90)
    assert done.returncode == 2 and "no display" in done.stderr


def test_the_first_window_waits_for_no_slow_library():
    slow = {"pydantic", "scipy", "sklearn", "typer", "workbench_builtin"}
    slow |= {"workbench.data.reading.tables", "workbench.models.fitting"}
    code = f"import sys, workbench.gui.app.window; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
