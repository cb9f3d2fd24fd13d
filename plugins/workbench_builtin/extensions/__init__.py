"""The built-ins that are not algorithms. They are declared as any plugin's are."""

from importlib.resources import files
from pathlib import Path

from workbench.api import Generator, LessonPack, PipelineStep, Score, View, hookimpl
from workbench_builtin.extensions.f1 import MEAN_F1
from workbench_builtin.extensions.pca import PCA
from workbench_builtin.extensions.tsne import TSNE
from workbench_builtin.extensions.vowels import TEN_VOWELS


@hookimpl
def workbench_generators() -> list[Generator]:
    return [TEN_VOWELS]


@hookimpl
def workbench_steps() -> list[PipelineStep]:
    return [PCA]


@hookimpl
def workbench_views() -> list[View]:
    return [TSNE]


@hookimpl
def workbench_scores() -> list[Score]:
    return [MEAN_F1]


@hookimpl
def workbench_lessons() -> list[LessonPack]:
    folder = Path(str(files("workbench_resources") / "lessons"))
    return [LessonPack(id="course", name="The course", folder=folder)]
