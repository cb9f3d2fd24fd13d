import json
import os
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.project.kit import VERSION_1, VERSION_2, VERSION_3, rewritten
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.models.decisions import Cost
from workbench.pictures.views import Axes
from workbench.project import storage
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.format import VERSION
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec

NUMBERS = st.floats(-1e100, 1e100) | st.just(float("nan"))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.floats(-9, 9) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@st.composite
def documents(draw):
    rows = draw(
        st.lists(st.tuples(NUMBERS, st.none() | st.text(), st.none() | st.text(max_size=2)))
    )
    names = draw(st.lists(st.text(), min_size=3, max_size=3, unique=True))
    columns = (
        Column.of_numbers(names[0], [row[0] for row in rows]),
        Column.of_texts(names[1], [row[1] for row in rows], "id"),
        Column.of_texts(names[2], [row[2] for row in rows], "class"),
    )
    spec = ModelSpec(draw(st.text()), draw(st.dictionaries(st.text(), JSON, max_size=3)))
    document = Document.new(Dataset(draw(st.text()), columns)).add_models(ModelEntry(spec, False))
    return document.with_axes(Axes("principal", names[0], None, True))


@given(documents())
def test_any_project_opens_as_it_was_saved(tmp_path, contents, document):
    view = ViewState(bounds={document.active: (0.1, 0.2, -1e9, 1e9)}, current_model="k")
    save_project(tmp_path / "a.pwb", document, view, Catalog())
    loaded, loaded_view = load_project(tmp_path / "a.pwb")
    assert contents(loaded) == contents(document) and loaded_view == view


@pytest.mark.parametrize(
    ("path", "more"),
    [(VERSION_1, []), (VERSION_2, [("ensemble", True)]), (VERSION_3, [("ensemble", True)])],
)
def test_a_file_of_each_version_opens_whole(path, more):
    document, view = load_project(path)
    fish, simulated = document.datasets
    assert [fish.column("length").cell(row) for row in range(4)] == [48.7, None, 75.6, 51.2]
    assert [fish.target.cell(row) for row in range(4)] == ["salmon", "féra", "féra", None]
    assert fish.styles[1].colour == "#123456" and fish.group.name == "boat"
    assert (len(simulated), simulated.truth.seed, len(simulated.truth.sources)) == (20, 3, 2)
    assert [(str(entry.spec), entry.shown) for entry in document.models] == [
        ("knn:k=1", True),
        ('absent-plugin:depth=3,weights={"a":0.5}', False),
        *more,
    ]
    assert document.axes[fish.key] == Axes("features", "weight", "length", True)
    assert (document.protocol.kind, document.protocol.holdout) == ("holdout", 0.3)
    assert (document.rule.costs, document.rule.reject) == ((Cost("féra", "salmon", 5),), 0.6)
    look, try_this = document.lesson.steps
    assert (document.lesson.title, look.words) == ("Fish", "Look at the boundary.")
    assert (try_this.words, try_this.scene.view) == ("Move a point.", view)
    scene = try_this.scene.document
    assert replace(scene, models=document.models, lesson=document.lesson) == document
    assert [each.spec for each in scene.models] == [each.spec for each in document.models]
    assert view.layers.confidence and view.probe.row == 2
    assert view.bounds[fish.key] == (900, 3000, 40, 80)
    assert view.current_model == document.models[0].key


def test_the_format_has_not_changed_without_a_new_version(tmp_path):
    save_project(tmp_path / "a.pwb", *load_project(VERSION_3), Catalog())
    again, kept = (zipfile.Path(path, "project.json") for path in (tmp_path / "a.pwb", VERSION_3))
    assert json.loads(again.read_bytes()) == json.loads(kept.read_bytes())


def test_a_project_stands_in_for_a_table():
    assert workbench.load(VERSION_1).classes == ("féra", "salmon")
    assert len(workbench.load(VERSION_1, dataset="Simulated")) == 20


def test_a_newer_file_says_to_upgrade_and_is_untouched(tmp_path):
    path = rewritten(
        tmp_path, lambda description: description.update(version=VERSION + 1, document=7)
    )
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer"):
        load_project(path)
    assert path.read_bytes() == before


def test_a_file_that_unpacks_hugely_is_refused(monkeypatch):
    monkeypatch.setattr(storage, "MAX_PROJECT_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        load_project(VERSION_1)


@settings(max_examples=300)
@given(st.integers(0, 10**6), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_bytes_give_only_a_clear_refusal(tmp_path, contents, place, junk, cut):
    whole = VERSION_1.read_bytes()
    place %= len(whole)
    (tmp_path / "a.pwb").write_bytes(whole[:place] + junk + whole[place + cut :])
    try:
        assert contents(load_project(tmp_path / "a.pwb")[0]) == contents(load_project(VERSION_1)[0])
    except InputError as refusal:
        assert "a.pwb" in str(refusal)


@settings(max_examples=400)
@given(st.randoms(use_true_random=False), JSON, st.sampled_from([VERSION_1, VERSION_2, VERSION_3]))
def test_a_damaged_description_is_refused_or_can_be_shown(tmp_path, random, value, path):
    def damage(node):
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and random.random() < 0.95:
            damage(node[key])
        else:
            node[key] = value

    with suppress(InputError):
        document, _ = load_project(rewritten(tmp_path, damage, path))
        assert len(document.requests(builtin_catalog())) == len(document.models)
        for data in document.datasets:
            scatter = replace(document, active=data.key).scatter().completed()
            assert len(scatter.positions) == (len(data) if scatter.view else 0)
            sources = data.truth.sources if data.truth else ()
            assert all(source.class_name in data.classes for source in sources)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.pwb"
    path.write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="space"):
        save_project(path, Document.new(), ViewState(), Catalog())
    assert path.read_bytes() == VERSION_1.read_bytes() and list(tmp_path.iterdir()) == [path]
