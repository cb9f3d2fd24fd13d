"""A classifier's boundaries from many samples, to be laid over each other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from workbench.api.arrays import Floats
from workbench.data.notices import counted
from workbench.data.simulation.sources import known_truth
from workbench.jobs.errors import Refused
from workbench.jobs.task import Task, Work
from workbench.models.request import FitRequest, time_limit
from workbench.models.samples import BATCHES, SAMPLES, refit
from workbench.pictures.maps.decision_map import AdaptiveMap
from workbench.pictures.positions import View
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport

_NODES = 40_000
_MARGIN = 0.15


@dataclass(frozen=True, eq=False)
class Boundaries:
    """A line on the plane, broken at NaN, for each sample so far. `failure` says why no more."""

    lines: tuple[Floats, ...]
    is_fresh: bool
    failure: str = ""
    is_stale: bool = False

    @classmethod
    def of(cls, request: FitRequest, task: Task[list[Floats]]) -> Self:
        """What a task of `boundaries_work` has given so far."""
        return cls(tuple(task.parts), known_truth(request.data) is not None, str(task.error or ""))

    def faded(self) -> Self:
        return replace(self, is_stale=True)

    @property
    def key(self) -> str:
        """It is the same for all panes while their lines come in, so that it is said once."""
        kind, why = "fresh sample" if self.is_fresh else "resample", self.failure.rstrip(".")
        if not why:
            return f"Thin lines: the boundaries from {counted(SAMPLES, kind)}"
        if not self.lines:
            return f"No boundaries from {kind}s: {why}"
        return f"Thin lines: only {counted(len(self.lines), kind)} ({why})"


def with_margin(viewport: Viewport) -> Viewport:
    """A larger rectangle, so that a small pan or a change of the pane's size needs no new fits."""
    x0, x1, y0, y1 = viewport.x0, viewport.x1, viewport.y0, viewport.y1
    dx, dy = _MARGIN * (x1 - x0), _MARGIN * (y1 - y0)
    return replace(viewport, x0=x0 - dx, x1=x1 + dx, y0=y0 - dy, y1=y1 + dy)


def serves(traced: Viewport, shown: Viewport) -> bool:
    """Whether lines that were traced over one rectangle cover another, and finely enough."""
    is_inside = traced.x0 <= shown.x0 and shown.x1 <= traced.x1
    is_inside &= traced.y0 <= shown.y0 and shown.y1 <= traced.y1
    return is_inside and 3 * (shown.x1 - shown.x0) > traced.x1 - traced.x0


def sample_boundaries(
    request: FitRequest, view: View, viewport: Viewport, numbers: range
) -> Iterator[Floats]:
    grid = viewport.coarse(_NODES).padded()
    for number in numbers:
        # The view places the dataset's own rows, and not the sample's.
        model = replace(refit(request, number)[0], data=request.data)
        if not view.plane or not view.is_exact_for(model):
            raise Refused("The axes must show all that the model learns from.")
        decide = partial(ShownModel(model, request.rule).on, view.plane)
        no_points = view.positions[:0]
        regions = AdaptiveMap(decide, grid, no_points, decide(no_points))
        regions.finish()
        yield regions.boundary()


def boundaries_work(request: FitRequest, view: View, viewport: Viewport) -> Work[list[Floats]]:
    request.training_rows()
    calls = [partial(sample_boundaries, request, view, viewport, batch) for batch in BATCHES]
    return Work(calls, SAMPLES, time_limit(request.data), request.info.blame, list)
