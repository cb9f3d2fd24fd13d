"""Workers give the numbers of this process, and a broken model spoils only its own row."""

from dataclasses import replace

import pytest

from workbench.data.simulation.generators import generate
from workbench.evaluation.comparison import compare, compare_in_process
from workbench.jobs.pool import WorkerPool
from workbench.jobs.work import run_in_pool
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling
from workbench.registry.catalog import AlgorithmInfo, Catalog, Plugin
from workbench.registry.discovery import builtin_catalog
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


@pytest.mark.parametrize("fault", CAUSES)
def test_a_broken_model_is_named_and_the_others_are_scored(tmp_path, fault):
    (tmp_path / "unruly.py").write_text(PLUGIN)
    plugin = Plugin("unruly", "unruly", "unruly-dist", "1", str(tmp_path))
    info = AlgorithmInfo(fault, fault, "classifier", "", (), "none", plugin)
    catalog = Catalog({**builtin_catalog().algorithms, fault: info})
    data, specs = generate("moons", size=60), [ModelSpec(fault), ModelSpec("qda")]

    def run(works):
        hurried = replace(works[0], time_limit=1) if fault == "hangs" else works[0]
        with WorkerPool(2) as pool:
            return run_in_pool(pool, [hurried, works[1]])

    broken, sound = compare(specs, data, catalog, Resampling(), None, DecisionRule(), run).models
    assert "unruly-dist" in broken.failure and CAUSES[fault] in broken.failure
    here = compare_in_process(["qda"], data).models[0]
    assert (sound.fold_errors, sound.interval) == (here.fold_errors, here.interval)
