"""Opening, saving and recovering projects, with a question before any work is dropped."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox

from workbench.data.errors import InputError
from workbench.gui.files.autosave import Autosave, Autosaved, orphans
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import finish_typing, message_box, tell
from workbench.gui.widgets.file_dialogs import ask_to_save
from workbench.gui.widgets.preferences import remember_file
from workbench.gui.widgets.shell import Shell
from workbench.project import steps
from workbench.project.document import Document, ViewState
from workbench.project.saved import SavedFile

if TYPE_CHECKING:
    from workbench.project.lessons import LessonRecipe

Button, Key = QMessageBox.StandardButton, QKeySequence.StandardKey


class Projects:
    """The commands that start, open, save and recover projects."""

    def __init__(self, session: Session, shell: Shell) -> None:
        self._session, self._editor, self._window = session, session.editor, shell.window
        shell.action("File/open", "&New project", lambda: self.start(Document.new()), Key.New)
        shell.action("File/save", "&Save", self.save, Key.Save)
        shell.action("File/save", "Save &as…", self.save_as, Key.SaveAs)
        self.autosave = Autosave(session)

    @property
    def name(self) -> str:
        editor, lesson = self._editor, self._editor.document.lesson
        if editor.file:
            return editor.file.path.stem
        return (lesson and lesson.title) or editor.dataset.name

    def may_drop_work(self) -> bool:
        finish_typing(self._window)
        if not self._editor.is_modified:
            return True
        box = message_box(self._window, "Unsaved work", f"Save the changes to “{self.name}”?")
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        answer = box.exec()
        return self.save() if answer == Button.Save else answer == Button.Discard

    def start(self, document: Document, view: ViewState | None = None) -> bool:
        """Replace the project with one that has no file yet."""
        if agreed := self.may_drop_work():
            self._editor.open(document, view)
        return agreed

    def start_lesson(self, recipe: "LessonRecipe") -> bool:
        """It returns whether the lesson is open, or on its way."""

        def refuse(error: Exception) -> None:
            tell(self._window, "Cannot open the lesson", str(error))

        opening = partial(recipe.open, self._session.plugins.catalog, 0)
        if recipe.is_slow:
            task = self._session.tasks.in_thread(opening, "Measuring the lesson's files", "lesson")
            task.then(lambda opened: self.start(*opened), refuse)
            return True
        try:
            return self.start(*opening())
        except InputError as error:
            refuse(error)
            return False

    def open(self, path: Path) -> None:
        from workbench.project.storage import load_project

        # The question comes first, because answering Save may rewrite this very file.
        if not self.may_drop_work():
            return
        try:
            file, opening = SavedFile.at(path), steps.opening(*load_project(path))
            self._editor.open(opening.document, opening.view, file)
            remember_file(path)
        except InputError as error:
            tell(self._window, "Cannot open the project", str(error))

    def save(self) -> bool:
        finish_typing(self._window)
        file = self._editor.file
        return self._write(file.path) if file else self.save_as()

    def save_as(self) -> bool:
        finish_typing(self._window)
        path = ask_to_save(self._window, "Save the project", self.name, [("Project", "pwb")])
        return bool(path and self._write(path))

    def _settle_conflict(self, file: SavedFile) -> Path | None:
        """Where to save, now that something else has changed the project's own file."""
        beside = file.free_path()
        box = message_box(
            self._window,
            "The file has changed",
            f"“{file.path.name}” has been saved from somewhere else since this work began.\n\n"
            f"Keep both saves this work as “{beside.name}”. Replace loses the other changes.",
        )
        both = box.addButton("&Keep both", QMessageBox.ButtonRole.AcceptRole)
        overwrite = box.addButton("&Replace", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(Button.Cancel)
        box.setDefaultButton(both)
        chosen: list[Path] = []
        both.clicked.connect(lambda: chosen.append(beside))
        overwrite.clicked.connect(lambda: chosen.append(file.path))
        box.exec()
        return chosen[0] if chosen else None

    def _write(self, path: Path) -> bool:
        from workbench.project.storage import save_project

        session, own = self._session, self._editor.file
        if own and own.has_changed and path.exists() and path.samefile(own.path):
            if not (settled := self._settle_conflict(own)):
                return False
            path = settled
        try:
            save_project(
                path, self._editor.document, session.viewer.whole_state, session.plugins.catalog
            )
        except InputError as error:
            advice = "Your work is still open. Use Save As to put it somewhere else."
            tell(self._window, "Cannot save the project", f"{error}\n\n{advice}")
            return False
        self._editor.mark_saved(SavedFile.at(path))
        self.autosave.discard()
        remember_file(path)
        self._editor.say(f"Saved {path.name}.")
        return True

    def offer_recovery(self, window_is_free: bool) -> None:
        """The newest work that a crash left comes back by itself. Any other is offered."""
        for orphan in orphans():
            if window_is_free:
                window_is_free = not self.recover(orphan)
            else:
                offer = "Recover it", partial(self.recover, orphan)
                text = f"A window closed with unsaved work ({describe(orphan)})."
                self._editor.say(text, offer, lasting=True)

    def recover(self, orphan: Autosaved) -> bool:
        from workbench.project.storage import Damaged, load_project

        if not (lock := orphan.lock()) or not orphan.file.exists():
            self._editor.say("Another window has already recovered that work.")
            return False
        try:
            loaded = load_project(orphan.file)
        except Damaged:
            aside = orphan.file.replace(orphan.file.with_suffix(".damaged"))
            self._editor.say(f"An autosave was damaged, and is set aside as {aside}.")
            return False
        except InputError as error:
            self._editor.say(f"An autosave was not recovered. {error}")
            return False
        if not self.may_drop_work():
            return False
        self._editor.open(*loaded)
        self._editor.mark_saved(origin := orphan.origin, saved=False)
        self.autosave.adopt(orphan, lock)
        text = "Recovered the work that was unsaved when the program stopped."
        if origin and origin.has_changed:
            text += f" It is older than {origin.path.name}, which has been saved since."
        self._editor.say(text)
        return True


def describe(orphan: Autosaved) -> str:
    when, origin = datetime.fromtimestamp(orphan.file.stat().st_mtime), orphan.origin
    return f"{origin.path.stem if origin else 'untitled'}, {when:%d %b %H:%M}"
