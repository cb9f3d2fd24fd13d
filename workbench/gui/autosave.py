"""A copy of unsaved work that outlives a crash. Each window has its own, under a lock."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QLockFile, QObject, QTimer

from workbench.data.dataset import new_key
from workbench.engine.folders import user_folder
from workbench.gui.session import Session
from workbench.project.document import Document, View

INTERVAL_MS = 2000


@dataclass(frozen=True)
class Autosaved:
    """`file` is the project. Beside it are its lock, and the path that it was opened from."""

    file: Path

    @property
    def origin_file(self) -> Path:
        return self.file.with_suffix(".origin")

    @property
    def origin(self) -> Path | None:
        name = self.origin_file.read_text("utf-8") if self.origin_file.exists() else ""
        return Path(name) if name else None

    def lock(self) -> QLockFile | None:
        """None while a living window holds it."""
        lock = QLockFile(str(self.file.with_suffix(".lock")))
        # A lock is stale when its process has gone, and never merely for being old.
        lock.setStaleLockTime(0)
        return lock if lock.tryLock(0) else None

    def delete(self) -> None:
        self.file.unlink(missing_ok=True)
        self.origin_file.unlink(missing_ok=True)


def orphans() -> list[Autosaved]:
    """Work left by windows that did not close, newest first."""
    files = (user_folder() / "autosave").glob("*.pwb")
    found = [Autosaved(file) for file in files if Autosaved(file).lock()]
    return sorted(found, key=lambda each: each.file.stat().st_mtime, reverse=True)


class Autosave(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._own = Autosaved(user_folder() / "autosave" / f"{new_key()}.pwb")
        self._lock: QLockFile | None = None
        self._writer: Thread | None = None
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=INTERVAL_MS)
        self._timer.timeout.connect(self.save_now)
        session.saved_state_changed.connect(self._schedule)

    def adopt(self, orphan: Autosaved, lock: QLockFile) -> None:
        """Carry on in the recovered file, so that the work is on disk at every moment."""
        self.close()
        self._own, self._lock = orphan, lock

    def close(self) -> None:
        """The work was saved or given up."""
        self._timer.stop()
        if self._writer:
            self._writer.join()
        if self._lock:
            self._own.delete()
            self._lock.unlock()
            self._lock = None

    def _schedule(self) -> None:
        # Not restarted by each change, or steady drawing would put it off for ever.
        if not self._timer.isActive():
            self._timer.start()

    def save_now(self) -> None:
        session = self._session
        if self._writer and self._writer.is_alive():
            self._schedule()
        elif not session.is_modified:
            self.close()
        else:
            write = partial(self._write, session.document, session.view, session.path)
            self._writer = session.courier.in_background(write, self._written)

    def _write(self, document: Document, view: View, origin: Path | None) -> None:
        from workbench.project.storage import save_project

        self._own.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = self._lock or self._own.lock()
        save_project(self._own.file, document, view)
        self._own.origin_file.write_text(str(origin or ""), "utf-8")

    def _written(self, error: Exception | None) -> None:
        if error:
            self._schedule()
            if not self._has_warned:
                self._session.say(f"Autosave is not working, so save your work yourself. {error}")
        self._has_warned = bool(error)
