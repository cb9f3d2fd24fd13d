"""The verdict, on answers that are made up so that the right words are known."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import average_precision_score, precision_score, recall_score

from tests.models.kit import request_for
from workbench import compare
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
from workbench.evaluation.comparison import assemble
from workbench.evaluation.predictions import predict
from workbench.evaluation.rankings import precision_recall_line, roc_line
from workbench.evaluation.scores import score_model
from workbench.evaluation.trials import WHOLE, Trial
from workbench.models.answers import Answers
from workbench.models.resampling import Resampling
from workbench.reports.rankings import ranking_curves


def judged(truth, **answers):
    """The comparison of models that give these answers on a test set."""
    data = Dataset.from_arrays(np.arange(len(truth)), truth)
    request = replace(request_for("lda", data), protocol=Resampling("test"), test=data)

    def score(name, given):
        trials = [Trial(n, Answers(given, None, False), 0, (), {}, None) for n in (WHOLE, 0)]
        return score_model(request, name, trials)

    return assemble([score(*each) for each in answers.items()], request)


def wrong_at(truth, *spans):
    answers = truth.copy()
    for span in spans:
        answers[span] = 1 - truth[span]
    return answers


def rare(rows=2000, seed=0):
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(rows) < 0.05, "ill", "well")
    return Dataset.from_arrays(rng.normal(size=(rows, 2)) + 1.6 * (y == "ill")[:, None], y)


def test_twelve_equal_models_are_seldom_told_apart():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    alarms = 0
    for _ in range(200):
        answers = {f"m{n}": wrong_at(truth, rng.random(300) < 0.2) for n in range(12)}
        alarms += len(judged(truth, **answers).verdict.tied) < 11
    assert alarms <= 0.05 * 200


def test_a_tie_behind_a_clear_loss_is_explained():
    truth = np.arange(1000) % 2
    verdict = judged(
        truth,
        best=wrong_at(truth, slice(100)),
        steady=wrong_at(truth, slice(112)),
        loose=wrong_at(truth, slice(200, 315)),
    ).verdict
    assert verdict.tied == (2,) and "steady is clearly worse" in verdict.text
    assert "loose is further behind than steady" in verdict.text


def test_a_model_that_finds_a_rare_class_is_not_called_worse():
    result = compare(["lda", "lda:priors=equal"], data := rare())
    plain, keen = (model.confusion[0][0] for model in result.models)
    assert keen > 1.5 * plain and result.verdict.best == 0 and not result.verdict.tied
    assert "clearly worse" not in result.verdict.text
    assert f"Of the {data.class_counts[0]} rows of “ill”, lda finds {plain}" in result.verdict.text
    assert f"equal finds {keen}" in result.verdict.text
    assert "Recall of ill" in str(result.table())


def test_recall_and_precision_equal_scikit_learns():
    (model,) = compare("lda", rare()).models
    answers = model.pooled.truth, model.pooled.decisions
    assert list(model.recall.values()) == pytest.approx(recall_score(*answers, average=None))
    assert list(model.precision.values()) == pytest.approx(precision_score(*answers, average=None))


def test_with_costs_the_baseline_is_the_cheapest_single_answer():
    data = rare()
    result = compare(["lda", "svm"], data, costs={("ill", "well"): 100})
    assert result.baseline_cost == pytest.approx(data.class_counts[1] / len(data))
    assert "mean cost" in result.verdict.text and "wrong" not in " ".join(result.context)
    assert "always answering “ill” (0.945), and svm is worse than that" in result.verdict.text


def test_a_model_below_the_baseline_is_called_that():
    truth = (np.arange(100) < 40).astype(int)
    assert "That is worse than always" in judged(truth, m=wrong_at(truth, slice(50))).verdict.text


def test_leaving_one_out_of_noise_ranks_nothing_and_forecasts_a_guess():
    x = np.repeat(np.random.default_rng(0).normal(size=20), 2)
    result = compare("lda", Dataset.from_arrays(x, np.arange(40) % 2), folds="loo")
    (model,) = result.models
    assert model.error > 0.9 and model.interval[0] < 0.5 and model.auc is None
    assert "worse than chance" in model.notices[-1] and not ranking_curves(result, 1).charts


def test_a_model_that_swaps_the_classes_is_not_excused_by_the_splits():
    class Swapped(LinearDiscriminantAnalysis):
        def predict(self, X):
            return 1 - super().predict(X)

    y = np.arange(400) % 2
    data = Dataset.from_arrays(np.random.default_rng(0).normal(2 * y), y)
    (model,) = compare(Swapped(), data).models
    # The true error is Φ(1).
    assert 0.75 < model.interval[0] < 0.841 < model.interval[1]
    assert not model.is_below_chance and "rarer" not in "".join(model.notices)


def test_a_guess_is_not_called_better_than_a_model_that_the_splits_misled():
    x = np.repeat(np.random.default_rng(0).normal(size=20), 2)
    data = Dataset.from_arrays(np.c_[x, np.arange(40) // 4], np.arange(40) % 2)
    result = compare(["lda", "knn:k=3"], data, folds="loo")
    assert result.models[0].is_below_chance and "clearly worse" not in result.verdict.text
    assert "is best" not in result.verdict.text


def test_the_curves_areas_are_the_means_of_the_folds():
    (model,) = compare("lda", rare()).models
    pooled = model.pooled
    folds = [pooled.splits == fold for fold in range(10)]
    each = [
        average_precision_score(pooled.truth[f] == 0, pooled.answers.scores[f, 0]) for f in folds
    ]
    assert precision_recall_line(pooled, 0).area == pytest.approx(np.mean(each))
    curve = roc_line(pooled, None)
    assert curve.area == pytest.approx(model.auc)
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(model.auc, abs=0.005)


def test_categories_that_training_never_saw_are_named():
    def coloured(*colours):
        return with_column(rare(60), Column.of_texts("colour", colours * 30))

    train, new = coloured("red", "blue"), coloured("red", "green")
    for said in (
        compare("lda", train, test=new).cautions,
        predict(request_for("lda", train), new).notices,
    ):
        assert [each for each in said if "“green”" in each and "“red”" not in each]


def test_a_missed_class_is_named_though_a_rarer_one_is_found():
    truth = np.repeat([0, 1, 2], [300, 40, 20])
    text = judged(truth, m=np.where(truth == 1, 0, truth)).verdict.text
    assert "m finds 20. m finds 0 of the 40 rows of “1”." in text
    assert "Of the 4 rows of “1”, m finds 0" in judged(truth[:304], m=0 * truth[:304]).verdict.text
