"""The source of `TrainingSet.try_others`: each fit is made once, whichever worker wants it."""

import hashlib
from collections.abc import Sequence
from functools import partial

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.training import Outcomes, TrainingSet, try_other
from workbench.data.errors import InputError
from workbench.jobs.errors import Cancelled, ModelError
from workbench.jobs.running import runner


def try_others(setting: str, specs: Sequence[str], train: TrainingSet, X: Floats) -> Outcomes:
    """`setting` names whatever else decides a fit by `train.fit_other`."""
    digest = hashlib.sha256(repr((setting, train.class_names, train.categories)).encode())
    units = train.units.offset, train.units.factor
    for each in (train.X, train.y, train.weights, train.groups, X, *units):
        cells = np.ascontiguousarray(() if each is None else each, np.float64)
        digest.update(repr(cells.shape).encode() + cells.tobytes())
    start = digest.hexdigest()
    calls = {start + spec: partial(_attempt, spec, train, X) for spec in specs}
    for key, outcome in runner().shared(calls):
        yield key.removeprefix(start), outcome


def _attempt(spec: str, train: TrainingSet, X: Floats) -> Floats | str:
    try:
        return try_other(spec, train, X)
    except Cancelled:
        raise
    except (InputError, ModelError) as error:
        return str(error)
