"""What the document asks of the scoreboard, and the answer so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.evaluation.clusters import Clustering, clustering_work
from workbench.evaluation.comparison import Comparison, assemble
from workbench.evaluation.scores import ModelScore, score_model
from workbench.evaluation.splits import SplitPlan, plan_splits
from workbench.evaluation.trials import scoring_work
from workbench.gui.results.runs import Run
from workbench.gui.state.session import Session
from workbench.jobs.errors import ModelError
from workbench.jobs.work import Outcome, Work
from workbench.models.decisions import DecisionRule
from workbench.models.readiness import training_rows
from workbench.models.resampling import Resampling
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec


@dataclass(frozen=True)
class Setting:
    """All that decides a model's trials, apart from its spec."""

    data: Dataset
    catalog: Catalog
    protocol: Resampling
    test: Dataset | None

    def is_clusterer(self, spec: ModelSpec) -> bool:
        info = self.catalog.algorithms.get(spec.algorithm)
        return info is not None and info.kind == "clusterer"

    def plan(self) -> SplitPlan | InputError:
        try:
            return plan_splits(self.data, self.protocol, self.test)
        except InputError as error:
            return error


@dataclass(frozen=True)
class Question:
    """What the document asks now. `specs` and `names` are by model key."""

    setting: Setting
    specs: Mapping[str, ModelSpec]
    names: Mapping[str, str]
    rule: DecisionRule

    @classmethod
    def of(cls, session: Session) -> "Question":
        document, protocol = session.document, session.document.active_protocol
        test = document.find_dataset(protocol.test_key) if protocol.kind == "test" else None
        setting = Setting(session.training_data, session.catalog, protocol, test)
        specs = {entry.key: session.spec(entry) for entry in document.models}
        return cls(setting, specs, session.titles(), document.rule)


@dataclass(frozen=True, eq=False)
class Results:
    """The answer to a question, so far.

    Attributes:
        comparison: The classifiers of `keys`, in that order, or None and then `problem` says why.
        clusterings: By key, a clustering, why there is none, or None while it is `pending`.
    """

    question: Question
    comparison: Comparison | None = None
    keys: tuple[str, ...] = ()
    problem: str = ""
    clusterings: Mapping[str, Clustering | str | None] = field(default_factory=dict)
    pending: frozenset[str] = frozenset()

    @property
    def data(self) -> Dataset:
        return self.question.setting.data

    @property
    def scores(self) -> dict[str, ModelScore]:
        return dict(zip(self.keys, self.comparison.models, strict=True)) if self.comparison else {}


def work_for(spec: ModelSpec, setting: Setting, plan: SplitPlan | InputError) -> Work | Exception:
    data, catalog = setting.data, setting.catalog
    try:
        training_rows(catalog[spec.algorithm], data)
    except (InputError, ModelError) as error:
        return error
    if setting.is_clusterer(spec):
        return clustering_work(spec, data, catalog)
    if isinstance(plan, InputError):
        return plan
    return scoring_work(spec, data, catalog, setting.protocol, setting.test)


def results_of(
    question: Question,
    plan: SplitPlan | InputError,
    runs: Mapping[str, tuple[Run, Outcome | None]],
    scored: dict[tuple[Run, DecisionRule], ModelScore],
) -> Results:
    """`scored` remembers reductions, so that one model's change does not redo the others'."""
    data, rule = question.setting.data, question.rule
    for old in set(scored) - {(run, rule) for run, _ in runs.values()}:
        del scored[old]
    models: dict[str, ModelScore] = {}
    clusterings: dict[str, Clustering | str | None] = {}
    for key, spec in question.specs.items():
        (run, outcome), name = runs[key], question.names[key]
        failure = str(outcome) if isinstance(outcome, Exception) else None
        if question.setting.is_clusterer(spec):
            clusterings[key] = outcome[0] if isinstance(outcome, list) else failure
        elif isinstance(outcome, list) and isinstance(plan, SplitPlan):
            if (run, rule) not in scored:
                scored[run, rule] = score_model(str(spec), name, outcome, data, plan, rule)
            models[key] = replace(scored[run, rule], name=name)
        else:
            models[key] = ModelScore(str(spec), name, failure=failure)
    pending = frozenset(key for key, (_, outcome) in runs.items() if outcome is None)
    results = Results(question, clusterings=clusterings, pending=pending)
    if not models:
        return results
    if isinstance(plan, InputError):
        return replace(results, problem=str(plan))
    comparison = assemble(list(models.values()), data, plan, rule)
    return replace(results, comparison=comparison, keys=tuple(models))
