"""A figure that moves: its models' timelines, or a sweep of one of their parameters."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from workbench.data.errors import InputError
from workbench.evaluation.sweeps import sweep_values, sweepable
from workbench.gui.canvas.scene import Scene
from workbench.gui.files.figure import Figure, FigureModel
from workbench.gui.files.formats import raster
from workbench.gui.files.legend import Legend
from workbench.jobs.errors import Cancelled
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task, Work, chained
from workbench.models.request import FitRequest
from workbench.pictures.frames import Frame, sweep_frames, timeline_frames
from workbench.pictures.scatter import Scatter
from workbench.project.document import ViewState
from workbench.project.titles import model_titles
from workbench.registry.parameters import ParameterInfo

_MOST_RATIO, _MOST_PIXELS = 2.0, 1920


def sweeps_of(model: FigureModel) -> dict[str, ParameterInfo]:
    request = model.request
    info = request and request.catalog.algorithms.get(request.spec.algorithm)
    found = sweepable(request.spec, info, request.data) if request and info else []
    return {parameter.name: parameter for parameter in found}


def _for_sweep(model: FigureModel, name: str | None) -> FigureModel:
    """A title must not name the value that is being swept, nor give the last step's score."""
    model = replace(model, test_error=None, step=None)
    if model.is_named or not model.request or not name or name not in sweeps_of(model):
        return model
    spec = model.request.spec.with_params({name: None})
    return replace(model, title=model_titles([spec], model.request.catalog)[0])


class Animation(Figure):
    """A figure whose panes move if they can. One that runs out of frames stays on its last."""

    def __init__(
        self,
        scatter: Scatter,
        view: ViewState,
        models: Sequence[FigureModel],
        size: QSize | None = None,
        sweep: str | None = None,
    ) -> None:
        known = dict.fromkeys(name for model in models for name in sweeps_of(model))
        if sweep and sweep not in known:
            others = f" There is {', '.join(known)}." if known else ""
            raise InputError(f"No model here has a parameter “{sweep}” to sweep.{others}")
        self._sweep, self._heights = sweep, (0.0, 0.0)
        self._every_scene: list[Scene] = []
        # Other samples' boundaries are those of the finished model alone.
        view = replace(view, layers=replace(view.layers, variance=False))
        super().__init__(scatter, view, [_for_sweep(each, sweep) for each in models], size)

    @property
    def ratio(self) -> float:
        size = self.size
        return min(_MOST_RATIO, _MOST_PIXELS / max(size.width(), size.height()))

    @property
    def count(self) -> int:
        return max(len(cell.frames) for cell in self.cells)

    def work(self, model: FigureModel, request: FitRequest) -> Work[Frame]:
        if not self._sweep:
            return request.work(timeline_frames, self.look)
        if not (parameter := sweeps_of(model).get(self._sweep)):
            return super().work(model, request)
        values = sweep_values(request.spec, parameter)
        return request.work(sweep_frames, parameter.name, parameter.label, values, self.look)

    def words(self, index: int, scene: Scene) -> tuple[Legend, Legend]:
        legends = super().words(index, scene)
        for legend, height in zip(legends, self._heights, strict=True):
            legend.height = max(legend.height, height)
        return legends

    def foot(self, scenes: list[Scene]) -> list[Legend]:
        return super().foot(self._every_scene or scenes)

    def settle(self) -> None:
        """Every frame gets the room that the wordiest needs, so that the plots hold still."""
        self._heights, self._every_scene, needed = (0.0, 0.0), [], []
        for number in range(self.count):
            self.turn_to(number)
            self._every_scene += (scenes := self.scenes())
            needed += [self.words(*each) for each in enumerate(scenes)]
        above, under = (max((each[side].height for each in needed), default=0) for side in (0, 1))
        self._heights = above, under

    def _image(self, number: int) -> QImage:
        self.turn_to(number)
        return raster(self.size, self.paint, self.ratio)

    def gif(self, scheduler: Scheduler) -> Task[bytes]:
        """Call it once `draw` is done."""
        return chained(self._encode(scheduler))

    def _encode(self, scheduler: Scheduler) -> Generator[Task[Any], None, bytes]:
        from workbench.gui.files.gif import Gif

        if self.count < 2:
            failure = next((cell.failure for cell in self.cells if cell.failure), None)
            raise failure or InputError(
                "No model here learns step by step, so there is no timeline to play. "
                "A parameter can be swept instead."
            )
        gif = Gif([self._image(number) for number in (0, self.count // 2, self.count - 1)])
        # Only this thread can paint, so it paints one frame at each turn of its loop.
        turns = [Task[None]() for _ in range(self.count)]
        painting = scheduler.gather(turns, "Painting the frames")
        try:
            for number, turn in enumerate(turns):
                if not painting.is_running:
                    raise Cancelled
                gif.add(self._image(number))
                scheduler.post(partial(turn.end, None))
                yield turn
        finally:
            painting.abandon()
        yield (encoding := scheduler.in_thread(lambda _: gif.encode(), "Packing the frames"))
        return encoding.result
