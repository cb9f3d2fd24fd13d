"""The Bayes classifier: pick the class with the largest P(class) p(x | class).

The three kinds differ only in how they estimate p(x | class).
"""

from collections.abc import Sequence
from typing import Literal

from workbench.api import Algorithm, Params, TrainingSet, hookimpl, parameter
from workbench_builtin.bayes.histogram import Histogram
from workbench_builtin.bayes.naive import fit_naive
from workbench_builtin.bayes.parzen import Parzen
from workbench_builtin.shared.rules import BayesRule


class BayesParams(Params):
    density: Literal["naive", "histogram", "parzen"] = parameter(
        "naive",
        "Each feature by itself, counts in a grid of cells, or a bump on every point.",
    )
    bins: int = parameter(
        8,
        "The number of cells along each feature.",
        ge=1,
        le=1000,
        slider=(2, 40),
        search=(2, 3, 4, 6, 8, 12, 16, 24),
        only_if={"density": ["histogram"]},
    )
    smoothing: float = parameter(
        0.01,
        "The share of each class's probability that is spread evenly over all the cells.",
        ge=0,
        le=1,
        slider=(0, 1),
        only_if={"density": ["histogram"]},
    )
    width: float | None = parameter(
        None,
        "The standard deviation of each bump, in scaled units. Left unset, it follows the "
        "classes' spread and size.",
        ge=1e-15,
        le=1e30,
        slider=(0.02, 2),
        log=True,
        search=(2, 1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05),
        only_if={"density": ["parzen"]},
    )


def fit(training: TrainingSet, params: BayesParams) -> BayesRule:
    if params.density == "histogram":
        return Histogram(training, params.bins, params.smoothing)
    if params.density == "parzen":
        return Parzen(training, params.width)
    return fit_naive(training)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="bayes",
            name="Bayes",
            family="Bayes and Gaussians",
            summary="Bayes' rule on naive, histogram or Parzen densities.",
            kind="classifier",
            fit=fit,
            params=BayesParams,
            priors="own",
            help="Bayes' rule picks the class with the largest prior × likelihood, which makes the "
            "fewest errors if the likelihoods are right. They are estimated for each feature by "
            "itself (naive), with a Gaussian for a number and shares for a category; by counting "
            "points in cells (histogram); or by adding up a small Gaussian on every point "
            "(Parzen).",
        )
    ]
