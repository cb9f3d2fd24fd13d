"""The conformance check: does a plugin keep the contract, even on awkward data?"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.conformance.abilities import ModelCheck
from workbench.api.conformance.cases import Case, cases
from workbench.api.conformance.extensions import Opener, trials
from workbench.api.conformance.faults import Fault, Faults, require
from workbench.api.extensions.base import Extension
from workbench.api.extensions.lessons import lesson_outline
from workbench.api.models import Kind
from workbench.api.params import Params
from workbench.api.training import CannotFit


@dataclass(frozen=True)
class CheckResult:
    """How an algorithm or an extension did on one small dataset.

    Attributes:
        problems: A sentence for each way in which it broke the contract.
        refusal: Its `CannotFit` message. That is a proper answer to degenerate data.
        tracebacks: Those of its errors, each from its own first line.
    """

    case: str
    problems: tuple[str, ...] = ()
    refusal: str = ""
    tracebacks: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.problems


def case_names(kind: Kind) -> list[str]:
    return [case.name for case in cases(kind)]


def check_algorithm(algorithm: Algorithm, /, **params: Any) -> Iterator[CheckResult]:
    """Fit it on each case in this process, with its defaults or with `params`."""
    settings = algorithm.params.model_validate(params)
    for case in cases(algorithm.kind):
        with warnings.catch_warnings(action="ignore"):
            result = _check_case(algorithm, settings, case)
        yield result


def check_extension(
    extension: Extension, open_lesson: Opener = lesson_outline
) -> Iterator[CheckResult]:
    """Try a reader, or any other extension, on each of its cases in this process."""
    for case, action, may_refuse, trial in trials(extension, open_lesson):
        faults, refusal = Faults(), ""
        with warnings.catch_warnings(action="ignore"), faults.during(action):
            try:
                trial()
            except CannotFit as error:
                require(may_refuse, f"refused ordinary data: {error}")
                require(refusal := str(error), "raised CannotFit without saying why")
        yield CheckResult(case, tuple(faults.found), refusal, tuple(faults.tracebacks))


def assert_conforms(subject: Algorithm | Extension, /, **params: Any) -> None:
    """For a test: raise `AssertionError` with every problem that the check finds."""
    __tracebackhide__ = True
    if isinstance(subject, Extension):
        results = check_extension(subject)
    else:
        results = check_algorithm(subject, **params)
    if problems := [f"{each.case}: {problem}" for each in results for problem in each.problems]:
        raise AssertionError("\n  ".join([f"{subject.id} does not conform:", *problems]))


def _check_case(algorithm: Algorithm, settings: Params, case: Case) -> CheckResult:
    faults = Faults()
    with faults.during("fit"):
        data = case.training_set()
        try:
            model = algorithm.fit(data, settings)
        except CannotFit as refusal:
            if case.is_ordinary:
                raise Fault(f"refused ordinary data: {refusal}") from None
            require(str(refusal), "raised CannotFit without saying why")
            return CheckResult(case.name, refusal=str(refusal))
        first = ModelCheck(model, algorithm.kind, case, faults)
        answers = first.check_all()
        untouched = case.training_set()
        for name in ("X", "y", "priors"):
            unchanged = np.array_equal(getattr(data, name), getattr(untouched, name))
            require(unchanged, f"changed its input, TrainingSet.{name}")
        if not faults.found:
            again = ModelCheck(algorithm.fit(untouched, settings), algorithm.kind, case, faults)
            for name, answer in again.check_answers().items():
                require(
                    answer.shape == answers[name].shape and np.allclose(answer, answers[name]),
                    f"is not repeatable: the same data and seed changed {name}. "
                    "Seed all randomness with TrainingSet.seed",
                )
    return CheckResult(case.name, tuple(faults.found), "", tuple(faults.tracebacks))
