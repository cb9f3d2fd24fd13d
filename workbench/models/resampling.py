"""How rows are set aside for testing."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.training import row_order
from workbench.data.dataset import Dataset, once_per_dataset
from workbench.data.errors import InputError
from workbench.data.leaks.copies import originals
from workbench.data.leaks.ids import subjects_in

ResamplingKind = Literal["folds", "loo", "holdout", "test"]
MAX_FOLDS = 100
MAX_REPEATS = 100


@dataclass(frozen=True)
class Resampling:
    """A way to split rows for testing. Every kind keeps the rows of a group together.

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

    def chosen(
        self,
        folds: int | str | None = None,
        repeats: int | None = None,
        holdout: float | None = None,
        has_test: bool = False,
        seed: int | None = None,
    ) -> Self:
        """A copy with what a user asked for. `folds` is a number or `"loo"`."""
        if (folds is not None) + (holdout is not None) + has_test > 1:
            raise InputError("Choose only one of folds, holdout and test.")
        protocol = self if seed is None else replace(self, seed=seed)
        if has_test:
            protocol = replace(protocol, kind="test", test_key=None)
        elif holdout is not None:
            protocol = replace(protocol, kind="holdout", holdout=holdout)
        elif folds == "loo":
            protocol = replace(protocol, kind="loo")
        elif folds is not None:
            if not str(folds).isdecimal():
                raise InputError(f"The folds must be a whole number or loo, not “{folds}”.")
            protocol = replace(protocol, kind="folds", folds=int(folds))
        if repeats is not None and repeats != 1 and protocol.kind != "folds":
            raise InputError("Only cross-validation with a number of folds can be repeated.")
        return protocol if repeats is None else replace(protocol, repeats=repeats)


@once_per_dataset
def split_groups(data: Dataset) -> Ints | None:
    """A number for each row, shared by rows that no split may part: a group's, and copies."""
    copied = None if data.split_copies else originals(data)
    if data.group is None:
        return copied
    groups = np.unique(subjects_in(data.group).values, return_inverse=True)[1]
    if copied is None:
        return groups
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(data)), (groups, groups[copied])), (groups.max() + 1,) * 2)
    joined: Ints = connected_components(links, directed=False)[1].astype(np.intp)[groups]
    return joined


def in_order(matrix: Floats, rows: Ints) -> Ints:
    """The rows by their values, so that what is drawn from them ignores the table's order."""
    cells = matrix[rows]
    return rows[row_order(np.nan_to_num(cells, nan=np.fmax.reduce(cells, None, initial=0) + 1))]


def held_out_rows(data: Dataset, protocol: Resampling) -> Bools:
    """The rows that a hold-out tests on; none under any other protocol.

    A row keeps its side when rows are appended, and the first of each class is trained on.
    """
    held = np.zeros(len(data), bool)
    labelled = np.flatnonzero(data.codes >= 0)
    if protocol.kind != "holdout":
        return held
    if (groups := split_groups(data)) is None:
        held[labelled] = _hold_out(data.codes[labelled].astype(np.intp), protocol)
        return held
    _, first, group = np.unique(groups[labelled], return_index=True, return_inverse=True)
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
