"""scikit-learn's estimators in the window, which a worker describes once one is wanted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from workbench.jobs.pool import WorkerPool
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.jobs.task import Task, Work
from workbench.registry.catalog import AlgorithmInfo, Catalog, PluginFailure
from workbench.registry.estimators.names import SKLEARN, sklearn_ids
from workbench.registry.scikit import describe_sklearn


class ScikitEstimators:
    """The estimators, which have `arrived` all at once, so that the catalog changes only once."""

    def __init__(self, tasks: Scheduler) -> None:
        self._tasks, self.arrived = tasks, Signal()
        self._task: Task[Mapping[str, AlgorithmInfo]] | None = None

    @property
    def is_loading(self) -> bool:
        return bool(self._task and self._task.is_running)

    def load_for(self, specs: Iterable[object]) -> None:
        if not self._task and sklearn_ids(specs):
            self.load()

    def load(self, then: Callable[[], object] = lambda: None) -> None:
        """Call `then` once they are in the catalog. A load that failed is tried again."""
        if not self._task or self._task.error:
            # A worker of its own, since the others may be busy with long fits.
            pool, work = WorkerPool(1), Work[Mapping[str, AlgorithmInfo]]([describe_sklearn])
            self._task = self._tasks.start(work, "Loading scikit-learn's models", pool=pool)
            self._task.on_end(pool.close).on_end(self.arrived.emit)
        task = self._task
        task.on_end(lambda: None if task.error else then())

    def added_to(self, catalog: Catalog) -> Catalog:
        # An empty catalog tells the window that the built-ins have yet to come.
        if not self._task or self._task.is_running or not catalog.algorithms:
            return catalog
        if error := self._task.error:
            failure = PluginFailure(SKLEARN, str(error), getattr(error, "details", ""))
            return replace(catalog, failures=(*catalog.failures, failure))
        return replace(catalog, algorithms={**catalog.algorithms, **self._task.result})
