"""The window's worker processes."""

from collections.abc import Hashable
from functools import partial

from workbench.jobs.pool import core_count
from workbench.jobs.process import WorkerProcess
from workbench.jobs.sharing import REST_S, Client, SharedPool

# The pointer comes first, then pictures, then scores.
_PICTURE_NICENESS, _SCORE_NICENESS = 8, 12
_MOST_WORKERS = 4
# After this, the first scores wait a second for a new worker. Pictures never do.
_LONG_REST_S = 45.0
_PICTURE_MODULES = (
    "workbench.registry.discovery",
    "workbench.models.fitting",
    "workbench.pictures.picture",
    "workbench.pictures.probe",
)
_CATALOG = "workbench.registry.builtins:builtin_catalog"
_LIBRARIES = ("contourpy", "scipy.spatial", "scipy.optimize", "scipy.stats", "sklearn.svm")


def first_worker() -> WorkerProcess:
    return WorkerProcess(_PICTURE_NICENESS, (*_PICTURE_MODULES, _CATALOG))


class Workers:
    """One pool for `scoring`, one for the `pictures` of built-ins, and one for each plugin's.

    A plugin's slow import or crash then costs the others nothing. `first` is a worker that was
    started ahead of the window. A large table's `samples` are scored apart, at the priority of
    pictures, since the fits to all its rows may fill the other pools and the cores for hours.
    """

    def __init__(self, first: WorkerProcess | None = None) -> None:
        self._size, self._unused = min(core_count(), _MOST_WORKERS), [first] if first else []
        scorer = partial(WorkerProcess, _SCORE_NICENESS)
        self.scoring = SharedPool(self._size, scorer, _PICTURE_MODULES + _LIBRARIES, _LONG_REST_S)
        sampler = partial(WorkerProcess, _PICTURE_NICENESS)
        self.samples = SharedPool(self._size, sampler, _PICTURE_MODULES + _LIBRARIES, REST_S)
        self.pictures = SharedPool(self._size, self._for_pictures, _PICTURE_MODULES)
        self._of_plugins: dict[Hashable, SharedPool] = {}

    def _for_pictures(self) -> WorkerProcess:
        return self._unused.pop() if self._unused else WorkerProcess(_PICTURE_NICENESS)

    def client(self, plugins: frozenset[str]) -> Client:
        """For a model that runs the code of these third parties."""
        if plugins and plugins not in self._of_plugins:
            new_process = partial(WorkerProcess, _PICTURE_NICENESS)
            self._of_plugins[plugins] = SharedPool(self._size, new_process, _PICTURE_MODULES)
        return Client(self._of_plugins[plugins] if plugins else self.pictures)

    def keep_only(self, wanted: set[frozenset[str]]) -> None:
        for plugins in self._of_plugins.keys() - wanted:
            self._of_plugins.pop(plugins).close()

    def warm_up(self) -> None:
        """So that a new pane need not wait for scikit-learn. It takes a core for a second or so."""
        self.pictures.warm_up(_PICTURE_MODULES + _LIBRARIES)

    def renew(self) -> None:
        for pool in (self.scoring, self.samples, self.pictures, *self._of_plugins.values()):
            pool.renew()

    def close(self) -> None:
        self.keep_only(set())
        self.scoring.close()
        self.samples.close()
        self.pictures.close()
        for process in self._unused:
            process.close()
