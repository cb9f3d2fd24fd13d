"""Whether smoothed regions agree with the full model at rows that the smoothing never saw.

    uv run python tests/benchmarks/pictures.py [FOLDER]

A `truth.tsv` in the folder may give each `file` its `class`. With no folder, the samples and some
simulated tables are used. Each table is seen as it opens, and on its first two features. A fifth
of the rows is left out at a time, and the baseline is the commonest answer among the rest.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from common import conclude
from scipy.stats import binomtest, false_discovery_control

import workbench
from workbench.data.samples import load_sample
from workbench.pictures.maps.smoothing import Vote
from workbench.pictures.views import Axes, telling_axes

SPECS = ("lda", "knn", "bayes", "kmeans")
FOLDS = 5


def own_tables():
    yield from ((id, load_sample(id)) for id in ("iris", "wine", "penguins"))
    random = np.random.default_rng(0)
    for rows, width in ((60, 2000), (300, 10), (5000, 30)):
        X = random.normal(size=(rows, width))
        for name, y in (("noise", random.random(rows) < 0.3), ("sum", X.sum(axis=1) > 1)):
            yield f"simulated {name} {rows}×{width}", workbench.Dataset.from_arrays(X, y)


def tables_in(folder):
    listing, classes = folder / "truth.tsv", {}
    if listing.exists():
        lines = csv.DictReader(listing.read_text("utf-8").splitlines(), delimiter="\t")
        classes = {line["file"]: line["class"] for line in lines}
    for path in sorted(set(folder.iterdir()) - {listing}):
        try:
            yield path.name, workbench.load(path, target=classes.get(path.name))
        except workbench.InputError as error:
            print(f"{path.name}: skipped. {error}")


def agreements(view, answers):
    """For each row, whether the regions give the model's answer, and whether one colour does."""
    folds = np.random.default_rng(0).permutation(len(answers)) % FOLDS
    smoothed, plain = np.empty((2, len(answers)), int)
    is_banded = tuple(levels is not None for levels in view.levels)
    for left_out in (folds == fold for fold in np.unique(folds)):
        kept = answers[~left_out]
        vote = Vote(view.positions[~left_out], kept, is_banded, np.ones(len(kept)))
        smoothed[left_out] = vote.decide(view.positions[left_out])
        plain[left_out] = np.bincount(kept).argmax()
    return smoothed == answers, plain == answers


def cases(name, data):
    views = {"opening": telling_axes(data), "first two": Axes()}
    views = {label: axes.resolved(data).view(data) for label, axes in views.items()}
    for spec in SPECS:
        try:
            model = workbench.fit(spec, data)
        except (workbench.InputError, workbench.ModelError) as error:
            print(f"{name}, {spec}: skipped. {error}")
            continue
        answers = model.labels if model.is_clusterer else model.decide(model.encode(data))
        for label, view in views.items():
            ours, plain = agreements(view, answers)
            lost, won = int((plain & ~ours).sum()), int((ours & ~plain).sum())
            p = binomtest(lost, lost + won, alternative="greater").pvalue if lost else 1.0
            print(
                f"{name:34} {spec:7} {label:10} {ours.mean():6.1%} {plain.mean():6.1%}  p={p:.3f}"
            )
            yield ours.mean(), plain.mean(), p


print(f"{'Table':34} {'Model':7} {'View':10} Regions  One colour")
tables = tables_in(Path(sys.argv[1])) if sys.argv[1:] else own_tables()
results = [each for name, data in tables if len(data.features) > 2 for each in cases(name, data)]
ours, plain, p = np.array(results).T
print(f"Mean: {ours.mean():.1%} against {plain.mean():.1%}.", end=" ")
print(f"Behind in {(ours < plain).sum()} of {len(p)}, with p < 0.05 in {(p < 0.05).sum()}.")
worse = int((false_discovery_control(p) < 0.05).sum())
conclude("pictures worse than one colour, beyond chance", worse, "none", not worse)
