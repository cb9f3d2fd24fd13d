"""Learning curves: the errors of a classifier that trains on more and more of the rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.dataset import Dataset
from workbench.evaluation.intervals import error_interval
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.sweeps import Point
from workbench.evaluation.trials import tested_matrix
from workbench.jobs.errors import NeedsData
from workbench.jobs.pool import default_time_limit
from workbench.jobs.work import Work
from workbench.models.fitting import fit
from workbench.models.resampling import Resampling
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec

_SIZES = 9


def balanced_order(classes: Ints, seed: int) -> Ints:
    """A random order in which every start holds the classes in proportion, each of them early."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    counts = np.bincount(classes)
    rank = np.arange(len(classes)) - np.repeat(np.cumsum(counts) - counts, counts)
    order: Ints = by_class[np.argsort(rank / np.repeat(counts, counts), kind="stable")]
    return order


def run_learning_point(
    spec: ModelSpec,
    data: Dataset,
    catalog: Catalog,
    protocol: Resampling,
    test: Dataset | None,
    share: float,
) -> Iterator[Point | None]:
    """Train on `share` of the training rows. Yields None after each fit, then the point."""
    plan = plan_splits(data, protocol, test)
    wrong, sizes, train_errors = np.zeros(len(plan.tested)), [], []
    for split in range(plan.count):
        rows = plan.training_rows(split)
        order = balanced_order(data.codes[rows].astype(np.intp), protocol.seed + split)
        rows = np.sort(rows[order[: max(1, round(share * len(rows)))]])
        model = fit(spec, data, catalog, rows)
        trained = model.codes[model.decide(model.encoding.encode(data)[rows])]
        tested = model.codes[model.decide(tested_matrix(model, data, test, plan, split))]
        places = plan.places(split)[1]
        wrong[places] += (tested != plan.truth[places]) / plan.repeats
        sizes.append(len(rows))
        train_errors.append((trained != data.codes[rows]).mean())
        yield None
    wrong = wrong.clip(max=1)
    low, high = error_interval(wrong, np.ones(len(wrong)), plan.groups, plan.is_resampled)
    figures = {"train_error": float(np.mean(train_errors)), "error": float(wrong.mean())}
    yield Point(round(float(np.mean(sizes))), figures | {"low": low, "high": high})


def learning_works(
    spec: ModelSpec, data: Dataset, catalog: Catalog, protocol: Resampling, test: Dataset | None
) -> list[Work]:
    """One work for each size, from two rows a class to all. Leave-one-out becomes 10 folds."""
    if protocol.kind == "loo":
        protocol = replace(protocol, kind="folds", folds=10, repeats=1)
    plan = plan_splits(data, protocol, test)
    if not plan.count:
        raise NeedsData(plan.notices[0])
    most = len(plan.training_rows(0))
    fewest = min(most, max(2 * int(np.count_nonzero(data.class_counts)), most // 200))
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round()).tolist()
    return [
        Work(
            ((run_learning_point, (spec, data, catalog, protocol, test, size / most)),),
            plan.count + 1,
            default_time_limit(data),
            catalog[spec.algorithm].blame,
        )
        for size in sizes
    ]
