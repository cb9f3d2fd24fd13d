"""The conformance check, run in workers so that it can report a crash or a hang too."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from workbench.api.conformance import CheckResult, case_names, check_algorithm
from workbench.data.errors import InputError
from workbench.jobs.pool import WorkerPool, core_count
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task, Work
from workbench.registry.catalog import OWN_DISTRIBUTION, AlgorithmInfo, PluginFailure
from workbench.registry.discovery import discover
from workbench.registry.inventory import find_installed, installed_plugins
from workbench.registry.loading import load_algorithm
from workbench.registry.packages import key_of
from workbench.registry.scikit import with_sklearn

CASE_LIMIT_S = 60.0


@dataclass(frozen=True)
class AlgorithmReport:
    id: str
    distribution: str
    results: tuple[CheckResult, ...]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)


@dataclass(frozen=True)
class CheckReport:
    algorithms: tuple[AlgorithmReport, ...]
    failures: tuple[PluginFailure, ...]

    @property
    def passed(self) -> bool:
        return not self.failures and all(each.passed for each in self.algorithms)


def check(name: str, time_limit: float = CASE_LIMIT_S) -> CheckReport:
    """Check every algorithm of the distribution `name`, or else the algorithm with that id."""
    key = key_of(name)
    if key == OWN_DISTRIBUTION or any(each.package.key == key for each in installed_plugins()):
        if key != OWN_DISTRIBUTION and find_installed(name).is_disabled:
            raise InputError(f"{name} is disabled. Enable it to check it.")
        catalog = discover(third_party=key != OWN_DISTRIBUTION)
        infos = [i for i in catalog.algorithms.values() if key_of(i.plugin.distribution) == key]
        failures = tuple(each for each in catalog.failures if key_of(each.distribution) == key)
    else:
        infos, failures = [with_sklearn(discover(), [name])[name]], ()
    works: list[Work[CheckResult]] = [
        Work([partial(_check_installed, info)], 1, time_limit, "It") for info in infos
    ]
    with Scheduler(WorkerPool(min(len(infos), core_count()))) as scheduler:
        return CheckReport(tuple(map(_report, infos, scheduler.run(works))), failures)


def _check_installed(info: AlgorithmInfo) -> Iterator[CheckResult]:
    yield from check_algorithm(load_algorithm(info))


def _report(info: AlgorithmInfo, task: Task[CheckResult]) -> AlgorithmReport:
    results = list(task.parts)
    if task.error:
        case = [*case_names(info.kind), "the end"][len(results)]
        results.append(CheckResult(case, (str(task.error),)))
    return AlgorithmReport(info.id, info.plugin.distribution, tuple(results))
