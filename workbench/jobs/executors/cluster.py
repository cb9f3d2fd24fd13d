"""A Dask cluster as an executor. Dask is an optional extra, so only `connected` imports it."""

import logging
import threading
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from typing import Any

from workbench.data.errors import InputError
from workbench.jobs.errors import cause
from workbench.jobs.executors.pool import ExecutorPool
from workbench.jobs.executors.serving import stop

CONNECT_S, _STOP_S, _WATCH_S = 5, 2, 0.25


class DaskPool(ExecutorPool):
    """The pool for a `distributed.Client`, or for an `executor` from its `get_executor`."""

    def __init__(
        self, client: Any, executor: Executor | None = None, is_timed: bool = False
    ) -> None:
        super().__init__(executor or client.get_executor(pure=False), is_timed)
        self._client, self._closed = client, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        super().close()

    @property
    def _is_lost(self) -> bool:
        """A client that connects again has cancelled all that it had."""
        shared = [future for future, _ in list(self._parcels.values())]
        return self._client.status != "running" or any(each.cancelled() for each in shared)

    def _watch(self) -> None:
        """Dask never ends a future that was being sent or fetched when the connection broke."""
        while not self._closed.wait(_WATCH_S):
            if self._is_lost:
                for run in list(self._runs.values()):
                    self._fail(run, CancelledError())

    def _share(self, content: bytes) -> Any:
        # Scattered data is lost with its worker, but the scheduler can run a task again.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, content, pure=False)

    def _submit(self, order: bytes, parcels: Mapping[str, Any]) -> "Future[bytes]":
        # It travels as code, so that a machine that lacks the program can say so, and the
        # scheduler needs no copy.
        def workbench_fit(order: bytes, parcels: Mapping[str, bytes]) -> bytes:
            from workbench.jobs.executors.serving import serve

            return serve(order, parcels)

        return self._executor.submit(workbench_fit, order, parcels)

    def _stop(self, name: str) -> None:
        if self._client.status != "running":
            return
        with suppress(Exception):  # A worker may have gone.
            self._client.run(stop, name, on_error="ignore", callback_timeout=_STOP_S)


def pool_for(executor: Any) -> ExecutorPool:
    """The pool for what a script gives as its executor."""
    if hasattr(executor, "get_executor"):
        return DaskPool(executor)
    if not callable(getattr(executor, "submit", None)) or isinstance(executor, type):
        raise InputError(
            "The executor must be a concurrent.futures executor, such as ProcessPoolExecutor(), or "
            f"a Dask client, not this {type(executor).__name__}."
        )
    # Dask's executor has no public way back to its client.
    if hasattr(client := getattr(executor, "_client", None), "get_executor"):
        return DaskPool(client, executor)
    return ExecutorPool(executor)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address. The cluster runs on after it."""
    if not address.strip():
        raise InputError("--dask needs the address of a scheduler, as in tcp://HOST:8786.")
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--dask needs Dask, which is not installed. Install the program with its dask extra: "
            'in its folder, run uv tool install --reinstall ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=CONNECT_S, set_as_default=False)
    except OSError:
        raise InputError(f"No Dask scheduler answered at “{address}” in {CONNECT_S} s.") from None
    except Exception as error:
        raise InputError(
            f"“{address}” cannot be used as a Dask scheduler: {cause(error)}"
        ) from None
    # Dask logs a traceback for each failure that we report in a sentence.
    logging.disable(logging.ERROR)
    try:
        yield client
    finally:
        client.close()
        logging.disable(logging.NOTSET)
