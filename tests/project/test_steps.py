"""Writing a lesson, paging through it, and its file."""

import html
import re
import zipfile
from dataclasses import replace

import pytest

from tests.project.kit import VERSION_2, rewritten
from workbench.data import edits
from workbench.data.errors import InputError
from workbench.data.simulation.generators import generate
from workbench.jobs.scheduler import Scheduler
from workbench.pictures.probe import Probe
from workbench.project import steps
from workbench.project.document import Document
from workbench.project.editor import Editor
from workbench.project.hiding import set_hidden
from workbench.project.questions import Question
from workbench.project.storage import load_project, save_project
from workbench.project.viewer import Viewer
from workbench.registry.catalog import Catalog
from workbench.reports.markdown import markdown_html


class Reader:
    """At the first of three steps, A, B and C, which have 30, 30 and 25 rows."""

    def __init__(self):
        self.editor = editor = Editor()
        self.viewer = Viewer(editor, Scheduler())
        editor.open(Document.new(generate("fish", size=30)))
        self.add("A")
        self.viewer.set(probe=Probe(1, 2), tab="Curves", choices={"Curve": "Calibration"})
        self.add("B")
        self.erase(5)
        self.viewer.set(probe=None)
        self.add("C")
        first = steps.restarted(editor.document)
        editor.open(first.document, first.view)

    def add(self, title):
        added = steps.add_step(self.editor.document, self.viewer.state)
        self.editor.edit("step", steps.with_step(added, title=title))

    def erase(self, count):
        self.editor.edit_data("erasing", lambda data: edits.remove_rows(data, list(range(count))))

    def go(self, place):
        self.viewer.show(steps.turned(self.editor.document, self.viewer.state, place))
        return self.at

    @property
    def at(self):
        return self.editor.document.lesson.step.title, len(self.editor.dataset)

    @property
    def order(self):
        return "".join(step.title for step in self.editor.document.lesson.steps)

    def save(self, path):
        save_project(path, self.editor.document, self.viewer.state, Catalog())
        return path


@pytest.fixture
def reader():
    return Reader()


def test_paging_shows_each_scene_and_is_no_edit(reader):
    assert reader.go(1) == ("B", 30) and reader.viewer.state.probe == Probe(1, 2)
    reader.viewer.set_bounds((0, 1, 0, 1))
    assert reader.go(2) == ("C", 25) and reader.viewer.state.probe is None
    assert reader.go(1) == ("B", 30) and reader.viewer.bounds != (0, 1, 0, 1)
    assert not reader.editor.is_modified and not reader.editor.history.undo_label
    assert not steps.has_work(reader.editor.document)


def test_a_readers_changes_wait_in_their_step_and_a_reset_can_be_undone(reader):
    editor = reader.editor
    reader.erase(2)
    assert [reader.go(place) for place in (1, 2, 0)] == [("B", 30), ("C", 25), ("A", 28)]
    reader.viewer.show(steps.as_written(editor.document.lesson, 0), "reset")
    assert [reader.go(place) for place in (1, 0)] == [("B", 30), ("A", 30)]
    editor.undo()
    assert reader.at == ("A", 28) and steps.is_changed(editor.document)


def test_undo_returns_to_the_step_of_each_edit(reader):
    editor, first = reader.editor, reader.editor.dataset
    reader.go(1)
    reader.erase(2)
    reader.go(2)
    reader.erase(3)
    reader.go(0)
    editor.undo()
    assert reader.at == ("C", 25)
    reader.go(0)
    editor.undo()
    assert reader.at == ("B", 30) and reader.viewer.state.probe == Probe(1, 2)
    assert editor.dataset is not first and editor.dataset.contents == first.contents
    assert not editor.is_modified and not steps.has_work(editor.document)
    reader.go(2)
    editor.redo()
    editor.redo()
    assert [reader.go(place) for place in range(3)] == [("A", 30), ("B", 28), ("C", 22)]


def test_steps_are_updated_moved_copied_and_deleted_and_all_of_it_undone(reader, contents):
    editor, viewer, before = reader.editor, reader.viewer, contents(reader.editor.document)
    reader.erase(1)
    editor.edit("update", steps.update_step(editor.document, viewer.state))
    assert not steps.is_changed(editor.document)
    editor.edit("move", steps.move_step(editor.document, 1))
    editor.edit("copy", steps.duplicate_step(editor.document))
    assert (reader.order, editor.document.lesson.current) == ("BAAC", 2)
    for order, at in (("BAC", ("C", 25)), ("BA", ("A", 29)), ("B", ("B", 30))):
        viewer.show(steps.without_step(editor.document, viewer.state), "deletion")
        assert (reader.order, reader.at) == (order, at)
    viewer.show(steps.without_step(editor.document, viewer.state), "deletion")
    assert editor.document.lesson is None and len(editor.dataset) == 30
    while editor.history.undo_label:
        editor.undo()
    assert contents(editor.document) == before


def test_the_file_has_every_step_and_draft_and_each_dataset_once(reader, tmp_path, contents):
    editor, question = reader.editor, Question("Which?", "b", choices=("a", "b"))
    editor.edit("question", steps.with_step(editor.document, question=question, words="**é**"))
    reader.go(2)
    reader.erase(4)
    reader.go(1)
    reader.erase(1)
    editor.undo()
    loaded, _ = load_project(path := reader.save(tmp_path / "a.pwb"))
    assert contents(loaded) == contents(editor.document)
    first, second, third = loaded.lesson.steps
    assert first.scene.document.dataset is second.scene.document.dataset is loaded.dataset
    assert len(third.draft.document.dataset) == 21
    with zipfile.ZipFile(path) as archive:
        assert sum(name.endswith("/0.bin") for name in archive.namelist()) == 3


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("current", 3),
        ("current", -1),
        ("steps", []),
        ("datasets", []),
        ("steps.0.words", "a" * 50_001),
        ("steps.0.question", {"script": ""}),
        ("steps.0.scene.document.datasets", [-1]),
        ("steps.0.scene.document.datasets", [0, 1]),
        ("steps.0.scene.document.active", "other"),
        ("steps.0.scene.document.lesson", {}),
        ("steps.0.scene.view.timeline", {"a": -1}),
        ("steps.0.scene.view.bounds", {"a": [1, 1, 0, 2]}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_damaged_lesson_is_refused(reader, tmp_path, path, value):
    def damage(project):
        *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
        node = project["document"]["lesson"]
        for key in keys:
            node = node[key]
        node[last] = value

    with pytest.raises(InputError, match=r"a\.pwb is damaged"):
        load_project(rewritten(tmp_path, damage, reader.save(tmp_path / "whole.pwb")))


def test_an_old_lessons_plain_words_are_not_taken_for_markdown(tmp_path):
    text = "# 2*3*4 <b> _a_ `b` &amp; \\* a|b\n1. one\n- two\n> three"
    path = rewritten(tmp_path, lambda old: old["document"]["lesson"].update(look=text), VERSION_2)
    shown = markdown_html(load_project(path)[0].lesson.step.words)
    assert set(re.findall(r"<(\w+)", shown)) == {"p", "br"}
    assert html.unescape(re.sub("<.*?>", "", shown)).strip() == text


def test_words_are_formatted_but_load_and_run_nothing():
    assert markdown_html("# A\n**b** `c`") == (
        "<h4>A</h4>\n<p><strong>b</strong> <code>c</code></p>"
    )
    text = '<img src="a.png"> <script>1</script> ![b](b.png) [c](c.html) <file:d> &lt;e&gt;'
    assert re.findall(r"<(\w+)", markdown_html(f"{text}\n\n[f]: f.png")) == ["p", "p"]


@pytest.mark.parametrize(
    ("answer", "tolerance", "right", "wrong"),
    [
        ("2.5", "", ["2,5", " 2.50 ", "5/2", "+2.5 cm", "25e-1"], ["2.51", "25", "-2,5"]),
        ("12%", "1", ["12%", "13 %", "11", "0.12", "0,125"], ["13.1%", "0.12%", "1.2"]),
        ("0.12", "0.01", ["12%", ".13", "0,11"], ["12", "0.12%"]),
        ("0.4", "0.1", ["0.3", "1/2"], ["0.29"]),
        ("1,250", "2%", ["1250", "1,275", "1.225", "1 250"], ["1276", "1.3"]),
        ("−3", "0,5", ["-3.5", "−2,5"], ["3"]),
    ],
)
def test_a_number_is_checked_however_it_is_typed(answer, tolerance, right, wrong):
    question = Question("How much?", answer, tolerance)
    assert [each for each in right + wrong if question.is_right(each)] == right
    assert {question.is_right(each) for each in wrong} == {False}
    assert {question.is_right(each) for each in ("", "many", "1/0", "nan", "1e999")} == {None}


def test_a_choice_is_checked_and_a_half_written_question_is_not():
    question = Question("Which?", "b", choices=("a", "b"))
    assert [question.is_right(each) for each in "ab"] == [False, True]
    for slip in ({"answer": "c"}, {"choices": ("b",)}, {"choices": ("b", "b")}, {"choices": None}):
        assert replace(question, **slip).problem
        assert replace(question, **slip).is_right("b") is None


def test_a_reveal_leaves_nothing_to_save_and_an_update_keeps_a_hiding(reader):
    editor, keys = reader.editor, [reader.editor.document.models[0].key]
    set_hidden(editor, keys, True)
    assert not editor.is_modified
    editor.edit("update", steps.update_step(editor.document, reader.viewer.state))
    editor.mark_saved(None)
    set_hidden(editor, keys, False)
    assert not editor.document.models[0].hidden
    reader.go(1)
    assert not editor.is_modified and not steps.has_work(editor.document)
    reader.go(0)
    assert editor.document.models[0].hidden
