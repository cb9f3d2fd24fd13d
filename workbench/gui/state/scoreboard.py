"""The scoreboard, which keeps every model's scores up to date with the document."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.evaluation.clusters.quality import cluster
from workbench.evaluation.features.importance import Importance
from workbench.evaluation.results import Results
from workbench.evaluation.scores import ModelScore
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.trials import scoring_work
from workbench.gui.state.session import Session
from workbench.jobs.errors import Cancelled, attempt
from workbench.jobs.scheduler import FOR_SCORES
from workbench.jobs.task import Task, Work
from workbench.models.request import FitRequest
from workbench.models.subsets.sample import sample_for

Works = dict[Hashable, Work[Any] | Exception]

# Scores that are replaced sooner than this are not worth greying out.
_LATE_AFTER_MS = 500
# Earlier fits are kept for undo, as far as their answers fit in this many cells.
_MOST_KEPT, _KEPT_CELLS = 200, 20_000_000


class Scoreboard(QObject):
    """The latest `results`, which are `is_stale` once they have been out of date for a while.

    Fits run in workers, and reductions on a thread, so that neither holds up the window. The
    classifiers of a large table are scored on a sample first, and only then on all the rows.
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
        self._scored: tuple[dict[Hashable, ModelScore], ...] = {}, {}
        # What is asked of the sample, and the whole table's work, which waits for that.
        self._first: Results | None = None
        self._held: Works = {}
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
        return self._when(lambda: self.is_complete)

    def when_ranked(self) -> Task[Results]:
        """A sample's ranking will do, since the whole table's may take hours."""

        def is_ranked() -> bool:
            return self.is_current and not self.results.ranked.pending

        return self._when(is_ranked)

    def _when(self, is_ready: Callable[[], bool]) -> Task[Results]:
        task = Task[Results]()

        def check() -> None:
            if is_ready():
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
        sample, request = self._first and self._first.sample, _any_classifier(new)
        self._first = new.on(sample) if sample and request and sample.stands_for(request) else None
        self._asked, self._held, wanted = new, {}, _keys(new) | _keys(self._first)
        self._forget_all()
        room = min(_MOST_KEPT, _KEPT_CELLS // (1 + len(new.data) * (2 + len(new.data.classes))))
        for age, key in enumerate([key for key in reversed(self._fits) if key not in wanted]):
            if self._fits[key].state != "done" or age >= room:
                self._fits.pop(key).abandon()
        self._tell_errors()
        # A model that has just been hidden must not linger, however long the others take.
        hidden = session.titles.keys() - names.keys()
        if new.data.key != old.data.key or hidden & self.results.names.keys():
            self._show(new)
        # Nothing may need fitting, as when a threshold is dragged.
        if _keys(new) <= self._fits.keys():
            self._gather()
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
        ready = [key for key, r in asked.requests.items() if r.fits_key not in waiting]
        # These never end. Their keys go once their plugins have loaded.
        self._fits |= {key: Task() for key in waiting}
        known = self._first

        def plan(_: object) -> tuple[Results | None, Works]:
            first = known or _on_a_sample(asked)
            requests = [
                r for each in (asked, first) if each for k, r in each.requests.items() if k in ready
            ]
            return first, {r.fits_key: attempt(_work_for, r) for r in requests}

        self.session.tasks.in_thread(plan, key=self).then(lambda made: self._start(asked, *made))

    def _start(self, asked: Results, first: Results | None, works: Works) -> None:
        if asked is not self._asked:
            return
        whole = {request.fits_key for request in asked.classifiers.values()} if first else set()
        # After an undo, the whole table's scores may all be at hand.
        if all(key in self._fits and self._fits[key].state == "done" for key in whole):
            works = {key: work for key, work in works.items() if key not in _keys(first)}
        works = {key: work for key, work in works.items() if key not in self._fits}
        self._first, self._held = first, {}
        for key, work in works.items():
            if key not in whole:
                pool = self.session.workers.samples if key in _keys(first) else None
                task = self.session.tasks.start(work, priority=FOR_SCORES, pool=pool)
                self._fits[key] = task.on_end(self._arrive)
        self._held = {key: work for key, work in works.items() if key in whole}
        self._gather()

    def _tasks(self, asked: Results | None) -> list[Task[Any]]:
        return [self._fits[key] for key in _keys(asked) if key in self._fits]

    def _release(self, first: Results, is_stopped: bool) -> None:
        """Start on all the rows, with the models that were quickest on the sample."""
        held, self._held = self._held, {}
        growth, priorities = len(self._asked.data) / len(first.data), {}
        for key, trials in self._outcomes(first).items():
            seconds = min(each.seconds for each in trials) if isinstance(trials, list) else 0
            priorities[self._asked.requests[key].fits_key] = FOR_SCORES + growth * seconds
        for fits in sorted(held, key=priorities.__getitem__):
            work = Cancelled() if is_stopped else held[fits]
            self._fits[fits] = self.session.tasks.start(work, priority=priorities[fits])
        for fits in held:
            self._fits[fits].on_end(self._arrive)
        self._gather()

    def _gather(self) -> None:
        self._forget_all()
        sampling = [task for task in self._tasks(self._first) if self._held or task.is_running]
        tasks = [*self._tasks(self._asked), *sampling]
        label = "Scoring a sample" if self._held else "Scoring"
        self._all = self.session.tasks.gather(tasks, label)
        self._arrive()

    def _outcomes(self, asked: Results) -> dict[str, Any]:
        tasks = {key: self._fits.get(each.fits_key) for key, each in asked.requests.items()}
        return {key: task and task.outcome for key, task in tasks.items()}

    def _become_late(self) -> None:
        self._is_late = True
        if not self.is_current and not self.is_stale:
            self.is_stale = True
            self.changed.emit()
        self._arrive()

    def _arrive(self) -> None:
        """Quick scores appear all together, and slow ones as they arrive."""
        asked, first = self._asked, self._first
        if not self._all:
            return
        if first and self._held and not any(task.is_running for task in self._tasks(first)):
            self._release(first, self._all.state == "cancelled")
            return
        outcomes, sampled = self._outcomes(asked), self._outcomes(first) if first else {}
        if self._is_late or None not in outcomes.values():
            scored = tuple(map(dict, self._scored))

            def reduce(_: object) -> Results:
                results = asked.given(outcomes, scored[0])
                return replace(results, first=first and first.given(sampled, scored[1]))

            def take(results: Results) -> None:
                self._scored = scored
                if asked is self._asked:
                    self._show(results)

            self.session.tasks.in_thread(reduce, key=(self, "reduce")).then(take)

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
        self.errors_changed.emit({k: error for k, error in current.items() if error is not None})


def _keys(asked: Results | None) -> set[Hashable]:
    return {request.fits_key for request in asked.requests.values()} if asked else set()


def _any_classifier(asked: Results) -> FitRequest | None:
    return next(iter(asked.classifiers.values()), None)


def _on_a_sample(asked: Results) -> Results | None:
    """None unless the table is large, and can be tested as it is asked to be."""
    request = _any_classifier(asked)
    if not request or isinstance(attempt(plan_splits, request), Exception):
        return None
    return asked.on(sample) if (sample := sample_for(request)) else None


def _work_for(request: FitRequest) -> Work[Any]:
    return request.work(cluster) if request.is_clusterer else scoring_work(request)
