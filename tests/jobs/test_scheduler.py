"""A task always ends, wherever its work runs. Workers get calls from the standard library."""

import os
import threading
import time
from functools import partial

import pytest

from workbench.data.errors import InputError
from workbench.jobs.errors import Cancelled, ModelError
from workbench.jobs.pool import WorkerPool
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.jobs.task import Task, Work

BAD_INPUT = "from workbench.data.errors import InputError; raise InputError('Bad.')"
STUCK = Work([partial(time.sleep, 3600)])


def yielding(*parts):
    return partial(eval, f"(part for part in {parts})", {})


@pytest.fixture(scope="module")
def pool():
    with Scheduler(WorkerPool(1)) as scheduler:
        yield scheduler.pool


@pytest.fixture(params=["in a pool", "in this process"])
def tasks(request, pool):
    return Scheduler(pool if request.param == "in a pool" else None)


@pytest.fixture(params=["in a pool", "on a thread", "in this process"])
def place(request, pool):
    """A scheduler, and how to start a call there."""
    tasks = Scheduler(pool if request.param == "in a pool" else None)
    if request.param == "on a thread":
        return tasks, lambda call, **rest: tasks.in_thread(lambda _: call(), **rest)
    return tasks, lambda call, **rest: tasks.start(Work([call]), **rest)


def ended(tasks, task):
    tasks.wait(tasks.gather([task]))
    assert not tasks.running
    return task


@pytest.mark.parametrize(
    ("call", "state", "words"),
    [
        (partial(abs, -7), "done", "7"),
        (partial(exec, BAD_INPUT), "failed", "Bad."),
        (partial(divmod, 1, 0), "failed", "by zero"),
    ],
)
def test_a_task_ends_once_and_on_its_owners_thread(place, call, state, words):
    (tasks, start), told = place, []
    task = start(call).on_end(lambda: told.append(threading.current_thread()))
    assert task.is_running and task.outcome is None
    assert ended(tasks, task).state == state and words in str(task.outcome)
    task.cancel()
    task.end("late")
    assert task.state == state and told == [threading.current_thread()]


def test_of_those_with_one_key_the_newest_wins(place):
    (tasks, start), results = place, []
    other = start(partial(abs, 9), key="other")
    started = [start(partial(abs, n), key="same").then(results.append) for n in range(4)]
    tasks.wait(tasks.gather([*started, other]))
    assert [task.state for task in started] == ["cancelled"] * 3 + ["done"]
    assert (results, other.result, tasks.running) == ([3], 9, {})


def test_parts_are_collected_and_counted(tasks):
    task, shares = tasks.start(Work([yielding(1, 2), yielding(3, 4)], 4, collect=sorted)), []
    task.progressed.connect(lambda: shares.append(task.progress))
    assert tasks.wait(task) == [1, 2, 3, 4] and shares == [0.25, 0.5, 0.75, 1]


def test_one_call_that_fails_fails_the_work(tasks):
    with pytest.raises(InputError, match="Bad"):
        tasks.wait(tasks.start(Work([yielding(1), partial(exec, BAD_INPUT), yielding(2)])))
    assert not tasks.running


def test_work_ends_even_if_a_call_gives_no_part_or_collecting_fails(tasks):
    assert tasks.wait(tasks.start(Work([yielding(), yielding(5)]))) == 5
    assert ended(tasks, tasks.start(Work([yielding()]))).state == "failed"


def test_cancelled_work_is_not_done_in_this_process():
    tasks, done = Scheduler(), []
    task = tasks.start(Work([partial(done.append, 1)]))
    task.cancel()
    tasks.run([Work([partial(done.append, 2)])])
    assert (task.state, done) == ("cancelled", [2])


def test_the_user_cancels_only_what_has_a_label_and_the_pool_goes_on(pool):
    tasks = Scheduler(pool)
    seen, unseen = tasks.start(STUCK, "Fitting"), tasks.start(Work([partial(abs, -1)]))
    tasks.cancel_all()
    with pytest.raises(Cancelled):
        tasks.wait(seen)
    assert tasks.wait(unseen) == 1


def test_leaving_the_scheduler_ends_its_tasks():
    with Scheduler(WorkerPool(1)) as tasks:
        started = [tasks.start(STUCK), tasks.start(STUCK)]
    assert [task.state for task in started] == ["cancelled"] * 2 and not tasks.running


def test_a_worker_that_cannot_start_fails_its_task():
    def no_process():
        raise OSError(12, "Cannot allocate memory")

    with Scheduler(WorkerPool(1, no_process)) as tasks:
        errors = [task.error for task in tasks.run([STUCK, STUCK])]
    assert all(isinstance(each, ModelError) and "could not" in str(each) for each in errors)


@pytest.mark.parametrize(("reports", "state"), [(True, "cancelled"), (False, "done")])
def test_a_thread_is_cancelled_at_its_next_report_or_else_finishes(reports, state):
    tasks, go_on = Scheduler(), threading.Event()
    task = tasks.in_thread(lambda progress: go_on.wait() and reports and progress(0.5))
    task.cancel()
    assert task.is_running
    go_on.set()
    assert ended(tasks, task).state == state


def test_a_gathering_waits_for_all_and_outlives_a_failure():
    tasks, (first, second) = Scheduler(), (Task(), Task())
    whole = tasks.gather([first, second])
    second.report(0.5)
    first.end(ModelError("Broken."))
    assert whole.is_running and whole.progress == 0.75
    second.end(2)
    assert whole.result == [first, second] and tasks.gather([]).result == []


def test_cancelling_a_gathering_cancels_its_tasks(tasks):
    parts = [tasks.start(STUCK), tasks.start(STUCK)]
    whole = tasks.gather(parts)
    whole.cancel()
    assert {task.state for task in (whole, *parts)} == {"cancelled"} and not tasks.running


def test_renewing_lets_queued_work_finish_and_later_work_gets_a_new_process(pool):
    tasks = Scheduler(pool)
    before = tasks.wait(tasks.start(Work([os.getpid])))
    calls = [partial(time.sleep, 0.1), partial(abs, -1), partial(abs, -2)]
    queued = [tasks.start(Work([call])) for call in calls]
    pool.renew()
    assert [tasks.wait(task) for task in queued] == [None, 1, 2]
    assert tasks.wait(tasks.start(Work([os.getpid]))) != before


def test_only_expected_failures_go_to_on_failed():
    told = []
    for outcome in (1, InputError("a"), ModelError("b"), Cancelled()):
        Task().end(outcome).then(told.append, lambda error: told.append(str(error)))
    assert told == [1, "a", "b"]
    with pytest.raises(KeyError):
        Task().end(KeyError()).then(told.append, told.append)


def test_a_listener_that_raises_is_reported_and_the_rest_are_told(monkeypatch):
    signal, told = Signal(), []
    monkeypatch.setattr("sys.excepthook", lambda kind, *_: told.append(kind))
    signal.connect(lambda value: 1 / value)
    signal.connect(told.append)
    signal.emit(0)
    assert told == [ZeroDivisionError, 0]
