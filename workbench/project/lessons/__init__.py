"""The built-in lessons: projects that are built from the recipes in `workbench_resources`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from workbench.project.document import Document, ViewState
from workbench.project.steps import as_written

FOLDER = files("workbench_resources") / "lessons"


@dataclass(frozen=True)
class LessonRecipe:
    """A lesson's file: `id` is its stem, and `contents` is what it says."""

    id: str
    number: int
    contents: Mapping[str, Any]

    @property
    def title(self) -> str:
        return str(self.contents["title"])

    @property
    def opening_words(self) -> str:
        return str(self.contents["steps"][0].get("words", ""))

    def thumbnail_name(self, *, dark: bool) -> str:
        return f"{self.id}-{'dark' if dark else 'light'}.png"


@cache
def lessons() -> tuple[LessonRecipe, ...]:
    """In the order of their files' names."""
    names = sorted(file.name for file in FOLDER.iterdir() if file.name.endswith(".toml"))
    return tuple(
        LessonRecipe(
            name.removesuffix(".toml"), number, tomllib.loads((FOLDER / name).read_text("utf-8"))
        )
        for number, name in enumerate(names, 1)
    )


def open_lesson(id: str, step: int = 0) -> tuple[Document, ViewState]:
    """A fresh project, at that step of the lesson, counted from 0."""
    from workbench.project.lessons.recipes import build_lesson

    recipe = {each.id: each for each in lessons()}[id]
    opened = as_written(build_lesson(recipe.contents), step)
    return opened.document, opened.view
