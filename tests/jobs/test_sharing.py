import os
import time
from functools import partial

import psutil
import pytest

from workbench.jobs import sharing
from workbench.jobs.process import WorkerProcess
from workbench.jobs.scheduler import FOR_SCORES, Scheduler
from workbench.jobs.sharing import Client, SharedPool
from workbench.jobs.task import Work

SHELF = "__import__('workbench.jobs.running').jobs.running.runner().shelf"


@pytest.fixture
def tasks(monkeypatch):
    monkeypatch.setattr(sharing, "SLOW_S", 0.2)
    with Scheduler(SharedPool(1, WorkerProcess, ())) as scheduler:
        yield scheduler


def start(tasks, client, function, *arguments):
    return tasks.start(Work([partial(function, *arguments)], time_limit=60), pool=client)


def run(tasks, *given):
    return tasks.wait(start(tasks, *given))


def test_clients_share_a_worker_and_each_has_its_own_shelf(tasks):
    clients = [Client(tasks.pool) for _ in range(5)]
    for number, client in enumerate(clients):
        run(tasks, client, eval, f"{SHELF}.update(n={number})", {})
    assert [run(tasks, each, eval, SHELF, {}) for each in clients] == [{"n": n} for n in range(5)]
    assert len({run(tasks, client, os.getpid) for client in clients}) == 1


def test_a_slow_job_brings_another_worker_but_only_for_other_clients(tasks):
    slow, quick = Client(tasks.pool), Client(tasks.pool)
    first = run(tasks, slow, os.getpid)
    blocker, behind = start(tasks, slow, time.sleep, 3600), start(tasks, slow, os.getpid)
    while not tasks.pool._slots[0].job:
        time.sleep(0.01)
    assert run(tasks, quick, os.getpid) != first
    assert blocker.is_running and behind.is_running
    blocker.cancel()
    assert tasks.wait(behind) != first


def test_at_rest_a_worker_stays_only_for_what_is_dear(tasks, monkeypatch):
    monkeypatch.setattr(sharing, "REST_S", 0)
    monkeypatch.setattr(sharing, "DEAR_S", 0.1)
    dear, other = Client(tasks.pool), Client(tasks.pool)
    run(tasks, dear, time.sleep, 0.2)
    home = run(tasks, dear, os.getpid)
    tasks.pool.warm_up(["json"])
    while tasks.pool._warming:
        time.sleep(0.01)
    time.sleep(0.25)
    assert run(tasks, dear, os.getpid) == home
    dear.start_afresh()
    assert any(not psutil.pid_exists(home) or time.sleep(0.02) for _ in range(1500))
    assert run(tasks, dear, os.getpid) == run(tasks, other, os.getpid)


def test_what_the_user_waits_for_gets_past_slow_jobs_and_a_worker_that_is_warming(
    tasks, tmp_path, monkeypatch
):
    (tmp_path / "this_never_ends.py").write_text("import time; time.sleep(3600)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    tasks.pool.warm_up(["this_never_ends"])
    blocker = tasks.start(Work([partial(time.sleep, 3600)]), priority=FOR_SCORES)
    while sum(bool(slot.job) for slot in tasks.pool._slots) < 2:
        time.sleep(0.01)
    tasks.pool.cancel(list(tasks.pool._warming.values()))
    assert run(tasks, None, abs, -1) == 1 and blocker.is_running
