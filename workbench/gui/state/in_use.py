"""The values that fitted models gave to their unset and `auto` parameters."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.models.request import FitRequest
from workbench.pictures.shown import pictured, shown_model


def _fitted_values(request: FitRequest) -> dict[str, Any]:
    return shown_model(request).model.in_use


class ValuesInUse:
    """Each model's values, as its pane reports them. One with no pane is fitted on request."""

    def __init__(self, tasks: Scheduler) -> None:
        self.changed, self._tasks = Signal(), tasks
        self._values: dict[str, Mapping[str, Any]] = {}
        self._asked: dict[str, Hashable] = {}

    def of(self, key: str) -> Mapping[str, Any]:
        """By parameter. It is empty while they are not known."""
        return self._values.get(key, {})

    def report(self, key: str, values: Mapping[str, Any]) -> None:
        self._asked.pop(key, None)
        self._take(key, None, values)

    def find(self, key: str, request: FitRequest) -> None:
        request = pictured(request)
        if self._asked.get(key) == request.fits_key:
            return
        self.report(key, {})
        self._asked[key] = request.fits_key
        # The scores say why a model fails.
        with suppress(InputError, ModelError):
            task = self._tasks.start(request.work(_fitted_values), key=(self, key))
            task.then(partial(self._take, key, request.fits_key), lambda _: None)

    def _take(self, key: str, asked: Hashable, values: Mapping[str, Any]) -> None:
        if asked == self._asked.get(key) and values != self.of(key):
            self._values[key] = values
            self.changed.emit()
