"""A table's file, remembered and read again."""

import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import workbench
from tests.project.kit import rewritten
from workbench.cli import main, running
from workbench.data import edits
from workbench.data.derived import derive
from workbench.data.entering import set_cells
from workbench.data.errors import InputError
from workbench.data.progress import no_progress
from workbench.data.reading.options import ReadOptions
from workbench.models.clusters.names import cluster_names, name_cluster
from workbench.models.decisions import Cost, DecisionRule, Threshold
from workbench.models.resampling import Resampling
from workbench.project import changes
from workbench.project.document import Document, ViewState
from workbench.project.inputs import TableInput
from workbench.project.linking.links import Watch
from workbench.project.reloading import reload_table
from workbench.project.storage import load_project, save_project
from workbench.registry.catalog import Catalog

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links or pipes")


def month(rows=40, **changed):
    """Simulated customers, by column. A column that is given as None is left out."""
    random = np.random.default_rng(rows)
    left = np.arange(rows) % 2
    columns = {
        "id": [f"{row:04}" for row in range(rows)],
        "spend": (random.normal(50, 5, rows) + 8 * left).round(2),
        "calls": [-1 if row % 9 == 0 else row % 7 for row in range(rows)],
        "zone": random.integers(1, 4, rows),
        "plan": random.choice(["Basic", "Plus"], rows),
        "churn": left,
    }
    return {name: cells for name, cells in (columns | changed).items() if cells is not None}


def write(path, columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [columns, *zip(*columns.values(), strict=True)]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return path


def added(document, path, **options):
    loaded = TableInput(path, ReadOptions(**options)).read(no_progress)
    return changes.add_table(document, loaded.data, loaded.axes, loaded.link)


def worked_on(path, test=None):
    """What an analyst says about a table, none of which is an edit to its cells."""
    document = Document.new()
    if test:
        document = added(document, test, missing_in={"calls": ["-1"]})
        document = replace(document, protocol=Resampling("test", test_key=document.active))
    document = added(document, path, missing_in={"calls": ["-1"]})
    document = changes.set_kind(document, "zone", True)
    document = changes.rename_column(document, "spend", "bill")
    for index, name in ((0, "kept"), (1, "left"), (0, "stayed")):
        document = changes.rename_class(document, index, name)
    data = edits.recolour_class(derive(document.dataset, "log", "bill"), 1, "#123456")
    rule = DecisionRule((Cost("left", "stayed", 5),), threshold=Threshold("left", 0.3))
    return replace(document.with_dataset(edits.set_role(data, "bill", "ignored")), rule=rule)


def saved(document, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_project(path, document, ViewState(), Catalog())
    return path


def link_of(project):
    document = load_project(project)[0] if isinstance(project, Path) else project
    return document.links[document.active]


def reloaded(document, path=None):
    link = link_of(document)
    return reload_table(document.dataset, link, path or link.path, link.options)


def cells(data):
    return {c.name: (c.role, c.formula, list(map(c.cell, range(len(data))))) for c in data.columns}


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "work" / "march.csv", month())


def test_reloading_equals_doing_the_work_again_on_the_new_file(table):
    project = saved(worked_on(table), table.with_name("a.pwb"))
    again = worked_on(write(table, month(60))).dataset
    write(table, dict(reversed(month(60).items())))
    document = load_project(project)[0]
    found = reloaded(document)
    assert (found.changes, found.loses_edits) == ((), False)
    assert cells(found.data) == cells(again) and found.data.fingerprint == again.fingerprint
    assert found.data.styles == again.styles and "60 rows, 20 more" in found.summary
    after = found.put_in(document)
    assert replace(after, datasets=document.datasets, links=document.links) == document
    assert link_of(after).state() == "same" and not link_of(after).is_edited(after.dataset)


@pytest.mark.parametrize(
    ("changed", "said", "features"),
    [
        ({"age": range(40)}, ["New, and left out of the features: “age”."], 4),
        ({"plan": None}, ["Not in the file: “plan”."], 3),
        ({"plan": None, "PLAN": month()["plan"]}, [], 4),
        ({"spend": None}, ["file: “bill”", "No longer computed"], 3),
        ({"calls": ["few", "many"] * 20}, ["now words, and so categories: “calls”"], 4),
        ({"plan": [1, 2] * 20}, ["now numbers, and still categories: “plan”"], 4),
        ({"calls": [""] * 40}, ["Now empty: “calls”"], 4),
        ({"churn": [1, 2] * 20}, ["New class: “2”", "No rows are left in “stayed”"], 4),
        ({"churn": [0, 1, "left", "left"] * 10}, ["they are one"], 4),
    ],
)
def test_every_change_to_the_columns_and_classes_is_told(table, changed, said, features):
    document = worked_on(table)
    found = reloaded(document, write(table, month(**changed)))
    assert all(part in whole for part, whole in zip(said, found.changes, strict=True))
    assert len(found.data.features) == features and found.data.classes[:2] == ("stayed", "left")
    assert found.data.styles[:2] == document.dataset.styles
    assert len(set(found.data.styles)) == len(found.data.classes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda text: text[: text.rindex(",", 0, -12)], "fields, not 6"),
        (lambda _: "", "empty"),
        (lambda text: text.replace("churn", "other"), "lacks the class column “churn”"),
        (lambda _: "a,b\n1,2\n3,4\n", "none of the dataset's features"),
        (lambda text: text + "0099,oops,1,1,Plus,1\n", "“oops” is not a number"),
    ],
)
def test_a_broken_or_unrelated_file_is_refused(table, text, cause):
    document = worked_on(table)
    table.write_text(text(table.read_text()))
    with pytest.raises(InputError, match=cause):
        reloaded(document)


def test_columns_without_names_are_not_matched_once_their_number_changes(table):
    table.write_text("1.5,2.5,a\n2.5,1.5,b\n" * 5)
    document = added(Document.new(), table)
    table.write_text("7.5,1.5,2.5,a\n8.5,2.5,1.5,b\n" * 5)
    with pytest.raises(InputError, match="cannot be matched"):
        reloaded(document)


def test_a_file_that_grows_while_it_is_read_is_refused(table):
    document = worked_on(table)
    link, longer = link_of(document), table.read_text() + "0099,50,1,1,Plus,1\n"
    with pytest.raises(InputError, match="still being written"):
        reload_table(
            document.dataset,
            link,
            table,
            link.options,
            lambda done: done and table.write_text(longer),
        )


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: set_cells(data, np.array([3]), {"bill": ["1"]}),
        lambda data: set_cells(data, np.array([3]), {"plan": ["Gold"]}),
        lambda data: set_cells(data, np.array([3]), {"churn": ["stayed"]}),
        lambda data: edits.remove_rows(data, np.array([3])),
        lambda data: edits.clusters_as_classes(data, np.arange(40) % 2, ["p", "q"]),
    ],
)
def test_edited_cells_stay_in_a_dataset_of_their_own(table, edit):
    document = worked_on(table)
    document = document.with_dataset(edit(document.dataset))
    document = load_project(saved(document, table.with_name("a.pwb")))[0]
    after = reloaded(document, write(table, month(60))).put_in(document)
    assert [data.name for data in after.datasets] == ["march", "march as edited"]
    assert cells(after.datasets[1]) == cells(document.dataset) and len(after.dataset) == 60


def test_a_sample_is_drawn_again(table):
    document = changes.add_sample(worked_on(table), 10)
    found = reloaded(document, write(table, month(60)))
    expected = changes.add_sample(worked_on(table), 10).dataset
    assert cells(found.data) == cells(expected) and not found.loses_edits


def test_a_clusters_name_follows_its_region(table):
    document = added(Document.new(), write(table, {"x": [1.5, 2.5, 8.5, 9.5], "y": [3] * 4}))
    document = document.with_dataset(
        name_cluster(document.dataset, np.array([0, 0, 1, 1]), 1, "Far")
    )
    found = reloaded(document, write(table, {"x": [9.1, 8.2, 7.7, 1.1, 0.2], "y": [3] * 5}))
    assert cluster_names(found.data, np.array([0, 0, 0, 1, 1]))[0] == "Far"


def test_a_change_is_one_of_content_and_is_told_once_the_file_is_still(table):
    watch = Watch(link_of(worked_on(table)))
    os.utime(table, (1, 1))
    assert [watch.look(), watch.look()] == [None, "same"]
    table.write_text(table.read_text().replace("Plus", "Gold"))
    assert [watch.look(), watch.look()] == [None, "changed"]
    table.unlink()
    assert [watch.look(), watch.look()] == [None, "gone"]


@pytest.mark.parametrize(
    ("place", "stated"),
    [("a.pwb", "work/march.csv"), ("work/a.pwb", "march.csv"), ("p/a.pwb", "march.csv")],
)
def test_a_project_names_no_outer_folder_and_moves_with_its_table(tmp_path, place, stated):
    first, second = tmp_path / "secret", tmp_path / "elsewhere"
    table = write(first / "work" / "march.csv", month())
    project = saved(worked_on(table), first / place)
    assert "secret" not in zipfile.Path(project, "project.json").read_text("utf-8")
    assert (link_of(project).place, link_of(project).path) == (stated, table)
    assert link_of(Path(shutil.copy(project, tmp_path))).path == table
    shutil.copytree(first, second)
    assert link_of(second / place).path == second / "work" / "march.csv"


def test_on_another_computer_the_table_is_found_only_with_the_project(table, tmp_path, monkeypatch):
    project = saved(worked_on(table), tmp_path / "p" / "a.pwb")
    monkeypatch.setenv("PATTERN_WORKBENCH_HOME", str(tmp_path / "other home"))
    assert link_of(project).path is None
    with pytest.raises(InputError, match="--reload-from"):
        workbench.load(project, reload=True)
    shutil.copy(table, project.parent)
    assert link_of(project).state() == "same"


def test_each_months_save_keeps_its_own_file(table, tmp_path):
    document, april = worked_on(table), write(tmp_path / "in" / "april.csv", month(60))
    march = saved(document, tmp_path / "p" / "march.pwb")
    later = saved(reloaded(document, april).put_in(document), tmp_path / "p" / "april.pwb")
    assert (link_of(march).path, link_of(later).path) == (table, april)
    assert load_project(later)[0].dataset.name == "april"


@posix_only
def test_a_project_is_not_believed_about_any_other_file(table, tmp_path, monkeypatch):
    original = saved(worked_on(table), tmp_path / "original.pwb")
    monkeypatch.setenv("PATTERN_WORKBENCH_HOME", str(tmp_path / "other home"))
    (folder := tmp_path / "received").mkdir()
    (folder / "link.csv").symlink_to(table)
    (folder / "linked").symlink_to(table.parent)
    os.mkfifo(folder / "pipe.csv")
    odd = [".hidden/x.csv", "key.pem", "a/b/c/x.csv", "NUL.csv", "C:x.csv", "a\\x.csv"]
    for place in odd:
        write(folder / place, month(4))
    outer = [str(table), f"/{table}", "../work/march.csv", "link.csv", "linked/march.csv"]

    def stating(**fields):
        def change(project):
            next(iter(project["document"]["links"].values())).update(fields)

        return rewritten(folder, change, original)

    for place in (*odd, *outer, "pipe.csv", "", "\0.csv"):
        assert link_of(stating(place=place)).path is None, place
    for fields in ({"path": str(table)}, {"key": "../other"}):
        with pytest.raises(InputError, match="damaged"):
            load_project(stating(**fields))


def test_commands_and_python_tell_of_a_change_and_reload_when_asked(table, capsys, monkeypatch):
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)
    test = write(table.with_name("test.csv"), month(20))
    project = saved(worked_on(table, test), table.with_name("a.pwb"))

    def compared(project, *flags):
        assert main(["compare", str(project), "-m", "lda", "--json", "--no-plugins", *flags]) == 0
        found = json.loads(capsys.readouterr().out)
        return found["models"][0]["confusion"], " ".join(found["notices"])

    before, said = compared(project)
    assert "changed" not in said
    write(table, month(60)), write(test, month(30))
    stale, said = compared(project)
    assert (
        stale == before and "“march.csv” has changed" in said and "“test.csv” has changed" in said
    )
    expected = compared(saved(worked_on(table, test), table.with_name("b.pwb")))[0]
    assert compared(project, "--reload")[0] == expected != before
    with pytest.warns(UserWarning, match="has changed"):
        assert len(workbench.load(project)) == 40
    april = write(table.with_name("april.csv"), month(50, calls=["oops", *range(49)]))
    assert "50 rows" in compared(project, "--reload-from", str(april), "--missing", "oops")[1]
    assert len(workbench.load(project, reload=True)) == 60
    assert (
        main(["inspect", str(project), "-o", str(table)])
        == main(["inspect", str(table), "--reload"])
        == 2
    )
