from dataclasses import replace

import pytest

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.samples import load_sample
from workbench.evaluation.comparison import compare
from workbench.jobs.scheduler import Scheduler
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.fitting import fit
from workbench.models.resampling import Resampling
from workbench.pictures.views import Axes
from workbench.project import changes
from workbench.project.document import Document, ModelEntry
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec

CATALOG, WINE = builtin_catalog(), load_sample("wine")
A, B, C = WINE.classes
X, Y = (column.name for column in WINE.features[:2])


def project(priors=None):
    """It has a test set, costs, typed priors, and models that learn from the two axes."""
    test = replace(WINE, key="test", name="Test")
    return Document(
        (WINE, test),
        WINE.key,
        (ModelEntry(ModelSpec("lda", {"priors": priors or {A: 0.7, B: 0.2}})),),
        {WINE.key: Axes(x=Y, y=X, only=True)},
        Resampling("test", test_key="test"),
        DecisionRule((Cost(B, A, 20), Cost(C, B, 3))),
    )


def scores(document):
    (model,) = compare(list(document.requests(CATALOG).values()), Scheduler()).models
    assert model.failure is None
    return model.confusion, model.weighted_error, model.log_loss


@pytest.mark.parametrize("index", range(3))
def test_a_renamed_class_keeps_its_costs_its_priors_and_its_test_rows(index):
    renamed = changes.rename_class(project(), index, " new ")
    assert [data.classes[index] for data in renamed.datasets] == ["new", "new"]
    assert len(renamed.rule.costs) == 2
    assert scores(renamed) == scores(project()) != scores(replace(project(), rule=DecisionRule()))


def test_another_dataset_keeps_the_costs_and_priors_of_its_own_class_of_that_name():
    document = replace(project(), protocol=Resampling())
    renamed = changes.rename_class(document, 0, "new")
    assert set(renamed.active_rule.costs) == {Cost(B, "new", 20), Cost(C, B, 3)}
    assert replace(renamed, active="test").active_rule == document.rule
    assert scores(renamed) == scores(document)
    assert scores(replace(renamed, active="test")) == scores(replace(document, active="test"))


def test_a_name_that_is_taken_is_refused_and_the_same_name_is_no_edit():
    document = project()
    with pytest.raises(InputError, match="already"):
        changes.rename_class(document, 0, B)
    assert changes.rename_class(document, 0, A) is changes.rename_column(document, X, X) is document


@pytest.mark.parametrize(
    ("priors", "left"),
    [
        ({A: 0.7, B: 0.2}, [0.2, 0.8]),
        ("6/1/3", [0.25, 0.75]),
        ([6, 1, 3], [0.25, 0.75]),
        ("equal", [0.5, 0.5]),
    ],
)
def test_a_removed_class_takes_its_costs_and_its_prior(priors, left):
    document = changes.remove_class(project(priors).remove_dataset("test"), 0)
    assert document.rule.costs == (Cost(C, B, 3),)
    (request,) = document.requests(CATALOG).values()
    assert fit(request).priors == pytest.approx(left)


def test_the_axes_and_the_test_set_follow_a_renamed_column():
    renamed = changes.rename_column(project(), Y, " new ")
    assert (renamed.active_axes.x, renamed.active_axes.y) == ("new", X)
    assert scores(renamed) == scores(project())


def test_a_spec_holds_only_what_applies_and_is_no_default():
    entry = ModelEntry(ModelSpec("svm"))
    document, specs = replace(Document.new(), models=(entry,)), []
    for name, value in [("kernel", "poly"), ("degree", 5), ("C", 10), ("kernel", "rbf")]:
        document = changes.set_parameter(document, entry.key, CATALOG["svm"], name, value)
        specs.append(str(document.models[0].spec))
    assert specs == ["svm:kernel=poly", *["svm:kernel=poly,degree=5"] * 2, "svm"]


def test_a_saved_default_decides_what_applies():
    entry = ModelEntry(ModelSpec("svm"), defaults={"svm": {"kernel": "poly"}})
    document = replace(Document.new(), models=(entry,))
    document = changes.set_parameter(document, entry.key, CATALOG["svm"], "degree", 5)
    assert document.models[0].resolved(CATALOG).params == {"kernel": "poly", "degree": 5}
    document = changes.set_parameter(document, entry.key, CATALOG["svm"], "kernel", "rbf")
    assert document.models[0].resolved(CATALOG).params == {}


def test_every_classifier_is_added_once_and_without_a_pane():
    document = changes.add_every_classifier(Document.new(), CATALOG)
    classifiers = [id for id, info in CATALOG.algorithms.items() if info.kind == "classifier"]
    assert sorted(entry.spec.algorithm for entry in document.models) == sorted(
        {*classifiers} - {"best", "guess"}
    )
    assert [entry.spec.algorithm for entry in document.models if entry.shown] == ["qda"]
    assert changes.add_every_classifier(document, CATALOG) == document
    only = changes.show_only(document, lambda entry: entry.spec.algorithm == "knn")
    assert [entry.spec.algorithm for entry in only.models if entry.shown] == ["knn"]


def test_the_test_set_follows_a_new_class_column():
    data, test = (Dataset.from_arrays([[1, 5], [2, 6]], ["u", "v"]) for _ in range(2))
    document = Document((data, test), data.key, protocol=Resampling("test", test_key=test.key))
    document = changes.set_class(document, "x2")
    assert document.test_set.classes == document.dataset.classes == ("5", "6")


def test_only_the_first_table_replaces_only_the_untouched_starting_model():
    def algorithms(document, origin="table"):
        data = Dataset.from_arrays([1, 2], [0, 1], origin=origin)
        return [entry.spec.algorithm for entry in changes.add_table(document, data, Axes()).models]

    new = Document.new()
    assert algorithms(new) == ["lda"]
    assert algorithms(new, "drawn") == ["qda"]
    assert algorithms(new.with_params(new.models[0].key, {"shrinkage": 0.5})) == ["qda"]
    assert algorithms(Document.new(Dataset.from_arrays([1, 2], [0, 1]))) == ["qda"]
