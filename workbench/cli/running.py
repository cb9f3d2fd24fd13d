"""The options of every command that fits models, and the workers that fit them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.api.models import Kind
from workbench.cli.options import NoPlugins, wants_plugins
from workbench.cli.output import progress
from workbench.cli.reading import Reading
from workbench.data.dataset import Dataset
from workbench.data.edits import for_clustering
from workbench.data.errors import InputError
from workbench.jobs.pool import WorkerPool, core_count
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import T, Task, Work
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.settings import check
from workbench.project.document import Document
from workbench.registry.catalog import Catalog
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec

_LONGEST_LIMIT_S = 1e6


@dataclass(frozen=True)
class Splitting:
    folds: Annotated[
        str | None, typer.Option(metavar="N|loo", help="Cross-validate. The default is 10 folds.")
    ] = None
    holdout: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Test on this share of the rows.")
    ] = None
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Test on another table.")] = None
    seed: Annotated[int | None, typer.Option(metavar="N", help="The seed of the splits.")] = None

    def chosen(
        self, project: Document, reading: Reading, repeats: int | None = None
    ) -> tuple[Resampling, Dataset | None]:
        """The project's protocol and test set, with whichever options were given."""
        options = self.folds, repeats, self.holdout, self.test is not None, self.seed
        protocol = project.active_protocol.chosen(*options)
        if self.test:
            return protocol, reading.load_like(self.test, project.training_data)
        return protocol, project.test_set if protocol.kind == "test" else None


@dataclass(frozen=True)
class Running:
    context: typer.Context
    no_plugins: NoPlugins = False
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop a fit that takes longer.")
    ] = None

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= _LONGEST_LIMIT_S:
            raise InputError(
                f"The time limit must be above 0 and at most {_LONGEST_LIMIT_S:,.0f} seconds."
            )

    def catalog(self, specs: Sequence[ModelSpec], is_whole: bool = False) -> Catalog:
        return catalog_for(specs, wants_plugins(self.context, self.no_plugins), is_whole)

    @contextmanager
    def scheduler(self) -> Iterator[Scheduler]:
        """One whose workers keep a plugin's crashes, hangs and prints away from us."""
        with (
            Scheduler(WorkerPool(core_count()), time_limit=self.time_limit) as scheduler,
            progress("Fitting") as show,
        ):

            def follow(task: Task[Any]) -> None:
                if task.label:
                    task.progressed.connect(lambda: show(task.progress))

            scheduler.started.connect(follow)
            yield scheduler

    def request(self, document: Document, model: str, kind: Kind | None = None) -> FitRequest:
        """The checked request for one model that was typed, to be fitted on all the rows."""
        spec = ModelSpec.parse(model)
        request = document.typed_request(spec, self.catalog([spec])).without_tests()
        check(request, kind)
        if request.is_clusterer:
            return replace(request, data=for_clustering(request.data))
        return request

    def result(self, work: Work[T]) -> T:
        with self.scheduler() as scheduler:
            return scheduler.wait(scheduler.start(work))
