"""How rows are set aside for testing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.api.arrays import Bools, Ints
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError

ResamplingKind = Literal["folds", "loo", "holdout", "test"]
MAX_FOLDS = 100
MAX_REPEATS = 100


@dataclass(frozen=True)
class Resampling:
    """Every kind keeps the rows of a group together, when the dataset has a group column.

    Attributes:
        folds, repeats: For `folds`: stratified cross-validation, dealt afresh for each repeat.
        holdout: For `holdout`: the share of each class that is tested on.
        test_key: For `test`: the `Dataset.key` of the test set in a project.
    """

    kind: ResamplingKind = "folds"
    folds: int = 10
    repeats: int = 1
    holdout: float = 0.25
    test_key: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not 2 <= self.folds <= MAX_FOLDS:
            raise InputError(f"The folds must number from 2 to {MAX_FOLDS}, not {self.folds}.")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"The repeats must number 1 to {MAX_REPEATS}, not {self.repeats}.")
        if not 0.01 <= self.holdout <= 0.99:
            raise InputError(f"The hold-out share must be from 0.01 to 0.99, not {self.holdout:g}.")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")


def held_out_rows(data: Dataset, protocol: Resampling) -> Bools:
    """The rows that a hold-out tests on; none under any other protocol.

    A row keeps its side when rows are appended, and the first of each class is trained on.
    """
    held = np.zeros(len(data), bool)
    labelled = np.flatnonzero(data.codes >= 0)
    if protocol.kind != "holdout":
        return held
    if data.group is None:
        held[labelled] = _hold_out(data.codes[labelled].astype(np.intp), protocol)
        return held
    _, first, group = np.unique(data.group.values[labelled], return_index=True, return_inverse=True)
    order = np.argsort(first)
    held_groups = np.empty(len(first), bool)
    held_groups[order] = _hold_out(data.codes[labelled[first[order]]].astype(np.intp), protocol)
    held[labelled] = held_groups[group]
    return held


def _hold_out(classes: Ints, protocol: Resampling) -> Bools:
    """Cut each class into runs, and give one random member of each run to the smaller side."""
    held = np.zeros(len(classes), bool)
    tests_fewer = protocol.holdout <= 0.5
    run = 1 / min(protocol.holdout, 1 - protocol.holdout)
    for code in np.flatnonzero(np.bincount(classes)).tolist():
        members = np.flatnonzero(classes == code)
        edges = (np.arange(int(len(members) / run) + 2) * run + 1e-9).astype(np.intp)
        edges[0] = 1
        chance = np.random.default_rng([protocol.seed, code]).random(len(edges) - 1)
        picks = edges[:-1] + (chance * np.diff(edges)).astype(np.intp)
        if not tests_fewer:
            picks[0] = 0
        held[members] = not tests_fewer
        held[members[picks[picks < len(members)]]] = tests_fewer
    return held
