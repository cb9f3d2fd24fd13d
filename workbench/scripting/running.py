"""Where a script's fits run: in its own process, or on its executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import cache
from typing import Any

from workbench.jobs.scheduler import Scheduler


@contextmanager
def scheduler_on(executor: Executor | None) -> Iterator[Scheduler]:
    """Leaving it, as Ctrl+C does, cancels what is left of its work."""
    if executor is None:
        # Workers have one thread each, and more would add up sums in another order.
        with _blas().limit(limits=1), Scheduler() as scheduler:
            yield scheduler
    else:
        from workbench.jobs.executors.cluster import pool_for

        with Scheduler(pool_for(executor)) as scheduler:
            yield scheduler


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401 (It loads a BLAS of its own.)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
