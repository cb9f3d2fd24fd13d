"""Weka's ARFF: a list of attributes, and then dense or sparse rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from workbench.data.column import Role
from workbench.data.reading.blocks import NumberedRows, in_blocks
from workbench.data.reading.cells import guarded
from workbench.data.reading.options import ReadOptions, TableError, quoted
from workbench.data.reading.raw import Declared, RawTable

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
# A comment, a mark, or a value. A lone quote is one that never closes.
_TOKEN = re.compile(rf"""%.*|[,{{}}]|{_QUOTED}|['"]|[^\s,{{}}%]+""")
_PLAIN_ROW = re.compile(r"""[^\s'"{}%]*""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(lines: Iterable[str]) -> bool:
    first = next(_statements(lines), (0, ""))[1]
    return bool(re.match(r"@relation(\s|$)", first, re.IGNORECASE))


def open_arff(text: Callable[[], Iterator[str]], lines: int, options: ReadOptions) -> RawTable:
    declared = _read_header(text())
    # What a sparse row leaves out is zero, which for a nominal attribute is its first value.
    zeros = ["0"] * len(declared.titles)
    for index, levels in declared.texts.items():
        zeros[index] = levels[0] if levels else ""

    def rows() -> NumberedRows:
        yield declared.start - 1, list(declared.titles)
        for line, statement in _statements(text()):
            if line >= declared.start:
                yield line, _cells(line, statement, zeros)

    return RawTable(
        lambda: in_blocks(rows(), len(zeros)), lines, replace(options, separator=None), (), declared
    )


def _statements(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    numbered = enumerate(map(str.strip, lines), 1)
    return ((line, text) for line, text in numbered if text and not text.startswith("%"))


def _read_header(lines: Iterable[str]) -> Declared:
    titles: list[str] = []
    texts: dict[int, list[str]] = {}
    roles: dict[int, Role] = {}
    for line, statement in islice(_statements(lines), 1, None):
        if titles and statement.lower().startswith("@data"):
            last = len(titles) - 1
            return Declared(titles, line + 1, texts, roles, last if texts.get(last) else None)
        if not (attribute := _ATTRIBUTE.fullmatch(statement)):
            message = f"Line {line} is neither an @attribute nor @data: {quoted(statement)}."
            raise TableError(message, line=line)
        kind, *rest = _tokens(line, attribute[2]) or [""]
        if kind == "{":
            texts[len(titles)] = [_unquoted(t) for t in rest if t not in (",", "}")]
        elif kind.lower() in ("string", "date"):
            texts[len(titles)] = []
            if kind.lower() == "date":
                roles[len(titles)] = "id"
        elif not kind.lower().startswith(("numeric", "real", "integer")):
            message = f"Line {line} declares the type {quoted(kind)}, which a table cannot hold."
            raise TableError(message, line=line)
        titles.append(_unquoted(attribute[1]))
    raise TableError("The ARFF file ends before its @data line, so it is incomplete.")


def _tokens(line: int, text: str) -> list[str]:
    tokens = [token for token in _TOKEN.findall(text) if not token.startswith("%")]
    if "'" in tokens or '"' in tokens:
        raise TableError(f"A quote opened on line {line} never closes.", line=line)
    return tokens


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _cell(token: str) -> str:
    """Only a bare question mark is a missing value."""
    text = _unquoted(token)
    return "" if token == "?" else guarded(text) if text.startswith(("?", "'")) else text


def _cells(line: int, statement: str, zeros: list[str]) -> list[str]:
    if _PLAIN_ROW.fullmatch(statement):
        return ["" if cell == "?" else cell for cell in statement.split(",")]
    tokens = _tokens(line, statement)
    if "{" in tokens[1:]:
        message = f"Line {line} gives its row a weight, and weights are not supported."
        raise TableError(message, line=line)
    values = [token for token in tokens if token != ","]
    if tokens[0] != "{":
        return list(map(_cell, values))
    cells, places = zeros.copy(), values[1:-1:2]
    is_whole = values[-1] == "}" and len(values) % 2 == 0
    if not is_whole or not all(_is_place(place, len(cells)) for place in places):
        message = f"Line {line} is not a sparse row of columns 0 to {len(cells) - 1:,}."
        raise TableError(message, line=line)
    for place, token in zip(places, values[2:-1:2], strict=True):
        cells[int(place)] = _cell(token)
    return cells


def _is_place(token: str, width: int) -> bool:
    return token.isdecimal() and len(token) < 10 and int(token) < width
