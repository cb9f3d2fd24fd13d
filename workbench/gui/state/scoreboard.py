"""The scoreboard, which keeps every model's scores up to date with the document."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.evaluation.clusters.quality import cluster
from workbench.evaluation.features.importance import Importance
from workbench.evaluation.results import Results
from workbench.evaluation.scores import ModelScore
from workbench.evaluation.trials import scoring_work
from workbench.gui.state.session import Session
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import FOR_SCORES
from workbench.jobs.task import Task, Work
from workbench.models.request import FitRequest

# Scores that are replaced sooner than this are not worth greying out.
_LATE_AFTER_MS = 500
# Earlier fits are kept for undo, as far as their answers fit in this many cells.
_MOST_KEPT, _KEPT_CELLS = 200, 20_000_000


class Scoreboard(QObject):
    """The latest `results`, which are `is_stale` once they have been out of date for a while.

    Fits run in workers, and reductions on a thread, so that neither holds up the window.
    """

    changed = Signal()
    errors_changed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._asked = session, Results(session.editor.dataset, {}, {})
        self.results, self.is_stale = self._asked, False
        # By `fits_key`. The Features tab finds them, and the report uses them too.
        self.importances: dict[Hashable, Importance] = {}
        self._fits: dict[Hashable, Task[Any]] = {}
        self._scored: dict[Hashable, ModelScore] = {}
        self._all: Task[Any] | None = None
        self._is_late = False
        self._lateness = QTimer(self, singleShot=True, interval=_LATE_AFTER_MS)
        self._lateness.timeout.connect(self._become_late)
        for signal in (session.editor.changed, session.plugins.changed):
            signal.connect(self._follow)
        session.settled.connect(self._plan)
        self._follow()
        self._plan()

    @property
    def is_current(self) -> bool:
        return self.results.answers(self._asked)

    @property
    def is_complete(self) -> bool:
        return self.is_current and not self.results.pending

    @property
    def was_stopped(self) -> bool:
        return any(task.state == "cancelled" for task in self._fits.values())

    def resume(self) -> None:
        self._fits = {key: task for key, task in self._fits.items() if task.state != "cancelled"}
        self._all, self._is_late = None, True
        self.results = replace(self.results, pending=self._asked.pending)
        self._plan()

    def when_complete(self) -> Task[Results]:
        task = Task[Results]()

        def check() -> None:
            if self.is_complete:
                self.changed.disconnect(check)
                task.end(self.results)

        self.changed.connect(check)
        check()
        return task

    def _follow(self) -> None:
        """Drop the work that an edit made useless. New work waits until the edits pause."""
        session, old = self.session, self._asked
        names = {key: session.titles[key] for key in session.requests}
        new = Results(session.editor.dataset, session.requests, names, frozenset(names))
        if new.answers(old):
            return
        self._asked, wanted = new, {request.fits_key for request in new.requests.values()}
        self._forget_all()
        room = min(_MOST_KEPT, _KEPT_CELLS // (1 + len(new.data) * (2 + len(new.data.classes))))
        for age, key in enumerate([key for key in reversed(self._fits) if key not in wanted]):
            if self._fits[key].state != "done" or age >= room:
                self._fits.pop(key).abandon()
        self._tell_errors()
        # A model that has just been hidden must not linger, however long the others take.
        if new.data.key != old.data.key or self.results.names.keys() & session.titles.keys() - set(
            names
        ):
            self._show(new)
        if wanted <= self._fits.keys():  # Nothing needs fitting, as when a threshold is dragged.
            self._gather(wanted)
        if self._is_late:
            self._become_late()
        elif not self._lateness.isActive():
            self._lateness.start()

    def _forget_all(self) -> None:
        if self._all:
            self._all.end(())
        self._all = None

    def _plan(self) -> None:
        """Making the splits of a large table takes a moment too."""
        asked, plugins = self._asked, self.session.plugins
        waiting = {r.fits_key for r in asked.requests.values() if plugins.awaits(r.spec)}
        ready = [r for r in asked.requests.values() if r.fits_key not in waiting]
        # These never end. Their keys go once their plugins have loaded.
        self._fits |= {key: Task() for key in waiting}
        works = self.session.tasks.in_thread(
            lambda _: {r.fits_key: attempt(_work_for, r) for r in ready}, key=self
        )
        works.then(partial(self._start, asked))

    def _start(self, asked: Results, works: dict[Hashable, Work[Any] | Exception]) -> None:
        if asked is not self._asked:
            return
        for key, work in works.items():
            if key not in self._fits:
                task = self.session.tasks.start(work, priority=FOR_SCORES)
                self._fits[key] = task.on_end(self._arrive)
        self._gather({request.fits_key for request in asked.requests.values()})

    def _gather(self, keys: Iterable[Hashable]) -> None:
        self._forget_all()
        self._all = self.session.tasks.gather([self._fits[key] for key in keys], "Scoring")
        self._arrive()

    def _become_late(self) -> None:
        self._is_late = True
        if not self.is_current and not self.is_stale:
            self.is_stale = True
            self.changed.emit()
        self._arrive()

    def _arrive(self) -> None:
        """Quick scores appear all together, and slow ones as they arrive."""
        asked = self._asked
        if not self._all:
            return
        outcomes = {key: self._fits[r.fits_key].outcome for key, r in asked.requests.items()}
        if self._is_late or None not in outcomes.values():
            scored = dict(self._scored)

            def take(results: Results) -> None:
                self._scored = scored
                if asked is self._asked:
                    self._show(results)

            reduce = partial(asked.given, outcomes, scored)
            self.session.tasks.in_thread(lambda _: reduce(), key=(self, "reduce")).then(take)

    def _show(self, results: Results) -> None:
        self.results, self.is_stale = results, False
        if not results.pending:
            self._lateness.stop()
            self._is_late = False
        self._tell_errors()
        self.changed.emit()

    def _tell_errors(self) -> None:
        shown, wanted = self.results, self._asked.requests
        current = {
            k: s.error for k, s in shown.scores.items() if shown.requests[k] == wanted.get(k)
        }
        self.errors_changed.emit(
            {key: error for key, error in current.items() if error is not None}
        )


def _work_for(request: FitRequest) -> Work[Any]:
    return request.work(cluster) if request.is_clusterer else scoring_work(request)
