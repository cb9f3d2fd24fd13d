"""Reading the `priors` parameter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.errors import InputError
from workbench.registry.parameters import FROM_DATA

EQUAL = "equal"


def prior_weights(value: Any, classes: Sequence[str]) -> Floats | None:
    """A weight for each class, or None to follow the data.

    `value` is `data`, `equal`, weights in class order (`0.95/0.05`, or a list), or weights by
    class name. Classes that are not named share what the others leave of 1.
    """
    if value == FROM_DATA:
        return None
    if value == EQUAL:
        return np.ones(len(classes))
    try:
        if isinstance(value, Mapping):
            weights = _by_name({name: float(each) for name, each in value.items()}, classes)
        else:
            weights = np.array(value.split("/") if isinstance(value, str) else value, np.float64)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(
            f"priors must be data, equal or one weight per class, such as 0.9/0.1, not “{value}”."
        ) from None
    if weights.shape != (len(classes),):
        raise InputError(f"priors needs one weight for each of {', '.join(classes)}.")
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise InputError("Every class needs a prior above 0.")
    return weights


def priors_among(value: Any, classes: Sequence[str]) -> Any:
    """The priors without those of other classes, which another dataset may have."""
    if not isinstance(value, Mapping):
        return value
    return {name: share for name, share in value.items() if name in classes} or FROM_DATA


def _by_name(named: Mapping[str, float], classes: Sequence[str]) -> Floats:
    if unknown := [name for name in named if name not in classes]:
        raise InputError(f"The priors name “{unknown[0]}”, which is not a class of this data.")
    share = (1 - sum(named.values())) / max(len(classes) - len(named), 1)
    if share <= 1e-9 and (unnamed := [name for name in classes if name not in named]):
        raise InputError(f"The priors leave nothing for “{unnamed[0]}”. Give it one.")
    return np.array([named.get(name, share) for name in classes])
