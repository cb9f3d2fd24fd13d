"""The support vector machine. For each pair of classes i and j,

    f(x) = Σ α K(s, x) over i's support vectors − Σ α K(s, x) over j's + b

votes for i where it is positive. The α, between 0 and C, give the widest margin, at f = ±1. The
most votes win, and the sum of a class's f breaks a tie. libsvm finds the α; predicting is done
here, as matrix products.

    P(class | x) = softmax(β × the class's f in its closest contest)

where β is learned on held-out training rows, when a probability is first asked for.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.api import (
    CASTING_VOTE,
    Algorithm,
    CannotFit,
    Contours,
    Explanation,
    Floats,
    Ints,
    Linear,
    Mark,
    Points,
    Section,
    Tensor,
    TrainingSet,
    hookimpl,
)
from workbench_builtin.shared.calibration import sharpness
from workbench_builtin.shared.equations import Quadratic, contest_equations
from workbench_builtin.shared.gaussians import is_narrow
from workbench_builtin.shared.kernels import Kernel, Polynomial, Radial, spans_of
from workbench_builtin.shared.rules import Scored, confirmed
from workbench_builtin.shared.tables import (
    FAR,
    blockwise,
    lead,
    middle,
    single,
    softmax,
    variances,
    winners,
)
from workbench_builtin.shared.wording import leading
from workbench_builtin.svm.params import SvmParams
from workbench_builtin.svm.pull import Pull
from workbench_builtin.svm.summary import Margins

# A quartic kernel on 200 well-scaled points can need 270,000.
LEAST_ITERATIONS = 1_000_000
# libsvm keeps kernel values in single precision.
LARGEST_KERNEL_DIGITS = 36
MOST_HALOS = 150
MOST_MARGIN_CLASSES = 4


class Svm(Scored):
    """An SVM. `alpha[j, s]` is support vector s's weight against class j; `b[i, j]` favours i."""

    def __init__(self, training: TrainingSet, params: SvmParams) -> None:
        self.given = training
        super().__init__(training := training.in_order())
        X, classes = training.X, training.n_classes
        gamma = params.gamma or 1 / (float(variances(X).sum()) or 1.0)
        # Only the polynomial kernel depends on where zero is. Centring keeps the others precise.
        self.origin = np.zeros(X.shape[1]) if params.kernel == "poly" else middle(X)
        solved = _solve(X - self.origin, training, params, gamma)

        self.support = solved.support_.astype(np.intp)
        self.owners = training.y[self.support]
        self.spans = spans_of(solved.n_support_)
        self.alpha = np.zeros((classes, len(self.support)))
        self.alpha.T[np.arange(classes) != self.owners[:, None]] = np.abs(
            solved.dual_coef_
        ).T.ravel()
        self.b = np.zeros((classes, classes))
        # scikit-learn turns the sign round when there are two classes.
        self.b[np.triu_indices(classes, 1)] = solved.intercept_ * (-1 if classes == 2 else 1)
        self.b = self.b - self.b.T
        self.params, self.gamma, self.in_use = params, gamma, {"gamma": gamma}
        self.C = params.C if training.weights is None else params.C * training.weights[self.support]
        if params.probabilities:
            self.predict_proba = self.posteriors
        self.no_contest = np.diag(np.full(classes, np.inf, np.float32))[:, :, None]
        # Blocks larger than usual, since each costs a turn round all the classes.
        self.width = self.b.size // 2

        self.kernel = self.kernel_of(vectors := X[self.support])
        self.stats = {"support_vectors": len(vectors), "iterations": int(solved.n_iter_.sum())}
        self.notices = []
        if solved.fit_status_:
            self.notices.append(
                f"The solver did not converge in {solved.max_iter:,} iterations. "
                "Scale the features, or lower C or gamma."
            )

    def kernel_of(self, vectors: Floats) -> Kernel:
        params = self.params
        if params.kernel == "rbf":
            return Radial(vectors, self.origin, self.gamma)
        if params.kernel == "poly":
            return Polynomial(vectors, self.origin, self.gamma, params.constant, params.degree)
        return Polynomial(vectors, self.origin, 1, 0, 1)

    def summary(self) -> list[Section]:
        formula = self.params.formula(self.gamma)
        # A distance is the same from any origin.
        origin = self.origin * (self.params.kernel != "rbf")
        vectors = self.given, self.given.order()[self.support], self.C, self.signed_alpha, self.b
        return Margins(*vectors, self.kernel_of, formula, origin, self.scores).sections()

    def contests(self, X: Floats, kernel: Kernel) -> tuple[Floats, Floats]:
        """Classes × classes × points: f for each pair, and the first class's pull within it."""
        pulls = kernel.sums(self.alpha, self.spans, X)
        f = pulls - pulls.swapaxes(0, 1)
        f += self.b[:, :, None].astype(f.dtype)
        return f, pulls

    def signed_alpha(self, i: int, j: int) -> Floats:
        signed: Floats = self.alpha[j] * (self.owners == i) - self.alpha[i] * (self.owners == j)
        return signed

    def discriminants(self, X: Floats) -> Floats:
        return blockwise(lambda rows: tally(self.contests(rows, self.kernel)[0]), X, self.width)

    def closest(self, X: Floats, kernel: Kernel | None = None) -> Floats:
        """Classes × points: each class's f in its closest contest. At most one is above 0."""

        def least(rows: Floats) -> Floats:
            f = self.contests(rows, kernel or self.kernel)[0]
            table: Floats = (f + self.no_contest).min(axis=1)
            return table

        return blockwise(least, X, self.width)

    @cached_property
    def beta(self) -> Floats:
        """By the class that is the answer. It takes more fits, which a picture does without."""
        return sharpness(self.training, lambda train, X: Svm(train, self.params).closest(X))

    def posteriors(self, X: Floats) -> Floats:
        def calibrated(rows: Floats) -> Floats:
            f = self.contests(rows, self.kernel)[0]
            answers, g = winners(tally(f)), (f + self.no_contest).min(axis=1)
            # Where every class loses a contest, the vote's winner is lifted just above the rest.
            g[answers, np.arange(len(rows))] = g.max(axis=0) + CASTING_VOTE
            return softmax(self.beta[answers] * g)

        return blockwise(calibrated, X, self.width).T

    def pairs(self) -> Linear:
        """Every pair's f, as a weighted sum of the kernel's values."""
        first, second = np.triu_indices(len(self.b), 1)
        signed = np.transpose(list(map(self.signed_alpha, first.tolist(), second.tolist())))
        beta = self.beta if self.params.probabilities else None
        return Linear(np.zeros(len(signed)), signed, self.b[first, second], "pairs", beta)

    def graph(self, X: Tensor) -> Tensor:
        answers = X.each_row(lambda x: self.pairs().graph(self.kernel.graph(x)))
        return answers.holding(f"{len(self.support):,} training rows, the support vectors")

    def margin(self, X: Floats) -> Floats:
        """The strongest class's f in its closest contest, which is 1 on a margin."""

        margins: Floats = self.closest(X, self.kernel.rough).max(axis=0)
        return margins

    def marks(self) -> list[Mark]:
        ringed = np.ones(len(self.support), bool)
        if len(self.support) > MOST_HALOS:
            ringed = self.alpha.max(axis=0) < self.C
        marks: list[Mark] = []
        if ringed.sum() <= MOST_HALOS:
            marks.append(Points(self.training.X[self.support[ringed]], self.owners[ringed], "halo"))
        if len(self.b) <= MOST_MARGIN_CLASSES:
            marks.append(Contours(self.margin, [1.0], style="dashed"))
        return marks

    def explain(self, x: Floats) -> Explanation:
        point, names = x[None].clip(-FAR, FAR), self.training.class_names
        ranking = self.ranking(x)
        i, j = leading(ranking, 2).tolist()
        f, K = self.contests(point, self.kernel)[0][:, :, 0], self.kernel.values(point)[:, 0]
        vectors, signed, b = self.training.X[self.support], self.signed_alpha(i, j), self.b[i, j]
        if self.params.kernel == "linear":  # It was fitted to centred rows, which moves only b.
            K, b = vectors @ point[0], b - signed @ vectors @ self.origin
        pull = Pull(vectors, self.owners, signed, K, float(b), float(f[i, j]))
        working = pull.working(self.params.formula(self.gamma), names[i], names[j])
        columns = {"Closest f": self.closest(point)[:, 0]}
        summary = "A class's closest f is its lowest in a contest with any other."
        if len(f) > 2:
            columns = {"Contests won": (f > 0).sum(axis=1), **columns}
            summary = f"Every pair has such a contest, and the most wins decide. {summary}"
        reason = f"f = {columns['Closest f'][ranking[0]]:.3g}"
        if self.params.probabilities:
            columns["Probability"], reason = self.posteriors(point)[0], ""
            summary += (
                f" Its probability is exp({self.beta[ranking[0]]:.4g} × closest f), as a share of "
                "the total. That factor was learned on held-out rows."
            )
        shown = pull.marks(x), [working]
        return self.explain_by_class(x, summary, columns, *shown, reason=reason, is_scaled=True)


class RadialSvm(Svm):
    """An RBF SVM, in single precision except where rounding could change a vote."""

    kernel: Radial

    def predict(self, X: Floats) -> Ints:
        def decide(rows: Floats) -> Ints:
            f, pulls = self.contests(rows, self.kernel.rough)
            # A contest's error is at most that of its two pulls, so twice that of the larger.
            pulls *= single(2 * self.kernel.slack(rows))
            g = tally(f)
            doubtful = lead(g) <= pulls.sum(axis=(0, 1)) / len(g)
            pulls -= self.no_contest
            doubtful |= (np.abs(f, out=f) <= pulls).any(axis=(0, 1))
            return confirmed(g, doubtful, rows, self.discriminants)

        return blockwise(decide, X, self.width)


class FlatOrQuadraticSvm(Svm):
    """An SVM with a kernel of degree 1 or 2, whose each f can be written out in the features."""

    kernel: Polynomial

    def linear(self) -> Linear | None:
        if self.kernel.degree > 1:
            return None
        pairs = self.pairs()
        both = self.kernel.weights.T @ pairs.weights
        return replace(pairs, origin=self.origin, weights=both[:-1], bias=pairs.bias + both[-1])

    def equations(self) -> list[str]:
        if self.kernel.degree == 2 and not is_narrow(1, len(self.origin)):
            return []
        S, degree = self.kernel.weights[:, :-1], self.kernel.degree

        def f(i: int, j: int) -> Quadratic:
            # The signed α sum to zero, so the kernel's constant term drops out.
            signed = self.signed_alpha(i, j)
            A = (S.T * signed) @ S if degree == 2 else None
            linear = degree * self.params.constant ** (degree - 1) * signed @ S
            return Quadratic(self.origin, linear, self.b[i, j], A)

        return contest_equations(self.training, f)


def tally(f: Floats) -> Floats:
    """Each class's votes, and less than a third of a vote more or less by the sum of its f."""
    if len(f) == 2:
        return np.array([f[0, 1], f[1, 0]])
    total = f.sum(axis=1).astype(float)
    votes: Floats = (f > 0).sum(axis=1, dtype=np.uint8) + total / (3 * (np.abs(total) + 1))
    return votes


def _solve(X: Floats, training: TrainingSet, params: SvmParams, gamma: float) -> Any:
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    longest = float(np.einsum("nd,nd->n", X, X).max())
    digits = {
        "rbf": 0.0,
        "linear": np.log10(longest + 1),
        "poly": params.degree * np.log10(gamma * longest + max(params.constant, 1)),
    }
    if digits[params.kernel] > LARGEST_KERNEL_DIGITS:
        raise CannotFit(
            "The kernel's values overflow. Scale the features, or lower gamma or degree."
        )
    limit = max(LEAST_ITERATIONS, 100 * len(X))
    solver = SVC(
        C=params.C,
        kernel=params.kernel,
        degree=params.degree,
        gamma=gamma,
        coef0=params.constant,
        max_iter=limit,
    )
    # The parameters and the rows are already checked, and a notice reports on convergence.
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        return solver.fit(X, training.y, training.weights)


def fit(training: TrainingSet, params: SvmParams) -> Svm:
    if params.kernel == "rbf":
        return RadialSvm(training, params)
    has_equations = params.kernel == "linear" or params.degree <= 2
    return (FlatOrQuadraticSvm if has_equations else Svm)(training, params)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="svm",
            name="SVM",
            family="Linear and kernel",
            summary="Support vector machine: the widest margin.",
            kind="classifier",
            fit=fit,
            params=SvmParams,
            takes_weights=True,
            help="A support vector machine separates two classes by the widest margin that it can, "
            "paying C for each point inside it. Only the points on or inside the margin, the "
            "support vectors, shape the boundary, and a kernel lets it curve. With more classes, "
            "every pair has a machine, and they vote.",
        )
    ]
