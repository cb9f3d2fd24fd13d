"""The splits that a protocol makes of one dataset. Every model gets the same ones."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from workbench.api.arrays import Ints
from workbench.api.folds import deal_folds
from workbench.data.column import MISSING
from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.data.errors import InputError
from workbench.data.leaks.copies import count_copied_into, count_copies
from workbench.data.leaks.ids import subjects_in
from workbench.data.notices import cautions, class_question, counted, listed
from workbench.jobs.errors import NeedsData
from workbench.models.request import FitRequest, check_real_classes
from workbench.models.resampling import Resampling, held_out_rows, split_groups

MAX_LEFT_OUT = 10_000
_FEW_GROUPS = 50


@dataclass(frozen=True, eq=False)
class SplitPlan:
    """The rows that each split tests on. It trains on the other labelled rows.

    Attributes:
        protocol: As it was dealt. A few rows or groups give fewer folds than were asked for.
        classes: The dataset's classes, then any that only the test set has.
        labelled: The dataset's rows that have a class.
        tested: The rows that are tested: of the test set if there is one, or else of the dataset.
        truth: The class of each tested row.
        splits: Repeats × tested rows: the number of the split that tests the row.
        groups: Each tested row's group as 0, 1, …, or None.
    """

    protocol: Resampling
    description: str
    classes: tuple[str, ...]
    labelled: Ints
    tested: Ints
    truth: Ints
    splits: Ints
    groups: Ints | None
    notices: tuple[str, ...]

    @cached_property
    def _ends(self) -> Ints:
        """For each repeat, the number of splits up to its end."""
        ends: Ints = self.splits.max(axis=1, initial=-1) + 1
        return ends

    @property
    def count(self) -> int:
        return int(self._ends[-1])

    @property
    def repeats(self) -> int:
        return len(self.splits)

    @property
    def is_resampled(self) -> bool:
        """Whether each row is trained on in some splits and tested in another."""
        return self.protocol.kind in ("folds", "loo")

    def places(self, split: int) -> tuple[int, Ints]:
        """A split's repeat, and the places in `tested` of its test rows."""
        repeat = int(np.argmax(self._ends > split))
        return repeat, np.flatnonzero(self.splits[repeat] == split)

    def training_rows(self, split: int) -> Ints:
        if self.protocol.kind == "test":
            return self.labelled
        left_out = self.tested[self.places(split)[1]]
        return np.delete(self.labelled, np.searchsorted(self.labelled, left_out))


def plan_splits(request: FitRequest) -> SplitPlan:
    """The plan, which may have no splits. Raises `NeedsData` if no classifier could be fitted."""
    return _plan(request.data, request.protocol, request.test)


# Every call of every model asks for the same plan.
@lru_cache(maxsize=2)
def _plan(data: Dataset, protocol: Resampling, test: Dataset | None) -> SplitPlan:
    check_real_classes(data)
    if data.target is None:
        raise NeedsData(
            class_question(data) or f"{data.name} has no class column to score against. Choose one."
        )
    if np.count_nonzero(data.class_counts) < 2:
        raise NeedsData("Scoring needs points of at least two classes.")
    labelled = np.flatnonzero(data.codes >= 0)
    source, classes, codes = data, data.classes, data.codes.astype(np.intp)
    tested, trained = labelled, labelled
    if protocol.kind == "test":
        source = _checked_test_set(data, test)
        classes = tuple(dict.fromkeys((*data.classes, *source.classes)))
        codes = np.array([*map(classes.index, source.classes), MISSING])[source.codes]
        tested = np.flatnonzero(codes >= 0)
    elif protocol.kind == "holdout":
        held = held_out_rows(data, protocol)
        tested, trained = np.flatnonzero(held), labelled[~held[labelled]]

    groups = split_groups(source)
    if groups is not None:
        groups = np.unique(groups[tested], return_inverse=True)[1]
    splits = _deal(codes[tested], groups, protocol)
    if protocol.kind in ("folds", "loo") and not splits[0].any():
        # One group: testing on it would leave nothing to train on.
        tested, splits, groups = tested[:0], splits[:1, :0], None
    elif protocol.kind == "folds":
        protocol = replace(protocol, folds=int(splits[0].max()) + 1, repeats=len(splits))
    truth = codes[tested]
    trained_counts = np.bincount(data.codes[trained], minlength=len(classes))
    notices = _class_notices(protocol, classes, truth, splits, groups, trained_counts)
    if protocol.kind == "test":
        notices += _test_notices(data, source)
    notices += tuple(notice.sentence for notice in cautions(data))
    description = _describe(protocol, source, splits)
    return SplitPlan(
        protocol, description, classes, labelled, tested, truth, splits, groups, notices
    )


def _checked_test_set(data: Dataset, test: Dataset | None) -> Dataset:
    if test is None:
        raise NeedsData("Choose a dataset to test on.")
    if test.answered_by:
        raise InputError(f"The classes of {test.name} are a model's answers, so it tests nothing.")
    if not test.class_counts.any():
        raise InputError(
            class_question(test)
            or f"{test.name} has no rows with a class, so it cannot be a test set."
        )
    test = with_derived(test, data)
    for feature in data.features:
        test.column(feature.name)
    return test


def _deal(truth: Ints, groups: Ints | None, protocol: Resampling) -> Ints:
    if protocol.kind in ("holdout", "test"):
        return np.zeros((1, len(truth)), np.intp)
    units = np.arange(len(truth)) if groups is None else groups
    count = int(units.max()) + 1
    if protocol.kind == "loo":
        if count > MAX_LEFT_OUT:
            raise InputError(
                f"Leave-one-out would fit each model {count:,} times, and the limit is "
                f"{MAX_LEFT_OUT:,}. Use folds."
            )
        return units[None]
    repeats: list[Ints] = []
    for repeat in range(protocol.repeats):
        folds = deal_folds(truth, protocol.folds, protocol.seed * 1000 + repeat, groups)
        # A few groups can be dealt in only a few ways, and the same folds again are no evidence.
        same = (len(np.unique(old * protocol.folds + folds)) == np.ptp(old) + 1 for old in repeats)
        if groups is None or count > _FEW_GROUPS or not any(same):
            repeats.append(folds + (repeats[-1].max() + 1 if repeats else 0))
    return np.array(repeats)


def _describe(protocol: Resampling, source: Dataset, splits: Ints) -> str:
    grouped = f", grouped by {source.group.name}" if source.group else ""
    if not source.split_copies and count_copies(source):
        grouped += ", with copies kept together"
    rows = counted(splits.shape[1], "row")
    if protocol.kind == "test":
        return f"Tested on {rows} of {source.name}"
    if protocol.kind == "holdout":
        return f"Tested on a hold-out of {rows}{grouped}"
    if protocol.kind == "loo":
        return f"Leave-one-out cross-validation{grouped}"
    repeated = f", repeated {len(splits)} times" if len(splits) > 1 else ""
    return f"Stratified {protocol.folds}-fold cross-validation{grouped}{repeated}"


def _named(classes: tuple[str, ...], codes: Ints) -> str:
    return listed([classes[code] for code in codes])


def _class_notices(
    protocol: Resampling,
    classes: tuple[str, ...],
    truth: Ints,
    splits: Ints,
    groups: Ints | None,
    trained: Ints,
) -> tuple[str, ...]:
    if not len(truth):
        units = "rows" if groups is None and protocol.kind == "holdout" else "groups"
        return (f"There are too few {units} to set any aside, so there is no test error.",)
    tested = np.bincount(truth, minlength=len(classes))
    unseen = (tested > 0) & (trained == 0)
    found = []
    if protocol.kind in ("folds", "loo"):
        folds = int(splits[0].max()) + 1
        folds_with = np.bincount(np.unique(truth * folds + splits[0]) // folds, None, len(classes))
        unseen = folds_with == 1
        rare = np.flatnonzero((tested > 0) & (tested < folds))
        if protocol.kind == "folds" and len(rare):
            found.append(
                f"Too rare to be in each of the {folds} folds: {_named(classes, rare)}. "
                "Every row is still tested."
            )
    elif len(untested := np.flatnonzero((trained > 0) & (tested == 0))):
        found.append(f"No test row is of class {_named(classes, untested)}.")
    if unseen.any():
        found.append(
            f"Rows of {_named(classes, np.flatnonzero(unseen))} are tested with none of their "
            "class to train on, so every model gets them wrong."
        )
    return tuple(found)


def _test_notices(data: Dataset, test: Dataset) -> tuple[str, ...]:
    found = [f"In {test.name}: {note}" for note in test.notes if note not in data.notes]
    if all(np.array_equal(c.values, test.column(c.name).values, True) for c in data.features):
        found.append("The test rows are the training rows, so the test error is far too low.")
    elif copied := count_copied_into(test, data):
        found.append(
            f"{counted(copied, 'test row is a copy', 'test rows are copies')} of training rows, so "
            "the test error may be too low."
        )
    if unlabelled := int((test.codes < 0).sum()):
        found.append(f"{counted(unlabelled, 'test row')} with no class: not scored.")
    if data.group and test.group and (shared := _groups(data) & _groups(test)):
        found.append(
            f"The training and test sets share {counted(len(shared), 'value')} of "
            f"“{data.group.name}”, so the test error may be too low."
        )
    return tuple(found)


def _groups(data: Dataset) -> set[str]:
    assert data.group
    group = subjects_in(data.group)
    return set(map(group.text, np.unique(group.values, return_index=True)[1])) - {""}
