from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

import workbench
from workbench.evaluation import metrics
from workbench.evaluation.clusters.quality import assess
from workbench.evaluation.intervals import error_interval
from workbench.evaluation.significance import holm, mcnemar, paired_t
from workbench.models.answers import Answers
from workbench.models.criteria import HeldOut
from workbench.models.decisions import DecisionRule
from workbench_builtin.extensions.f1 import mean_f1

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
seeds = st.integers(0, 10_000)


def votes(seed, rows=40, classes=3):
    """Coarse probabilities, so that ties and zeros occur."""
    rng = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), rng.integers(classes, size=rows - classes))
    return truth, rng.multinomial(5, np.eye(classes)[truth] * 0.4 + 0.6 / classes) / 5


@given(seeds)
def test_scores_equal_scikit_learn(seed):
    truth, probabilities = votes(seed)
    predicted = probabilities.argmax(axis=1)
    confusion = metrics.confusion_matrix(truth, predicted, 3)
    assert (confusion == reference.confusion_matrix(truth, predicted)).all()
    answers = Answers(predicted, probabilities, True)
    tested = HeldOut(truth, answers, predicted, 0 * truth, tuple("abc"), DecisionRule())
    assert [
        tested.score("balanced"),
        mean_f1(truth, predicted),
        tested.score("log-loss"),
        tested.score("auc"),
    ] == pytest.approx(
        [
            reference.balanced_accuracy_score(truth, predicted),
            reference.f1_score(truth, predicted, average="macro"),
            reference.log_loss(truth, probabilities),
            reference.roc_auc_score(truth, probabilities, multi_class="ovr"),
        ]
    )


@given(seeds)
def test_curves_equal_scikit_learn(seed):
    truth, probabilities = votes(seed)
    positive, score = truth == 1, probabilities[:, 1]
    expected = reference.roc_curve(positive, score, drop_intermediate=False)[:2]
    np.testing.assert_allclose(metrics.roc_curve(positive, score), expected)
    precision, recall, _ = reference.precision_recall_curve(positive, score)
    curve = metrics.precision_recall_curve(positive, score)
    np.testing.assert_allclose(curve, [recall[::-1], precision[::-1]])
    area = reference.average_precision_score(positive, score)
    assert metrics.average_precision(*curve) == pytest.approx(area)


def test_rejection_drops_the_least_confident_first():
    wrong, confidence = np.array([1, 0, 1, 0], bool), np.array([0.5, 0.9, 0.6, 0.6])
    expected = [[0, 0.25, 0.75], [0.5, 1 / 3, 0], [0.5, 0.6, 0.9]]
    np.testing.assert_allclose(metrics.rejection_curve(wrong, confidence), expected)


@given(seeds)
def test_cluster_quality_equals_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(4, size=(30, 2)) * 1.0
    labels, truth = np.r_[0:3, rng.integers(3, size=26), 3], rng.integers(2, size=30)
    fitted = workbench.fit(
        "kmeans:k=4,restarts=1,scale=none", workbench.Dataset.from_arrays(X, truth)
    )
    found = assess(replace(fitted, model=SimpleNamespace(labels=labels))).stats
    assert found["silhouette"] == pytest.approx(reference.silhouette_score(X, labels), abs=1e-6)
    assert found["ari"] == pytest.approx(reference.adjusted_rand_score(truth, labels))


@pytest.mark.parametrize(("wrong", "rows"), [(0, 12), (3, 20), (81, 263), (7, 7)])
def test_a_test_set_gets_wilsons_interval(wrong, rows):
    expected = stats.binomtest(wrong, rows).proportion_ci(method="wilson")
    found = error_interval(1.0 * (np.arange(rows) < wrong), np.ones(rows), None, False)
    assert found == pytest.approx(tuple(expected))


def test_copies_within_a_group_add_no_certainty():
    wrong = 1.0 * (np.arange(20) < 5)
    copied = error_interval(wrong.repeat(9), np.ones(180), np.arange(20).repeat(9), False)
    assert copied == pytest.approx(error_interval(wrong, np.ones(20), None, False))


@pytest.mark.parametrize(("wins", "losses"), [(1, 9), (15, 5), (4, 4), (0, 3)])
def test_mcnemar_is_the_exact_binomial_test(wins, losses):
    differences = np.repeat([-1.0, 1.0, 0.0], [wins, losses, 30])
    assert mcnemar(differences) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_the_corrected_t_test_widens_the_plain_one():
    differences = np.array([2, 1, 0, 3, -1, 2, 1, 1, 0, 2]) / 100
    plain = stats.ttest_1samp(differences, 0)
    assert paired_t(differences, 0, 99) == pytest.approx(plain.pvalue)
    corrected = plain.statistic * np.sqrt((1 / 10) / (1 / 10 + 1 / 9))
    assert paired_t(differences, 1 / 9, 99) == pytest.approx(2 * stats.t.sf(corrected, 9))


def test_holm_worked_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005]), 4) == pytest.approx([0.03, 0.06, 0.06, 0.02])
