"""Files that were dropped in to be classified, and each model's answers for them."""

from typing import TYPE_CHECKING

from workbench.api.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.jobs.task import Task, Work
from workbench.models.request import FitRequest
from workbench.pictures.newcomers import Newcomers, bounds_with, place
from workbench.pictures.scatter import Scatter
from workbench.project.viewer import Viewer

if TYPE_CHECKING:
    from workbench.evaluation.predictions import Predictions


class NewFiles:
    """The new files, kept outside the document so that no model or saved project has them.

    Attributes:
        changed: The rows or an answer.
        answered: Every model that is shown has answered or failed, for the first time.
    """

    def __init__(self, viewer: Viewer, tasks: Scheduler) -> None:
        self._viewer, self._tasks = viewer, tasks
        self.changed, self.answered = Signal(), Signal()
        self.data: Dataset | None = None
        self._owner, self._is_announced = "", False
        self._requests: dict[str, FitRequest] = {}
        self._asked: dict[str, tuple[FitRequest, Task[Predictions]]] = {}
        self._placed: tuple[Scatter, Floats] | None = None
        viewer.editor.opened.connect(self.clear)

    def show(self, data: Dataset) -> None:
        self.clear()
        viewer = self._viewer
        self.data, self._owner, self._is_announced = data, viewer.editor.dataset.key, False
        viewer.set_bounds(bounds_with(viewer.bounds, self._positions(data)))
        self.ask()
        self.changed.emit()

    def clear(self) -> None:
        if self.data:
            self.data, self._placed = None, None
            self._drop(list(self._asked))
            self.changed.emit()

    def follow(self, requests: dict[str, FitRequest]) -> None:
        """Outdated answers go at once. `ask` gets new ones, when the edits pause."""
        self._requests = requests
        if self._owner != self._viewer.editor.dataset.key:
            self.clear()
        self._drop([key for key, (old, _) in self._asked.items() if requests.get(key) != old])

    def _drop(self, keys: list[str]) -> None:
        for _, task in [self._asked.pop(key) for key in keys]:
            task.abandon()

    def ask(self) -> None:
        if not (data := self.data):
            return
        shown = [entry.key for entry in self._viewer.editor.document.models if entry.shown]
        started = []
        for key in shown:
            if key not in self._asked and (request := self._requests.get(key)):
                started.append(self._tasks.start(attempt(self._work, request, data)))
                self._asked[key] = request, started[-1]
        for task in started:
            task.on_end(self._take)
        if not shown:
            self._take()

    @staticmethod
    def _work(request: FitRequest, data: Dataset) -> "Work[Predictions]":
        from workbench.evaluation.predictions import prediction_work

        return prediction_work(request, with_derived(data, request.data))

    def _take(self) -> None:
        self.changed.emit()
        is_busy = any(task.is_running for _, task in self._asked.values())
        if self.data and not is_busy and not self._is_announced:
            self._is_announced = True
            self.answered.emit()

    @property
    def answers(self) -> "dict[str, Predictions]":
        """By the key of each model that has a current answer."""
        return {key: task.result for key, (_, task) in self._asked.items() if task.state == "done"}

    def _positions(self, data: Dataset) -> Floats:
        scatter = self._viewer.scatter
        if not self._placed or self._placed[0] is not scatter:
            self._placed = scatter, place(data, scatter)
        return self._placed[1]

    def shown_by(self, model: str | None) -> Newcomers | None:
        if not self.data:
            return None
        found = self.answers.get(model or "")
        return Newcomers(self.data, self._positions(self.data), found.decisions if found else None)
