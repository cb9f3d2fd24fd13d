"""The hooks that a plugin can implement."""

from collections.abc import Mapping, Sequence
from typing import Any

import pluggy

from workbench.api.algorithm import Algorithm
from workbench.api.extensions.generators import Generator
from workbench.api.extensions.lessons import LessonPack
from workbench.api.extensions.readers import Reader
from workbench.api.extensions.scores import Score
from workbench.api.extensions.steps import PipelineStep
from workbench.api.extensions.views import View
from workbench.api.renderers import Renderer

ENTRY_POINT_GROUP = "pattern_workbench"

hookspec = pluggy.HookspecMarker(ENTRY_POINT_GROUP)
hookimpl = pluggy.HookimplMarker(ENTRY_POINT_GROUP)


@hookspec
def workbench_algorithms() -> Sequence[Algorithm]:
    """Return the plugin's algorithms."""
    raise NotImplementedError


@hookspec
def workbench_renderers() -> Sequence[Renderer]:
    """Return renderers for the plugin's `Custom` and `Panel` marks.

    Only the window calls this, so import Qt and pyqtgraph inside it.
    """
    raise NotImplementedError


@hookspec
def workbench_readers() -> Sequence[Reader]:
    """Return readers, which open other kinds of file, or folders of them, as datasets."""
    raise NotImplementedError


@hookspec
def workbench_generators() -> Sequence[Generator]:
    """Return kinds of simulated data, for the Simulated data menu and for lessons."""
    raise NotImplementedError


@hookspec
def workbench_steps() -> Sequence[PipelineStep]:
    """Return pipeline steps. Each becomes a parameter of every model, under "More" in its form."""
    raise NotImplementedError


@hookspec
def workbench_views() -> Sequence[View]:
    """Return ways to place the rows on the canvas, for the axes chooser and `plot --axes`."""
    raise NotImplementedError


@hookspec
def workbench_scores() -> Sequence[Score]:
    """Return scores, which classifiers show among their details and can be ranked by."""
    raise NotImplementedError


@hookspec
def workbench_lessons() -> Sequence[LessonPack]:
    """Return packs of lessons, each of which gets a heading in the gallery."""
    raise NotImplementedError


# The kind of declaration that each hook returns.
HOOKS: Mapping[str, type[Any]] = {
    "workbench_algorithms": Algorithm,
    "workbench_readers": Reader,
    "workbench_generators": Generator,
    "workbench_steps": PipelineStep,
    "workbench_views": View,
    "workbench_scores": Score,
    "workbench_lessons": LessonPack,
}
