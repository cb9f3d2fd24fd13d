"""A worker that is started before it is needed, so that a new pane need not wait for one."""

from threading import Lock

from workbench.jobs.process import WorkerProcess

# The pointer comes first, then pictures, then scores.
PICTURE_NICENESS = 8
SCORE_NICENESS = 12
PICTURE_MODULES = (
    "workbench.registry.discovery",
    "workbench.models.fitting",
    "workbench.pictures.picture",
    "workbench.pictures.probe",
)
SLOW_LIBRARIES = ("contourpy", "scipy.spatial", "scipy.optimize", "scipy.stats", "sklearn.svm")


class SpareWorker:
    """At most one started process, which any thread may take."""

    def __init__(self, ready: WorkerProcess | None = None) -> None:
        self._lock = Lock()
        self._ready = ready

    def take(self) -> WorkerProcess:
        with self._lock:
            process, self._ready = self._ready, None
        return process or WorkerProcess(PICTURE_NICENESS)

    def replenish(self) -> None:
        with self._lock:
            if not self._ready:
                self._ready = WorkerProcess(PICTURE_NICENESS, PICTURE_MODULES + SLOW_LIBRARIES)

    def discard(self) -> None:
        with self._lock:
            if self._ready:
                self._ready.close()
            self._ready = None
