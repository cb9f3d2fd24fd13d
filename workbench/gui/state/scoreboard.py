"""Keeping every model's scores up to date with the document."""

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.data.errors import InputError
from workbench.evaluation.scores import ModelScore
from workbench.evaluation.splits import SplitPlan
from workbench.gui.results.questions import Question, Results, results_of, work_for
from workbench.gui.results.runs import Run, share_done
from workbench.gui.state.session import Session
from workbench.models.decisions import DecisionRule

# Scores that are replaced sooner than this are not worth greying out.
_LATE_AFTER_MS = 500


class Scoreboard(QObject):
    """Fits run in workers, and reductions on a thread, so that neither holds up the window.

    Attributes:
        results: The latest to be shown. They may answer an earlier question.
        is_stale: Whether they have been out of date for long enough to notice.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._question = Question.of(session)
        self.results, self.is_stale = Results(self._question), False
        self._runs: dict[str, Run] = {}
        self._scored: dict[tuple[Run, DecisionRule], ModelScore] = {}
        self._planned: tuple[Question, SplitPlan | InputError] | None = None
        self._reducing, self._reduce_again, self._ended = False, False, 0
        self._is_late = False
        self._lateness = QTimer(self, singleShot=True, interval=_LATE_AFTER_MS)
        self._lateness.timeout.connect(self._become_late)
        session.changed.connect(self._follow)
        session.catalog_changed.connect(self._follow)
        session.settled.connect(self._plan)
        if session.is_settled:
            self._plan()

    @property
    def is_current(self) -> bool:
        return self.results.question == self._question

    @property
    def is_complete(self) -> bool:
        return self.is_current and bool(self._planned) and not self.results.pending

    @property
    def was_stopped(self) -> bool:
        return any(run.was_stopped for run in self._runs.values())

    def stop(self) -> None:
        for run in self._runs.values():
            run.stop()

    def resume(self) -> None:
        self._runs = {key: run for key, run in self._runs.items() if not run.was_stopped}
        self._is_late = True
        self._plan()

    def _follow(self) -> None:
        """Drop the work that an edit made useless. New work waits until the edits pause."""
        old, new = self._question, Question.of(self.session)
        if new == old:
            return
        for key in list(self._runs):
            if new.setting != old.setting or new.specs.get(key) != old.specs[key]:
                self._runs.pop(key).abandon()
        self._question, self._planned = new, None
        errors = self.session.test_errors if new.rule == old.rule else {}
        self.session.set_test_errors({key: errors[key] for key in self._runs if key in errors})
        if new.setting.data.key != old.setting.data.key:
            self._show(Results(new, pending=frozenset(new.specs)))
        if not self._is_late and not self._lateness.isActive():
            self._lateness.start()
        if self._is_late:
            self._become_late()

    def _plan(self) -> None:
        question, catalog = self._question, self._question.setting.catalog
        known = all(spec.algorithm in catalog.algorithms for spec in question.specs.values())
        if known or self.session.catalog_complete:
            self.session.courier.in_background(
                question.setting.plan, lambda plan: self._start(question, plan)
            )

    def _start(self, question: Question, plan: SplitPlan | Exception) -> None:
        if not isinstance(plan, SplitPlan | InputError):
            raise plan
        if question != self._question:
            return
        self._planned = question, plan
        for key, spec in question.specs.items():
            if key not in self._runs:
                work = work_for(spec, question.setting, plan)
                self._runs[key] = Run(self.session.jobs, work, self._progressed)
        self._ended = -1
        self._progressed()

    def _progressed(self) -> None:
        runs = list(self._runs.values())
        ended = sum(run.outcome is not None for run in runs)
        if ended == len(runs):
            self.session.activity.clear(self)
        elif self._is_late:
            self.session.activity.show(self, "Scoring", share_done(runs), self.stop)
        # Quick scores appear all together, and slow ones as they arrive.
        if ended != self._ended and (self._is_late or ended == len(runs)):
            self._ended = ended
            self._reduce()

    def _become_late(self) -> None:
        self._is_late, self._ended = True, -1
        if not self.is_current and not self.is_stale:
            self.is_stale = True
            self.changed.emit()
        self._progressed()

    def _reduce(self) -> None:
        self._reduce_again = self._reducing
        if self._reducing or not self._planned:
            return
        (question, plan), scored = self._planned, self._scored
        runs = {key: (run, run.outcome) for key, run in self._runs.items()}
        self._reducing = True
        self.session.courier.in_background(
            lambda: results_of(question, plan, runs, scored), self._reduced
        )

    def _reduced(self, results: Results | Exception) -> None:
        self._reducing = False
        if isinstance(results, Exception):
            raise results
        if results.question == self._question:
            self._show(results)
        if self._reduce_again:
            self._reduce()

    def _show(self, results: Results) -> None:
        self.results, self.is_stale = results, False
        if not results.pending:
            self._lateness.stop()
            self._is_late = False
        errors = {key: s.error for key, s in results.scores.items() if s.error is not None}
        self.session.set_test_errors(errors)
        self.changed.emit()
