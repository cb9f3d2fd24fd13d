"""The multi-layer perceptron: P(class | x) = softmax(W₂ F(W₁ x + b₁) + b₂), or deeper."""

import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Hyperplane,
    Mark,
    Section,
    Step,
    Tensor,
    TrainingSet,
    hookimpl,
)
from workbench_builtin.mlp.network import Network
from workbench_builtin.mlp.params import MlpParams
from workbench_builtin.mlp.summary import Summary
from workbench_builtin.mlp.training import Trainer, default_decay
from workbench_builtin.mlp.working import layer_workings
from workbench_builtin.shared.rules import Probabilistic
from workbench_builtin.shared.tables import FAR, blockwise, columns, middle, variances
from workbench_builtin.shared.wording import unconverged

MOST_LINES = 20
DRAFT_EPOCHS = 8
# A replay keeps the weights of fewer epochs if all of them would be more numbers than this.
REPLAY_CELLS = 10_000_000


class Net(Probabilistic):
    """The network of a `fit`, with any weights. Inputs are (x − origin) / unit."""

    def __init__(self, fit: "Mlp", weights: Floats) -> None:
        super().__init__(fit.training)
        self.network: Network = fit.network
        self.origin: Floats = fit.origin
        self.layers = self.network.layers(weights.copy())
        self.layers[0][:, :-1] /= fit.unit
        own, fitted = map(self.network.layers, (weights, fit.weights))
        self._summary = Summary(fit.given, self.network, own, self.origin, fit.unit, fitted)

    def summary(self) -> list[Section]:
        return self._summary.sections()

    def forward(self, X: Floats) -> tuple[list[Floats], Floats]:
        return self.network.forward(self.layers, columns(X, self.origin))

    def discriminants(self, X: Floats) -> Floats:
        return blockwise(lambda rows: self.forward(rows)[1], X, self.network.units)

    def graph(self, X: Tensor) -> Tensor:
        F: Any = self.network.activation.F
        h, (*hidden, top) = X - self.origin, self.layers
        for W in hidden:
            h = F(h @ W[:, :-1].T + W[:, -1])
        return (h @ top[:, :-1].T + top[:, -1]).softmax()

    def marks(self) -> list[Mark]:
        """Where each first-layer unit's sum is zero, for the units that count for most."""
        first, second = self.layers[:2]
        strength = np.linalg.norm(first[:, :-1], axis=1) * np.linalg.norm(second[:, :-1], axis=0)
        strongest = np.argsort(-strength)[:MOST_LINES]
        return [
            Hyperplane(w[:-1], w[-1] - w[:-1] @ self.origin, style="faint")
            for w in first[strongest[strength[strongest] > 1e-3 * strength.max()]]
        ]

    def explain(self, x: Floats) -> Explanation:
        feeds, sums = self.forward(x[None].clip(-FAR, FAR))
        # The first layer's biases are for inputs measured from `origin`, and are shown without it.
        first = self.layers[0].copy()
        first[:, -1] -= first[:, :-1] @ self.origin
        inputs = [np.append(x.clip(-FAR, FAR), 1), *(each[:, 0] for each in feeds[1:])]
        layers = [first, *self.layers[1:]]
        return self.explain_by_class(
            x,
            "A class's sum is its bias plus its weight × each activation. Its posterior is "
            "exp(sum), as a share of the total.",
            {
                "Bias": layers[-1][:, -1],
                "Sum": sums[:, 0],
                "Posterior": self.predict_proba(x[None])[0],
            },
            workings=layer_workings(self.training, layers, inputs, self.network.activation_name),
            is_scaled=True,
        )


class Mlp(Net):
    def __init__(self, training: TrainingSet, params: MlpParams) -> None:
        self.given, training = training, training.in_order()
        X, self.params = training.X, params
        given = params.weight_decay
        self.decay = default_decay(X, training.y) if given is None else given
        sizes = [X.shape[1], *params.hidden_sizes, training.n_classes]
        self.training, self.network = training, Network(sizes, params.activation, params.loss)
        # Raw values such as hertz would saturate every unit from the start.
        self.origin, self.unit = middle(X), float(np.sqrt(variances(X).mean())) or 1.0
        trainer = self._trainer()
        trainer.run()
        self.weights = trainer.weights
        super().__init__(self, self.weights)
        epochs = len(trainer.history) - 1
        self.stats = {"iterations": epochs, "objective": trainer.history[trainer.kept_epoch]}
        self.stats["weight_decay"], self.notices = self.decay, []
        self.in_use = {"weight_decay": self.decay, "validation": trainer.validation_share}
        if trainer.diverged:
            self.notices.append("The weights grew and did not converge. Lower the learning rate.")
        elif not (trainer.finished or trainer.settled):
            self.notices.append(unconverged("The network", epochs, "epoch"))
        if trainer.lacks_validation:
            self.notices.append("No points are held back, so there is no validation loss.")
        self.is_done = trainer.settled and params.optimiser == "lbfgs" and not params.early_stopping

    @property
    def draft(self) -> Callable[[TrainingSet], "Mlp"] | None:
        # Going on from a run that was cut short would show a better network than was asked for.
        return self._draft if self.is_done else None

    def _draft(self, training: TrainingSet) -> "Mlp":
        moved = copy.copy(self)
        moved.given = moved.training = training
        moved.params = self.params.model_copy(update={"epochs": DRAFT_EPOCHS})
        trainer = moved._trainer()
        trainer.weights = self.weights
        trainer.run()
        moved.weights = trainer.weights
        Net.__init__(moved, moved, moved.weights)
        return moved

    def _trainer(self) -> Trainer:
        training = self.training
        inputs = columns(training.X, self.origin)
        inputs[:-1] /= self.unit
        return Trainer(self.network, inputs, training.y, self.params, self.decay, training.seed)

    def steps(self) -> Iterator[Step]:
        # SciPy's optimiser calls back and cannot be paused, so the run comes before the steps.
        trainer, epochs = self._trainer(), int(self.stats["iterations"])
        stride = epochs * len(trainer.weights) // REPLAY_CELLS + 1
        kept: dict[int, Floats] = {}

        def keep(epoch: int, weights: Floats) -> None:
            if epoch % stride == 0 or epoch == epochs:
                kept[epoch] = weights

        trainer.run(keep)
        for epoch, weights in kept.items():
            net = Net(self, weights)
            losses = trainer.losses(weights)
            figures = ", ".join(f"{name.lower()} {loss:.4g}" for name, loss in losses.items())
            note = f"{f'Epoch {epoch:,}' if epoch else 'Random weights'}: {figures}."
            yield Step(self if epoch == trainer.kept_epoch else net, note, losses)
        if trainer.kept_epoch < epochs:
            note = f"Back to epoch {trainer.kept_epoch:,}, where the validation loss was lowest."
            yield Step(self, note, trainer.losses(trainer.weights))


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="mlp",
            name="MLP",
            family="Networks",
            summary="A neural network, trained by back-propagation.",
            kind="classifier",
            fit=Mlp,
            params=MlpParams,
            help="A multi-layer perceptron passes weighted sums of the features through hidden "
            "units, each a ramp or a soft step at a line, and weighs those to give each class's "
            "posterior. Back-propagation finds how the loss depends on every weight, and training "
            "follows that slope. More units and epochs fit more closely, and can overtrain.",
        )
    ]
