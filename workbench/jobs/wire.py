"""Messages between the program and its own workers, over their standard streams."""

import pickle
from dataclasses import dataclass
from typing import IO, Any


@dataclass(frozen=True)
class Held:
    """Stands for an argument with a `revision`. The value is left out if the worker has it."""

    revision: str
    value: Any = None


def send(stream: IO[bytes], message: object) -> None:
    payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    stream.write(len(payload).to_bytes(8, "little") + payload)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """One message, still pickled. Raises `EOFError` once the other side has gone."""
    size = int.from_bytes(stream.read(8), "little")
    payload = stream.read(size)
    if not size or len(payload) < size:
        raise EOFError
    return payload
