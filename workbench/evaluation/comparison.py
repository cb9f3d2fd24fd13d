"""Several classifiers, scored on the same splits."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.api.tables import Table
from workbench.data.derived import unseen_categories
from workbench.data.errors import InputError
from workbench.data.notices import capitalised, notices
from workbench.evaluation.baseline import Baseline, baseline_of, rare_class
from workbench.evaluation.measures import PERCENT, class_measures, measures_for, score_table
from workbench.evaluation.scores import ModelScore, score_model
from workbench.evaluation.splits import SplitPlan, plan_splits
from workbench.evaluation.trials import Trial, scoring_work
from workbench.evaluation.verdict import Verdict, judge
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task, Work
from workbench.models.decisions import DecisionRule
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.settings import check
from workbench.models.subsets.sample import Sample, sample_for


@dataclass(frozen=True)
class Comparison:
    """The result of a comparison. It has the fields of `compare --json`, and prints as a table.

    If it is of a `sample`, its table, description, verdict and notices all say so.
    """

    target: str
    classes: tuple[str, ...]
    protocol: Resampling
    rule: DecisionRule
    description: str
    baseline: float | None
    baseline_cost: float | None
    bayes_error: float | None
    models: tuple[ModelScore, ...]
    verdict: Verdict
    notices: tuple[str, ...]
    plan: SplitPlan = field(repr=False, compare=False)
    request: FitRequest = field(repr=False, compare=False)
    to_beat: Baseline | None = field(default=None, repr=False, compare=False)
    sample: Sample | None = field(default=None, repr=False, compare=False)

    def table(self, details: bool = False) -> Table:
        measures = measures_for(self.models, self.request.catalog, details, self.rule.ranks_by)
        if details:
            measures += [each for name in self.classes for each in class_measures(name)]
        elif self.rule.threshold:
            measures += class_measures(self.rule.threshold.answer)
        elif (rare := rare_class(self.plan)) is not None:
            measures.append(class_measures(self.classes[rare])[0])
        if self.sample:
            measures = [
                replace(each, name=f"{each.name}, sample") if each.path == "error" else each
                for each in measures
            ]
        table = score_table(self.models, measures, self.verdict.best)
        return replace(table, columns=[self.models_heading, *table.columns[1:]])

    @property
    def models_heading(self) -> str:
        return f"Model, on {len(self.sample.data):,} sampled rows" if self.sample else "Model"

    @property
    def positive(self) -> int | None:
        """The class that is looked for: that of the threshold, or else the rarer of two."""
        if self.rule.threshold:
            return self.classes.index(self.rule.threshold.answer)
        counts = np.bincount(self.plan.truth, minlength=2)
        return int(counts[1] <= counts[0]) if len(self.classes) == 2 else None

    @property
    def context(self) -> list[str]:
        """Sentences that give the errors a scale."""
        found = []
        best = None if self.verdict.best is None else self.models[self.verdict.best]
        is_by_error = self.rule.ranks_by == "error"
        if best and best.interval and len(self.models) > 1 and is_by_error and not self.sample:
            low, high = map(PERCENT.format, best.interval)
            found.append(f"On new data, expect {best.name} to get {low} to {high} wrong.")
        if baseline := self.to_beat:
            figure, measure = baseline.criterion.figure(baseline.loss), baseline.criterion.name
            if baseline.rank == "error":
                found.append(f"{capitalised(baseline.name)} gets {figure} wrong.")
            else:
                found.append(f"The {measure} of {baseline.name} is {figure}.")
        if cut := self.rule.threshold:
            found.append(
                f"The answer is “{cut.answer}” from a probability of {cut.probability:.1%}."
            )
        if self.bayes_error is not None:
            found.append(f"No true error can be below the Bayes error, {self.bayes_error:.1%}.")
        return found

    @property
    def cautions(self) -> list[str]:
        """The notices that bear on the conclusion, and so stand beside the verdict."""
        return [*_test_cautions(self.request, self.plan), *self.model_notices]

    @property
    def model_notices(self) -> list[str]:
        """Each once, after the names of all the models that it is about."""
        names: dict[str, list[str]] = {}
        for model in self.models:
            for notice in model.notices:
                names.setdefault(notice, []).append(model.name)
        return [f"{', '.join(owners)}: {notice}" for notice, owners in names.items()]

    @property
    def all_notices(self) -> list[str]:
        return [*self.notices, *self.model_notices]

    @property
    def failures(self) -> list[str]:
        return [f"{model.name}: {model.failure}" for model in self.models if model.failure]

    def __repr__(self) -> str:
        sentences = [self.verdict.text, *self.context, *self.failures, *self.all_notices]
        head = f"The class is “{self.target}”. {self.description}"
        return "\n".join([head, "", str(self.table()), "", *sentences])


def _test_cautions(request: FitRequest, plan: SplitPlan) -> list[str]:
    return [*plan.notices, *(unseen_categories(request.data, request.test) if request.test else ())]


def assemble(
    models: Sequence[ModelScore], request: FitRequest, sample: Sample | None = None
) -> Comparison:
    """`request` is that of any of the models, which all share their data, splits and rule."""
    plan, target = plan_splits(request), request.data.target
    plain = baseline_of(request, plan, "error")
    priced = baseline_of(request, plan, "cost") if request.rule.is_priced else None
    to_beat = baseline_of(request, plan, request.rule.ranks_by)
    assert target
    result = Comparison(
        target=target.name,
        classes=plan.classes,
        protocol=plan.protocol,
        rule=request.rule,
        description=plan.description,
        baseline=plain.loss if plain else None,
        baseline_cost=priced.loss if priced else None,
        bayes_error=next((model.truth.bayes_error for model in models if model.truth), None),
        models=tuple(models),
        verdict=judge(models, plan, request, to_beat),
        notices=(
            *(notice.text for notice in notices(request.data)),
            *_test_cautions(request, plan),
        ),
        plan=plan,
        request=request,
        to_beat=to_beat,
    )
    return _marked(result, sample) if sample else result


def _marked(result: Comparison, sample: Sample) -> Comparison:
    caution = f"These figures are from {sample.words}. With all of them, the order may change."
    return replace(
        result,
        description=f"{result.description}, on {sample.words}",
        verdict=replace(result.verdict, text=f"On a sample: {result.verdict.text}"),
        notices=(caution, *result.notices),
        sample=sample,
    )


def check_rank(rank: str | None, known: Collection[str]) -> None:
    if rank is not None and rank not in known:
        raise InputError(f"Rank by one of {', '.join(known)}, not “{rank}”.")


def compare(
    requests: Sequence[FitRequest],
    scheduler: Scheduler,
    saved: bool = False,
    on_first: Callable[[Comparison], object] | None = None,
) -> Comparison:
    """Bad input is raised. A model that fails has a `failure`, and the others are scored.

    Models that were `saved` in a project are not the user's typing, so a bad one, such as one whose
    plugin is absent, is a failure too. If the table is large, `on_first` gets a sample's ranking.
    """
    if not requests:
        raise InputError("Name at least one model to compare.")
    requests[0].rule.check(plan_splits(requests[0]).classes)

    def plan(request: FitRequest) -> Work[list[Trial]]:
        check(request, "classifier")
        return scoring_work(request)

    def raise_bad_input(outcomes: Iterable[object]) -> None:
        for outcome in outcomes:
            if isinstance(outcome, InputError) and not saved:
                raise outcome

    raise_bad_input(works := [attempt(plan, request) for request in requests])
    if on_first and (sample := sample_for(requests[0])):
        few = list(map(sample.request, requests))
        tasks = scheduler.run([attempt(plan, request) for request in few], "Scoring a sample")
        if any(task.state == "done" for task in tasks):
            on_first(assemble(_scores(few, tasks), few[0], sample))
    tasks = scheduler.run(works, "Fitting")
    raise_bad_input(task.error for task in tasks)
    return assemble(_scores(requests, tasks), requests[0])


def _scores(requests: Sequence[FitRequest], tasks: Sequence[Task[list[Trial]]]) -> list[ModelScore]:
    return [score_model(r, str(r.spec), t.outcome) for r, t in zip(requests, tasks, strict=True)]
