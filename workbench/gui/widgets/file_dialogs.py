"""Asking for a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.data.reading.files import ALL_SUFFIXES
from workbench.gui.widgets.preferences import last_folder

TABLES = " ".join(f"*.{suffix}" for suffix in ALL_SUFFIXES)


def ask_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(
        parent, title, str(last_folder()), f"{kinds};;All files (*)"
    )
    return [Path(name) for name in names]


def ask_for_folder(parent: QWidget, title: str) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, title, str(last_folder()))
    return [Path(name)] if name else []


def ask_to_save(
    parent: QWidget, title: str, name: str, kinds: Sequence[tuple[str, str]]
) -> Path | None:
    """`kinds` are (description, suffix) pairs.

    The dialog adds the suffix itself, so that it asks before replacing the very file we will write.
    """
    filters = {f"{description} (*.{suffix})": suffix for description, suffix in kinds}
    dialog = QFileDialog(parent, title, str(last_folder()), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(kinds[0][1])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name) + f".{kinds[0][1]}")
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
