import io
import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import workbench
from tests.media.kit import ellipse, painted, picture_file, write_shapes
from workbench.api import CannotFit, Files, assert_conforms
from workbench.data import edits
from workbench.data.errors import InputError
from workbench.data.leaks.answers import give_aways
from workbench.data.reading import read_table
from workbench.data.reading.formats.columns import Columns
from workbench.data.reading.tables import read_table
from workbench.data.thumbnails import Thumbnails
from workbench.jobs.errors import Cancelled
from workbench.project.document import Document, ViewState
from workbench.project.editor import Editor
from workbench.project.storage import load_project, save_project
from workbench.registry.catalog import Catalog
from workbench.registry.discovery import catalog_where
from workbench.registry.extensions.readers import through_reader
from workbench_media import folders, workbench_readers
from workbench_media.measured import Measured


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_shapes(tmp_path_factory.mktemp("media") / "shapes")
    for name in ("Thumbs.db", "notes.txt", "thin/._thin0.png", "thin/torn.png", "round/a.HEIC"):
        (folder / name).write_bytes(b"?")
    painted(ellipse(), 255).save(folder / "thin" / "blank.png")
    return folder


@pytest.fixture(scope="module")
def data(folder):
    return workbench.load(folder)


@pytest.mark.parametrize("reader", workbench_readers(), ids=lambda reader: reader.id)
def test_the_readers_conform(reader):
    assert_conforms(reader)


def test_subfolders_are_classes_and_each_unusable_file_is_named(data):
    assert data.classes == ("round", "thin") and data.class_counts.tolist() == [4, 4]
    assert data.column("length").values == pytest.approx([60, 65, 70, 75] * 2, rel=0.03)
    assert data.column("length").unit == "px" and data.column("file").role == "id"
    assert data.notes == (
        "Left out (HEIC cannot be read, so convert it to JPEG): “round/a.HEIC”.",
        "Left out (no object was found on a plain background): “thin/blank.png”.",
        "Left out (damaged, or not a kind of picture that can be read): “thin/torn.png”.",
    )


def test_new_files_are_measured_as_the_training_files_were(folder):
    grid = workbench.load(folder, reader_options={"measure": "pixels", "grid": 8})
    assert len(grid.features) == 64
    model = workbench.fit("knn:k=1", grid)
    assert list(model.predict(folder / "round" / "round2.png")) == ["round"]
    assert workbench.load(folder / "round").target is None
    with pytest.raises(InputError, match="one of object, pixels"):
        workbench.load(folder, reader_options={"measure": "edges"})


def table(tmp_path, names, pattern="", values=None):
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    found = dict(zip(paths, values or [{"x": 1.0}] * len(paths), strict=True))
    files = Files(tmp_path, paths, options={"names": pattern})
    return folders.read_files(files, lambda path: Measured(found[path], b""), {})


def test_wrappers_splits_names_and_order(tmp_path, monkeypatch):
    names = ["all/train/a/ann_1.wav", "all/test/b/bo-2.wav", "all/train/b/odd.wav"]
    found = table(tmp_path, names, "who_*")
    assert found.columns == table(tmp_path, names[::-1], "who_*").columns
    assert found.columns["class"] == ["b", "a", "b"] and found.columns["who"] == ["bo", "ann", ""]
    assert found.notices == ["Names that do not fit “who_*”: 1, such as “odd”."]
    with pytest.raises(CannotFit, match="already a column “x”"):
        table(tmp_path, names, "x_*")
    monkeypatch.setattr(folders, "MAX_FILES", 2)
    with pytest.raises(CannotFit, match="the limit is 2"):
        table(tmp_path, names)


@pytest.mark.parametrize(("accent", "role"), [(5, "group"), (0, "id")])
def test_a_part_of_the_names_is_the_group_only_if_its_rows_are_alike(tmp_path, accent, role):
    random, cases = np.random.default_rng(0), list(np.ndindex(2, 6, 5))
    voices = accent * random.normal(size=(6, 3))
    names = [f"{'ab'[word]}/{word}_{'uvwxyz'[who]}_{take}.wav" for word, who, take in cases]
    rows = [dict(zip("pqr", random.normal(voices[c[1]] + c[0]), strict=True)) for c in cases]
    found = table(tmp_path, names, values=rows)
    found = replace(found, thumbnails={}).plain()
    columns = Columns(tmp_path, found.columns, {**found.roles, "class": "class"})
    parts = [f"name part {number}" for number in (1, 2, 3)]
    assert [read_table(columns).column(name).role for name in parts] == ["leak", role, "id"]
    assert read_table(columns, group="").column("name part 2").role == "id"


def test_progress_is_told_and_cancel_stops_the_reading(folder):
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        through_reader(folder, catalog_where, progress, in_worker=False)
    assert shares == [done / 11 for done in range(5)]


def by_file(data):
    return {data.pictured.text(row): data.thumbnail(row) for row in range(len(data))}


def test_thumbnails_follow_their_rows_through_edits_undo_and_saving(data, tmp_path):
    whole, editor = by_file(data), Editor()
    width, height = Image.open(io.BytesIO(whole["thin/thin0.png"])).size
    assert width > 2 * height and len(set(whole.values())) == 8
    editor.open(Document.new(data))
    editor.edit_data("deletion", lambda old: edits.remove_rows(old, np.array([0, 5])))
    editor.edit_data("renaming", lambda old: edits.rename_column(old, "file", "photo"))
    kept = by_file(editor.dataset)
    assert len(kept) == 6 and kept.items() < whole.items()
    assert by_file(edits.sample_rows(data, 3)).items() < whole.items()

    save_project(path := tmp_path / "a.pwb", editor.document, ViewState(), Catalog())
    opened = load_project(path)[0].dataset
    assert opened.pictured.thumbnails.jpegs == kept and opened.read_by == data.read_by
    editor.undo(), editor.undo()
    assert by_file(editor.dataset) == whole
    assert len(pickle.dumps(data.pictured)) < 1000


def test_a_project_with_another_format_for_a_thumbnail_is_refused(data, tmp_path):
    png = Thumbnails({"thin/thin0.png": picture_file(painted(ellipse())).getvalue()})
    odd = edits.with_column(data, replace(data.pictured, thumbnails=png))
    save_project(path := tmp_path / "a.pwb", Document.new(odd), ViewState(), Catalog())
    assert any("thumbnails" in name for name in zipfile.ZipFile(path).namelist())
    with pytest.raises(InputError, match="must be a JPEG"):
        load_project(path)


def test_a_good_measurement_is_not_suspected_of_leaking_the_class(tmp_path):
    data = workbench.load(write_shapes(tmp_path / "shapes", each=12))
    for each in data.features:
        if each.name not in ("elongation", "length", "holes"):
            data = edits.set_role(data, each.name, "ignored")
    assert not give_aways(data)
    as_table = tuple(replace(each, thumbnails=None) for each in data.columns)
    assert give_aways(replace(data, columns=as_table)) == {"elongation": 1}
