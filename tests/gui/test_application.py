"""Starting Qt on each system, and the launcher that has no console."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PySide6.QtGui import QFileOpenEvent

from workbench.data.errors import InputError
from workbench.gui.app import application


@pytest.mark.parametrize(
    ("system", "platform"), [("linux", "offscreen"), ("darwin", "offscreen"), ("win32", "windows")]
)
def test_figures_are_drawn_on_a_platform_with_fonts(monkeypatch, system, platform):
    monkeypatch.setattr(sys, "platform", system)
    assert application.qt_arguments(offscreen=True) == ["-platform", platform]


@pytest.mark.parametrize(
    ("system", "advice"), [("linux", "apt"), ("darwin", "macOS 13"), ("win32", "conda")]
)
def test_the_advice_suits_the_system(monkeypatch, system, advice):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    with pytest.raises(InputError, match=advice) as refusal:
        application.start_application()
    assert ("apt" in str(refusal.value)) == (system == "linux")


def test_a_file_from_the_finder_is_opened(qapp, qtbot, monkeypatch):
    opened = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        application.handle_file_open_events(qapp, opened.append)
    (opener,) = (each for each in qapp.children() if type(each).__name__ == "Opener")
    qapp.sendEvent(qapp, QFileOpenEvent("/a/Łódź 1.pwb"))
    qapp.removeEventFilter(opener)
    qtbot.waitUntil(lambda: bool(opened))
    assert opened == [[Path("/a/Łódź 1.pwb")]]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("", "no display"),
        ("sys.modules['PySide6.QtWidgets'] = None", "Qt cannot be loaded"),
        ("sys.modules['workbench.gui.app.launch'] = None", "ModuleNotFoundError"),
    ],
)
def test_without_a_console_a_failure_to_start_is_shown(tmp_path, fault, message):
    code = f"""
import os, sys, webbrowser
from workbench.cli.windowed import main
webbrowser.open = lambda address: os.write(1, address.encode())
sys.stdout = sys.stderr = sys.__stderr__ = None
{fault}
sys.exit(main())
"""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["TMPDIR"] = str(tmp_path)
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.returncode
    assert message in Path(urlsplit(done.stdout.decode()).path).read_text("utf-8")
