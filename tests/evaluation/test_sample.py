"""A large table's sample, and which figures rank its models."""

from dataclasses import replace

import numpy as np
import pytest

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
from workbench.evaluation.results import Results
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.trials import scoring_work
from workbench.jobs.errors import Cancelled, ModelError
from workbench.jobs.scheduler import Scheduler
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.subsets.sample import sample_for
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench.reports.html import report_html
from workbench.reports.sampled import other_errors, sample_notices


def table(*counts):
    y = np.repeat(np.arange(len(counts)), counts)
    return Dataset.from_arrays(np.random.default_rng(0).normal(size=(len(y), 2)) + y[:, None], y)


def request(data, spec="lda", **more):
    return FitRequest(ModelSpec(spec), data, builtin_catalog(), **more)


LARGE = table(40_000, 10_000)


def test_it_is_stratified_and_seeded():
    one, again, other = (
        sample_for(request(LARGE, protocol=Resampling(seed=seed))).data for seed in (0, 0, 1)
    )
    assert one.class_counts.tolist() == other.class_counts.tolist() == [4000, 1000]
    assert one.fingerprint == again.fingerprint != other.fingerprint
    assert sample_for(request(table(40_000, 9_999))) is None


def test_a_rare_class_is_kept():
    assert sample_for(request(table(49_900, 100))).data.class_counts.tolist() == [9980, 20]
    assert sample_for(request(table(50_000, 1, 49_999))).data.class_counts[1] == 1
    assert sample_for(request(table(50_001, 1, 49_998))).data.class_counts[1] == 1


@pytest.mark.parametrize("kind", ["named", "copied"])
def test_the_whole_tables_groups_are_not_parted(kind):
    pairs = np.arange(len(LARGE)) // 2
    if kind == "named":  # These all differ, and only the whole table shows that they pair up.
        names = [f"S{pair}_{row % 2}" for row, pair in enumerate(pairs)]
        data = with_column(LARGE, Column.of_texts("subject", names, "group"))
    else:
        X = np.random.default_rng(0).normal(size=(len(LARGE), 3))
        data = Dataset.from_arrays(X[pairs], LARGE.codes)
    sample = sample_for(request(data))
    drawn, folds = pairs[data.find_rows(sample.data.row_ids)], plan_splits(request(sample.data))
    is_twin = np.diff(drawn) == 0
    assert is_twin.sum() > 100 and not np.diff(folds.splits[0])[is_twin].any()


def test_a_large_test_set_is_sampled_too():
    whole = request(LARGE, protocol=Resampling("test"), test=table(15_000, 15_000))
    plan = plan_splits(sample_for(whole).request(whole))
    assert np.bincount(plan.truth).tolist() == [2500, 2500]


def test_a_ranking_is_all_of_the_sample_or_all_of_the_whole():
    requests = {id: request(LARGE, id, protocol=Resampling(folds=2)) for id in ("lda", "qda")}
    asked = Results(LARGE, requests, {"lda": "LDA", "qda": "QDA"})
    few = asked.on(sample_for(requests["lda"]))

    def trials(of):
        tasks = Scheduler().run(list(map(scoring_work, of.requests.values())))
        return {key: task.result for key, task in zip(requests, tasks, strict=True)}

    first, whole = few.given(trials(few), {}), trials(asked)

    def state(**changes):
        results = replace(asked.given(whole | changes, {}), first=first)
        tested = [score.tested for score in results.ranked.scores.values()]
        other = other_errors(results)
        beside = other and [row.cells[1] for row in other.rows]
        return tested, beside, " ".join(sample_notices(results))

    exact = asked.given(whole, {}).scores["lda"].error
    assert state() == ([50_000, 50_000], None, "")
    for outcome, words in ((None, "Still being scored"), (Cancelled(), "Cancelled")):
        tested, beside, said = state(qda=outcome)
        assert (tested, beside) == ([5000, 5000], [exact, None])
        assert f"{words} on all rows: QDA." in said
    refusal = ModelError("Too many rows.")
    tested, beside, said = state(qda=refusal)
    assert (tested, beside) == ([50_000, None], [score.error for score in first.scores.values()])
    assert said.startswith("QDA is not in this ranking")
    assert said.endswith(f"{first.scores['qda'].error:.1%}.")
    tested, _, said = state(lda=refusal, qda=refusal)
    assert tested == [5000, 5000] and "QDA: Too many rows." in said
    assert b"A sample of 5,000 of the 50,000 rows, and" in report_html(first.comparison)
