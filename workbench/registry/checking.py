"""The conformance check, run in workers so that it can report a crash or a hang too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from workbench.api.conformance import CheckResult, case_names, check_algorithm, check_extension
from workbench.api.conformance.extensions import Opener, trials
from workbench.api.extensions.lessons import lesson_outline
from workbench.data.errors import InputError
from workbench.jobs.pool import WorkerPool, core_count
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task, Work
from workbench.registry.catalog import (
    OWN_DISTRIBUTION,
    AlgorithmInfo,
    Catalog,
    ExtensionInfo,
    PluginFailure,
)
from workbench.registry.discovery import discover, typed_catalog
from workbench.registry.inventory import find_installed, installed_plugins
from workbench.registry.loading import load_algorithm
from workbench.registry.packages import key_of
from workbench.registry.scikit import with_sklearn
from workbench.registry.spec import ModelSpec, file_of

CASE_LIMIT_S = 60.0
Info = AlgorithmInfo | ExtensionInfo[Any]


@dataclass(frozen=True)
class AlgorithmReport:
    """The results of an algorithm, or of an extension of another `kind`."""

    id: str
    distribution: str
    results: tuple[CheckResult, ...]
    kind: str = "algorithm"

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


def check(
    name: str,
    time_limit: float = CASE_LIMIT_S,
    open_lesson: Callable[[Catalog, Path], object] | None = None,
) -> CheckReport:
    """Check all that the distribution `name` declares, or else whatever has that id.

    Without `open_lesson`, only the outline of a lesson is checked.
    """
    key = key_of(name)
    if key == OWN_DISTRIBUTION or any(each.package.key == key for each in installed_plugins()):
        if key != OWN_DISTRIBUTION and find_installed(name).is_disabled:
            raise InputError(f"{name} is disabled. Enable it to check it.")
        catalog = discover(third_party=key != OWN_DISTRIBUTION)
        offered: list[Info] = [*catalog.algorithms.values(), *catalog.extensions.values()]
        infos = [each for each in offered if key_of(each.plugin.distribution) == key]
        failures = tuple(each for each in catalog.failures if key_of(each.distribution) == key)
    else:
        catalog = typed_catalog([ModelSpec(name)]) if file_of(name) else discover()
        catalog = with_sklearn(catalog, [name])
        failures = tuple(each for each in catalog.failures if each.distribution == name)
        extensions = catalog.extensions.items()
        infos = [info for (_, id), info in extensions if name in (id, info.plugin.distribution)]
        infos += [catalog[name]] if name in catalog.algorithms or not infos else []
    opener = partial(open_lesson, catalog) if open_lesson else lesson_outline
    works: list[Work[CheckResult]] = [
        Work([partial(_check_installed, info, opener)], 1, time_limit, "It") for info in infos
    ]
    with Scheduler(WorkerPool(min(len(infos), core_count()))) as scheduler:
        return CheckReport(tuple(map(_report, infos, scheduler.run(works))), failures)


def _check_installed(info: Info, opener: Opener) -> Iterator[CheckResult]:
    if isinstance(info, ExtensionInfo):
        yield from check_extension(info.declared, opener)
    else:
        yield from check_algorithm(load_algorithm(info))


def _report(info: Info, task: Task[CheckResult]) -> AlgorithmReport:
    if isinstance(info, ExtensionInfo):
        id, kind = info.declared.id, info.declared.noun
        cases = [name for name, *_ in trials(info.declared)]
    else:
        id, kind, cases = info.id, "algorithm", case_names(info.kind)
    results = list(task.parts)
    if task.error:
        results.append(CheckResult([*cases, "the end"][len(results)], (str(task.error),)))
    return AlgorithmReport(id, info.plugin.distribution, tuple(results), kind)
