"""The lessons: projects that are built from the recipes in `workbench_resources/lessons`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import set_features
from workbench.data.simulation.generators import generate, resample
from workbench.data.truth import Source, Truth
from workbench.pictures.picture import Layers
from workbench.project.document import Document, Lesson, ModelEntry, ViewState
from workbench.registry.spec import ModelSpec

FOLDER = files("workbench_resources") / "lessons"
Section = Mapping[str, Any]


@dataclass(frozen=True)
class LessonRecipe:
    """A lesson's file: `id` is its stem, and `contents` is what it says."""

    id: str
    number: int
    words: Lesson
    contents: Section

    def thumbnail_name(self, *, dark: bool) -> str:
        return f"{self.id}-{'dark' if dark else 'light'}.png"


@cache
def lessons() -> tuple[LessonRecipe, ...]:
    """In the order of their files' names."""
    names = sorted(file.name for file in FOLDER.iterdir() if file.name.endswith(".toml"))
    recipes = []
    for number, name in enumerate(names, 1):
        contents = tomllib.loads((FOLDER / name).read_text("utf-8"))
        words = Lesson(contents["title"], contents["look"], contents["try_this"])
        recipes.append(LessonRecipe(name.removesuffix(".toml"), number, words, contents))
    return tuple(recipes)


def open_lesson(id: str) -> tuple[Document, ViewState]:
    """A fresh project, turned to the recipe's first dataset."""
    recipe = {each.id: each for each in lessons()}[id]
    contents = recipe.contents
    datasets = tuple(_dataset(**each) for each in contents["datasets"])
    models = tuple(_model(**each) for each in contents["models"])
    view = ViewState(
        Layers(**contents.get("layers", {})),
        current_model=models[contents.get("current_model", 0)].key,
    )
    return Document(datasets, datasets[0].key, models, lesson=recipe.words), view


def _model(algorithm: str, shown: bool = True, **params: Any) -> ModelEntry:
    return ModelEntry(ModelSpec(algorithm, params), shown)


def _dataset(
    name: str,
    generator: str | None = None,
    ticked: Sequence[str] | None = None,
    units: Mapping[str, Section] | None = None,
    **sampling: Any,
) -> Dataset:
    data = generate(generator, **sampling) if generator else _from_sources(**sampling)
    data = replace(data, name=name)
    if units:
        # As a table it has no true densities to go out of date, and each axis fills the pane.
        columns = tuple(_in_units(column, **units.get(column.name, {})) for column in data.columns)
        data = replace(data, columns=columns, origin="table", truth=None)
    return set_features(data, ticked) if ticked else data


def _in_units(column: Column, name: str | None = None, factor: float = 1) -> Column:
    return Column.of_numbers(name, column.values * factor) if name else column


def _from_sources(
    sources: Sequence[Section], size: int, seed: int, features: Sequence[str] = ("x", "y")
) -> Dataset:
    truth = Truth(tuple(features), tuple(_source(**each) for each in sources), size, seed)
    return resample(Dataset("", ()), truth)


def _source(
    of: str, mean: Sequence[float], spread: Sequence[float], correlation: float = 0
) -> Source:
    correlations = correlation + (1 - correlation) * np.eye(len(mean))
    covariance = np.outer(spread, spread) * correlations
    return Source(of, tuple(map(float, mean)), tuple(map(tuple, covariance.tolist())), 1.0)
