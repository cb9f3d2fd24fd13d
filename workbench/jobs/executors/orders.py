"""What goes to an executor and what comes back. Both cross as bytes, which any can move."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import cloudpickle

from workbench.jobs.executors.versions import version_of

# Among the parcels of an order, the key of its call. The others are by their `revision`.
CALL = ""


@dataclass(frozen=True)
class Order:
    """How to make a call.

    Attributes:
        owner: Names the pool that sent it.
        versions: Those that the worker must have.
        key: For a candidate, which call of the batch to make.
        known: The pickled results of a search's batches so far, by key.
        batches: How many of the search's batches have been reached.
    """

    owner: str
    culprit: str
    time_limit: float | None
    versions: Mapping[str, str]
    key: str | None = None
    known: Mapping[str, bytes] = field(default_factory=dict)
    batches: int = 0


@dataclass(frozen=True)
class Batch:
    """The calls that a search has stopped for: the `number`th that it gave to `Runner.shared`."""

    number: int
    keys: list[str]
    calls: bytes


@dataclass(frozen=True)
class Reply:
    """A call's pickled parts, from its start to its end or to the `batch` that it stopped for."""

    parts: list[bytes]
    batch: Batch | None = None


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler for `wire.unpack`, which also takes the classes and lambdas of a script.

    Attributes:
        shared: The parts with a `revision` that it has left out.
        versions: Those of the libraries whose estimators it has met.
    """

    def __init__(self, leaves_out: Callable[[str], bool]) -> None:
        self._stream, self._leaves_out = io.BytesIO(), leaves_out
        super().__init__(self._stream)
        self.shared: dict[str, Any] = {}
        self.versions: dict[str, str] = {}

    def pack(self, value: object) -> bytes:
        self.dump(value)
        return self._stream.getvalue()

    def persistent_id(self, part: Any) -> str | None:
        if isinstance(part, type):
            library = part.__module__.partition(".")[0] if hasattr(part, "fit") else "__main__"
            if library != "__main__" and version_of(library):
                self.versions[library] = version_of(library)
        elif isinstance(revision := getattr(part, "revision", None), str) and self._leaves_out(
            revision
        ):
            self.shared[revision] = part
            return revision
        return None
