"""The rows that every model gets confidently wrong when they are held out."""

from dataclasses import dataclass

import numpy as np

from workbench.evaluation.comparison import Comparison

_LEAST_ODDS = 4.0


@dataclass(frozen=True)
class Suspect:
    """A row whose label may be wrong.

    Attributes:
        row: Its index in the dataset, or in the test set if there is one.
        answer: The class that the models prefer.
        probability: That of its `label`, as a mean over the models that give any.
    """

    row: int
    label: str
    answer: str
    probability: float | None


def suspects(result: Comparison) -> list[Suspect]:
    """The least probable label first. Costs and thresholds play no part.

    Every model must be wrong in every repeat. Together they must also put the odds against the
    label at 4 to 1, and at more than its rarity alone would, or a rare class would fill the list.
    """
    answers = [model.pooled.answers for model in result.models if model.pooled]
    if not answers:
        return []
    plan, count = result.plan, len(result.classes)
    truth, places = plan.truth, np.arange(len(plan.truth))
    votes = np.concatenate([each.predicted for each in answers]).reshape(-1, len(truth))
    trained = np.bincount(result.request.data.codes[plan.labelled], minlength=count)
    # No model can know a class of which it saw no other row.
    wrong = places[(votes != truth).all(axis=0) & (trained[truth] > plan.is_resampled)]
    tables = [
        each.probabilities.reshape(plan.repeats, -1, count)[:, wrong]
        for each in answers
        if each.probabilities is not None
    ]
    shares = np.concatenate(tables or [votes[:, wrong, None] == np.arange(count)]).mean(axis=0)
    labels, preferred = truth[wrong], shares.argmax(axis=1)
    own = shares[np.arange(len(wrong)), labels]
    odds = np.maximum(_LEAST_ODDS, trained[preferred] / trained[labels])
    is_confident = shares.max(axis=1) >= odds * own
    return [
        Suspect(
            int(plan.tested[wrong[at]]),
            result.classes[labels[at]],
            result.classes[preferred[at]],
            float(own[at]) if tables else None,
        )
        for at in np.argsort(own, kind="stable")
        if is_confident[at]
    ]
