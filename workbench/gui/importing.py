"""Bringing tables, samples and simulated data into the project."""

from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from workbench.gui.session import Session


class Importer:
    def __init__(self, session: Session, window: QWidget) -> None:
        self._session, self._window = session, window

    def open_table(self, path: Path) -> None:
        from workbench.data.reading import read_table

        self._session.add_dataset("open", read_table(path))

    def paste(self) -> None:
        pass

    def fill_add_menu(self, menu: QMenu) -> None:
        pass
