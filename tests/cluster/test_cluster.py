"""A Dask cluster on this machine, and executors with several workers."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import workbench
from tests.jobs.test_executors import NEAREST, WINE, numbers
from workbench.cli import main
from workbench.jobs.executors import cluster as connecting

SPECS = ["lda", "svm", "mlp", "forest:trees=20", "knn:k=auto"]
QUICK = "best:effort=quick"

# Its first fit to a fold says which process it is in, and then never ends.
STUCK = f"""{NEAREST}
import os, time
from pathlib import Path

class Stuck(Nearest):
    def fit(self, X, y):
        mark = Path(__file__).with_suffix(".pid")
        if len(X) < {len(WINE)} and not mark.exists():
            mark.write_text(str(os.getpid()))
            time.sleep(600)
        super().fit(X, y)
"""

UNRULY = """
import time, warnings
import numpy as np

class Unruly:
    def fit(self, X, y):
        np.random.seed(len(X))
        time.sleep(0.05)
        warnings.warn("Unruly is unruly.")
        self.answers = np.random.choice(y, 1000)

    def predict(self, X):
        return self.answers[: len(X)]
"""


def local_cluster(workers):
    local = {"host": "127.0.0.1", "dashboard_address": None}
    # Even with no dashboard, the scheduler would serve its health checks on every interface.
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=workers, threads_per_worker=1, scheduler_kwargs=options, **local)


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WINE.to_frame("pandas").to_csv("wine.csv", index=False)
    (tmp_path / "stuck.py").write_text(STUCK)


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def stuck_process(folder):
    mark = folder / "stuck.pid"
    return psutil.Process(int(eventually(lambda: mark.exists() and mark.read_text())))


def test_a_worker_that_is_killed_midway_changes_no_number(client, tmp_path):
    specs = ["stuck.py", *SPECS]
    with ThreadPoolExecutor(1) as waiting:
        found = waiting.submit(workbench.compare, specs, WINE, executor=client)
        victim = stuck_process(tmp_path).ppid()
        assert victim in client.run(os.getpid).values()
        os.kill(victim, signal.SIGKILL)
    assert not found.result().failures
    assert numbers(found.result()) == numbers(workbench.compare(specs, WINE))


def test_a_search_spreads_over_the_workers_and_outlives_the_one_with_its_rows(client):
    def fits(dask_worker):
        return dask_worker.state.executed_count

    client.wait_for_workers(2)
    before, pids = client.run(fits), client.run(os.getpid)
    with ThreadPoolExecutor(1) as waiting:
        found = waiting.submit(workbench.leaderboard, WINE, QUICK, executor=client.get_executor())
        eventually(lambda: all(n > before[name] + 4 for name, n in client.run(fits).items()))
        holders = (each for key, each in client.who_has().items() if key.startswith("bytes"))
        os.kill(pids[next(filter(None, holders))[0]], signal.SIGKILL)
        assert not found.done()
    assert found.result().candidates == workbench.leaderboard(WINE, QUICK).candidates


@pytest.mark.parametrize(
    "words",
    [
        ["compare", "-m", "lda", "-m", "mlp", "-m", QUICK, "--holdout", "0.3", "--json"],
        ["best", "-m", QUICK, "--json"],
        ["plot", "-m", "knn", "--sweep", "k", "--size", "640x480"],
    ],
    ids=lambda words: words[0],
)
def test_a_command_gives_the_same_file(client, tmp_path, words):
    def output(*more):
        file = tmp_path / ("out.json" if "--json" in words else "out.gif")
        assert main([*words, "wine.csv", "-o", str(file), *more]) == 0
        lines = file.read_bytes()
        if "--json" not in words:
            return lines
        return json.loads(lines, object_hook=lambda each: each | {"fit_seconds": 0})

    assert output("--dask", client.scheduler.address) == output()


def test_the_time_limit_stops_a_fit_there(client, tmp_path, capsys):
    models = ["-m", "stuck.py", "-m", "lda", "--time-limit", "2", "--json"]
    assert main(["compare", "wine.csv", *models, "--dask", client.scheduler.address]) == 1
    stuck, lda = json.loads(capsys.readouterr().out)["models"]
    assert "gave no answer in 2 s" in stuck["failure"] and lda["error"] < 0.05


def test_ctrl_c_ends_the_fits_and_leaves_the_cluster_running(client, tmp_path):
    words = ["compare", "wine.csv", "-m", "stuck.py", "--time-limit", "500"]
    command = [sys.executable, "-m", "workbench.cli", *words, "--dask", client.scheduler.address]
    listen = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen(command, preexec_fn=listen) as program:
        fit = stuck_process(tmp_path)
        program.send_signal(signal.SIGINT)
    assert program.returncode == 130
    eventually(lambda: not fit.is_running() and not any(client.processing().values()))
    assert client.submit(pow, 2, 3).result() == 8


def test_a_plugin_that_the_cluster_lacks_fails_even_as_a_candidate(client, tmp_path, monkeypatch):
    """It is on this process's path, in a folder that is gone before the cluster looks."""
    info = tmp_path / "site" / "near-1.2.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: near\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text("[pattern_workbench]\nnear = near\n")
    (info.parent / "near.py").write_text(
        f"{NEAREST}\nfrom workbench.api import from_class, hookimpl\n"
        "workbench_algorithms = hookimpl(lambda: [from_class('near', Nearest)])"
    )
    monkeypatch.syspath_prepend(info.parent)
    assert not workbench.compare("near", WINE, folds=2, executor=client).failures

    def hiding(executor):
        info.parent.rename(tmp_path / "elsewhere")
        client.restart()
        return connecting.DaskPool(executor)

    monkeypatch.setattr(connecting, "pool_for", hiding)
    found = workbench.compare(["lda", "near", f"{QUICK},also=near"], WINE, executor=client)
    assert found.models[0].failure is None
    assert all("lacks near. Install near 1.2 there." in m.failure for m in found.models[1:])


def test_losing_the_scheduler_fails_the_models_that_are_left(capsys):
    with ThreadPoolExecutor(1) as waiting:
        with local_cluster(0) as cluster:
            words = ["compare", "wine.csv", "-m", "lda", "--dask", cluster.scheduler_address]
            status = waiting.submit(main, words)
            eventually(lambda: len(cluster.scheduler.tasks) > 2)
        assert status.result() == 1
    said = capsys.readouterr().err
    assert "no workers yet" in said and "connection to it was lost" in said


def test_an_address_that_does_not_answer_is_bad_input(capsys, monkeypatch):
    monkeypatch.setattr(connecting, "CONNECT_S", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    assert main(["compare", "wine.csv", "-m", "lda", "--dask", address]) == 2
    assert "No Dask scheduler answered" in capsys.readouterr().err


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_fits_side_by_side_keep_their_own_seeds_and_warnings(kind, tmp_path):
    (tmp_path / "unruly.py").write_text(UNRULY)
    specs = ["unruly.py", *SPECS]
    with kind(3) as executor:
        found = workbench.compare(specs, WINE, executor=executor)
    assert numbers(found) == numbers(workbench.compare(specs, WINE))
    assert found.models[0].notices == ("Unruly is unruly.",)
