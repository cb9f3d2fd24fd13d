"""The conformance cases of everything but algorithms."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from workbench.api.conformance.faults import Fault, require
from workbench.api.extensions.base import Extension
from workbench.api.extensions.readers import Contents, Reader
from workbench.api.training import CannotFit

# A name, what is tried, whether `CannotFit` is a proper answer, and the trial.
Trial = tuple[str, str, bool, Callable[[], object]]


def trials(extension: Extension) -> Iterator[Trial]:
    """Listing them runs none of the plugin's code."""
    match extension:
        case Reader():
            if extension.example:
                yield "its example", "read", False, partial(_read_example, extension)
            yield "an empty file", "read", True, partial(_read_damaged, extension, b"")
            yield "a damaged file", "read", True, partial(_read_damaged, extension, b"\xff\0?" * 99)


def _read(reader: Reader, path: Path) -> Contents:
    shares: list[float] = []
    contents = reader.read(reader.files_at(path, shares.append))
    require(isinstance(contents, Contents), "gave no Contents")
    require(all(0 <= share <= 1 for share in shares), "gave a progress outside 0 to 1")
    try:
        return contents.plain()
    except ValueError as error:
        raise Fault(f"gave ill-formed Contents: {error}") from None


def _read_example(reader: Reader) -> None:
    assert reader.example
    with tempfile.TemporaryDirectory() as folder:
        path = Path(reader.example(Path(folder)))
        is_own = reader.folders if path.is_dir() else reader.takes(path.name)
        require(is_own, f"would never be given its own example, {path.name}")
        first, again = _read(reader, path).columns, _read(reader, path).columns
    require(any(map(len, first.values())), "gave no rows")
    try:
        np.testing.assert_equal(dict(first), dict(again))
    except AssertionError:
        raise Fault("is not repeatable: the same files gave other cells") from None


def _read_damaged(reader: Reader, content: bytes) -> None:
    """A library's own complaint is as good a refusal as `CannotFit`, since the user is shown it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"damaged.{reader.suffixes[0].lstrip('.')}")
        path.write_bytes(content)
        try:
            _read(reader, path)
        except (OSError, ValueError) as error:
            raise CannotFit(str(error).replace(str(path), path.name)) from None
