"""What holds for every built-in lesson. Their claims are checked in a file for each lecture."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.project.course import Step, steps_of
from workbench.models.transforms import complete_rows
from workbench.project.lessons import lessons, open_lesson
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
every_lesson = pytest.mark.parametrize("recipe", lessons(), ids=lambda recipe: recipe.id)


def test_the_files_are_numbered_in_order():
    assert [int(recipe.id[:2]) for recipe in lessons()] == [recipe.number for recipe in lessons()]


def test_the_manual_gives_a_topic_for_every_step():
    rows = dict(re.findall(r"^\| (\d+\. .*?) \| (.*) \|$", MANUAL, re.MULTILINE))
    assert list(rows) == [f"{recipe.number}. {recipe.title}" for recipe in lessons()]
    for number, topics in enumerate(rows.values(), 1):
        listed = {int(place) for place in re.findall(r"(\d)[,)]", topics)}
        assert listed == set(range(1, len(steps_of(number)) + 1)), topics


@every_lesson
def test_a_lesson_is_brief_says_that_it_is_simulated_and_opens_on_no_warning(recipe):
    assert 3 <= len(steps_of(recipe.number)) <= 6
    for step in map(Step, steps_of(recipe.number)):
        assert len(step.words) <= 300 and 2 <= len(re.findall(r"[.?](?: |$)", step.words)) <= 4
        assert all("Simulated" in data.credit for data in step.document.datasets)
        for key, request in step.document.requests(builtin_catalog()).items():
            is_blank = request.spec.algorithm == "guess" and not request.spec.params
            assert is_blank or bool(step.fit(key).notices) == ("warning" in step.words), step.words


@every_lesson
def test_a_lesson_saves_and_reopens(recipe, tmp_path, contents):
    document, view = open_lesson(recipe.id)
    save_project(tmp_path / "lesson.pwb", document, view, Catalog())
    loaded, loaded_view = load_project(tmp_path / "lesson.pwb")
    assert (contents(loaded), loaded_view) == (contents(document), view)
    assert loaded.requests(builtin_catalog()) == document.requests(builtin_catalog())
    for before, after in zip(document.datasets, loaded.datasets, strict=True):
        assert (after.name, after.truth) == (before.name, before.truth)
        assert np.array_equal(complete_rows(after), complete_rows(before))
