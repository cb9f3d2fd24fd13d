import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from workbench.gui.autosave import orphans
from workbench.gui.crashes import CrashReporter
from workbench.gui.preferences import recent_files
from workbench.project.storage import load_project

CTRL, Button = Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton
DRAW_AND_WAIT = """
import sys, numpy
from workbench.gui.application import start_application
application = start_application()
from workbench.gui.window import MainWindow
session = (window := MainWindow()).session
points = numpy.ones((int(sys.argv[1]), 2))
session.edit_data("points", lambda _: session.stage.with_points(points, 0))
application.exec()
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
    session, window, path = user.session, user.window, tmp_path / "mine.pwb"
    user.wait_for_pictures()
    user.click((1, 1))
    answer_question(user, Button.Cancel)
    assert not window.close() and len(session.dataset) == 1

    answer_file_name(user, tmp_path / "mine")
    user.key("S", CTRL)
    assert len(load_project(path).dataset) == 1 and recent_files() == [path]
    assert window.windowTitle() == "mine — Pattern Workbench"
    user.click((3, 3))
    assert session.is_modified
    user.key("Z", CTRL)
    assert not session.is_modified

    user.click((4, 4))
    answer_question(user, Button.Save)
    user.key("N", CTRL)
    assert len(session.dataset) == 0
    window.open_paths([path])
    assert len(session.dataset) == 2

    (tmp_path / "bad.pwb").write_text("not a project")
    window.open_paths([tmp_path / "bad.pwb"])
    assert "damaged" in shown_message(user) and session.path == path

    user.click((-4, 4))
    session.mark_saved(tmp_path / "gone" / "a.pwb", saved=False)
    answer_question(user, Button.Save)
    assert not window.close()
    assert "still open" in shown_message(user) and len(session.dataset) == 3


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
    assert len(second.session.dataset) == 0
    second.push(second.window.status.fix)
    assert {len(each.session.dataset) for each in (first, second)} == {3, 5}
    assert first.session.is_modified

    answer_question(first, Button.Discard)
    assert first.window.close()
    assert len(list(user_home.glob("autosave/*.pwb"))) == 1


def test_the_layout_is_remembered(new_user):
    first = new_user()
    first.window.docks[0].toggleViewAction().trigger()
    first.window.close()
    assert [dock.isVisible() for dock in new_user().window.docks] == [False, True, True]


def test_an_unexpected_error_is_shown_plainly_and_the_work_is_put_by(user, user_home):
    user.wait_for_pictures()
    user.click((1, 1))
    CrashReporter(user.window)(KeyError, KeyError("<b>odd</b>"), None)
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
    code = f"import sys, workbench.gui.window; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
