"""How often the 95% interval holds the true error, and how often a verdict is a false alarm.

    python tests/benchmarks/interval_coverage.py [RUNS]

Each run draws a fresh simulated dataset. The truth is the exact error of the model that is fitted
on all of it. "Plain" is Wilson's interval on the rows as they are, for comparison.
"""

import sys

import numpy as np

from workbench import compare, fit
from workbench.api.tables import Row, Table
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
from workbench.data.simulation.generators import generate
from workbench.evaluation.intervals import wilson
from workbench.evaluation.known_truth import population_of


def independent(generator, size):
    def draw(seed):
        data = generate(generator, size=size, seed=seed)
        population = population_of(data)
        unknown = Dataset(data.name, data.columns, data.origin)
        return unknown, lambda model: population.error(model.codes[model.decide(population.X)])

    return draw


def subjects(count, seed):
    """Each subject has one class, and eight rows that lie close together."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % 2
    centres = rng.normal(size=(count, 2)) + np.outer(y, [2, 0])
    return centres.repeat(8, axis=0) + 0.4 * rng.normal(size=(8 * count, 2)), y.repeat(8)


def grouped(seed):
    data = Dataset.from_arrays(*subjects(30, seed))
    data = with_column(data, Column.of_numbers("subject", np.arange(240) // 8, "group"))
    X, y = subjects(16_000, 10**6)
    return data, lambda model: (model.predict(X[::8]) != y[::8]).mean()


CASES = [
    ("Gaussians, 40 rows, 10 folds", independent("gaussians", 40), "lda", {}),
    ("Mixtures, 100 rows, 10 folds", independent("mixtures", 100), "qda", {}),
    ("Mixtures, 100 rows, 10 folds", independent("mixtures", 100), "knn:k=1", {}),
    ("XOR, 100 rows, 10 folds", independent("xor", 100), "lda", {}),
    ("Moons, 300 rows, 10 folds", independent("moons", 300), "knn:k=5", {}),
    (
        "Mixtures, 100 rows, 5 folds × 3",
        independent("mixtures", 100),
        "qda",
        {"folds": 5, "repeats": 3},
    ),
    ("Mixtures, 40 rows, leave-one-out", independent("mixtures", 40), "knn:k=3", {"folds": "loo"}),
    ("Mixtures, 200 rows, hold-out", independent("mixtures", 200), "qda", {"holdout": 0.25}),
    ("30 subjects × 8 rows, grouped folds", grouped, "knn:k=5", {}),
    ("30 subjects × 8 rows, grouped hold-out", grouped, "lda", {"holdout": 0.25}),
]
RIVALS = ["lda", "qda", "knn:k=1", "knn:k=9", "bayes", "nearest-mean", "knn:k=3", "knn:k=25"]
RIVALS += ["knn:k=5", "knn:k=15", "knn:k=1,metric=chebyshev", "bayes:density=parzen"]


def coverage(draw, spec, protocol, runs):
    hits = np.zeros(2)
    for seed in range(runs):
        data, true_error = draw(seed)
        result = compare([spec], data, seed=seed, **protocol)
        (score,) = result.models
        truth = true_error(fit(spec, data))
        plain = wilson(score.error, len(result.plan.tested))
        hits += [low <= truth <= high for low, high in (score.interval, plain)]
    return [f"{share:.1%}" for share in hits / runs]


def false_alarms(count, protocol, runs):
    """On pure noise every model's true error is a half, so any clear difference is false."""
    alarms, specs = 0, RIVALS[:count]
    for seed in range(runs):
        noise = np.random.default_rng(seed).normal(size=(100, 3))
        data = Dataset.from_arrays(noise, np.arange(100) % 2)
        verdict = compare(specs, data, seed=seed, **protocol).verdict
        alarms += len(verdict.tied) < len(specs) - 1
    return alarms / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 400
    rows = [Row([name, spec, *coverage(draw, spec, how, runs)]) for name, draw, spec, how in CASES]
    print(Table([f"Simulated data, {runs} runs", "Model", "Coverage", "Plain"], rows))
    for count in (2, 4, 12):
        folds, held = (false_alarms(count, how, runs) for how in ({}, {"holdout": 0.5}))
        print(f"False verdicts among {count} models: folds {folds:.1%}, hold-out {held:.1%}")
