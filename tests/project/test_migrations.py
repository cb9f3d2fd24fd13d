"""A saved model keeps its parameters when the defaults change.

version-1-defaults.json was written by release 0.1.0, and never changes.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.project.kit import VERSION_1, VERSION_2, rewritten
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
from workbench.data.errors import InputError
from workbench.models.settings import validate
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.format import VERSION
from workbench.project.migrations import MIGRATIONS
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog
from workbench.registry.loading import load_algorithm
from workbench.registry.spec import ModelSpec

RELEASED = json.loads((Path(__file__).parent / "version-1-defaults.json").read_text("utf-8"))
TODAY = builtin_catalog()
SPECS = [
    ModelSpec("knn"),
    ModelSpec("knn", {"k": 2}),
    ModelSpec("ensemble"),
    ModelSpec("ensemble", {"members": ["knn:metric=manhattan", "bayes"]}),
]


def later(**changes):
    """The catalog of a release in which these algorithms have other defaults."""

    def changed(info):
        def moved(parameters):
            new = changes.get(info.id, {})
            return tuple(replace(p, default=new.get(p.name, p.default)) for p in parameters)

        own, common = moved(info.parameters), moved(info.common_parameters)
        return replace(info, parameters=own, common_parameters=common)

    return Catalog({id: changed(info) for id, info in TODAY.algorithms.items()})


LATER = later(
    knn={"k": 9, "scale": "none"}, qda={"shrinkage": 0.5}, ensemble={"members": ["svm", "mlp"]}
)


def from_version_1(tmp_path, specs):
    models = [{"key": str(n), "spec": vars(spec), "shown": True} for n, spec in enumerate(specs)]
    return load_project(rewritten(tmp_path, lambda old: old["document"].update(models=models)))[0]


def saved(tmp_path, document, catalog=TODAY):
    save_project(tmp_path / "saved.pwb", document, ViewState(), catalog)
    return load_project(tmp_path / "saved.pwb")[0]


@pytest.fixture(params=["version 1", "version 2", "saved again by the later release"])
def opened(request, tmp_path):
    if request.param == "version 2":
        return saved(tmp_path, replace(Document.new(), models=tuple(map(ModelEntry, SPECS))))
    document = from_version_1(tmp_path, SPECS)
    return document if request.param == "version 1" else saved(tmp_path, document, LATER)


def specs_of(document, catalog):
    return [request.spec for request in document.requests(catalog).values()]


def test_every_older_version_has_a_step():
    assert list(MIGRATIONS) == list(range(1, VERSION))


def test_the_migration_writes_down_the_defaults_of_the_release(tmp_path):
    for entry in from_version_1(tmp_path, list(map(ModelSpec, RELEASED))).models:
        own = entry.spec.algorithm
        used = RELEASED if own == "ensemble" else [own]
        expected = {name: RELEASED[name] | {"priors": "data"} for name in used}
        if "svm" in used:  # The project has costs.
            expected["svm"]["probabilities"] = False
        assert entry.defaults == expected


def test_an_old_svm_gains_probabilities_only_where_they_change_no_answer(tmp_path):
    specs = map(ModelSpec.parse, ["svm", "svm:C=auto", 'ensemble:members=["svm"]'])
    models = [{"key": str(n), "spec": vars(spec), "shown": True} for n, spec in enumerate(specs)]
    plain = {"models": models, "rule": {"costs": [], "reject": 0}}
    document = load_project(rewritten(tmp_path, lambda old: old["document"].update(plain)))[0]
    assert ["probabilities=false" in str(s) for s in specs_of(document, TODAY)] == [0, 1, 1]


def lda_in(document):
    """Version 1 shrank no LDA."""
    return "lda" if document.models[2].defaults["lda"]["shrinkage"] is None else "lda:shrinkage=0"


def test_a_model_and_its_members_keep_their_old_values(opened):
    assert [dict(spec.params) for spec in specs_of(opened, LATER)] == [
        {"k": 5, "scale": "auto"},
        {"k": 2, "scale": "auto"},
        {"members": [lda_in(opened), "qda:shrinkage=null", "knn:k=5"]},
        {"members": ["knn:metric=manhattan,k=5", "bayes"]},
    ]


def test_nothing_is_added_while_the_defaults_stand(opened):
    assert [specs_of(opened, TODAY)[n] for n in (0, 1, 3)] == [SPECS[n] for n in (0, 1, 3)]


def test_version_1_keeps_its_network_and_its_unshrunk_lda(tmp_path):
    document = from_version_1(tmp_path, [ModelSpec("mlp"), ModelSpec("lda")])
    assert [dict(spec.params) for spec in specs_of(document, TODAY)] == [
        {"hidden": "10", "activation": "tanh", "weight_decay": 0.03},
        {"shrinkage": 0},
    ]


@pytest.mark.parametrize(
    "column", [Column.of_texts("c", ["x", "y", None]), Column.of_numbers("c", [0, 1, float("nan")])]
)
def test_version_1_keeps_taking_categories_as_numbers(tmp_path, column):
    def as_version_1(project):
        project["version"] = 1

    data = with_column(Dataset.from_arrays([1, 2, 3], [0, 1, 0]), column)
    saved(tmp_path, replace(Document.new(data), models=(ModelEntry(ModelSpec("knn")),)))
    document = load_project(rewritten(tmp_path, as_version_1, tmp_path / "saved.pwb"))[0]
    assert specs_of(document, TODAY) == [ModelSpec("knn", {"categories_as": "numbers"})]


def test_a_value_that_was_left_to_the_data_still_is(opened):
    member = ModelSpec.parse(specs_of(opened, LATER)[2].params["members"][1])
    assert validate(member, LATER["qda"], load_algorithm(LATER["qda"]).params).own.shrinkage is None


def test_resetting_a_parameter_takes_todays_default(opened):
    reset = opened.with_params(opened.models[0].key, {"k": None})
    assert specs_of(reset, LATER)[0].params == {"scale": "auto"}


def test_both_fixtures_keep_their_values():
    assert specs_of(load_project(VERSION_1)[0], LATER)[0].params == {"k": 1, "scale": "auto"}
    members = specs_of(load_project(VERSION_2)[0], LATER)[2].params["members"]
    assert members[1:] == ["qda:shrinkage=null", "knn:k=5"]


@pytest.mark.parametrize("member", ["knn:k", 7])
def test_a_bad_member_is_left_for_the_fit_to_report(tmp_path, member):
    spec = ModelSpec("ensemble", {"members": [member, "bayes"]})
    document = saved(tmp_path, from_version_1(tmp_path, [spec]))
    assert specs_of(document, TODAY) == [spec] and len(document.titles(TODAY)) == 1


def test_a_description_that_trips_a_migration_is_refused(tmp_path):
    with pytest.raises(InputError, match="damaged"):
        load_project(rewritten(tmp_path, lambda old: old["document"].update(rule=[])))
