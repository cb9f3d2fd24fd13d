import _thread
import io
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial

import psutil
import pytest

from workbench.data.dataset import Dataset
from workbench.jobs.clock import LOAD_LIMIT_VARIABLE
from workbench.jobs.errors import ModelError
from workbench.jobs.pool import WorkerPool
from workbench.jobs.process import creation_flags
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Work
from workbench.jobs.wire import pack, send

FOR_EVER = 3600


def work(function, arguments=(), **rest):
    return Work([partial(function, *arguments)], **rest)


def outcomes(*works):
    with Scheduler(WorkerPool(1)) as scheduler:
        return [task.outcome for task in scheduler.run(works)]


def test_a_crash_an_exit_and_a_hang_are_named_and_the_next_job_runs():
    crash, leave, hang, fine = outcomes(
        work(os.abort, culprit="Tree"),
        work(os._exit, (3,)),
        work(time.sleep, (FOR_EVER,), time_limit=0.5),
        work(divmod, (7, 2)),
    )
    assert isinstance(crash, ModelError) and str(crash).startswith("Tree ")
    assert "status 3" in str(leave)
    assert "no answer in 0.5 s" in str(hang)
    assert fine == (3, 1)


@pytest.fixture
def modules(tmp_path, monkeypatch):
    """Writes modules that workers can import."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def write(**sources):
        for name, code in sources.items():
            (tmp_path / f"{name}.py").write_text(f"import time\n{code}")

    return write


def test_neither_start_up_nor_imports_count_against_the_limit(modules):
    modules(sitecustomize="time.sleep(1)", slow="time.sleep(1)")
    assert outcomes(work(exec, ("import slow", {}), time_limit=0.5)) == [None]


def test_an_import_goes_on_for_as_long_as_modules_keep_loading(modules, monkeypatch):
    monkeypatch.setenv(LOAD_LIMIT_VARIABLE, "1")
    parts = {f"part{number}": "time.sleep(0.15)" for number in range(10)}
    modules(large=f"import {', '.join(parts)}", **parts)
    assert outcomes(work(exec, ("import large", {}), time_limit=0.5)) == [None]


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("import stuck", "0.6"),
        ("import retrying", "0.6"),
        ("import retrying_later; retrying_later.wait()", "0.3"),
    ],
)
def test_a_hang_in_or_between_imports_is_stopped(modules, monkeypatch, code, limit):
    monkeypatch.setenv(LOAD_LIMIT_VARIABLE, "0.6")
    modules(
        stuck=f"time.sleep({FOR_EVER})",
        retrying="import retrying_later; retrying_later.wait()",
        retrying_later="def wait():\n while True:\n  try: import absent\n"
        "  except ImportError: time.sleep(0.01)",
    )
    (hang,) = outcomes(work(exec, (code, {}), time_limit=0.3, culprit="Tree"))
    assert str(hang) == f"Tree gave no answer in {limit} s, and was stopped."


@pytest.mark.parametrize(
    "wait",
    [
        lambda scheduler, work: scheduler.wait(scheduler.start(work)),
        lambda scheduler, work: scheduler.run([work]),
    ],
)
def test_ctrl_c_does_not_wait_for_the_job(wait):
    with Scheduler(WorkerPool(1)) as scheduler:
        # As Ctrl+C on Windows, this sets a flag and wakes no wait.
        def interrupt():
            while not scheduler.pool._slots[0].job:
                time.sleep(0.01)
            _thread.interrupt_main()

        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=interrupt, daemon=True).start()
            wait(scheduler, work(time.sleep, (FOR_EVER,), time_limit=20))
        assert scheduler.pool._slots[0].job


def test_on_windows_workers_have_a_low_priority_and_no_console(monkeypatch):
    group, idle, low, hidden = 0x200, 0x40, 0x4000, 0x8000000
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", group, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", hidden, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    flags = [creation_flags(niceness) for niceness in (0, 8, 12)]
    assert flags == [group | hidden | priority for priority in (0, low, idle)]


def test_printing_and_asking_for_input_do_not_spoil_the_replies():
    printed, asked, fine = outcomes(work(print, ("noise",)), work(input), work(abs, (-1,)))
    assert printed is None and "EOFError" in str(asked) and fine == 1


def test_a_dataset_is_kept_between_jobs_and_replaced_when_it_changes():
    small, large = Dataset.from_arrays([1, 2]), Dataset.from_arrays([1, 2, 3])
    assert outcomes(*(work(len, (each,)) for each in (small, small, large, small))) == [2, 2, 3, 2]


def test_only_the_newest_waiting_job_of_a_key_runs():
    ran = []
    with Scheduler(WorkerPool(1)) as scheduler:
        blocker = scheduler.start(work(time.sleep, (FOR_EVER,)), priority=-2)
        for number in range(5):
            newest = scheduler.start(work(abs, (number,)), key="picture", on_part=ran.append)
        blocker.cancel()
        assert scheduler.wait(newest) == 4
    assert ran == [4]


def test_a_python_file_in_the_current_folder_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert outcomes(work(abs, (-2,))) == [2]


def test_a_worker_in_mid_fit_ends_when_its_parent_is_killed():
    code = (
        "import os, time\n"
        "from functools import partial\n"
        "from workbench.jobs.scheduler import Scheduler, Work\n"
        "from workbench.jobs.pool import WorkerPool\n"
        "tasks = Scheduler(WorkerPool(1))\n"
        "worker = tasks.wait(tasks.start(Work([os.getpid])))\n"
        f"tasks.start(Work([partial(time.sleep, {FOR_EVER})]))\n"
        "time.sleep(0.2); print(worker, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def is_gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert any(is_gone() or time.sleep(0.05) for _ in range(600))


def test_each_shared_call_has_its_own_time_limit_and_no_other_worker_repeats_it():
    code = """
import os, time
from workbench.jobs.running import runner
calls = {f"nap {n}": lambda: time.sleep(0.2) or os.getpid() for n in range(4)}
runner().give(dict(runner().shared(calls)))
"""
    found = []
    for _ in range(2):
        with Scheduler(WorkerPool(1)) as scheduler:
            (task,) = scheduler.run([work(exec, (code, {}), time_limit=0.6)])
        found.append(task.parts[0])
    assert found[0] == found[1] and len(found[0]) == 4


@dataclass
class Growing:
    """It gains an attribute in the middle of being pickled, as if from another thread."""

    part: object = None

    def __reduce_ex__(self, protocol):
        if self.part is None:
            self.owner.cached = 1
            return int, ()
        return super().__reduce_ex__(protocol)


@pytest.mark.parametrize("pickled", [pack, lambda value: send(io.BytesIO(), value)])
def test_an_object_may_cache_a_property_while_it_is_being_sent(pickled):
    whole = Growing(Growing())
    whole.part.owner, whole.last = whole, 2
    pickled(whole)
    assert whole.cached == 1
