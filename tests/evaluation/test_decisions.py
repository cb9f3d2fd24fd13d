"""Ranking by other scores, thresholds and calibration."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from workbench import Dataset, InputError, compare
from workbench.evaluation.rankings import calibration_line, threshold_sweep
from workbench.models.answers import Answers
from workbench.models.criteria import HeldOut
from workbench.models.decisions import DecisionRule, Threshold
from workbench.reports.rankings import threshold_in_force


def skewed(classes=2, rows=1500):
    rng = np.random.default_rng(0)
    y = np.where(rng.random(rows) < 0.1, 1 + rng.integers(classes - 1, size=rows), 0)
    return Dataset.from_arrays(rng.normal(size=(rows, 2)) + 1.2 * y[:, None], y)


@pytest.mark.parametrize(
    ("rank", "best", "words"),
    [
        ("error", 0, "test error"),
        ("balanced", 1, "balanced accuracy of"),
        ("log-loss", 0, "log loss of"),
    ],
)
def test_the_rank_picks_the_best_and_is_shown(rank, best, words):
    result = compare(["lda", "lda:priors=equal"], skewed(), rank=rank)
    assert result.verdict.best == best and words in result.verdict.text
    assert words.removesuffix(" of") in str(result.table()).lower()
    assert [row.is_bold for row in result.table().rows] == [best == 0, best == 1]


def test_priors_leave_the_auc_tied_and_a_model_with_no_log_loss_is_named():
    assert compare(["lda", "lda:priors=equal"], skewed(), rank="auc").verdict.tied
    result = compare(["perceptron", "lda"], skewed(rows=200), rank="log-loss")
    assert result.verdict.best == 1 and "perceptron has no log loss" in result.verdict.text


def test_the_losses_behind_the_auc_have_delongs_variance():
    rng = np.random.default_rng(0)
    truth = (np.arange(400) < 150).astype(int)
    score = (rng.normal(size=400) + truth).round(1)
    answers = Answers(truth, np.c_[-score, score], False)
    losses = HeldOut(truth, answers, truth, 0 * truth, ("a", "b"), DecisionRule(rank="auc")).losses
    wins = (np.sign(score[:150, None] - score[150:]) + 1) / 2
    assert 1 - losses.mean() == pytest.approx(wins.mean())
    assert losses.var() / 400 == pytest.approx(wins.mean(1).var() / 150 + wins.mean(0).var() / 250)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("reject", [0, 0.7])
def test_a_sweep_gives_the_figures_of_setting_each_threshold(classes, reject):
    data, rule = skewed(classes), {"costs": {(1, 0): 7}, "reject": reject}
    base, at = compare("lda", data, **rule), np.array([0.02, 0.1, 0.25])
    sweep = threshold_sweep(base.models[0].pooled, base.request, 1, at)
    for place, threshold in enumerate(at):
        (model,) = compare("lda", data, threshold={1: threshold}, **rule).models
        answered = model.pooled.decisions >= 0
        reaches = model.pooled.answers.scores[answered, 1] >= threshold
        assert ((model.pooled.decisions[answered] == 1) == reaches).all()
        found = [each[place] for each in (sweep.recall, sweep.precision, sweep.error, sweep.cost)]
        wanted = [model.recall["1"], model.precision["1"], model.error, model.weighted_error]
        assert found == pytest.approx(wanted)


def test_costs_imply_the_threshold_that_gives_their_answers():
    priced = compare("lda", skewed(), costs={(1, 0): 4})
    assert threshold_in_force(priced.rule, priced.classes, 1) == 0.2
    same = compare("lda", skewed(), threshold={1: 0.2})
    assert same.models[0].confusion == priced.models[0].confusion
    assert threshold_in_force(replace(same.rule, threshold=Threshold("0", 0.4)), "01", 1) is None


def test_calibration_equals_scikit_learns():
    pooled = compare("lda:priors=equal", skewed()).models[0].pooled
    curve, gap = calibration_line(pooled, 1)
    y, x = calibration_curve(
        pooled.truth, pooled.answers.scores[:, 1], n_bins=10, strategy="quantile"
    )
    np.testing.assert_allclose([curve.x, curve.y], [x, y])
    assert gap > 0.2 > 0.04 > calibration_line(compare("lda", skewed()).models[0].pooled, 1)[1]


@pytest.mark.parametrize(
    "bad",
    [{"rank": "f2"}, *({"threshold": each} for each in ({9: 0.5}, {1: 30}, {0: 0, 1: 0}))],
)
def test_a_bad_rule_is_refused(bad):
    with pytest.raises(InputError, match=r"Rank by|threshold"):
        compare("lda", skewed(), **bad)
