"""Logistic regression for any number of classes.

Class j scores z_j = w_j · x + b_j, and P(j | x) = exp(z_j) / Σ_i exp(z_i). Newton's method finds
the weights that minimise

    loss = -Σ_n ln P(y_n | x_n) + (penalty / 2) Σ_j |w_j|²
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from workbench.api import (
    Algorithm,
    CannotFit,
    Contours,
    Explanation,
    Floats,
    Ints,
    Mark,
    Params,
    Row,
    Step,
    TrainingSet,
    hookimpl,
    parameter,
)

MAX_STEPS = 100
MAX_WEIGHTS = 3000
MAX_EQUATIONS = 10
TOLERANCE = 1e-12


class Settings(Params):
    penalty: float = parameter(
        1.0,
        "Keeps the weights small. More gives softer probabilities.",
        ge=1e-6,
        le=1e9,
        slider=(1e-3, 1e3),
        log=True,
        search=(100, 10, 1, 0.1, 0.01),
    )


def with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X))])


def log_softmax(z: Floats) -> Floats:
    logs: Floats = z - np.logaddexp.reduce(z, axis=1, keepdims=True)
    return logs


@dataclass(frozen=True, eq=False)
class Logistic:
    """`W` has a row for each class: its w, and then its b."""

    W: Floats
    data: TrainingSet
    penalty: float
    notices: tuple[str, ...] = ()

    def z(self, X: Floats) -> Floats:
        return with_ones(X) @ self.W.T

    def predict(self, X: Floats) -> Ints:
        winners: Ints = self.z(X).argmax(axis=1)
        return winners

    def predict_proba(self, X: Floats) -> Floats:
        return np.exp(log_softmax(self.z(X)))

    def marks(self) -> Iterator[Mark]:
        """Where each class becomes 90% probable."""
        for j in range(len(self.W)):

            def probability(X: Floats, j: int = j) -> Floats:
                return self.predict_proba(X)[:, j]

            yield Contours(probability, [0.9], group=j, style="dashed")

    def explain(self, x: Floats) -> Explanation:
        z, P, b = self.z(x[None])[0], self.predict_proba(x[None])[0], self.W[:, -1]
        return Explanation(
            winner=int(z.argmax()),
            summary="Each class scores z = w·x + b, with x scaled. Its probability is exp(z) "
            "as a share of the sum over the classes.",
            columns=["w·x", "b", "z", "Probability"],
            rows=[Row([z[j] - b[j], b[j], z[j], P[j]], group=j) for j in range(len(z))],
        )

    def equations(self) -> list[str]:
        """The lines z_i = z_j, in the data's own units."""
        units, names = self.data.units, self.data.class_names
        found = []
        for i, j in list(combinations(range(len(self.W)), 2))[:MAX_EQUATIONS]:
            w = (self.W[i, :-1] - self.W[j, :-1]) / units.factor
            b = self.W[i, -1] - self.W[j, -1] - w @ units.offset
            terms = zip(w, self.data.feature_names, strict=True)
            left = " ".join(f"{weight:+.4g}·{name}" for weight, name in terms)
            found.append(f"{names[i]} over {names[j]} where {left} {b:+.4g} > 0")
        return found

    def steps(self) -> Iterator[Step]:
        for number, (W, loss) in enumerate(newton(self.data, self.penalty)):
            model = Logistic(W, self.data, self.penalty)
            wrong = np.count_nonzero(model.predict(self.data.X) != self.data.y)
            action = f"Newton step {number}" if number else "All weights start at zero"
            yield Step(model, f"{action}: {wrong} wrong.", {"Loss": loss})


def newton(data: TrainingSet, penalty: float) -> Iterator[tuple[Floats, float]]:
    """The weights and their loss, at the start and after each step."""
    X, targets = with_ones(data.X), np.eye(data.n_classes)[data.y]
    shrink = np.append(np.full(data.X.shape[1], penalty), 0.0)

    def loss_of(W: Floats) -> float:
        return float(-(targets * log_softmax(X @ W.T)).sum() + (shrink * W**2).sum() / 2)

    W = np.zeros((data.n_classes, X.shape[1]))
    loss = loss_of(W)
    yield W, loss
    for _ in range(MAX_STEPS):
        P = np.exp(log_softmax(X @ W.T))
        gradient = (P - targets).T @ X + shrink * W
        step = np.linalg.solve(hessian(X, P, shrink), gradient.ravel()).reshape(W.shape)
        if (gradient * step).sum() <= TOLERANCE * loss:
            return
        while loss_of(W - step) > loss:
            step /= 2
        W = W - step
        loss = loss_of(W)
        yield W, loss


def hessian(X: Floats, P: Floats, shrink: Floats) -> Floats:
    classes, width = P.shape[1], X.shape[1]
    blocks = np.empty((classes, width, classes, width))
    for i, j in product(range(classes), repeat=2):
        blocks[i, :, j] = (X.T * (P[:, i] * ((i == j) - P[:, j]))) @ X
    H = blocks.reshape(classes * width, -1)
    # Adding one number to every b changes nothing, so H is singular without a slight ridge.
    ridged: Floats = H + np.diag(np.tile(shrink, classes) + 1e-10 * H.diagonal() + 1e-12)
    return ridged


def fit(data: TrainingSet, settings: Settings) -> Logistic:
    if data.n_classes * (data.X.shape[1] + 1) > MAX_WEIGHTS:
        raise CannotFit(f"This needs more than {MAX_WEIGHTS:,} weights. Choose fewer features.")
    path = [W for W, _ in newton(data, settings.penalty)]
    notices = (f"Did not converge in {MAX_STEPS} steps.",) if len(path) > MAX_STEPS else ()
    return Logistic(path[-1], data, settings.penalty, notices)


@hookimpl
def workbench_algorithms() -> list[Algorithm]:
    return [
        Algorithm(
            id="logistic",
            name="Logistic regression",
            kind="classifier",
            help="Each class scores z = w·x + b, and its probability is exp(z) over the sum for "
            "all classes. Newton's method finds the weights that make the training classes "
            "likeliest, less a penalty on their size. Dashed lines mark a probability of 90%.",
            params=Settings,
            fit=fit,
        )
    ]
