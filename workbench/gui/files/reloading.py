"""Noticing that a table's file has changed, and reloading it when asked."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer

from workbench.data.reading.options import quoted
from workbench.gui.files.importing import Importer
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import finish_typing
from workbench.gui.widgets.file_dialogs import TABLES, ask_to_open
from workbench.gui.widgets.preferences import remember_file
from workbench.gui.widgets.shell import Shell
from workbench.jobs.signals import Signal
from workbench.project.inputs import Loaded, TableInput
from workbench.project.linking.links import FileState, Link, Watch
from workbench.project.reloading import Reloaded

# Polled, since the systems' own watchers miss network drives and lose a file that is replaced.
INTERVAL_MS = 1000

Step = tuple[str, Path]  # a dataset's key, and the file to read


class Reloader(QObject):
    """The watch on the files of the dataset and its test set, and the commands that reload them.

    Attributes:
        changed: `changed_links` or `outcome` may have.
        outcome: What the last reload changed, until the next edit, if that was more than rows.
    """

    def __init__(self, session: Session, shell: Shell, importer: Importer) -> None:
        super().__init__(shell.window)
        self._session, self._editor, self._window = session, session.editor, shell.window
        self._importer, self.changed = importer, Signal()
        self.outcome: list[str] = []
        self._watches: dict[str, Watch] = {}
        self._actions = (
            shell.action("Data/change", "Re&load", self._reload_in_use),
            shell.action("Data/change", "Rel&oad from…", self.reload_from),
            shell.action("Data/change", "For&get the file", self._forget),
        )
        self._timer = QTimer(self, interval=INTERVAL_MS)
        self._timer.timeout.connect(self._look)
        self._editor.opened.connect(self._watches.clear)
        self._editor.changed.connect(self._follow_edit)
        self._follow_edit()

    @property
    def changed_links(self) -> dict[str, Link]:
        watches = ((key, self._watches[key]) for key in self._editor.document.links_in_use)
        return {key: w.link for key, w in watches if w.state == "changed" and not w.is_dismissed}

    def dismiss(self) -> None:
        for key in self.changed_links:
            self._watches[key].is_dismissed = True
        self.outcome = []
        self.changed.emit()

    def _follow_edit(self) -> None:
        document, self.outcome = self._editor.document, []
        for key, link in (links := document.links_in_use).items():
            if key not in self._watches or not self._watches[key].is_of(link):
                self._watches[key] = Watch(link)
        for action in self._actions:
            action.setEnabled(document.active in links)
        if not links:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _look(self) -> None:
        """Each on a thread of its own, so that a drive that hangs holds up nothing else."""
        tasks = self._session.tasks
        for watch in map(self._watches.__getitem__, self._editor.document.links_in_use):
            if watch not in tasks.running and watch.link.path:
                take = partial(self._take_state, watch, watch.state)
                tasks.in_thread(watch.look, key=watch).then(take)

    def _take_state(self, watch: Watch, before: FileState | None, state: FileState | None) -> None:
        if state == before:
            return
        if state == "gone" and watch is self._watches.get(self._editor.document.active):
            text = f"{quoted(watch.link.name)} is no longer there. The project has its rows."
            self._editor.say(text, ("Reload from…", self.reload_from))
        self.changed.emit()

    def reload_changed(self) -> None:
        if steps := [(key, link.path) for key, link in self.changed_links.items() if link.path]:
            self._start(steps)

    def _reload_in_use(self) -> None:
        """The files are looked at afresh, since one may have been saved this very second."""
        document = self._editor.document
        links, own = document.links_in_use, document.links[document.active]

        def take(states: dict[str, FileState]) -> None:
            paths = ((key, links[key].path) for key in links if states[key] not in ("same", "gone"))
            if self._editor.document is not document:
                return
            if states[document.active] == "gone":
                self.reload_from()
            elif steps := [(key, path) for key, path in paths if path]:
                self._start(steps)
            else:
                self._editor.say(f"{quoted(own.name)} has not changed since it was read.")

        self._session.tasks.in_thread(
            lambda _: {key: link.state() for key, link in links.items()},
            f"Reading {own.name}",
            self,
        ).then(take)

    def reload_from(self) -> None:
        document = self._editor.document
        if link := document.links.get(document.active):
            title = f"Choose the table to take the place of {quoted(link.name)}"
            paths = ask_to_open(self._window, title, f"Tables ({TABLES})")
            if paths[1:]:
                self._editor.say("A dataset is read from one file. Choose just one.")
            elif paths:
                self._start([(document.active, paths[0])])

    def _forget(self) -> None:
        document = self._editor.document
        name = quoted(document.links[document.active].name)
        self._editor.edit("forgetting the file", document.with_link(document.active, None))
        self._editor.say(f"The dataset keeps its rows, and is no longer tied to {name}.")

    def _start(self, steps: Sequence[Step]) -> None:
        finish_typing(self._window)
        self._read(steps, [])

    def _read(self, steps: Sequence[Step], done: list[Reloaded]) -> None:
        editor, history = self._editor, self._editor.history
        key, path = steps[len(done)]
        old, link = editor.document.find_dataset(key), editor.document.links.get(key)
        if not (old and link):
            return

        def take(loaded: Loaded) -> None:
            assert loaded.reloaded
            document, read = editor.document, [*done, loaded.reloaded]
            now = document.links.get(key)
            if editor.history is not history or not now or now.content != link.content:
                return  # It was closed or untied, or an earlier click has done the work.
            if any(document.find_dataset(each.old.key) is not each.old for each in read):
                self._read(steps, [])  # What was edited meanwhile must be carried over too.
            elif len(read) < len(steps):
                self._read(steps, read)
            else:
                self._put_in(read)

        self._importer.read(TableInput(path, link.options, replaces=(old, link)), take)

    def _put_in(self, read: list[Reloaded]) -> None:
        editor, viewer = self._editor, self._session.viewer
        document, sentences = editor.document, []
        for each in read:
            document = each.put_in(document)
            sentences += [each.summary, *each.changes]
            if each.loses_edits:
                kept = quoted(document.datasets[-1].name)
                sentences.append(f"Your edits are not in the file. They stay in {kept}.")
            if each.link and each.link.path:
                remember_file(each.link.path)
        editor.edit("reload", document)
        viewer.reveal(np.arange(len(editor.dataset)))
        if len(sentences) > len(read):
            self.outcome = sentences
            self.changed.emit()
        else:
            editor.say(" ".join(sentences))
