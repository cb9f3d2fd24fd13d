"""Work on executors. Workers are slow to start, so tests/cluster has whatever needs several."""

import os
import pickle
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier

import workbench
from workbench.cli import main
from workbench.data.errors import InputError
from workbench.jobs.executors import pool
from workbench.jobs.executors.pool import ExecutorPool
from workbench.jobs.running import runner
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Work
from workbench.reports.plain import as_plain

X, Y = load_wine(return_X_y=True)
WINE = workbench.Dataset.from_arrays(X, Y)

NEAREST = """
import numpy as np

class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        return self.y[np.linalg.norm(X[:, None] - self.X, axis=2).argmin(axis=1)]
"""


def numbers(result):
    """All of a comparison but its times."""
    found = as_plain(result)
    return found | {"models": [each | {"fit_seconds": 0} for each in found["models"]]}


class Recording(ThreadPoolExecutor):
    def __init__(self, workers):
        super().__init__(workers)
        self.orders = []

    def submit(self, function, order, parcels):
        self.orders.append(pickle.loads(order))
        return super().submit(function, order, parcels)


@pytest.fixture
def thread():
    with Recording(1) as executor:
        yield executor
        assert ThreadPoolExecutor.submit(executor, int).result() == 0, "It was shut down."


def test_a_comparison_has_the_same_numbers_and_a_model_fails_alone(thread, tmp_path):
    class Broken:
        def fit(self, X, y):
            raise ValueError("no luck")

        def predict(self, X): ...

    (file := tmp_path / "nearest.py").write_text(NEAREST)
    specs = ["lda", Broken, KNeighborsClassifier(3), str(file)]
    found = workbench.compare(specs, WINE, folds=3, executor=thread)
    assert numbers(found) == numbers(workbench.compare(specs, WINE, folds=3))
    assert [bool(each.failure) for each in found.models] == [False, True, False, False]
    assert "no luck" in found.models[1].failure


def test_a_sweep_has_the_same_numbers_in_the_order_of_its_values(thread):
    asked = "knn:scale=none", WINE, "k", np.array([1, 9, 3])
    found = workbench.sweep(*asked, folds=3, executor=thread)
    assert found == workbench.sweep(*asked, folds=3)
    assert [point.value for point in found.points] == [1, 9, 3]
    alone = workbench.compare("knn:scale=none,k=9", WINE, folds=3).models[0]
    assert found.points[1].figures["error"] == alone.error
    assert found.to_frame("pandas")["Training error"][0] == 0


def test_a_sweep_has_a_range_of_its_own_and_refuses_bad_values():
    points = workbench.sweep("kmeans", workbench.Dataset.from_arrays(X[:20]), "k").points
    sums = [point.figures["sse"] for point in points]
    assert len(sums) > 3 and sums == sorted(sums, reverse=True)
    for arguments in (["size"], ["k", [0]], ["k", []], ["k", 5], ["size", [1]]):
        with pytest.raises(InputError):
            workbench.sweep("knn", WINE, *arguments)


SEARCH = """
from workbench.api import Algorithm, Candidate, Standings, hookimpl

class Search:
    def __init__(self, training, params):
        lines, train = [], training.take(training.folds(2) == 0)
        for specs in (["lda", "bayes"], ["qda", "knn:k=0", "lda"]):
            for spec, table in sorted(training.try_others(specs, train, training.X)):
                loss = None if isinstance(table, str) else float(table[:, 0].mean())
                lines.append(Candidate(spec, loss))
        self.standings = Standings(lines)

    def predict(self, X): ...

@hookimpl
def workbench_algorithms():
    return [Algorithm(id="s", name="Search", kind="classifier", fit=Search, searches=True)]
"""


def test_one_worker_is_enough_for_a_search_and_each_candidate_is_sent_once(thread, tmp_path):
    (file := tmp_path / "search.py").write_text(SEARCH)
    found = workbench.leaderboard(WINE, str(file), executor=thread)
    sent = [order.key[64:] for order in thread.orders if order.key]
    assert sent == ["lda", "bayes", "qda", "knn:k=0"]
    assert found.candidates == workbench.leaderboard(WINE, str(file)).candidates


def test_a_search_that_does_not_repeat_itself_still_ends_and_gives_each_part_once(thread):
    def search():
        runner().give("begun")
        calls = {os.urandom(8).hex(): partial(pow, n, 2) for n in (2, 3)}
        return sum(square for _, square in runner().shared(calls))

    with Scheduler(ExecutorPool(thread)) as scheduler:
        assert scheduler.wait(scheduler.start(Work([search], collect=list))) == ["begun", 13]


def test_ctrl_c_cancels_the_futures(monkeypatch):
    class Busy(Executor):
        def submit(self, *_):
            futures.append(Future())
            return futures[-1]

    def interrupt(*_):
        raise KeyboardInterrupt

    futures = []
    monkeypatch.setattr(Scheduler, "wait", interrupt)
    with pytest.raises(KeyboardInterrupt):
        workbench.compare(["lda", "qda"], WINE, executor=Busy())
    assert [each.cancelled() for each in futures] == [True, True]


def test_a_process_pool_gives_the_same_numbers_until_it_breaks():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        found = workbench.compare("qda", WINE, folds=2, executor=executor)
        assert numbers(found) == numbers(workbench.compare("qda", WINE, folds=2))
        executor.submit(os._exit, 1)
        with pytest.raises(workbench.ModelError, match="executor: it is broken"):
            workbench.leaderboard(WINE, executor=executor)


def test_another_version_is_named_and_gives_no_numbers(thread, monkeypatch):
    monkeypatch.setattr(pool, "own_versions", lambda: {"numpy": "1.0"})
    (model,) = workbench.compare("lda", WINE, executor=thread).models
    assert f"has numpy {np.__version__}. Install numpy 1.0 there." in model.failure
    assert model.error is None


def test_what_is_no_executor_is_refused():
    for wrong in (4, "tcp://cluster", ThreadPoolExecutor):
        with pytest.raises(InputError, match="must be a concurrent"):
            workbench.compare("lda", WINE, executor=wrong)


def test_without_dask_the_command_says_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    WINE.to_frame("pandas").to_csv(table := tmp_path / "wine.csv", index=False)
    command = ["compare", str(table), "-m", "lda", "--dask"]
    for words, said in [(["x"], ".[dask]"), (["x", "--debug"], "--debug"), ([""], "address")]:
        assert main(command + words) == 2
        assert said in capsys.readouterr().err
