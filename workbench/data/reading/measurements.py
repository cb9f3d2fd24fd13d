"""Telling measurements, as in "1.4 cm" and "<0.5", from categories, as in "2nd" and "<=50K"."""

from collections.abc import Mapping
from itertools import islice

from workbench.data.reading.cells import Quantity, is_number, is_word, split_quantity
from workbench.data.spellings import unit_name

_MOST_CELLS = 5000
_FEW_VALUES = 10
_MOST_UNITS = 4


def are_measurements(cells: Mapping[str, int]) -> bool:
    """Whether a column with these counts of cells is one of numbers, though some have words.

    It may still be refused, for a stray word or for mixing its units.
    """
    found: dict[Quantity, int] = {}
    words = 0
    for cell, count in islice(cells.items(), _MOST_CELLS):
        if quantity := Quantity("", cell.strip(), "") if is_number(cell) else split_quantity(cell):
            found[quantity] = count
        elif is_word(cell):
            words += count
    exact = {each.number for each in found if not each.bound}
    units = {unit_name(each.unit) for each in found if each.unit}
    rows = sum(found.values())
    if not (units or any(each.bound for each in found)) or len(exact) < 3 or words * 9 > rows:
        return False
    has_fractions = any(mark in number for number in exact for mark in ".,")
    is_spaced = any(each.unit[:1].isspace() for each in found)
    is_varied = len(exact) > _FEW_VALUES or len(found) * 2 > rows
    if len(units) > 1:  # seats and addresses have many, and "1 week" or "2 months" few values
        return len(units) <= _MOST_UNITS and is_varied and (has_fractions or is_spaced)
    if words:
        return is_varied
    return has_fractions or is_spaced or len(exact) > _FEW_VALUES
