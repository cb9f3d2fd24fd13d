"""Editing and looking at a document, with no window."""

import subprocess
import sys

import numpy as np
import pytest

from tests.models.kit import document_of
from workbench.data import edits
from workbench.data.samples import load_sample
from workbench.jobs.scheduler import Scheduler
from workbench.pictures.probe import Probe
from workbench.pictures.views import Axes
from workbench.project.document import Document, ModelEntry
from workbench.project.editor import Editor
from workbench.project.storage import load_project, save_project
from workbench.project.viewer import Viewer
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec

WINE = load_sample("wine")
FIRST = WINE.features[0].name


@pytest.fixture
def editor():
    editor = Editor()
    editor.open(document_of(WINE))
    return editor


@pytest.fixture
def tasks():
    return Scheduler()


@pytest.fixture
def viewer(editor, tasks):
    return Viewer(editor, tasks)


def settle(tasks):
    tasks.wait(tasks.gather(list(tasks.running.values())))


def heard(signal):
    calls = []
    signal.connect(lambda *arguments: calls.append(arguments))
    return calls


def set_cell(editor, value, gesture=None):
    editor.edit_data(
        "move", lambda d: edits.set_values(d, np.array([0]), {FIRST: [value]}), gesture
    )


def remove(editor, *rows):
    editor.edit_data("deletion", lambda data: edits.remove_rows(data, np.array(rows)))


def test_they_need_no_qt():
    code = "import sys, workbench.project.viewer; sys.exit('PySide6' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


def test_a_gesture_is_undone_as_one_and_back_to_saved(editor, contents):
    before, changes = contents(editor.document), heard(editor.changed)
    for value in (1, 2, 3):
        set_cell(editor, value, "drag")
    assert editor.is_modified and len(changes) == 3
    editor.undo()
    assert contents(editor.document) == before and not editor.is_modified
    editor.redo()
    editor.mark_saved(None)
    assert editor.dataset.column(FIRST).values[0] == 3 and not editor.is_modified


def test_a_refused_or_empty_edit_leaves_no_trace(editor):
    changes, said = heard(editor.changed), heard(editor.said)
    assert not editor.edit_data("renaming", lambda data: edits.rename_class(data, 0, " "))
    assert editor.edit_data("nothing", lambda data: data)
    assert [text for text, *_ in said] == ["A class needs a name."]
    assert (changes, editor.history.undo_label, editor.is_modified) == ([], None, False)


def test_the_selection_and_the_probe_follow_their_rows(editor, viewer):
    place = viewer.scatter.positions[5].tolist()
    viewer.select([9, 5, 1, 999])
    viewer.set(probe=Probe(*place, 5))
    changes = heard(viewer.selection_changed)
    remove(editor, 0, 1)
    assert viewer.selection.tolist() == [3, 7] and viewer.state.probe == Probe(*place, 3)
    viewer.delete_selection()
    assert (len(editor.dataset), len(viewer.selection), len(changes)) == (len(WINE) - 4, 0, 2)
    assert viewer.state.probe is None


def test_bounds_outlast_an_edit_but_not_a_change_of_axes(editor, viewer):
    viewer.set_bounds((0, 1, 0, 1))
    set_cell(editor, 99)
    assert viewer.bounds == (0, 1, 0, 1)
    viewer.reveal(np.array([0]))
    assert viewer.bounds[1] > 99
    editor.edit("axes", editor.document.with_axes(Axes(x=WINE.features[2].name, y=FIRST)))
    assert viewer.bounds[1] < 10 and viewer.bounds[3] > 99


def test_there_is_always_a_current_model_and_class(editor, viewer):
    (first,), second = editor.document.models, ModelEntry(ModelSpec("knn"))
    editor.edit("model", editor.document.add_models(second))
    viewer.choose_model(second.key)
    viewer.choose_class(4)
    assert (viewer.current_model, viewer.current_class, len(editor.dataset.classes)) == (
        second,
        4,
        5,
    )
    editor.undo()
    editor.undo()
    assert (viewer.current_model, viewer.current_class) == (first, 2)


def test_computed_axes_come_from_a_task_and_stand_still_while_held(editor, viewer, tasks):
    editor.edit("axes", editor.document.with_axes(Axes("principal")))
    assert viewer.scatter.is_pending and viewer.scatter.view is None
    settle(tasks)
    before = viewer.scatter.positions
    viewer.hold(True)
    set_cell(editor, 99)
    assert not tasks.running and viewer.scatter.positions[1:] == pytest.approx(before[1:])
    viewer.hold(False)
    settle(tasks)
    assert not viewer.scatter.is_pending
    assert viewer.scatter.positions[1:] != pytest.approx(before[1:])
    editor.edit_data("colour", lambda data: edits.recolour_class(data, 0, "#123456"))
    assert not tasks.running and not viewer.scatter.is_pending


def test_opening_another_project_drops_the_view_that_was_being_computed(editor, viewer, tasks):
    viewer.select([1])
    editor.edit("axes", editor.document.with_axes(Axes("principal")))
    (task,) = tasks.running.values()
    editor.open(Document.new())
    settle(tasks)
    assert viewer.scatter.view.names == ("x", "y") and not len(viewer.selection)
    assert not task.is_running


@pytest.mark.parametrize("kind", ["principal", "discriminant"])
def test_projected_axes_do_not_depend_on_the_edit_history(editor, viewer, tasks, tmp_path, kind):
    editor.edit("axes", editor.document.with_axes(Axes(kind)))
    settle(tasks)
    set_cell(editor, 99)
    remove(editor, *range(20, 50))
    settle(tasks)
    save_project(tmp_path / "a.pwb", editor.document, viewer.state, builtin_catalog())
    reopened = Viewer(Editor(), tasks)
    reopened.editor.open(*load_project(tmp_path / "a.pwb"))
    settle(tasks)
    assert reopened.scatter.positions.shape == (len(WINE) - 30, 2)
    assert reopened.scatter.positions == pytest.approx(viewer.scatter.positions)
    assert reopened.bounds == viewer.bounds
