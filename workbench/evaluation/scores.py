"""One classifier's trials, reduced to its scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation import metrics
from workbench.evaluation.declared_scores import criteria_in, declared_scores
from workbench.evaluation.intervals import error_interval
from workbench.evaluation.known_truth import TrueError
from workbench.evaluation.splits import SplitPlan, plan_splits
from workbench.evaluation.trials import NO_PROBABILITIES, Trial
from workbench.models.answers import Answers
from workbench.models.criteria import HeldOut
from workbench.models.decisions import REJECTED, DecisionRule
from workbench.models.request import FitRequest

SEEN_BY_HAND = (
    "Whoever draws it has seen the test rows, so its test error is too hopeful. "
    "Only a separate test set, or simulated data, can score it fairly."
)
NOT_DRAWN = "It is scored once a line is drawn on its pane."
_BELOW_CHANCE = (
    "It does worse than chance, because the rows that are set aside make their own class rarer "
    "in training. On new data, expect it to do no better than a guess."
)


@dataclass(frozen=True)
class ModelScore:
    """One classifier's figures, as docs/evaluation.md defines them. None is "does not apply".

    Attributes:
        name: What tables and sentences call it.
        wrong, tested, rejected, confusion: Summed over the repeats.
        scores: Those that plugins declare, by id.
        chosen: What `auto` picked on the whole dataset.
    """

    spec: str
    name: str
    train_error: float | None = None
    error: float | None = None
    interval: tuple[float, float] | None = None
    wrong: int | None = None
    tested: int | None = None
    rejected: int | None = None
    weighted_error: float | None = None
    is_below_chance: bool = False
    balanced_accuracy: float | None = None
    recall: Mapping[str, float | None] = field(default_factory=dict)
    precision: Mapping[str, float | None] = field(default_factory=dict)
    f1: float | None = None
    auc: float | None = None
    log_loss: float | None = None
    scores: Mapping[str, float | None] = field(default_factory=dict)
    fit_seconds: float | None = None
    fold_errors: tuple[float | None, ...] = ()
    confusion: list[list[int]] | None = None
    truth: TrueError | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    failure: str | None = None
    pooled: HeldOut | None = field(default=None, repr=False, compare=False)

    @property
    def losses(self) -> Floats | None:
        """One for each test answer, by the score that ranks the models."""
        return self.pooled.losses if self.pooled else None

    @property
    def rejected_share(self) -> float | None:
        return self.rejected / self.tested if self.tested and self.rejected is not None else None


def error_rate(truth: Ints, decisions: Ints) -> float | None:
    """The share of wrong answers among the rows that got one."""
    answered = decisions != REJECTED
    return float((decisions != truth)[answered].mean()) if answered.any() else None


def score_model(
    request: FitRequest,
    name: str,
    trials: Sequence[Trial] | Exception | None,
    with_declared: bool = True,
) -> ModelScore:
    """With no trials, because they failed or are still running, it has no figures.

    Nor has a boundary that is still to be drawn by hand.
    """
    spec, data, rule = str(request.spec), request.data, request.rule
    if trials is None or isinstance(trials, Exception):
        return ModelScore(spec, name, failure=str(trials) if trials else None)
    if _is_undrawn(request):
        return ModelScore(spec, name, notices=(NOT_DRAWN,))
    plan = plan_splits(request)
    whole, *splits = sorted(trials, key=lambda trial: trial.split)
    notices = _fit_notices(whole, splits)
    if not rule.is_plain and not whole.answers.are_probabilities:
        notices.append(NO_PROBABILITIES)
    if request.info.drawn_parameter and not whole.truth and not request.test:
        notices.append(SEEN_BY_HAND)
    trained = data.codes[plan.labelled].astype(np.intp)
    score = ModelScore(
        spec,
        name,
        train_error=error_rate(trained, whole.answers.decisions(rule, data)),
        wrong=0,
        tested=0,
        rejected=0,
        fit_seconds=float(np.median([trial.seconds for trial in trials])),
        truth=whole.truth,
        chosen=whole.chosen,
        notices=tuple(notices),
    )
    pooled = _pooled(whole, splits, plan, request)
    score = _with_test_scores(score, pooled, plan, rule)
    if not with_declared:
        return score
    scores, failures = declared_scores(pooled, request.catalog)
    return replace(score, f1=scores.get("f1"), scores=scores, notices=(*score.notices, *failures))


def _is_undrawn(request: FitRequest) -> bool:
    lines = (each for each in request.info.parameters if each.editor == "lines")
    return any(not request.spec.params.get(each.name, each.default) for each in lines)


def _fit_notices(whole: Trial, splits: Sequence[Trial]) -> list[str]:
    notices = list(whole.notices)
    if whole.chosen:
        values = ", ".join(f"{name}={value}" for name, value in whole.chosen.items())
        notices.append(f"Cross-validation inside the training rows chose {values}.")
    troubled = [trial for trial in splits if trial.notices]
    # Notices hold figures that differ from fold to fold, so one stands for them all.
    if troubled and not whole.notices:
        ((commonest, _),) = Counter(trial.notices[0] for trial in troubled).most_common(1)
        notices.append(f"In {len(troubled)} of {len(splits)} test fits: {commonest}")
    return notices


def _pooled(whole: Trial, splits: Sequence[Trial], plan: SplitPlan, request: FitRequest) -> HeldOut:
    truth = np.tile(plan.truth, plan.repeats)
    # Splits list their rows in order, so one stable sort says where each answer belongs.
    places = np.argsort(plan.splits.ravel(), kind="stable")
    predicted, scores = np.empty(len(truth), np.intp), None
    if splits:
        predicted[places] = np.concatenate([trial.answers.predicted for trial in splits])
    tables = [trial.answers.scores for trial in splits if trial.answers.scores is not None]
    if 0 < len(tables) == len(splits):
        scores = np.empty((len(truth), len(plan.classes)))
        scores[places] = np.concatenate(tables)
    answers = Answers(predicted, scores, scores is not None and whole.answers.are_probabilities)
    decisions = answers.decisions(request.rule, request.data)
    shared = plan.splits.ravel(), plan.classes, request.rule, criteria_in(request.catalog)
    return HeldOut(truth, answers, decisions, *shared)


def _with_test_scores(
    score: ModelScore, pooled: HeldOut, plan: SplitPlan, rule: DecisionRule
) -> ModelScore:
    truth, decisions = pooled.truth, pooled.decisions
    confusion = metrics.confusion_matrix(truth, decisions, len(plan.classes))
    score = replace(score, confusion=confusion.tolist())
    if not len(truth):
        return score
    answered = decisions != REJECTED
    wrong = answered & (decisions != truth)
    by_fold = [np.bincount(pooled.splits, each).tolist() for each in (wrong, answered)]
    score = replace(
        score,
        wrong=int(wrong.sum()),
        tested=len(truth),
        rejected=int((~answered).sum()),
        weighted_error=pooled.score("cost") if rule.is_priced or rule.rank == "cost" else None,
        auc=pooled.score("auc"),
        log_loss=pooled.score("log-loss"),
        fold_errors=tuple(bad / rows if rows else None for bad, rows in zip(*by_fold, strict=True)),
        pooled=pooled,
    )
    if not answered.any():
        return replace(score, notices=(*score.notices, "It rejects every test row."))
    by_row = [each.reshape(plan.repeats, -1).mean(axis=0) for each in (wrong, answered)]
    low, high = error_interval(by_row[0], by_row[1], plan.groups, plan.is_resampled)
    counts = np.bincount(truth)
    shares = counts[counts > 0] / len(truth)
    # No blind guess errs as much as this, so the error says more of the splits than of new data,
    # unless the model is just as wrong on the rows that it has seen.
    if plan.is_resampled and low > max(1 - shares.min(), score.train_error or 0):
        low = error_interval(by_row[1] * (1 - shares.max()), by_row[1], plan.groups, True)[0]
        score = replace(score, is_below_chance=True, notices=(*score.notices, _BELOW_CHANCE))
    return replace(
        score,
        error=error_rate(truth, decisions),
        interval=(low, high),
        balanced_accuracy=pooled.score("balanced"),
        recall=metrics.shares_right(confusion, plan.classes, axis=1),
        precision=metrics.shares_right(confusion, plan.classes, axis=0),
    )
