"""A copy of unsaved work that outlives a crash. Each window has its own, under a lock."""

import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from workbench.data.dataset import new_key
from workbench.gui.state.session import Session
from workbench.jobs.task import Task
from workbench.project.document import Document, ViewState
from workbench.project.saved import SavedFile
from workbench.registry.folders import user_folder

INTERVAL_MS = 2000


@dataclass(frozen=True)
class Autosaved:
    """A project file, with a lock beside it. Its zip comment names the file that it came from."""

    file: Path

    @property
    def origin(self) -> SavedFile | None:
        with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
            with zipfile.ZipFile(self.file) as archive:
                path, digest = json.loads(archive.comment)
            return SavedFile(Path(path), digest)
        return None

    def lock(self) -> QLockFile | None:
        """None while a living window holds it."""
        lock = QLockFile(str(self.file.with_suffix(".lock")))
        # A lock is stale when its process has gone, and never merely for being old.
        lock.setStaleLockTime(0)
        return lock if lock.tryLock(0) else None


def orphans() -> list[Autosaved]:
    """Work left by windows that did not close, newest first."""
    files = (user_folder() / "autosave").glob("*.pwb")
    found = [Autosaved(file) for file in files if Autosaved(file).lock()]
    return sorted(found, key=lambda each: each.file.stat().st_mtime, reverse=True)


class Autosave(QObject):
    """The writer of one window's copy.

    Attributes:
        private_key: A dataset of a script's. Until its project has a file, no copy is written.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._own = Autosaved(user_folder() / "autosave" / f"{new_key()}.pwb")
        self._lock: QLockFile | None = None
        self._writer: Task[None] | None = None
        self._has_warned = self._is_stopped = False
        self.private_key = ""
        self._timer = QTimer(self, singleShot=True, interval=INTERVAL_MS)
        self._timer.timeout.connect(self.save_now)
        session.editor.saved_changed.connect(self._schedule)
        session.editor.opened.connect(self.discard)

    def adopt(self, orphan: Autosaved, lock: QLockFile) -> None:
        """Carry on in the recovered file, so that the work is on disk at every moment."""
        self.discard()
        self._own, self._lock = orphan, lock

    def discard(self) -> None:
        """The work was saved or given up."""
        self._timer.stop()
        self._wait()
        if self._lock:
            self._own.file.unlink(missing_ok=True)
            self._lock.unlock()
            self._lock = None

    def stop(self) -> None:
        self._is_stopped = True
        self.discard()

    def flush(self) -> None:
        """Return once the work is on disk, as the program may be about to end."""
        self._wait()
        self.save_now()
        self._wait()

    def hurry(self) -> None:
        if self._timer.isActive():
            self.save_now()

    def _wait(self) -> None:
        if self._writer:
            self._writer.join(None)
            self._writer = None

    def _schedule(self) -> None:
        # Not restarted by each change, or steady drawing would put it off for ever.
        if not self._timer.isActive():
            self._timer.start()

    def save_now(self) -> None:
        editor, view = self._session.editor, self._session.viewer.whole_state
        self._timer.stop()
        lesson_steps = editor.document.lesson.steps if editor.document.lesson else ()
        documents = editor.document, *(step.scene.document for step in lesson_steps)
        is_private = not editor.file and any(d.find_dataset(self.private_key) for d in documents)
        if self._writer and self._writer.is_running:
            self._schedule()
        elif self._is_stopped or is_private or not editor.is_modified:
            self.discard()
        else:
            write = partial(self._write, editor.document, view, editor.file)
            self._writer = task = self._session.tasks.in_thread(lambda _: write())
            task.on_end(lambda: self._written(task.error))

    def _write(self, document: Document, view: ViewState, origin: SavedFile | None) -> None:
        from workbench.project.storage import save_project

        self._own.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = self._lock or self._own.lock()
        comment = json.dumps([str(origin.path), origin.digest]) if origin else ""
        save_project(
            self._own.file, document, view, self._session.plugins.catalog, comment.encode()
        )

    def _written(self, error: Exception | None) -> None:
        if error:
            self._schedule()
            if not self._has_warned:
                self._session.editor.say(
                    f"Autosave is not working, so save your work yourself. {error}"
                )
        self._has_warned = bool(error)
