"""Numbers such as -999 that stand for "no value"."""

import numpy as np
from numpy.typing import NDArray

_STEMS = [
    *(int("9" * nines + last) for nines in range(1, 9) for last in "6789"),
    *(int(digit * length) for digit in "78" for length in range(2, 7)),
    *(float("9" * nines + tail) for nines in range(2, 7) for tail in (".9", ".99", ".25")),
]
CODES = frozenset([*_STEMS, *(-stem for stem in _STEMS), -7, -8, -9])
# How many times the range of the other values a code must be from them. A count or a price reaches
# 99 now and then, but seldom twice with nothing on the way.
_FAR_IF_REPEATED, _FAR_IF_ALONE = 3.0, 20.0
_FAR_IF_COMMON, _COMMON = 0.5, 4


def missing_codes(values: NDArray[np.float64], training: NDArray[np.float64] | None) -> list[float]:
    """The customary codes among `values` that are far from the others, or from `training`."""
    if not CODES & {np.fmin.reduce(values), np.fmax.reduce(values)}:
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_code = np.isin(distinct, list(CODES))
    others = distinct[~is_code] if training is None else training[~np.isnan(training)]
    if not len(others) or not (spread := np.ptp(others)):
        return []
    # One new row cannot repeat a code, but training rows that had it are now missing.
    has_gaps = training is not None and len(others) < len(training)
    low, high = others.min(), others.max()
    codes = []
    for code, count in zip(distinct[is_code].tolist(), counts[is_code].tolist(), strict=True):
        is_repeated = count > 1 or has_gaps
        far = _FAR_IF_REPEATED if is_repeated else _FAR_IF_ALONE
        far = _FAR_IF_COMMON if count >= _COMMON and code <= -999 else far
        is_lone_negative = low >= 0 and code < (0 if is_repeated else -90)
        if is_lone_negative or max(low - code, code - high) > far * spread:
            codes.append(code)
    return codes
