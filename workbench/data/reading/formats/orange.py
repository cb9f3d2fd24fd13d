"""Orange's headers: rows of types and of flags below the names, or prefixes as in `cD#iris`."""

import re
from collections.abc import Sequence

from workbench.data.column import Role
from workbench.data.reading.blocks import NumberedRow
from workbench.data.reading.raw import Declared

_TEXT_TYPES = {"d", "discrete", "categorical", "s", "string", "text"}
_TIME_TYPES = {"t", "time"}
_TYPES = {"c", "continuous", "n", "numeric", *_TEXT_TYPES, *_TIME_TYPES}
_FLAGS: dict[str, Role] = {"c": "class", "class": "class"}
_FLAGS |= dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "ignored")
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")


def orange_header(head: list[NumberedRow]) -> Declared | None:
    """What the first rows declare, if they are such a header. `head` has no blank rows."""
    line, titles = head[0]
    rows = dict(head[:3])
    types, flags = (rows.get(line + step, []) for step in (1, 2))
    below = [cells for number, cells in head if number > line + 2]
    if _are_types_and_flags(types, flags, below) and max(len(types), len(flags)) <= len(titles):
        return _declared(titles, line + 3, types, flags)
    matches = [_PREFIXED.fullmatch(title.strip()) for title in titles]
    prefixes = [match[1] if match else "" for match in matches]
    # One title such as "C#projects" proves nothing.
    if all(prefix == prefix.upper() for prefix in prefixes) and prefixes.count("") * 2 >= len(
        titles
    ):
        return None
    return _declared(
        [match[2] if match else title for match, title in zip(matches, titles, strict=True)],
        line + 1,
        [prefix.strip("cmiw").lower() for prefix in prefixes],
        [prefix.strip("CDST") for prefix in prefixes],
    )


def _words(cell: str) -> list[str]:
    """A backslash keeps a space inside a word."""
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", cell)]


def _are_types_and_flags(types: list[str], flags: list[str], below: list[list[str]]) -> bool:
    if not all(cell.strip() in ("", *_TYPES) or _words(cell)[1:] for cell in types):
        return False
    if not all(word in _FLAGS or "=" in word for cell in flags for word in _words(cell)):
        return False
    marks = [(at, cell) for at, cell in enumerate(types) if cell.strip() in _TYPES]
    marks += [(at, cell) for at, cell in enumerate(flags) if _FLAGS.keys() & _words(cell)]
    # Data can be coded in single letters too, but then they come again.
    again = sum(any(row[at : at + 1] == [cell] for row in below) for at, cell in marks)
    return len(marks) > 1 and again * 2 < len(marks) and bool(below)


def _declared(titles: Sequence[str], start: int, types: list[str], flags: list[str]) -> Declared:
    texts: dict[int, list[str]] = {}
    roles: dict[int, Role] = {}
    for index, cell in enumerate(map(str.strip, types)):
        if cell in _TIME_TYPES:
            roles[index] = "id"
        elif cell in _TEXT_TYPES:
            texts[index] = []
        elif cell and cell not in _TYPES:
            texts[index] = _words(cell)
    for index, cell in enumerate(flags):
        for role in (_FLAGS[word] for word in _words(cell) if word in _FLAGS):
            # A second class is another answer, and so no feature.
            roles[index] = "ignored" if role == "class" and role in roles.values() else role
    return Declared([title.strip() for title in titles], start, texts, roles)
