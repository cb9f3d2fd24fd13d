"""Bayes' rule with one Gaussian for each class: LDA, QDA and naive Bayes."""

from collections.abc import Sequence

import numpy as np

from workbench.api import Ellipse, Explanation, Floats, Mark, Section, Tensor, TrainingSet
from workbench_builtin.shared.centres import centre_marks
from workbench_builtin.shared.equations import Quadratic, boundary_equations
from workbench_builtin.shared.gaussians import Gaussians, is_narrow
from workbench_builtin.shared.rules import BayesRule
from workbench_builtin.shared.summaries.estimates import estimates_section
from workbench_builtin.shared.summaries.gaussians import GaussianSummary
from workbench_builtin.shared.tables import FAR
from workbench_builtin.shared.wording import spokes
from workbench_builtin.shared.workings import MAHALANOBIS, density_formula, gaussians_working

# With more classes than this, a second ellipse for each is clutter.
FEW_CLASSES = 3
# With more than this, even one each buries the data.
MOST_ELLIPSES = 12


class GaussianRule(BayesRule):
    def __init__(
        self, training: TrainingSet, gaussians: Gaussians, notices: Sequence[str] = ()
    ) -> None:
        super().__init__(training)
        self.gaussians = gaussians
        self.notices = notices
        self.in_use: dict[str, float | Floats] = {}

    def log_likelihoods(self, X: Floats) -> Floats:
        return self.gaussians.log_densities(X)

    def graph(self, X: Tensor) -> Tensor:
        return (self.gaussians.graph(X) + self.log_priors).softmax()

    def discriminant(self, c: int) -> Quadratic:
        gaussians = self.gaussians
        W = np.diag(gaussians.whiteners[c]) if gaussians.is_diagonal else gaussians.whiteners[c]
        peak = self.log_priors[c] + gaussians.log_peaks[c] - self.training.units.log_volume
        return Quadratic(gaussians.means[c], np.zeros(len(W)), peak, -0.5 * W.T @ W)

    def equations(self) -> list[str]:
        has_room = is_narrow(*self.gaussians.means.shape)
        return boundary_equations(self.training, self.discriminant) if has_room else []

    def summary(self) -> list[Section]:
        training, gaussians = self.training, self.gaussians
        is_shared = len(gaussians.covariances) < len(gaussians.means)
        about = "Each class is a Gaussian with its own mean and covariance."
        if is_shared:
            about = "Each class is a Gaussian with its own mean. One covariance is pooled from all."
        elif gaussians.is_diagonal:
            about = "Each class is a Gaussian whose features are independent, so Σ is diagonal."
        classes = np.arange(training.n_classes)
        summary = GaussianSummary(training, gaussians, training.priors, classes, about, is_shared)
        return [*summary.sections(), estimates_section(training)]

    def marks(self) -> list[Mark]:
        means = self.gaussians.means
        marks: list[Mark] = [centre_marks(means)]
        has_ellipses = len(means) <= MOST_ELLIPSES and is_narrow(*means.shape)
        for c, mean in enumerate(means if has_ellipses else ()):
            marks.append(Ellipse(mean, self.gaussians.covariance(c), c, radius=2, weight=0.3))
            if len(means) <= FEW_CLASSES:
                marks.append(Ellipse(mean, self.gaussians.covariance(c), c, 1, 0.2, "faint"))
        return marks

    def explain(self, x: Floats) -> Explanation:
        x, classes = x.clip(-FAR, FAR), np.arange(self.training.n_classes)
        return self.explain_posterior(
            x,
            f"{MAHALANOBIS}, and the likelihood is {density_formula(len(x))}.",
            {"Mahalanobis distance": np.sqrt(self.gaussians.squared_distances(x[None])[:, 0])},
            spokes(x, self.gaussians.means, self.ranking(x)),
            gaussians_working(self.training, x, self.gaussians, classes),
        )
