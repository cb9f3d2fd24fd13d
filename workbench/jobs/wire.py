"""Messages between the program and its own workers, over their standard streams."""

import io
import pickle
from typing import IO, Any

READY = b"ready\n"  # from a window that a script has started


class _Pickler(pickle.Pickler):
    def reducer_override(self, part: Any) -> Any:
        """Another thread may fill a cached property meanwhile, so a copy of the state is sent."""
        if not hasattr(type(part), "__dataclass_fields__"):
            return NotImplemented
        reduced = part.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return tuple(each.copy() if type(each) is dict else each for each in reduced)


class _Packer(_Pickler):
    shared: dict[str, Any]

    def persistent_id(self, part: Any) -> str | None:
        if not isinstance(revision := getattr(part, "revision", None), str):
            return None
        self.shared[revision] = part
        return revision


class _Unpacker(pickle.Unpickler):
    shared: dict[str, Any]

    def persistent_load(self, revision: str) -> Any:
        return self.shared[revision]


def pack(call: object) -> tuple[bytes, dict[str, Any]]:
    """The call pickled without its parts that have a `revision`, and those parts by revision."""
    packer = _Packer(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    packer.shared = {}
    packer.dump(call)
    return stream.getvalue(), packer.shared


def unpack(packed: bytes, shared: dict[str, Any]) -> Any:
    unpacker = _Unpacker(io.BytesIO(packed))
    unpacker.shared = shared
    return unpacker.load()


def send(stream: IO[bytes], message: object) -> None:
    _Pickler(payload := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(message)
    stream.write(payload.tell().to_bytes(8, "little") + payload.getbuffer())
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """One message, still pickled. Raises `EOFError` once the other side has gone."""
    size = int.from_bytes(stream.read(8), "little")
    payload = stream.read(size)
    if not size or len(payload) < size:
        raise EOFError
    return payload
