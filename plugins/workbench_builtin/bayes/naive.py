"""Naive Bayes takes the features to be independent within a class, so their likelihoods multiply.

a number     p(xᵢ | class) = N(xᵢ; μᵢ, σᵢ²)
a category   P(xᵢ | class) = (the class's rows with that value + 1) / (its rows + the values)
"""

import numpy as np

from workbench.api import Explanation, Floats, Mark, Section, Tensor, TrainingSet
from workbench_builtin.bayes.summary import categories_section
from workbench_builtin.shared.centres import centre_marks
from workbench_builtin.shared.equations import Quadratic, boundary_equations
from workbench_builtin.shared.gaussian_rule import GaussianRule
from workbench_builtin.shared.gaussians import FLAT, ClassMoments, Gaussians, is_narrow, narrowest
from workbench_builtin.shared.rules import BayesRule
from workbench_builtin.shared.tables import FAR, columns, one_hot
from workbench_builtin.shared.wording import FEW_FEATURES, from_log
from workbench_builtin.shared.workings import gaussians_working


def fit_naive(training: TrainingSet) -> BayesRule:
    moments = ClassMoments.of(training)
    floor = moments.ridge
    variances = moments.variances
    pooled = moments.counts @ variances / len(training.X)
    # Otherwise one feature that never varied in a class would rule that class out by itself.
    variances = np.where(variances > FLAT * floor, variances, np.outer(moments.borrowing, pooled))
    # Two values may be the very classes, and then their gap says nothing of resolution.
    variances = np.maximum(variances + floor, narrowest(training.X, fewest_values=3))
    if training.categories:
        return WithCategories(training, moments.means, variances)
    return GaussianRule(training, Gaussians(moments.means, variances))


class WithCategories(BayesRule):
    """Naive Bayes on a table with categories, whose ln P is a weighted sum of 0-or-1 columns."""

    def __init__(self, training: TrainingSet, means: Floats, variances: Floats) -> None:
        super().__init__(training)
        units, members = training.units, one_hot(training.y, training.n_classes)
        counts, sizes = members @ units.to_data(training.X), members.sum(axis=1)[:, None]
        self.weights = np.zeros((training.n_classes, training.X.shape[1] + 1))
        self.numbers = np.ones(training.X.shape[1], bool)
        for span in training.categories:
            own, self.numbers[span] = counts[:, span], False
            if len(span) == 1:
                self.weights[:, span] = np.log((own + 1) / (sizes - own + 1))
                self.weights[:, -1:] += np.log((sizes - own + 1) / (sizes + 2))
            else:
                self.weights[:, span] = np.log((own + 1) / (sizes + len(span)))
        # The workbench takes every column's scale out of a density, but a probability has none.
        self.weights[:, -1] += np.log(units.factor[~self.numbers]).sum()
        self.weights[:, :-1] *= units.factor
        self.origin, self.means = units.to_model(np.zeros(len(self.numbers))), means
        self.gaussians = Gaussians(means[:, self.numbers], variances[:, self.numbers])

    def log_likelihoods(self, X: Floats) -> Floats:
        table = self.weights @ columns(X, self.origin)
        return table + self.gaussians.log_densities(X[:, self.numbers])

    def graph(self, X: Tensor) -> Tensor:
        logs = (X - self.origin) @ self.weights[:, :-1].T + self.weights[:, -1]
        if self.numbers.any():
            logs += self.gaussians.graph(X.take(np.flatnonzero(self.numbers), axis=1))
        return (logs + self.log_priors).softmax()

    def discriminant(self, c: int) -> Quadratic:
        precisions, w = np.zeros(len(self.numbers)), self.weights[c]
        precisions[self.numbers] = 1 / self.gaussians.covariances[c]
        peak = self.log_priors[c] + self.gaussians.log_peaks[c] - self.training.units.log_volume
        origin = np.where(self.numbers, self.means[c], self.origin)
        return Quadratic(origin, w[:-1], peak + w[-1], np.diag(-0.5 * precisions))

    def equations(self) -> list[str]:
        has_room = is_narrow(*self.means.shape)
        return boundary_equations(self.training, self.discriminant) if has_room else []

    def summary(self) -> list[Section]:
        return [categories_section(self.training, self.gaussians)]

    def marks(self) -> list[Mark]:
        return [centre_marks(self.means)]

    def explain(self, x: Floats) -> Explanation:
        x, scales = x.clip(-FAR, FAR), np.log(self.training.units.factor)
        numbers = self.gaussians.log_densities(x[None, self.numbers])[:, 0]
        categories = self.weights @ columns(x[None], self.origin)
        logs = {"From categories": categories[:, 0] - scales[~self.numbers].sum()}
        if self.numbers.any():
            logs["From numbers"] = numbers - scales[self.numbers].sum()
        if len(x) > FEW_FEATURES:  # The likelihood is then relative, and so are its factors.
            largest = np.sum(list(logs.values()), axis=0).argmax()
            logs = {heading: each - each[largest] for heading, each in logs.items()}
        classes, features = np.arange(self.training.n_classes), np.flatnonzero(self.numbers)
        return self.explain_posterior(
            x,
            "A class's likelihood is a product. Each category gives (the class's rows with this "
            "value + 1) / (its rows + the number of values), and each number its Gaussian's "
            "density.",
            {heading: [from_log(log) for log in each] for heading, each in logs.items()},
            workings=gaussians_working(self.training, x, self.gaussians, classes, features),
        )
