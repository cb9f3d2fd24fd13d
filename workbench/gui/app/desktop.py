"""One user's menu entry, `.pwb` association and Open With for tables, on each kind of desktop."""

import ctypes
import platform
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QFile, QSettings, QStandardPaths

from workbench.data.reading.files import SUFFIXES
from workbench.gui.widgets.icons import application_icon
from workbench.registry.folders import user_folder

_NAME, _ID = "Pattern Workbench", "pattern-workbench"
_KIND, _MIME_TYPE = f"{_NAME} project", f"application/x-{_ID}"
_PROGRAM_ID, _TABLE_ID = "PatternWorkbench.Project", "PatternWorkbench.Table"
_TABLE_TYPES = (
    "text/csv;text/tab-separated-values;text/x-arff;application/vnd.apache.parquet;"
    "application/vnd.ms-excel;application/vnd.oasis.opendocument.spreadsheet;"
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)
_LSREGISTER = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework"
    "/Support/lsregister"
)
_DESKTOP_ENTRY = f"""[Desktop Entry]
Type=Application
Name={_NAME}
Comment=Classify and cluster points and tables
Exec={{command}} %F
Icon={_ID}
Categories=Education;Science;
MimeType={_MIME_TYPE};{_TABLE_TYPES};
StartupWMClass={_NAME}
"""
_MIME_INFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_MIME_TYPE}">
    <comment>{_KIND}</comment><icon name="{_ID}"/><glob pattern="*.pwb"/>
  </mime-type>
  <mime-type type="text/x-arff">
    <comment>ARFF table</comment><sub-class-of type="text/plain"/><glob pattern="*.arff"/>
  </mime-type>
</mime-info>
"""


def this_desktop() -> "Linux | MacOS | Windows":
    if sys.platform == "win32":
        menu = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
        return Windows(Path(menu), r"HKEY_CURRENT_USER\Software\Classes")
    if sys.platform == "darwin":
        return MacOS(Path.home() / "Applications")
    return Linux(user_data_path())


class Linux:
    """A desktop entry, a MIME type and an icon under the user's `data` folder."""

    def __init__(self, data: Path) -> None:
        self.entry = data / f"applications/{_ID}.desktop"
        self._mime = data / f"mime/packages/{_ID}.xml"
        self._icon = data / f"icons/hicolor/256x256/apps/{_ID}.png"

    def add(self, launcher: Path) -> None:
        # Through sh, since GLib looks for the program before it turns %% back into %.
        words = "/bin/sh", "-c", 'exec "$0" "$@"', str(launcher)
        quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in words)
        command = quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
        _write(self.entry, _DESKTOP_ENTRY.format(command=command))
        _write(self._mime, _MIME_INFO)
        _save_icon(self._icon)
        self._refresh()

    def remove(self) -> None:
        for file in (self.entry, self._mime, self._icon):
            file.unlink(missing_ok=True)
        self._refresh()

    def _refresh(self) -> None:
        _notify("update-mime-database", self._mime.parents[1])
        _notify("update-desktop-database", self.entry.parent)


class MacOS:
    """A bundle in the user's `applications` folder."""

    def __init__(self, applications: Path) -> None:
        self.entry = applications / f"{_NAME}.app"

    def add(self, launcher: Path) -> None:
        contents = self.entry / "Contents"
        kind = {
            "CFBundleTypeName": _KIND,
            "CFBundleTypeExtensions": ["pwb"],
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
        }
        tables = {
            "CFBundleTypeName": "Table",
            "CFBundleTypeExtensions": list(SUFFIXES),
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
        }
        info = {
            "CFBundleName": _NAME,
            "CFBundleIdentifier": f"local.{_ID}",
            "CFBundlePackageType": "APPL",
            "CFBundleExecutable": _ID,
            "CFBundleIconFile": "icon.icns",
            "CFBundleDocumentTypes": [kind, tables],
            # A script names no processor, so macOS would otherwise start it under Rosetta.
            "LSArchitecturePriority": [platform.machine()],
        }
        script = contents / "MacOS" / _ID
        _write(script, f'#!/bin/sh\nexec {shlex.quote(str(launcher))} "$@"\n')
        script.chmod(0o755)
        (contents / "Info.plist").write_bytes(plistlib.dumps(info))
        _save_icon(contents / "Resources/icon.icns")
        _notify(_LSREGISTER, "-f", self.entry)

    def remove(self) -> None:
        _notify(_LSREGISTER, "-u", self.entry)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.entry)


class Windows:
    """A shortcut in the Start `menu`, and keys under the registry's `classes`."""

    def __init__(self, menu: Path, classes: str) -> None:
        self.entry = menu / f"{_NAME}.lnk"
        self._icon = user_folder() / "project.ico"
        self._classes = QSettings(classes, QSettings.Format.NativeFormat)

    def add(self, launcher: Path) -> None:
        _save_icon(self._icon)
        self.entry.parent.mkdir(parents=True, exist_ok=True)
        self.entry.unlink(missing_ok=True)
        if not QFile.link(str(launcher), str(self.entry)):
            raise OSError(f"{self.entry} cannot be written")
        program = str(launcher).replace("%", "%%")
        for key, value in {
            ".pwb": _PROGRAM_ID,
            _PROGRAM_ID: _KIND,
            f"{_PROGRAM_ID}/DefaultIcon": str(self._icon),
            f"{_PROGRAM_ID}/shell/open/command": f'"{program}" "%1"',
            f"{_TABLE_ID}/shell/open/command": f'"{program}" "%1"',
        }.items():
            self._classes.setValue(f"{key}/Default", value)
        for suffix in SUFFIXES:
            self._classes.setValue(f".{suffix}/OpenWithProgids/{_TABLE_ID}", "")
        self._refresh()

    def remove(self) -> None:
        self.entry.unlink(missing_ok=True)
        self._icon.unlink(missing_ok=True)
        self._classes.remove(_PROGRAM_ID)
        self._classes.remove(_TABLE_ID)
        for suffix in SUFFIXES:
            self._classes.remove(f".{suffix}/OpenWithProgids/{_TABLE_ID}")
        if self._classes.value(".pwb/Default") == _PROGRAM_ID:
            self._classes.remove(".pwb/Default")
        self._refresh()

    def _refresh(self) -> None:
        self._classes.sync()
        if self._classes.status() != QSettings.Status.NoError:
            raise OSError("the registry cannot be written to")
        if sys.platform == "win32":
            associations_changed = 0x08000000
            ctypes.windll.shell32.SHChangeNotify(associations_changed, 0, None, None)


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8", errors="surrogateescape")


def _save_icon(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if not application_icon().pixmap(256).save(str(file)):
        raise OSError(f"{file} cannot be written")


def _notify(*command: str | Path) -> None:
    """Have the desktop refresh a cache. One that lacks the tool keeps no such cache."""
    with suppress(FileNotFoundError):
        subprocess.run(command, capture_output=True)
