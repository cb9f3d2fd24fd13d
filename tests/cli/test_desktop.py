"""The menu entry of each system, written to temporary folders."""

import os
import plistlib
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QSettings

from workbench.cli import main
from workbench.gui.app import desktop

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="elsewhere they would change the desktop"),
    pytest.mark.usefixtures("qapp"),
]


@pytest.fixture
def launcher(tmp_path):
    """A stand-in that prints its arguments, in a folder whose name needs every kind of quoting."""
    path = tmp_path / """Łukasz's "100%f" $HOME `a=b` \\n {x}""" / "launcher"
    path.parent.mkdir()
    path.write_text('#!/bin/sh\nprintf "[%s]" "$@"\n')
    path.chmod(0o755)
    return path


def test_the_command_adds_and_removes_the_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert main(["desktop"]) == main(["desktop"]) == 0
    entry = (tmp_path / "applications" / "pattern-workbench.desktop").read_text("utf-8")
    assert os.access(entry.split('" %F')[0].rpartition('"')[2], os.X_OK)
    if shutil.which("update-mime-database"):
        assert "application/x-pattern-workbench:*.pwb" in (tmp_path / "mime/globs").read_text()
    assert main(["desktop", "--remove"]) == main(["desktop", "--remove"]) == 0
    assert not list(tmp_path.rglob("*pattern-workbench*"))


def test_a_menu_that_cannot_be_written_is_reported(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "applications").touch()
    assert main(["desktop"]) == 2
    assert "The menu could not be changed" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher")
def test_the_linux_entry_passes_a_file_to_the_launcher(tmp_path, launcher):
    linux, project = desktop.Linux(tmp_path), tmp_path / "my 5% ż.pwb"
    linux.add(launcher)
    printed = subprocess.check_output(["gio", "launch", linux.entry, project], encoding="utf-8")
    assert printed == f"[{project}]"


def test_the_macos_bundle_runs_the_launcher_and_claims_projects(tmp_path, launcher):
    macos = desktop.MacOS(tmp_path)
    macos.add(launcher)
    contents = macos.entry / "Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    assert info["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["pwb"]
    assert (contents / "Resources" / info["CFBundleIconFile"]).read_bytes().startswith(b"icns")
    program = contents / "MacOS" / info["CFBundleExecutable"]
    assert subprocess.check_output([program, "a b"]) == b"[a b]"
    macos.remove()
    macos.remove()
    assert not macos.entry.exists()


@pytest.mark.parametrize("later_owner", [None, "Another.Program"])
def test_windows_gets_a_shortcut_and_keys_and_loses_only_those(tmp_path, later_owner):
    """On Linux, Qt makes a link for the shortcut and a file for the registry."""
    classes, launcher = str(tmp_path / "classes"), tmp_path / "Ł 5%" / "window.exe"
    windows = desktop.Windows(tmp_path / "menu", classes)
    windows.add(launcher)
    windows.add(launcher)
    keys = QSettings(classes, QSettings.Format.NativeFormat)
    command = keys.value(f"{keys.value('.pwb/Default')}/shell/open/command/Default")
    assert command == f'"{tmp_path}/Ł 5%%/window.exe" "%1"'
    assert windows.entry.readlink() == launcher
    if later_owner:
        keys.setValue(".pwb/Default", later_owner)
    windows.remove()
    assert [keys.value(key) for key in keys.allKeys()] == ([later_owner] if later_owner else [])
    assert not windows.entry.is_symlink()
