"""The search, mostly among a few quick families, since the trees take seconds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import workbench
from workbench.data.column import Column
from workbench.models import fitting
from workbench.models.decisions import Cost, DecisionRule, Threshold
from workbench.models.request import FitRequest
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench_builtin import best
from workbench_builtin.best.candidates import Family, families
from workbench_builtin.best.race import Budget

QUICK = [Family("lda"), Family("qda"), Family("knn:k=15", ("knn:k=1",))]


@pytest.fixture(autouse=True)
def quick_families(monkeypatch):
    monkeypatch.setattr(best, "families", lambda training: QUICK)


def table(X, y):
    return workbench.Dataset.from_arrays(X, y, origin="table")


def skewed(count=300):
    rng = np.random.default_rng(0)
    y = rng.random(count) < 0.2
    return table(rng.normal(size=(count, 2)) + y[:, None], y.astype(int))


def test_every_real_candidate_fits(fit, moons):
    training = fit("lda", moons[0][:30], moons[1][:30]).model.training
    specs = [spec for family in families(training) for spec in family.specs]
    light = [spec.replace("trees=100", "trees=2") for spec in specs]
    assert not [
        s for s, got in training.try_others(light, training, training.X) if type(got) is str
    ]


def test_it_is_the_weighted_sum_of_its_members_and_ignores_the_order_of_rows(fit, moons, around):
    (X, y), points = moons, around(moons[0])
    fitted = fit("best", X[::-1], y[::-1])
    model = fitted.model
    parts = [fit(spec, X, y).predict_proba(points) for spec in model.specs]
    assert fitted.predict_proba(points) == pytest.approx(np.tensordot(model.weights, parts, 1))
    rows = model.training.X[::12]
    assert [model.explain(x).winner for x in rows] == list(model.predict(rows))
    assert model.standings == fit("best", X, y).model.standings
    assert model.specs[0].startswith("knn") and model.weights.sum() == pytest.approx(1)
    assert fit("best:combine=1", X, y).model.specs == [model.standings.candidates[0].spec]


def test_the_leaderboards_scores_are_those_of_cross_validation():
    rows = workbench.fit("best", data := skewed()).model.training
    folds = rows.folds(5)
    held = cross_val_predict(
        LinearDiscriminantAnalysis(),
        rows.X,
        rows.y,
        cv=PredefinedSplit(folds),
        method="predict_proba",
    )[:, 1]
    expected = {
        "error": np.mean((held > 0.5) != rows.y),
        "auc": np.mean([roc_auc_score(rows.y[folds == f], held[folds == f]) for f in range(5)]),
        "cost": np.where(rows.y, 4 * (held < 0.2), held > 0.2).mean(),
    }
    for rank, score in expected.items():
        board = workbench.leaderboard(data, rank=rank, costs={(1, 0): 4} if rank == "cost" else {})
        assert board.candidates[board.specs.index("lda")].score == pytest.approx(score, abs=0.004)


def test_ranked_by_balanced_accuracy_it_finds_the_rare_class():
    plain, balanced = (
        workbench.compare("best", skewed(), folds=2, rank=rank).models[0].recall["1"]
        for rank in ("error", "balanced")
    )
    assert plain < 0.5 < 0.65 < balanced


@pytest.mark.parametrize("is_grouped", [True, False], ids=["subjects", "copies"])
def test_rows_that_belong_together_do_not_reward_memorising(is_grouped):
    rng, subject = np.random.default_rng(0), np.arange(180) % 60
    X = rng.normal(size=(60, 5))[subject] + rng.normal(0, 0.01 * is_grouped, (180, 5))
    data = table(X, subject % 2)
    if is_grouped:
        data = replace(data, columns=(*data.columns, Column.of_numbers("who", subject, "group")))
    assert workbench.leaderboard(data, "best:also=knn:k=1").candidates[0].score > 0.3


def test_only_the_finalists_get_many_rows(monkeypatch):
    effort = best.Effort(Budget(50, 40), 1, Budget(200, 100), 2)
    monkeypatch.setitem(best.EFFORTS, "normal", effort)
    sizes = [(each.trained, each.tested) for each in workbench.leaderboard(skewed(400)).candidates]
    assert sizes == [(200, 160)] * 2 + [(50, 40)] * 2


def test_a_candidate_that_fails_is_listed_and_a_line_keeps_the_searchs_settings():
    board = workbench.leaderboard(skewed(), "best:also=knn:k=0,scale=none")
    assert "k cannot be" in board.candidates[-1].failure and "knn:k=0" in board.notices[0]
    assert "lda:scale=none" in board.specs
    with pytest.raises(workbench.InputError, match="does not search"):
        workbench.leaderboard(skewed(), "lda")


def test_no_fit_of_a_search_is_made_twice(monkeypatch):
    data, fits, run = skewed(77), [], fitting._run
    monkeypatch.setattr(fitting, "_run", lambda *given: fits.append(given) or run(*given))
    workbench.leaderboard(data)
    assert len(fits) > 20
    fits.clear()
    members = workbench.fit("best", data).model.members
    assert len(fits) == 1 + len(members)


def test_costs_and_the_rank_call_for_another_search_but_a_threshold_does_not():
    plain = FitRequest(ModelSpec("best"), skewed(), builtin_catalog())
    same = DecisionRule(threshold=Threshold("1", 0.3), reject=0.6), DecisionRule(rank="error")
    other = DecisionRule((Cost("1", "0", 4),)), DecisionRule(rank="auc")
    keys = [replace(plain, rule=rule).fits_key == plain.fits_key for rule in (*same, *other)]
    assert keys == [True, True, False, False]
