"""The lessons of the plugins' packs: recipes, or projects that were written in the window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from workbench.api.extensions.lessons import LessonPack, lesson_files, lesson_outline
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.tables import read_table
from workbench.project.document import Document, ViewState
from workbench.project.steps import as_written, restarted
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog
from workbench.registry.extensions.generators import generators_in

# That of the built-in course. The window finds it as it finds any pack's.
FOLDER = Path(str(files("workbench_resources") / "lessons"))


@dataclass(frozen=True)
class LessonRecipe:
    """A lesson's file, and its `number` in its pack. One that is damaged says so when opened."""

    path: Path
    number: int = 1

    @property
    def id(self) -> str:
        return self.path.stem

    @cached_property
    def contents(self) -> Mapping[str, Any]:
        try:
            return lesson_outline(self.path)
        except ValueError as error:
            return {"title": self.id, "steps": [{"words": f"{error}."}]}

    @property
    def title(self) -> str:
        return str(self.contents["title"])

    @property
    def opening_words(self) -> str:
        return str(self.contents["steps"][0].get("words", ""))

    @property
    def is_slow(self) -> bool:
        """Whether it has files to simulate and measure, which takes a second or two."""
        steps = (step for step in self.contents["steps"] if isinstance(step, dict))
        tables = (t for step in steps if isinstance(t := step.get("datasets"), dict))
        return any(isinstance(d, dict) and "reader" in d for t in tables for d in t.values())

    def thumbnail_name(self, *, dark: bool) -> str:
        return f"{self.id}-{'dark' if dark else 'light'}.png"

    def open(
        self, catalog: Catalog, step: int = 0, progress: Progress = no_progress
    ) -> tuple[Document, ViewState]:
        """A fresh project, at that step of the lesson, counted from 0."""
        from workbench.project.lessons.recipes import build_lesson
        from workbench.project.storage import load_project

        try:
            contents = lesson_outline(self.path)
        except ValueError as error:
            raise InputError(f"{error}.") from None
        if self.path.suffix == ".toml":
            lesson = build_lesson(contents, generators_in(catalog), _simulator(catalog, progress))
        else:
            written = restarted(load_project(self.path)[0]).document.lesson
            assert written
            lesson = written
        opened = as_written(lesson, step)
        return opened.document, opened.view


def _simulator(catalog: Catalog, progress: Progress) -> Callable[[Mapping[str, Any]], Dataset]:
    """Steps that differ only in what is ticked share one measuring."""
    made: dict[str, Dataset] = {}

    def simulate(keys: Mapping[str, Any]) -> Dataset:
        from workbench.registry.extensions.readers import simulated

        if repr(keys) not in made:
            made[repr(keys)] = read_table(simulated(catalog, progress, **keys))
        return made[repr(keys)]

    return simulate


def lessons(folder: Path = FOLDER) -> tuple[LessonRecipe, ...]:
    return tuple(LessonRecipe(path, n) for n, path in enumerate(lesson_files(folder), 1))


def lesson_packs(catalog: Catalog) -> list[LessonPack]:
    """The course comes first."""
    packs = (info.declared for info in catalog.of(LessonPack).values())
    return sorted(packs, key=lambda each: each.folder != FOLDER)


def open_lesson(id: str, step: int = 0) -> tuple[Document, ViewState]:
    """One of the course's, for a script. It imports the built-in plugins."""
    return {each.id: each for each in lessons()}[id].open(builtin_catalog(), step)


def try_lesson(catalog: Catalog, path: Path) -> None:
    """For the conformance check. Raises if the lesson cannot be opened."""
    LessonRecipe(path).open(catalog)
