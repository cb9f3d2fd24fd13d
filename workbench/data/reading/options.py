"""What the user can say about a table, and the refusals that suggest what to say."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from workbench.data.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. The reader works out whatever is None.

    Attributes:
        separator: One character, "tab", or "space" for runs of white space.
        decimal: "." or ",".
        header: The line that holds the column names, counted from 1, or 0 if there is none.
        missing: Words or numbers that mean a missing value, besides the usual ones.
        text_columns: Columns to read as text, as it is written, whatever they hold.
        missing_in: The same as `missing`, by column. No code is guessed in a column named here.
    """

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    missing: tuple[str, ...] | None = None
    text_columns: tuple[str, ...] = ()
    sheet: str | None = None
    missing_in: Mapping[str, Sequence[str | float]] | None = None

    def updated(self, given: "ReadOptions") -> "ReadOptions":
        """With those `given` that are set. Missing words and text columns are added to its own."""
        chosen = {name: value for name, value in vars(given).items() if value is not None}
        return replace(
            replace(self, **chosen),
            missing=(*(self.missing or ()), *(given.missing or ())) or None,
            text_columns=(*self.text_columns, *given.text_columns),
            missing_in={**(self.missing_in or {}), **(given.missing_in or {})} or None,
        )

    def missing_words(self, column: str) -> set[str]:
        own = (self.missing_in or {}).get(column, ())
        words = (*(self.missing or ()), *([own] if isinstance(own, str | int | float) else own))
        return {str(word).strip() for word in words}


AUTOMATIC = ReadOptions()
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
    "cp850": "DOS Western",
}


def _flag(name: str, value: str) -> str:
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


@dataclass(frozen=True)
class Fix:
    """A way out of a refusal or a guess: read again with `options`, or add `flags`."""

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
    def without_codes(cls, options: ReadOptions, columns: Iterable[str]) -> Self:
        none = dict.fromkeys(columns, ())
        changed = replace(options, missing_in={**(options.missing_in or {}), **none})
        flags = " ".join(_flag("missing-in", f"{column}=") for column in list(none)[:6])
        return cls("Keep the numbers", changed, flags)

    @classmethod
    def encoding(cls, options: ReadOptions, name: str) -> Self:
        changed = replace(options, encoding=name)
        return cls(f"Read it as {ENCODINGS[name]}", changed, _flag("encoding", name))

    @classmethod
    def decimal(cls, options: ReadOptions, mark: str) -> Self:
        changed = replace(options, decimal=mark)
        return cls(f"“{mark}” is the decimal mark", changed, _flag("decimal", mark))

    @classmethod
    def sheet(cls, options: ReadOptions, name: str) -> Self:
        changed = replace(options, sheet=name)
        return cls(f"Read the sheet {quoted(name)}", changed, _flag("sheet", name))


class Note(NamedTuple):
    """A sentence on what the reader decided, and the way to decide otherwise."""

    text: str
    fix: Fix | None = None


class TableError(InputError):
    """A table that cannot be read as it stands. `line` is the one at fault, if there is one."""

    def __init__(self, message: str, fixes: tuple[Fix, ...] = (), line: int | None = None) -> None:
        super().__init__(message)
        self.fixes, self.line = fixes, line


def quoted(text: str) -> str:
    """A cell for a message: short, on one line, and with no control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}{'…' if text[60:] else ''}”"
