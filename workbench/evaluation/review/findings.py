"""What a comparison has to say about single rows."""

from dataclasses import dataclass, field, replace

from workbench.evaluation.comparison import Comparison
from workbench.evaluation.review.mislabelled import Suspect, suspects
from workbench.evaluation.review.unlabelled import Candidate, candidates, unlabelled_work
from workbench.jobs.scheduler import Scheduler
from workbench.registry.spec import ModelSpec


@dataclass(frozen=True)
class Review:
    """The two lists of `compare --errors`. Models that failed have no say in either."""

    suspects: list[Suspect]
    worth_labelling: list[Candidate]
    comparison: Comparison = field(repr=False)


def review(result: Comparison, scheduler: Scheduler) -> Review:
    specs = (ModelSpec.parse(model.spec) for model in result.models if not model.failure)
    works = unlabelled_work([replace(result.request, spec=spec) for spec in specs])
    answers = [task.result for task in scheduler.run(works, "Fitting") if task.state == "done"]
    return Review(suspects(result), candidates(result.request.data, answers), result)
