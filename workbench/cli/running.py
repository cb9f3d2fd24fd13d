"""The options of every command that fits models, and the workers that fit them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import typer

from workbench.cli.options import NoPlugins
from workbench.cli.output import progress
from workbench.data.errors import InputError
from workbench.jobs.pool import WorkerPool, core_count
from workbench.jobs.work import Outcome, Work, run_in_pool
from workbench.registry.catalog import Catalog
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec

_LONGEST_LIMIT_S = 1e6


def wants_plugins(context: typer.Context, no_plugins: bool) -> bool:
    """`--no-plugins` may come before the command's name or after it."""
    return not (no_plugins or context.find_root().params.get("no_plugins"))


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

    def catalog(self, specs: Sequence[ModelSpec]) -> Catalog:
        return catalog_for(specs, wants_plugins(self.context, self.no_plugins))

    def run(self, works: Sequence[Work]) -> list[Outcome]:
        """A `Runner` whose workers keep a plugin's crashes, hangs and prints away from us."""
        works = [replace(work, time_limit=self.time_limit or work.time_limit) for work in works]
        size = min(core_count(), sum(len(work.tasks) for work in works))
        parts = sum(work.parts for work in works)
        with WorkerPool(size) as pool, progress("Fitting", parts if parts > 1 else None) as advance:
            return run_in_pool(pool, works, advance)
