import os
import subprocess
import sys
import time
from queue import SimpleQueue

import psutil

from workbench.data.dataset import Dataset
from workbench.engine.errors import ModelError
from workbench.engine.workers.pool import Job, WorkerPool

FOR_EVER = 3600


def outcomes(*jobs):
    with WorkerPool(1) as pool:
        found = dict(pool.run(jobs))
    return [found[job] for job in jobs]


def test_a_crash_an_exit_and_a_hang_are_named_and_the_next_job_runs():
    crash, leave, hang, fine = outcomes(
        Job(os.abort, culprit="Tree"),
        Job(os._exit, (3,)),
        Job(time.sleep, (FOR_EVER,), time_limit=0.5),
        Job(divmod, (7, 2)),
    )
    assert isinstance(crash, ModelError) and str(crash).startswith("Tree ")
    assert "status 3" in str(leave)
    assert "no answer in 0.5 s" in str(hang)
    assert fine == (3, 1)


def test_printing_and_asking_for_input_do_not_spoil_the_replies():
    printed, asked, fine = outcomes(Job(print, ("noise",)), Job(input), Job(abs, (-1,)))
    assert printed is None and "EOFError" in str(asked) and fine == 1


def test_a_dataset_is_kept_between_jobs_and_replaced_when_it_changes():
    small, large = Dataset.from_arrays([1, 2]), Dataset.from_arrays([1, 2, 3])
    assert outcomes(*(Job(len, (each,)) for each in (small, small, large, small))) == [2, 2, 3, 2]


def test_only_the_newest_waiting_job_of_a_lane_runs():
    results = SimpleQueue()
    with WorkerPool(1) as pool:
        blocker = pool.submit(Job(time.sleep, (FOR_EVER,), priority=-1))
        for number in range(5):
            pool.submit(Job(abs, (number,), results.put, lane="picture"))
        pool.cancel([blocker])
        assert results.get(timeout=60) == 4
    assert results.empty()


def test_a_python_file_in_the_current_folder_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert outcomes(Job(abs, (-2,))) == [2]


def test_a_worker_in_mid_fit_ends_when_its_parent_is_killed():
    code = (
        "import os, time\n"
        "from workbench.engine.workers.pool import Job, WorkerPool\n"
        "pool = WorkerPool(1)\n"
        "(_, worker), = pool.run([Job(os.getpid)])\n"
        f"pool.submit(Job(time.sleep, ({FOR_EVER},)))\n"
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
