"""What the text of one cell means. The writer follows the same rules, so that exports read back."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

# In a column of numbers, none of these can mean anything but "no value".
GAPS_IN_NUMBERS = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none"}
    | {"\\n", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?"}
)
# Among words, "None" and "-" are real categories.
_GAPS_IN_TEXT = frozenset({"?", "NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NULL", "null"})
TOTALS = frozenset({"total", "totals", "total:", "grand total", "sum", "summe", "gesamt"})
FORMULA_STARTS = tuple("=+-@＝＋－＠")
OTHER_MARK = {".": ",", ",": "."}

_UNITS = "%$€£¥"
_GROUPING = " \u00a0\u202f\u2009'’"
_NUMBER = {
    mark: re.compile(
        rf"(?P<whole>\d*|[1-9]\d?\d?(?:[{other}{_GROUPING}]\d\d\d)+|[1-9]\d?(?:,\d\d)+,\d\d\d)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in OTHER_MARK.items()
}
_WRAPPING = re.compile(rf"([+-]?)([{_UNITS}]?)\s?([+-]?)([\d.,].*?)\s?([{_UNITS}]?)")
_PLAIN = re.compile(r"-?\d{1,99}(\.\d{1,99})?", re.ASCII)
_PLAIN_LIST = re.compile(rf"({_PLAIN.pattern}\0)*+", re.ASCII)
_LETTERS = r"(?:[^\W\d_]|°){1,12}[23]?"
_QUANTITY = re.compile(
    rf"([<>]=?|[≤≥]|)\s?([-+−{_UNITS}]{{0,2}}[\d.,]*\d(?:[eE][+-]?\d+)?(?:\s?[{_UNITS}])?)"
    rf"(\s?{_LETTERS}(?:/{_LETTERS}){{0,2}}|)"
)
_CODE = re.compile(r"0\d+|\d{16,}")


def parse_number(text: str, mark: str) -> tuple[float, str] | None:
    """The value and unit of a number as a spreadsheet shows it: "1,032.2", "12.9%", "($5)"."""
    text = text.strip().replace("−", "-")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if len(text) > 400 or not (wrapping := _WRAPPING.fullmatch(text)):
        return None
    sign, prefix, inner_sign, digits, suffix = wrapping.groups()
    number = _NUMBER[mark].fullmatch(digits)
    if not number or (sign and inner_sign) or not (number["whole"] or number["fraction"]):
        return None
    whole = "".join(filter(str.isdigit, number["whole"]))
    plain = f"{sign}{inner_sign}{whole}.{number['fraction'] or 0}{number['exponent'] or ''}"
    return float(plain), prefix + suffix


@lru_cache(maxsize=16_384)  # the first rows are looked at several times
def is_number(text: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return bool(_PLAIN.fullmatch(text) or parse_number(text, ".") or parse_number(text, ","))


def are_plain_numbers(cells: list[str]) -> bool:
    """A quick yes for most columns, which counts when there are many thousands."""
    return bool(_PLAIN_LIST.fullmatch("\0".join(cells) + "\0"))


class Quantity(NamedTuple):
    """The parts of "<0.5 mg/l", as they are written. The unit keeps a space in front of it."""

    bound: str
    number: str
    unit: str


def split_quantity(text: str) -> Quantity | None:
    """None unless the text is a number with a bound, a unit in letters, or both."""
    parts = _QUANTITY.fullmatch(text.strip()) if len(text) < 80 else None
    if not parts or is_number(text) or not is_number(parts[2]):
        return None
    return Quantity(*parts.groups())


def is_word(text: str) -> bool:
    """Whether the text is neither a number nor a gap among numbers."""
    return text.strip().casefold() not in GAPS_IN_NUMBERS and not is_number(text)


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def is_code(text: str) -> bool:
    """Whether digits would be changed by becoming a number: "007", or too many for a float."""
    return bool(_CODE.fullmatch(text.strip()))


def gaps_among(levels: Collection[str]) -> set[str]:
    """The levels of a text column that mean "no value". Among codes such as EU, NA is one too."""
    gaps = {level for level in levels if level in _GAPS_IN_TEXT}
    others = [level for level in levels if level and level not in gaps]
    if others and all(len(level) in (2, 3) and level.isupper() for level in others):
        gaps.discard("NA")
    return gaps


def are_strays(words: int, distinct_words: int, numbers: int, distinct_numbers: int) -> bool:
    """Whether the words in a column are slips among numbers, and not categories such as "5more"."""
    if not 0 < words <= numbers:
        return False
    return words == 1 or words * 9 <= numbers or (distinct_words <= 3 and distinct_numbers > 10)


def could_be_guarded(text: str) -> bool:
    """Whether the writer might put an apostrophe in front, to keep this text as it is."""
    if text.startswith("'") and split_quantity(text.lstrip("'")):
        return True
    text = text.lstrip("'")
    return (
        text.startswith((*FORMULA_STARTS, "#", "sep=", "\ufeff"))
        or text != text.strip()
        or (text != "" and not is_word(text))
        or text.casefold() in TOTALS
    )


def guarded(text: str) -> str:
    return f"'{text}" if could_be_guarded(text) else text


def cell_text(cell: str) -> str:
    """A cell without its padding, or without the apostrophe that guards it."""
    is_guarded = cell.startswith("'") and could_be_guarded(cell)
    # An accent can be written in two ways that look alike, and must not split a class.
    return unicodedata.normalize("NFC", cell[1:] if is_guarded else cell.strip())
