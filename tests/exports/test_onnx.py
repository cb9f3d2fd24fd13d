from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import workbench
from tests.exports.kit import PLAIN, STRICT, assert_same, messy, own_answers, run_onnx
from workbench import Dataset, InputError, ModelError
from workbench.api import Candidate, Standings
from workbench.cli import main, running
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.reading.tables import read_like
from workbench.data.writing import save_csv
from workbench.exports.work import export_model
from workbench.models.decisions import DecisionRule, Threshold
from workbench.registry.builtins import builtin_catalog
from workbench_builtin import best

TRAIN, NEW = messy(60), messy(seed=1, is_new=True)
TWO = messy(60, classes=2)
HOLDING_ROWS = [
    "bayes:density=parzen",
    "bayes:density=histogram",
    "svm",
    "svm:kernel=poly,probabilities=false",
    "knn:balance=undersample,pca=3",
    "knn:metric=mahalanobis,priors=0.2/0.3/0.5",
    "ensemble:members=lda:features=age+nearest-mean+knn:select=1,weights=confidence",
]
HOLDING_NONE = [
    "best",
    "lda:project=principal",
    "lda:select=2",
    "qda",
    "nearest-mean",
    "bayes",
    "bayes:features=plan",
    "perceptron:max_updates=20",
    "perceptron:degree=3,max_updates=20",
    "mlp:hidden=4x3,activation=sigmoid",
    "gmm-bayes:covariance=diag,restarts=1",
    "svm:kernel=linear",
    "logreg",
    "cart",
    "forest:trees=5",
    "boosting:rounds=3",
]


def exported(spec, data=TRAIN, rule=PLAIN):
    return export_model(workbench.fit(spec, data), rule, "onnx")


@pytest.mark.parametrize(
    ("spec", "data"),
    [(spec, TRAIN) for spec in HOLDING_ROWS + HOLDING_NONE]
    + [("svm:C=1", TWO), ("boosting:rounds=2", TWO)],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_onnxruntime_gives_the_models_own_answers(spec, data, monkeypatch):
    leaders = Candidate("qda", 0, weight=0.3), Candidate("cart", 0, weight=0.7)
    monkeypatch.setattr(best, "search", lambda *_: Standings(leaders))  # A real one takes seconds.
    model = workbench.fit(spec, data)
    for rule in (PLAIN, STRICT):
        found = export_model(model, rule, "onnx")
        assert_same(run_onnx(found.content, NEW), own_answers(model, NEW, rule))
    assert not any(text in found.content for text in (b"secret", b"customer", b"confidential"))
    if data is TRAIN:
        assert bool(found.cautions) == (spec in HOLDING_ROWS)


def test_every_built_in_classifier_is_tried():
    own = {id for id, info in builtin_catalog().algorithms.items() if info.kind == "classifier"}
    assert own - {"guess"} == {spec.partition(":")[0] for spec in HOLDING_ROWS + HOLDING_NONE}


@pytest.mark.parametrize("width", [2, 10])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "hamming"])
def test_tied_distances_votes_and_thresholds_are_settled_alike(metric, width):
    random = np.random.default_rng(width)
    data = Dataset.from_arrays(random.integers(0, 4, (30, width)), random.choice(list("abc"), 30))
    new = Dataset.from_arrays(random.integers(-1, 8, (100, width)) / 2)
    model = workbench.fit(f"knn:k=2,metric={metric}", data)
    for rule in (PLAIN, DecisionRule(threshold=Threshold("c", 0.25), reject=0.5)):
        content = export_model(model, rule, "onnx").content
        assert_same(run_onnx(content, new), own_answers(model, new, rule))
    assert run_onnx(content, edits.take_rows(new, np.arange(0)))[0] == []


def test_the_inputs_are_the_tables_own_columns():
    graph = onnx.load_from_string(exported("lda").content).graph
    shapes = {
        each.name: [dim.dim_param or dim.dim_value for dim in each.type.tensor_type.shape.dim]
        for each in (*graph.input, *graph.output)
    }
    own = "age", "joined", "income", "flag", "plan", "region", "paperless", "married"
    outputs = {"label": ["rows"], "probabilities": ["rows", 3]}
    assert shapes == {name: ["rows", 1] for name in own} | outputs


def test_a_column_may_have_the_name_of_an_output():
    data = Dataset.from_arrays(
        [[0, 1], [1, 0], [5, 6], [6, 4]], [0, 0, 1, 1], features=["label", "t0"]
    )
    found = exported("lda", data)
    name = onnx.load_from_string(found.content).graph.input[0].name
    assert name != "label" and name in found.notices[0]
    new = Dataset.from_arrays([[0, 0], [6, 6]], features=[name, "t0"])
    assert run_onnx(found.content, new)[0] == ["0", "1"]


@pytest.mark.parametrize("spec", ["knn", "svm", "bayes:density=parzen"])
def test_the_file_does_not_tell_the_order_of_the_rows(spec):
    shuffled = edits.take_rows(TRAIN, np.random.default_rng(0).permutation(len(TRAIN)))
    assert exported(spec, shuffled).content == exported(spec).content


@pytest.mark.parametrize("spec", ["svm:kernel=linear", "lda"])
def test_a_linear_model_of_more_columns_than_rows_holds_none_of_them(spec):
    data = Dataset.from_arrays(np.random.default_rng(0).normal(size=(12, 80)), [0, 1] * 6)
    constants = onnx.load_from_string(exported(spec, data).content).graph.initializer
    assert max(numpy_helper.to_array(each).size for each in constants) <= 2 * 80


def test_ids_that_were_kept_as_features_are_never_written():
    kept = edits.set_role(TRAIN, "customer id", "feature")
    for form in ("onnx", "formula"):
        with pytest.raises(InputError, match=r"never holds ids.*customer id"):
            export_model(workbench.fit("lda", kept), PLAIN, form)
    content = exported("lda:features=age+region", kept).content
    assert b"secret" not in content and b"basic" not in content and b"north" in content
    counted = replace(TRAIN, columns=(*TRAIN.columns, Column.of_numbers("row", range(60))))
    assert not exported("lda", counted).cautions
    with pytest.raises(InputError, match="never holds ids"):
        exported("knn", counted)


def test_categories_and_classes_of_one_row_are_told_of():
    towns = Column.of_texts("town", [*"ABCDE", *"F" * 55])
    classes = Column.of_texts("class", ["lone", *"ab" * 29, "a"], "class")
    first, second = exported("lda", Dataset("", (towns, classes))).cautions
    assert "5 categories of “town”" in first and "“lone”" in second


def test_a_plugin_is_exported_if_it_describes_itself_truly():
    host = workbench.fit("lda", TWO)
    plugin = replace(host.info.plugin, distribution="theirs")

    def export(**abilities):
        own = SimpleNamespace(predict=lambda X: (np.tanh(X[:, 0]) > 0.2).astype(int), **abilities)
        model = replace(host, model=own, info=replace(host.info, plugin=plugin))
        return export_model(model, PLAIN, "onnx").content, model

    def graph(cut):
        return lambda X: (np.tanh(X.take([0], axis=1)) - cut) * np.array([-1.0, 1.0])

    content, model = export(graph=graph(0.2))
    assert_same(run_onnx(content, NEW), own_answers(model, NEW))
    with pytest.raises(ModelError, match="does not give the model's own answers"):
        export(graph=graph(-0.9))
    with pytest.raises(ModelError, match="cannot record np"):
        export(graph=np.sin)
    with pytest.raises(ModelError, match="does not describe its calculation"):
        export()


def test_the_command_and_python_write_one_file_and_say_what_it_holds(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)
    monkeypatch.chdir(tmp_path)
    save_csv(TWO.columns, tmp_path / "t.csv")
    line = "export t.csv --target class --threshold a=0.2 -m"
    assert main(f"{line} knn -o a.onnx".split()) == 0
    assert "will hold all 60 training rows" in capsys.readouterr().err
    model = workbench.fit("knn", workbench.load("t.csv", target="class"))
    with pytest.warns(UserWarning, match="will hold all 60 training rows"):
        workbench.export(model, "b.onnx", threshold={"a": 0.2})
    assert (tmp_path / "a.onnx").read_bytes() == (tmp_path / "b.onnx").read_bytes()
    assert main(f"{line} lda --formula".split()) == 0
    assert 'if P("a") >= 0.2' in capsys.readouterr().out
    for rest in ("lda", "lda -o c.pkl", "kmeans -o c.onnx", "qda -o c.txt", "lda -o t.csv"):
        assert main(f"{line} {rest}".split()) == 2
    assert not list(tmp_path.glob("c.*"))


def test_a_code_far_from_the_training_values_is_missing_as_in_predict(tmp_path):
    data = Dataset.from_arrays(np.arange(60.0, 120)[:, None], ["a"] * 35 + ["b"] * 25)
    model, name = workbench.fit("lda", data), data.features[0].name
    new = Dataset("new", (Column.of_numbers(name, [-999, 9999, np.nan, 99, 9998.5]),))
    found = run_onnx(export_model(model, PLAIN, "onnx").content, new)
    assert found[0] == ["a", "a", "a", "b", "b"]
    np.testing.assert_array_equal(found[1][:2], found[1][[2, 2]])
    save_csv([*new.columns, Column.of_texts("note", list("vwxyz"))], path := tmp_path / "new.csv")
    assert_same(found, own_answers(model, read_like(path, data)))
