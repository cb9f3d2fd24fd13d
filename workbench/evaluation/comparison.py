"""Several classifiers, scored on the same splits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.notices import notices
from workbench.evaluation.measures import measures_for, percent, score_table
from workbench.evaluation.scores import ModelScore, score_model
from workbench.evaluation.splits import SplitPlan, plan_splits
from workbench.evaluation.trials import scoring_work
from workbench.evaluation.verdict import Verdict, baseline_error, judge
from workbench.jobs.errors import ModelError
from workbench.jobs.work import Outcome, Runner, Work, run_here
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.resampling import Resampling
from workbench.models.specs import checked_info
from workbench.registry.catalog import Catalog
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec


@dataclass(frozen=True)
class Comparison:
    """It has the fields of `compare --json`, and prints as a table."""

    classes: tuple[str, ...]
    protocol: Resampling
    rule: DecisionRule
    description: str
    baseline: float | None
    bayes_error: float | None
    models: tuple[ModelScore, ...]
    verdict: Verdict
    notices: tuple[str, ...]
    plan: SplitPlan = field(repr=False, compare=False)

    @property
    def context(self) -> list[str]:
        """Sentences that give the errors a scale."""
        found = []
        best = None if self.verdict.best is None else self.models[self.verdict.best]
        if best and best.interval and len(self.models) > 1:
            low, high = map(percent, best.interval)
            found.append(f"On new data, expect {best.name} to get {low} to {high} wrong.")
        if self.baseline is not None:
            commonest = self.classes[self.plan.majority]
            found.append(f"Always answering “{commonest}” gets {percent(self.baseline)} wrong.")
        if self.bayes_error is not None:
            found.append(
                f"No true error can be below the Bayes error, {percent(self.bayes_error)}."
            )
        return found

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
        table = score_table(self.models, measures_for(self.models, details=False))
        sentences = [self.verdict.text, *self.context, *self.failures, *self.all_notices]
        return "\n".join([self.description, "", str(table), "", *sentences])


def assemble(
    models: Sequence[ModelScore], data: Dataset, plan: SplitPlan, rule: DecisionRule
) -> Comparison:
    return Comparison(
        classes=plan.classes,
        protocol=plan.protocol,
        rule=rule,
        description=plan.description,
        baseline=baseline_error(plan),
        bayes_error=next((model.truth.bayes_error for model in models if model.truth), None),
        models=tuple(models),
        verdict=judge(models, plan, rule),
        notices=(*(notice.text for notice in notices(data)), *plan.notices),
        plan=plan,
    )


def check_rule(rule: DecisionRule, classes: Sequence[str]) -> None:
    if not 0 <= rule.reject <= 1:
        raise InputError(f"The reject threshold must be from 0 to 1, not {rule.reject:g}.")
    for each in rule.costs:
        if unknown := [name for name in (each.true, each.predicted) if name not in classes]:
            raise InputError(f"The costs name “{unknown[0]}”, which is not a class of this data.")
        if not 0 <= each.cost <= 1e12:
            raise InputError(f"A cost must be from 0 to 1e12, not {each.cost:g}.")


def compare(
    specs: Sequence[ModelSpec],
    data: Dataset,
    catalog: Catalog,
    protocol: Resampling,
    test: Dataset | None,
    rule: DecisionRule,
    run: Runner,
    saved: bool = False,
) -> Comparison:
    """Bad input is raised. A model that fails has a `failure`, and the others are scored.

    Specs that were `saved` in a project are not the user's typing, so a bad one, such as one whose
    plugin is absent, is a failure too.
    """
    if not specs:
        raise InputError("Name at least one model to compare.")
    plan = plan_splits(data, protocol, test)
    check_rule(rule, plan.classes)
    works: dict[int, Work] = {}
    outcomes: dict[int, Outcome] = {}
    for place, spec in enumerate(specs):
        try:
            checked_info(spec, data, catalog, "classifier")
            works[place] = scoring_work(spec, data, catalog, protocol, test)
        except (ModelError, InputError) as error:
            if isinstance(error, InputError) and not saved:
                raise
            outcomes[place] = error
    outcomes |= zip(works, run(list(works.values())), strict=True)

    def scored(spec: str, outcome: Outcome) -> ModelScore:
        if isinstance(outcome, Exception):
            return ModelScore(spec, spec, failure=str(outcome))
        return score_model(spec, spec, outcome, data, plan, rule)

    models = [scored(str(spec), outcomes[place]) for place, spec in enumerate(specs)]
    return assemble(models, data, plan, rule)


def choose_protocol(
    base: Resampling,
    folds: int | str | None = None,
    repeats: int | None = None,
    holdout: float | None = None,
    has_test: bool = False,
    seed: int | None = None,
) -> Resampling:
    """`base` with what a user asked for. `folds` is a number or `"loo"`."""
    if (folds is not None) + (holdout is not None) + has_test > 1:
        raise InputError("Choose only one of folds, holdout and test.")
    protocol = base if seed is None else replace(base, seed=seed)
    if has_test:
        protocol = replace(protocol, kind="test", test_key=None)
    elif holdout is not None:
        protocol = replace(protocol, kind="holdout", holdout=holdout)
    elif folds == "loo":
        protocol = replace(protocol, kind="loo")
    elif folds is not None:
        if not str(folds).isdecimal():
            raise InputError(f"The folds must be a whole number or loo, not “{folds}”.")
        protocol = replace(protocol, kind="folds", folds=int(folds))
    if repeats is not None and repeats != 1 and protocol.kind != "folds":
        raise InputError("Only cross-validation with a number of folds can be repeated.")
    return protocol if repeats is None else replace(protocol, repeats=repeats)


def compare_in_process(
    specs: Iterable[str | ModelSpec] | str,
    data: Dataset,
    *,
    folds: int | str | None = None,
    repeats: int = 1,
    holdout: float | None = None,
    test: Dataset | None = None,
    seed: int = 0,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    reject: float = 0.0,
) -> Comparison:
    """Score classifiers on the same splits: by default, stratified 10-fold cross-validation.

    Args:
        specs: Such as `["lda", "knn:k=5"]`.
        folds, holdout, test: One of: a number of folds or `"loo"`; a share of the rows; a dataset.
        costs: The cost of each `(true class, predicted class)` that is not 1 for a mistake.
        reject: A row whose likeliest class is less probable than this gets no answer.
    """
    parsed = [ModelSpec.parse(spec) for spec in ([specs] if isinstance(specs, str) else specs)]
    protocol = choose_protocol(Resampling(), folds, repeats, holdout, test is not None, seed)
    names = {value: name for name, value in data.label_values.items()}
    priced = tuple(
        Cost(names.get(true, str(true)), names.get(predicted, str(predicted)), cost)
        for (true, predicted), cost in (costs or {}).items()
    )
    rule = DecisionRule(priced, reject)
    return compare(parsed, data, catalog_for(parsed), protocol, test, rule, run_here)
