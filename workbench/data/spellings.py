"""When two texts are one value: "Salmon" and "salmon", but not the genotypes "AA" and "Aa"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import pairwise, starmap

from workbench.data.dataset import Dataset

_GENOTYPE = re.compile(r"(?:([^\W\d_])[/|]?\1[ ;,]?)+")
_RARE = 0.1
MOST_SPELLINGS = 1000  # more are ids, in which case may well matter


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _case_matters(spellings: list[str]) -> bool:
    """Nobody slips into "hAd" for "had", and in a genotype each letter's case is an allele."""
    word = spellings[0].casefold()
    has_inner_capital = any(a.islower() and b.isupper() for s in spellings for a, b in pairwise(s))
    return bool(_GENOTYPE.fullmatch(word)) or (has_inner_capital and _letters(word) <= 4)


def respellings(counts: Mapping[str, int], known: Collection[str]) -> dict[str, str]:
    """For each text that is another in a different case, the `known` or the commonest spelling."""
    groups = defaultdict(list)
    for text in sorted({*counts, *known}, key=lambda t: (t not in known, -counts.get(t, 0), t)):
        groups[unicodedata.normalize("NFKC", text).casefold()].append(text)
    twins = {word: group for word, group in groups.items() if group[1:]}
    # If case has a meaning anywhere in the column, it has one throughout.
    if any(_case_matters(group) or group[1] in known for group in twins.values()):
        return {}
    has_words = any(_letters(word) > 2 for word in groups)

    def is_slip(word: str, group: list[str]) -> bool:
        """In one or two letters, case may be all that tells two codes apart."""
        if group[0] in known or (has_words and _letters(word) > 1):
            return True
        usual, *odd = (counts[text] for text in group)
        return len(groups) > 1 and sum(odd) <= _RARE * usual

    if not any(_letters(word) > 2 for word in twins) and not all(starmap(is_slip, twins.items())):
        return {}
    return {text: group[0] for group in twins.values() for text in group[1:]}


def spelled_like(new: Dataset, training: Dataset) -> Dataset:
    """Rows that were read on their own, with "True" as "TRUE" if training has it so."""
    known = {column.name: column.levels for column in training.columns if column.levels}
    changed = {}
    for column in (column for column in new.columns if column.name in known):
        levels, own = column.levels or (), known[column.name]
        if len(own) > MOST_SPELLINGS or set(levels) <= set(own):
            continue
        usual = respellings(dict.fromkeys(levels, 1), own)
        renamed = tuple(usual.get(level, level) for level in levels)
        if renamed != levels and len(set(renamed)) == len(levels):
            changed[column.name] = replace(column, levels=renamed)
    if not changed:
        return new
    return replace(new, columns=tuple(changed.get(each.name, each) for each in new.columns))


def look_alikes(levels: Iterable[str]) -> tuple[str, ...]:
    """Two levels that a reader would take for one, if there are any."""
    seen: dict[str, str] = {}
    for level in levels:
        bare = unicodedata.normalize("NFKC", level).casefold().strip(" .\0")
        if (twin := seen.setdefault(bare, level)) != level and not _GENOTYPE.fullmatch(bare):
            return twin, level
    return ()


def unit_name(unit: str) -> str:
    """The same for "Kg" and "kg", or "day" and "days", but not for "mW" and "MW"."""
    unit = unit.strip()
    name = unit if unit.startswith("M") and len(unit) < 3 else unit.casefold()
    return name.removesuffix("s") if len(name) > 2 else name
