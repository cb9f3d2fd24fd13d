import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_iris, load_wine
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.models.kit import request_for, results
from workbench import compare
from workbench.data.dataset import Dataset
from workbench.data.derived import derive
from workbench.data.errors import InputError
from workbench.data.simulation.generators import generate
from workbench.evaluation.learning import learning_works
from workbench.evaluation.sweeps import sweep_values, sweep_works, sweepable
from workbench.models.answers import answer
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.fitting import fit
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench.reports.html import report_html
from workbench.reports.plain import as_plain

WINE = Dataset.from_arrays(*load_wine(return_X_y=True))


def overlapping(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return rng.normal(size=(rows, 3)) + y[:, None] * 0.8, y


def test_wine_left_out_one_by_one_gives_aeberhards_errors():
    assert [model.wrong for model in compare(["lda", "qda"], WINE, folds="loo").models] == [2, 1]


def test_folds_equal_a_scikit_learn_pipeline():
    X, y = overlapping()
    X[::7, 1] = np.nan
    result = compare(["knn:k=5"], Dataset.from_arrays(X, y))
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), KNeighborsClassifier(5))
    folds = result.plan.splits[0]
    wrong = cross_val_predict(pipeline, X, y, cv=PredefinedSplit(folds)) != y
    (model,) = result.models
    assert model.wrong == wrong.sum()
    assert model.fold_errors == pytest.approx([wrong[folds == each].mean() for each in range(10)])
    probabilities = model.pooled.answers.scores
    areas = cross_val_score(pipeline, X, y, cv=PredefinedSplit(folds), scoring="roc_auc")
    assert model.auc == pytest.approx(areas.mean())
    assert model.log_loss == pytest.approx(log_loss(y, probabilities))
    assert result.baseline == 0.5


@pytest.mark.parametrize("spec", ["knn:k=3", "knn:k=auto", "qda"])
def test_nothing_about_a_test_row_reaches_its_model(spec):
    """Wild values in other test rows would shift any scaling, imputing or tuning that saw them."""
    X, y = overlapping(60)
    X[::5, 1] = np.nan
    before = compare([spec], Dataset.from_arrays(X, y), folds=3)
    fold = np.flatnonzero(before.plan.splits[0] == 0)
    watched, spoilt = fold[::2], fold[1::2]
    X[spoilt] = [1e6, -1e3, 0]
    after = compare([spec], Dataset.from_arrays(X, y), folds=3)
    old, new = (result.models[0].pooled.answers.scores for result in (before, after))
    assert (old[watched] == new[watched]).all()
    trained_on_them = np.setdiff1d(np.arange(60), fold)
    assert (old[trained_on_them] != new[trained_on_them]).any()


@pytest.mark.parametrize("spec", ["knn:k=4", "svm", "qda"])
def test_answers_from_scores_are_those_of_predict(spec):
    data = generate("moons", size=200, noise=1.0)
    model = fit(request_for(spec, data))
    X = np.random.default_rng(0).normal(size=(2000, 2))
    assert (answer(model, X, 2, ranked=True).predicted == model.decide(X)).all()


def test_repeats_do_not_narrow_the_interval():
    data = Dataset.from_arrays(*overlapping())
    once, often = (compare(["lda"], data, repeats=n).models[0] for n in (1, 5))
    assert often.tested == 600 == np.sum(often.confusion)
    assert np.diff(often.interval) == pytest.approx(np.diff(once.interval), rel=0.1)


def test_the_verdict_parts_the_worse_from_the_close():
    result = compare(["lda", "qda", "svm", "knn:k=3"], generate("rings", size=200))
    verdict = result.verdict
    assert verdict.best != 0 and verdict.p_values[0] < 0.05 and 0 not in verdict.tied
    assert "clearly worse" in verdict.text and "6 pairs" in verdict.method
    assert verdict.text in str(result) and "Test error" in str(result)


def test_a_test_set_is_judged_by_mcnemar():
    train, test = (Dataset.from_arrays(*overlapping(200, seed)) for seed in (0, 1))
    result = compare(["lda", "knn:k=1"], train, test=test)
    first, second = (model.pooled.decisions != test.codes for model in result.models)
    expected = stats.binomtest(int((first & ~second).sum()), int((first != second).sum())).pvalue
    assert result.verdict.p_values[1 - result.verdict.best] == pytest.approx(expected)


def test_noise_is_not_called_learning():
    X, y = overlapping()
    noise = Dataset.from_arrays(X, np.random.default_rng(1).permutation(y))
    assert "than always answering" in compare(["lda"], noise).verdict.text


def test_costs_move_the_threshold_and_weigh_the_error():
    X, y = overlapping()
    data = Dataset.from_arrays(X, y)
    posterior = compare(["lda"], data).models[0].pooled.answers.scores[:, 1]
    (model,) = compare(["lda"], data, costs={(1, 0): 4}).models
    missed, alarms = ((posterior < 0.2) & (y == 1)).sum(), ((posterior > 0.2) & (y == 0)).sum()
    assert (model.confusion[1][0], model.confusion[0][1]) == (missed, alarms)
    assert model.weighted_error == pytest.approx((4 * missed + alarms) / len(y))


def test_rejected_rows_leave_the_error():
    data = Dataset.from_arrays(*overlapping())
    plain, careful, mute = (compare(["lda"], data, reject=p).models[0] for p in (0, 0.8, 1))
    assert careful.rejected == (plain.pooled.answers.scores.max(axis=1) < 0.8).sum()
    assert careful.error == careful.wrong / (120 - careful.rejected) < plain.error
    assert mute.error is None and mute.rejected == 120


@pytest.mark.parametrize("protocol", [{}, {"folds": "loo"}, {"holdout": 0.25}, {"repeats": 3}])
@pytest.mark.parametrize("y", ["ab", "abc", "aab", "aaaaab"])
def test_tiny_data_gives_notices_and_finite_numbers(y, protocol):
    data = Dataset.from_arrays(np.arange(len(y)), list(y))
    result = compare(["lda", "knn", "svm"], data, **protocol)
    assert result.notices and not result.failures
    assert "nan" not in str(result).replace("Nan", "")
    assert b" nan" not in report_html(result)
    assert json.dumps(as_plain(result), allow_nan=False)


@pytest.mark.parametrize(
    ("specs", "options", "word"),
    [
        (["kmeans"], {}, "clusterer"),
        (["knn:k=0"], {}, "k cannot"),
        (["lda"], {"folds": 5, "holdout": 0.2}, "only one"),
        (["lda"], {"costs": {("x", 0): 2}}, "“x”"),
        ([], {}, "at least one"),
    ],
)
def test_bad_input_is_named(specs, options, word):
    with pytest.raises(InputError, match=word):
        compare(specs, WINE, **options)


def test_a_sweep_gives_the_scores_of_each_value():
    spec, catalog = ModelSpec.parse("knn:k=4"), builtin_catalog()
    values = sweep_values(spec, sweepable(spec, catalog["knn"], WINE)[0])
    assert {1, 4} <= set(values) and values == sorted(values)
    one, four = results(sweep_works(request_for(spec, WINE), "k", [1, 4]))
    assert one.figures["train_error"] == 0
    assert four.figures["error"] == compare([spec], WINE).models[0].error


def test_a_clusterers_sweep_gives_the_known_optima():
    iris, spec = Dataset.from_arrays(load_iris().data), ModelSpec.parse("kmeans:scale=none")
    found = results(sweep_works(request_for(spec, iris), "k", [1, 2, 3]))
    assert [each.figures["sse"] for each in found] == pytest.approx([681.37, 152.35, 78.85], 1e-4)


def test_a_learning_curve_falls_to_the_models_score():
    curve = results(learning_works(request_for("lda", WINE)))
    assert (curve[0].value, curve[-1].value) == (6, 160)
    assert curve[-1].figures["error"] == compare(["lda"], WINE).models[0].error
    assert curve[0].figures["error"] > 0.1


def test_a_sweep_and_a_learning_curve_obey_costs_as_the_comparison_does():
    data = Dataset.from_arrays(*overlapping())
    rule = DecisionRule((Cost("1", "0", 9),), 0.55)
    plain = compare("qda", data).models[0]
    costly = compare("qda", data, costs={(1, 0): 9}, reject=0.55).models[0]
    assert costly.error > plain.error + 0.05
    request = request_for("qda", data, rule=rule)
    (swept,) = results(sweep_works(request, "divisor", ["n"]))
    (learned,) = results(learning_works(request)[-1:])
    for point in swept, learned:
        assert point.figures["error"] == pytest.approx(costly.error)
        assert (point.figures["low"], point.figures["high"]) == pytest.approx(costly.interval)
    assert swept.figures["train_error"] == costly.train_error
    assert learned.figures["train_error"] == pytest.approx(costly.train_error, abs=0.02)


def test_a_test_set_is_given_the_derived_features_that_it_lacks():
    train, test = (generate("xor", size=80, seed=seed) for seed in (0, 1))
    names = [column.name for column in train.features]
    train, complete = (derive(each, "product", *names) for each in (train, test))
    lacking, whole = (compare("lda", train, test=each).models[0] for each in (test, complete))
    assert lacking.confusion == whole.confusion and lacking.error < 0.2


def test_the_report_stands_alone_and_keeps_text_as_text():
    X, y = overlapping()
    names = np.array(["<script>x</script>", '<=5"&'])[y]
    data = Dataset.from_arrays(X, names, features=["<b>x</b>", "y", "z"], name="</title><i>")
    result = compare(["lda", "svm"], data)
    named = replace(result.models[0], name='"><u>')
    page = report_html(replace(result, models=(named, result.models[1])), b"png").decode()
    # A namespace is a name, and is never fetched.
    page = page.replace('xmlns="http://www.w3.org/2000/svg"', "")
    assert not any(markup in page for markup in ("<script", "<b>", "<i>", "<u>", "http:", "https:"))
    assert "&lt;script&gt;x" in page and "base64,cG5n" in page and page.count("<svg") == 4
    assert f"{result.models[0].error:.1%}" in page
