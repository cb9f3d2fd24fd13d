"""Workers give the numbers of this process, and a broken model spoils only its own row."""

from dataclasses import replace

import workbench
from workbench.data.simulation.generators import generate
from workbench.evaluation import trials
from workbench.evaluation.comparison import compare
from workbench.jobs.pool import WorkerPool
from workbench.jobs.scheduler import Scheduler
from workbench.models.request import FitRequest
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import AlgorithmInfo, Catalog, Plugin
from workbench.registry.spec import ModelSpec

PLUGIN = """
import os, time
from workbench.api import Algorithm, hookimpl

FITS = {
    "raises": lambda *_: print("noise") or 1 / 0,
    "dies": lambda *_: os._exit(7),
    "hangs": lambda *_: time.sleep(600),
}

@hookimpl
def workbench_algorithms():
    return [Algorithm(id=id, name=id, kind="classifier", fit=fit) for id, fit in FITS.items()]
"""
CAUSES = {"raises": "ZeroDivisionError", "dies": "status 7", "hangs": "no answer"}


def test_a_broken_model_is_named_and_the_others_are_scored(tmp_path, monkeypatch):
    (tmp_path / "unruly.py").write_text(PLUGIN)
    plugin = Plugin("unruly", "unruly", "unruly-dist", "1", str(tmp_path))
    infos = {id: AlgorithmInfo(id, id, "classifier", "", (), "none", plugin) for id in CAUSES}
    catalog, data = Catalog({**builtin_catalog().algorithms, **infos}), generate("moons", size=60)
    here = workbench.compare(["qda"], data).models[0]

    def hurried(request):
        work = trials.scoring_work(request)
        return replace(work, time_limit=0.5) if request.spec.algorithm == "hangs" else work

    monkeypatch.setattr("workbench.evaluation.comparison.scoring_work", hurried)
    requests = [FitRequest(ModelSpec(id), data, catalog) for id in (*CAUSES, "qda")]
    with Scheduler(WorkerPool(2)) as scheduler:
        *broken, sound = compare(requests, scheduler).models
    for model, cause in zip(broken, CAUSES.values(), strict=True):
        assert "unruly-dist" in model.failure and cause in model.failure
    assert (sound.fold_errors, sound.interval) == (here.fold_errors, here.interval)
