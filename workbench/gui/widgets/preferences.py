"""What is remembered between runs: the layout, the theme and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from workbench.registry.folders import user_folder

_MOST_RECENT = 10


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(name) for name in str(preferences().value("recent", "")).splitlines()]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))


def last_folder() -> Path:
    """Where file dialogs start."""
    return next((path.parent for path in recent_files() if path.parent.is_dir()), Path.cwd())
