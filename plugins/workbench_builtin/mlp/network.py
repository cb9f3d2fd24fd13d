"""A feed-forward network and back-propagation.

forward    h = F(W h_below + b) in each hidden layer, and p = softmax(W h_below + b) at the top
backward   δ = ∂loss/∂(W h_below + b),  ∂loss/∂W = δ h_belowᵀ,  δ_below = F′ ⊙ Wᵀ δ
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.api import Floats
from workbench_builtin.shared.tables import CACHE_CELLS, normalise


@dataclass(frozen=True)
class Activation:
    """A function F, its slope in terms of its own output, and a `gain` for the first weights."""

    F: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    gain: float


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda h: 1 - h * h, 1.0),
    # The same function as 1 / (1 + e⁻ᵃ), but it cannot overflow.
    "sigmoid": Activation(lambda a: 0.5 + 0.5 * np.tanh(0.5 * a), lambda h: h * (1 - h), 2.0),
    "relu": Activation(lambda a: np.maximum(a, 0), np.sign, 1.4),
}


class Network:
    """The shape of a network. Its weights are one flat vector, and points are columns."""

    def __init__(self, sizes: Sequence[int], activation: str, loss: str) -> None:
        self.activation_name, self.is_squared = activation, loss == "squared"
        self.shapes = [(above, below + 1) for below, above in itertools.pairwise(sizes)]
        self.ends = list(itertools.accumulate((a * b for a, b in self.shapes), initial=0))
        self.units = sum(sizes)

    @property
    def activation(self) -> Activation:
        """It is held by name, since scikit-learn's users pickle their models."""
        return ACTIVATIONS[self.activation_name]

    def layers(self, weights: Floats) -> list[Floats]:
        """Each layer's W, with b as its last column."""
        spans = zip(self.ends, self.ends[1:], self.shapes, strict=False)
        return [weights[start:end].reshape(shape) for start, end, shape in spans]

    def random_weights(self, rng: np.random.Generator) -> Floats:
        gain = self.activation.gain
        parts = [rng.normal(0, gain / np.sqrt(b), a * b) for a, b in self.shapes]
        return np.concatenate(parts)

    def forward(self, layers: Sequence[Floats], inputs: Floats) -> tuple[list[Floats], Floats]:
        """What feeds each layer, above a line of ones as in `inputs`, and the top layer's sums."""
        feeds = [inputs]
        for W in layers[:-1]:
            h = np.empty((len(W) + 1, inputs.shape[1]), inputs.dtype)
            h[:-1], h[-1] = self.activation.F(W @ feeds[-1]), 1
            feeds.append(h)
        return feeds, layers[-1] @ feeds[-1]

    def backward(self, weights: Floats, inputs: Floats, targets: Floats) -> tuple[float, Floats]:
        """The mean loss against one-hot `targets`, and its gradient, as precise as `inputs`."""
        layers = self.layers(weights.astype(inputs.dtype))
        loss, gradient = 0.0, np.zeros(len(weights))
        slopes, count = self.layers(gradient), inputs.shape[1]
        size = max(CACHE_CELLS // self.units, 256)
        for at in range(0, count, size):
            t = targets[:, at : at + size]
            feeds, sums = self.forward(layers, inputs[:, at : at + size])
            p, log_total = normalise(sums)
            delta = p - t
            if self.is_squared:
                loss += 0.5 * float(np.vdot(delta, delta))
                delta = p * (delta - (p * delta).sum(axis=0))
            else:
                loss += float((log_total - np.einsum("cn,cn->n", t, sums)).sum())
            for depth in reversed(range(len(layers))):
                slopes[depth] += delta @ feeds[depth].T
                if depth:
                    delta = layers[depth][:, :-1].T @ delta
                    delta *= self.activation.slope(feeds[depth][:-1])
        return loss / count, gradient / count
