"""The frames of an animation: one model's pictures along its timeline, or over a parameter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.data.column import number_text
from workbench.jobs.running import runner
from workbench.models.request import FitRequest
from workbench.pictures.picture import Layers, Picture, draw_picture
from workbench.pictures.positions import View
from workbench.pictures.replay import Timeline
from workbench.pictures.shown import replay_timeline, shown_model
from workbench.pictures.viewport import Viewport

MOST_FRAMES = 60
_KEPT_AT_START = 20
Look = tuple[View, Viewport, Layers, int | None]  # the last arguments of `draw_picture`


@dataclass(frozen=True, eq=False)
class Frame:
    """A picture and its caption. `progress` is the share of its model's frames that are done."""

    picture: Picture
    caption: str = ""
    progress: float | None = None


def thinned(count: int) -> list[int]:
    """Which steps to show: the first ones, where most happens, and then evenly on to the last."""
    if count <= MOST_FRAMES:
        return list(range(count))
    rest = np.linspace(_KEPT_AT_START, count - 1, MOST_FRAMES - _KEPT_AT_START)
    return [*range(_KEPT_AT_START), *rest.round().astype(int).tolist()]


def still_frame(request: FitRequest, step: int | None, look: Look) -> Frame:
    *_, picture = draw_picture(request, step, *look)
    return Frame(picture)


def timeline_frames(request: FitRequest, look: Look) -> Iterator[Frame]:
    """A model that has no steps gives one frame, with no caption."""
    timeline: Timeline | None = None
    if shown_model(request).model.can("steps"):
        for timeline in replay_timeline(request):  # noqa: B007
            runner().renew()
    if not timeline or not timeline.numbers:
        yield still_frame(request, None, look)
        return
    steps = thinned(len(timeline.numbers))
    for done, step in enumerate(steps, 1):
        picture = still_frame(request, step, look).picture
        yield Frame(picture, f"Step {timeline.caption(step)}", done / len(steps))


def sweep_frames(
    request: FitRequest, name: str, label: str, values: Sequence[Any], look: Look
) -> Iterator[Frame]:
    for done, value in enumerate(values, 1):
        picture = still_frame(request.with_params({name: value}), None, look).picture
        text = number_text(value) if isinstance(value, float) else value
        yield Frame(picture, f"{label} = {text}", done / len(values))
