"""Which character separates a table's cells."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, dropwhile, islice

from workbench.data.reading.blocks import CHARACTERS, DECLARATION, split_blocks
from workbench.data.reading.cells import is_number, split_quantity
from workbench.data.reading.options import TableError, quoted

_SAMPLE_LINES, _LEAST_SAMPLE_LINES, _SAMPLE_CHARACTERS = 100, 6, 500_000
_NAMED = {"\t": "tab", "\\t": "tab", " ": "space", "comma": ",", "semicolon": ";"}
# A list of whole numbers, or text with no separator. A comma before a space is prose.
_WHOLE_CELL = re.compile(r"\d+([,;|]\d+)+|([^,;\t|]|, )*")
_COMMA_NUMBER = re.compile(r"[+-]?\d+(,\d+)?\s*")


def choose_separator(text: Iterable[str], given: str | None) -> str:
    """The separator of a table with these lines: a character, "tab" or "space"."""
    lines: list[str] = []
    for line in islice(text, _SAMPLE_LINES):
        lines.append(line)
        if len(lines) >= _LEAST_SAMPLE_LINES and len(lines) * len(line) > _SAMPLE_CHARACTERS:
            break
    if given is None and lines and (declared := DECLARATION.fullmatch(lines[0])):
        given = declared[1]
    if given is None:
        return _detect(lines)
    given = _NAMED.get(given, given)
    if given not in CHARACTERS and (len(given) != 1 or given in '"\r\n\0'):
        raise TableError(f"The separator is one character, “tab” or “space”, not {quoted(given)}.")
    return given


def _split_sample(lines: list[str], separator: str) -> list[list[str]]:
    rows = []
    with suppress(TableError):  # the sample may end inside a quote
        for _, cells in chain.from_iterable(split_blocks(lines, separator)):
            if cells not in ([], [""]):
                rows.append(cells)
    return rows


def _detect(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    lines = list(dropwhile(lambda line: line.startswith("# "), lines)) or lines
    samples = {mark: _split_sample(lines, mark) for mark in (",", ";", "tab", "|", "space")}
    # Quotes that open right after a separator, on rows of one width, leave no doubt about it.
    for mark in (",", "tab"):
        widths, delimiter = set(map(len, samples[mark])), CHARACTERS.get(mark, mark)
        if (
            len(widths) == 1 < min(widths)
            and len(samples[mark]) > 1
            and f'{delimiter}"' in lines[0]
        ):
            return mark
    split = {mark: sum(len(row) > 1 for row in rows) for mark, rows in samples.items()}
    fitting = [mark for mark, rows in samples.items() if split[mark] * 2 > len(rows)]
    # A wrong separator often stumbles over a quote, and so gets through fewer rows.
    most = max((split[mark] for mark in fitting), default=0)
    fitting = [mark for mark in fitting if split[mark] * 2 > most]
    if fitting == [","] and _is_one_column(lines):
        return ";"
    if "space" in fitting:
        fitting.remove("space")
        if _spaces_separate(samples["space"], [samples[mark] for mark in fitting]):
            return "space"
    if "," in fitting and any(_outdoes(samples[mark], samples[","]) for mark in (";", "tab")):
        fitting.remove(",")
    if fitting:
        # In a tie, the mark that is rarer inside cells wins.
        return max(reversed(fitting), key=lambda mark: _consistency(samples[mark]))
    if (
        len(samples["space"]) > 2
        and split["space"] > 1
        and _number_share(samples["space"]) > _number_share(samples[","])
    ):
        return "space"
    return next((mark for mark in (";", "tab") if split[mark]), ",")


def _is_one_column(lines: list[str]) -> bool:
    """A single name above numbers with decimal commas."""
    return "," not in lines[0] and all(map(_COMMA_NUMBER.fullmatch, lines[1:]))


def _later_cells(rows: list[list[str]]) -> list[str]:
    return [cell for row in rows[len(rows) // 2 :][:20] for cell in row[:500] if cell]


def _number_share(rows: list[list[str]]) -> float:
    cells = _later_cells(rows)
    numbers = sum(
        cell[-1] != "," and bool(is_number(cell) or split_quantity(cell)) for cell in cells
    )
    return numbers / max(len(cells), 1)


def _outdoes(rows: list[list[str]], by_comma: list[list[str]]) -> bool:
    """Decimal commas can split every line evenly too, but they leave fewer whole cells."""
    even = len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    return even and _number_share(rows) > _number_share(by_comma)


def _spaces_separate(rows: list[list[str]], rivals: list[list[list[str]]]) -> bool:
    """Spaces also occur in names and after commas, so they have to uncover more numbers."""
    width, even = Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0]
    if even * 10 < len(rows[len(rows) // 2 :]) * 8:
        return False
    if not rivals:
        return _number_share(rows) > 0
    return all(
        _number_share(rows) > _number_share(rival)
        # An even split whose first row spaces do not fit is a header above cells with spaces.
        and (len(set(map(len, rival))) > 1 or (len(rows[0]) > 1 and abs(len(rows[0]) - width) <= 1))
        and any(len(cell.split()) > 1 and not is_number(cell) for cell in rival[-1])
        for rival in rivals
    )


def _consistency(rows: list[list[str]]) -> tuple[float, int, float]:
    """The share of rows that have the usual width, and then how whole their cells look.

    A wrong separator leaves the right one inside cells, and joins numbers to their neighbours.
    """
    whole = [is_number(cell) or bool(_WHOLE_CELL.fullmatch(cell)) for cell in _later_cells(rows)]
    usual = max(Counter(map(len, rows)).values())
    tidiness = sum(whole) / max(len(whole), 1) + _number_share(rows)
    return usual / len(rows), -whole.count(False), tidiness
