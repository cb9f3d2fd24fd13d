"""Opening, saving and recovering projects, with a question before any work is dropped."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.data.errors import InputError
from workbench.gui.autosave import Autosave, Autosaved, orphans
from workbench.gui.file_dialogs import ask_to_save
from workbench.gui.preferences import remember_file
from workbench.gui.session import Session
from workbench.gui.widgets import message_box, tell
from workbench.project.document import Document, View

Button = QMessageBox.StandardButton


class Projects:
    def __init__(self, session: Session, window: QWidget) -> None:
        self._session, self._window = session, window
        self.autosave = Autosave(session)

    @property
    def name(self) -> str:
        session, lesson = self._session, self._session.document.lesson
        if session.path:
            return session.path.stem
        return lesson.title if lesson else session.dataset.name

    def may_drop_work(self) -> bool:
        if not self._session.is_modified:
            return True
        box = message_box(self._window, "Unsaved work", f"Save the changes to “{self.name}”?")
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        answer = box.exec()
        return self.save() if answer == Button.Save else answer == Button.Discard

    def start(self, document: Document, view: View | None = None) -> bool:
        """Replace the project with one that has no file yet."""
        if agreed := self.may_drop_work():
            self._session.open(document, view)
        return agreed

    def open(self, path: Path) -> None:
        # The question comes first, because answering Save may rewrite this very file.
        if self.may_drop_work() and (loaded := self._load(path)):
            self._session.open(*loaded, path.absolute())
            remember_file(path)

    def _load(self, path: Path) -> tuple[Document, View] | None:
        from workbench.project.storage import load_project_and_view

        try:
            return load_project_and_view(path)
        except InputError as error:
            tell(self._window, "Cannot open the project", str(error))
            return None

    def save(self) -> bool:
        return self._write(self._session.path) if self._session.path else self.save_as()

    def save_as(self) -> bool:
        path = ask_to_save(self._window, "Save the project", self.name, [("Project", "pwb")])
        return bool(path and self._write(path))

    def _write(self, path: Path) -> bool:
        from workbench.project.storage import save_project

        try:
            save_project(path, self._session.document, self._session.view)
        except InputError as error:
            advice = "Your work is still open. Use Save As to put it somewhere else."
            tell(self._window, "Cannot save the project", f"{error}\n\n{advice}")
            return False
        self._session.mark_saved(path)
        remember_file(path)
        self._session.say(f"Saved {path.name}.")
        return True

    def offer_recovery(self, window_is_free: bool) -> None:
        """The newest work that a crash left comes back by itself. Any other is offered."""
        found = orphans()
        if found and window_is_free:
            self.recover(found.pop(0))
        for orphan in found:
            offer = "Recover it", partial(self.recover, orphan)
            text = f"A window closed with unsaved work ({describe(orphan)})."
            self._session.say(text, offer, lasting=True)

    def recover(self, orphan: Autosaved) -> None:
        if not self.may_drop_work():
            return
        if not (lock := orphan.lock()) or not orphan.file.exists():
            self._session.say("Another window has already recovered that work.")
        elif loaded := self._load(orphan.file):
            self._session.open(*loaded)
            self._session.mark_saved(orphan.origin, saved=False)
            self.autosave.adopt(orphan, lock)
            self._session.say("Recovered the work that was unsaved when the program last stopped.")


def describe(orphan: Autosaved) -> str:
    when = datetime.fromtimestamp(orphan.file.stat().st_mtime)
    return f"{orphan.origin.stem if orphan.origin else 'untitled'}, {when:%d %b %H:%M}"
