"""What the user can say about a table, and the refusals that suggest what to say."""

import shlex
from dataclasses import dataclass, replace
from typing import Self

from workbench.data.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. The reader works out whatever is None.

    Attributes:
        separator: One character, "tab", or "space" for runs of white space.
        decimal: "." or ",".
        header: The line that holds the column names, counted from 1, or 0 if there is none.
        missing: Words or numbers that mean a missing value, besides the usual ones.
        text_columns: Columns to read as text, whatever they hold.
    """

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    missing: tuple[str, ...] | None = None
    text_columns: tuple[str, ...] = ()
    sheet: str | None = None


AUTOMATIC = ReadOptions()


def _flag(name: str, value: str) -> str:
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


@dataclass(frozen=True)
class Fix:
    """One way out of a refusal: read again with `options`, or add `flags` to the command."""

    label: str
    options: ReadOptions
    flags: str = ""

    @classmethod
    def as_missing(cls, options: ReadOptions, words: list[str]) -> Self:
        shown = ", ".join(map(quoted, words))
        return cls(
            f"Treat {shown} as missing",
            replace(options, missing=(*(options.missing or ()), *words)),
            " ".join(_flag("missing", word) for word in words),
        )

    @classmethod
    def as_text(cls, options: ReadOptions, column: str) -> Self:
        changed = replace(options, text_columns=(*options.text_columns, column))
        return cls(f"Treat {quoted(column)} as text", changed, _flag("text", column))

    @classmethod
    def decimal(cls, options: ReadOptions, mark: str) -> Self:
        changed = replace(options, decimal=mark)
        return cls(f"“{mark}” is the decimal mark", changed, _flag("decimal", mark))

    @classmethod
    def sheet(cls, options: ReadOptions, name: str) -> Self:
        changed = replace(options, sheet=name)
        return cls(f"Read the sheet {quoted(name)}", changed, _flag("sheet", name))


class TableError(InputError):
    """A table that cannot be read as it stands."""

    def __init__(self, message: str, fixes: tuple[Fix, ...] = ()) -> None:
        super().__init__(message)
        self.fixes = fixes


def quoted(text: str) -> str:
    """A cell for a message: short, on one line, and with no control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}{'…' if text[60:] else ''}”"
