"""Training: lower  mean loss + weight_decay Σw² / 2n  until it settles or the epochs run out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.api import Bools, Floats, Ints
from workbench_builtin.mlp.network import Network
from workbench_builtin.mlp.params import MlpParams
from workbench_builtin.shared.neighbours import Neighbours, Space
from workbench_builtin.shared.tables import one_hot, single

# It has settled when this many epochs lower the loss by less than this share.
WINDOW = 10
TOLERANCE = 2e-3
# Early stopping waits this many epochs for a better validation loss.
PATIENCE = 25
# A loss above this, or no number at all, means that the steps are too long.
DIVERGED = 1e9
# Without the upper limit, a few rows could not move the weights off zero.
LEAST_DECAY, MOST_DECAY_PER_ROW = 0.03, 0.02
OVERLAP_ROWS = 500


def default_decay(X: Floats, y: Ints) -> float:
    """Features × the share of rows whose nearest neighbour is of another class.

    Noise in the classes is what a network overfits, and each feature gives it more ways to.
    """
    asked = np.linspace(0, len(X) - 1, min(len(X), OVERLAP_ROWS)).astype(np.intp)
    found = Neighbours(X, Space(X, "euclidean")).nearest(X[asked], 2)[0]
    overlap = float((y[np.where(found[0] == asked, found[1], found[0])] != y[asked]).mean())
    return max(min(X.shape[1] * overlap, MOST_DECAY_PER_ROW * len(X)), LEAST_DECAY)


class Trainer:
    """One run. `watch(epoch, weights)` sees the starting weights and those after every epoch."""

    def __init__(
        self, network: Network, inputs: Floats, y: Ints, params: MlpParams, decay: float, seed: int
    ) -> None:
        self.network, self.params, self.rng = network, params, np.random.default_rng(seed)
        self.weights = network.random_weights(self.rng)
        share = params.validation
        if share is None:
            share = 0.2 if params.early_stopping else 0.0
        self.validation_share = share
        held = _hold_back(y, share, self.rng)
        # Training stops long before single precision would matter, and runs twice as fast.
        inputs, targets = single(inputs), single(one_hot(y, y.max() + 1))
        self.learned = inputs.compress(~held, axis=1), targets.compress(~held, axis=1)
        self.held = (inputs[:, held], targets[:, held]) if held.any() else None
        self.lacks_validation = self.held is None and (share > 0 or params.early_stopping)
        self.decay = np.full(len(self.weights), decay / (~held).sum())
        for layer in network.layers(self.decay):
            layer[:, -1] = 0
        self.history: list[float] = []
        self.kept_epoch, self.lowest = 0, np.inf
        self.finished = self.diverged = False

    def objective(self, weights: Floats, inputs: Floats, targets: Floats) -> tuple[float, Floats]:
        loss, gradient = self.network.backward(weights, inputs, targets)
        pull = self.decay * weights
        return loss + 0.5 * float(pull @ weights), gradient + pull

    def losses(self, weights: Floats) -> dict[str, float]:
        losses = {"Training loss": self.network.backward(weights, *self.learned)[0]}
        if self.held:
            losses["Validation loss"] = self.network.backward(weights, *self.held)[0]
        return losses

    def run(self, watch: Callable[[int, Floats], None] = lambda epoch, weights: None) -> None:
        def record(weights: Floats, objective: float) -> None:
            watch(len(self.history), weights)
            self._record(weights, objective)

        record(self.weights, self.objective(self.weights, *self.learned)[0])
        (self._lbfgs if self.params.optimiser == "lbfgs" else self._descend)(record)

    def _record(self, weights: Floats, objective: float) -> None:
        epoch = len(self.history)
        self.history.append(objective)
        if self.params.early_stopping and self.held:
            loss = self.network.backward(weights, *self.held)[0]
            if loss >= self.lowest:
                self.finished = epoch - self.kept_epoch >= PATIENCE
                return
            self.lowest = loss
        self.weights, self.kept_epoch = weights, epoch

    @property
    def settled(self) -> bool:
        recent = self.history[-WINDOW - 1 :]
        # A loss that tends to zero never settles relative to itself, hence the share of the first.
        scale = recent[-1] + 0.01 * self.history[0]
        return len(recent) > WINDOW and recent[0] - min(recent) < TOLERANCE * scale

    def _lbfgs(self, record: Callable[[Floats, float], None]) -> None:
        from scipy.optimize import minimize

        def after_epoch(intermediate_result: Any) -> None:
            record(intermediate_result.x.copy(), intermediate_result.fun)
            if self.finished or self.settled:
                raise StopIteration

        epochs = self.params.epochs
        options = {"maxiter": epochs, "maxfun": 50 * epochs, "ftol": 0, "gtol": 1e-9}
        minimize(
            self.objective,
            self.weights,
            self.learned,
            "L-BFGS-B",
            jac=True,
            callback=after_epoch,
            options=options,
        )
        self.finished |= len(self.history) <= epochs

    @np.errstate(over="ignore", invalid="ignore")
    def _descend(self, record: Callable[[Floats, float], None]) -> None:
        """w ← w − η ∇. It runs all its epochs, since a slow start looks just like the end."""
        weights, size = self.weights, self.params.batch_size
        for _ in range(self.params.epochs):
            order = self.rng.permutation(self.learned[0].shape[1])
            for at in range(0, len(order), size):
                batch = (table.take(order[at : at + size], axis=1) for table in self.learned)
                weights = weights - self.params.learning_rate * self.objective(weights, *batch)[1]
            objective = self.objective(weights, *self.learned)[0]
            self.diverged = not objective < DIVERGED
            if self.diverged:
                return
            record(weights, objective)
            if self.finished:
                return


def _hold_back(y: Ints, share: float, rng: np.random.Generator) -> Bools:
    """A random `share` of each class, rounded down so that each keeps a point to learn from."""
    held = np.zeros(len(y), bool)
    for c, count in enumerate(np.bincount(y) if share else ()):
        held[rng.choice(np.flatnonzero(y == c), int(share * count), replace=False)] = True
    return held
