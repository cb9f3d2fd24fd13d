"""The options of every command that fits models, and the workers that fit them."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.api.models import Kind
from workbench.cli.options import NoPlugins, wants_plugins
from workbench.cli.output import progress, show_notices
from workbench.cli.reading import Reading
from workbench.data.dataset import Dataset
from workbench.data.edits import for_clustering
from workbench.data.errors import InputError
from workbench.jobs.pool import Pool, WorkerPool, core_count
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import T, Task, Work
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.settings import check
from workbench.project.document import Document, ModelEntry
from workbench.project.needs import files_needed, need_met_by
from workbench.registry.catalog import Catalog
from workbench.registry.discovery import catalog_for, load_files, typed_catalog
from workbench.registry.spec import ModelSpec

_LONGEST_LIMIT_S = 1e6


@dataclass(frozen=True)
class Splitting:
    folds: Annotated[
        str | None,
        typer.Option(metavar="N|loo", help="Cross-validate. By default, up to 10 folds."),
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
    run: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Run this .py file, for its hooks or a project's model."),
    ] = None
    debug: Annotated[
        bool, typer.Option("--debug", help="Fit without workers, so that breakpoint() stops.")
    ] = False
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Fit on this Dask scheduler's cluster.")
    ] = None

    def __post_init__(self) -> None:
        if self.debug and self.dask is not None:
            raise InputError("--debug fits in this process, so it cannot go with --dask.")
        if self.time_limit is not None and not 0 < self.time_limit <= _LONGEST_LIMIT_S:
            raise InputError(
                f"The time limit must be above 0 and at most {_LONGEST_LIMIT_S:,.0f} seconds."
            )

    def catalog(
        self,
        *,
        typed: Sequence[ModelSpec] = (),
        saved: Sequence[ModelEntry] = (),
        is_whole: bool = False,
    ) -> Catalog:
        """For the `typed` models if there are any. A project's run only the files of `--run`."""
        third_party = wants_plugins(self.context, self.no_plugins)
        with self._stdout_kept():
            files = self._files(saved, third_party)
            if typed:
                return typed_catalog(typed, third_party, not self.debug, is_whole, files)
            return catalog_for([entry.spec for entry in saved], third_party, files, is_whole)

    def _files(self, saved: Sequence[ModelEntry], third_party: bool) -> Catalog | None:
        """Those of `--run`, each of which a saved model needs or else has more than models."""
        if not self.run:
            return None
        if not third_party:
            raise InputError(f"--no-plugins keeps {self.run[0]} from running.")
        needs = {path: need_met_by(path, files_needed(saved).values()) for path in self.run}
        paths = {need.distribution if need else str(path): path for path, need in needs.items()}
        files = load_files(paths, in_worker=not self.debug)
        extending = {each.plugin.distribution for each in files.extensions.values()}
        for name, path in paths.items():
            if needs[path] or name in extending:
                continue
            if name not in files.algorithms:
                raise files.why_not_in(name, name)
            if saved:
                raise InputError(f"No model of the project needs a file {path.name}.")
        return files

    def _stdout_kept(self) -> AbstractContextManager[object]:
        """Without workers, plugins print here, and so does the debugger."""
        return redirect_stdout(sys.stderr) if self.debug else nullcontext()

    @contextmanager
    def scheduler(self) -> Iterator[Scheduler]:
        """One whose workers keep a plugin's crashes, hangs and prints away from us."""
        if self.debug:
            with Scheduler() as scheduler, self._stdout_kept():
                yield scheduler
            return
        with (
            self._pool() as pool,
            Scheduler(pool, time_limit=self.time_limit) as scheduler,
            progress("Fitting") as show,
        ):

            def follow(task: Task[Any]) -> None:
                if task.label:
                    task.progressed.connect(lambda: show(task.progress))

            scheduler.started.connect(follow)
            yield scheduler

    @contextmanager
    def _pool(self) -> Iterator[Pool]:
        if self.dask is None:
            yield WorkerPool(core_count())
            return
        from workbench.jobs.executors.cluster import DaskPool, connected

        with connected(self.dask) as client:
            if not client.nthreads():
                show_notices(["The cluster has no workers yet. Waiting for one."], stderr=True)
            yield DaskPool(client, is_timed=True)

    def request(self, document: Document, model: str, kind: Kind | None = None) -> FitRequest:
        """The checked request for one model that was typed, to be fitted on all the rows."""
        spec = ModelSpec.parse(model)
        request = document.typed_request(spec, self.catalog(typed=[spec])).without_tests()
        check(request, kind)
        if request.is_clusterer:
            return replace(request, data=for_clustering(request.data))
        return request

    def result(self, work: Work[T]) -> T:
        with self.scheduler() as scheduler:
            return scheduler.wait(scheduler.start(work))
