import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import log_loss

import workbench
from workbench.data.simulation.generators import generate
from workbench.models.transforms import complete_rows
from workbench_builtin.mlp.network import Network


@pytest.mark.parametrize("loss", ["cross-entropy", "squared"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_back_propagation_matches_numeric_gradients(activation, loss):
    rng = np.random.default_rng(0)
    network = Network([2, 5, 4, 3], activation, loss)
    inputs = np.vstack([rng.normal(size=(2, 20)), np.ones(20)])
    targets, weights = np.eye(3)[:, rng.integers(3, size=20)], network.random_weights(rng)
    numeric = approx_fprime(weights, lambda w: network.backward(w, inputs, targets)[0])
    assert network.backward(weights, inputs, targets)[1] == pytest.approx(numeric, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_it_solves_xor(fit, seed):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert list(fit(f"mlp:seed={seed}", X, y).predict(X)) == y


@pytest.mark.parametrize(
    "settings",
    ["", ",optimiser=backprop,activation=sigmoid,loss=squared,learning_rate=2,epochs=100"],
)
def test_it_learns_raw_values_in_the_thousands(fit, iris, settings):
    X, y = iris[0] * 500, iris[1]
    assert (fit(f"mlp:hidden=5,scale=none{settings}", X, y).predict(X) != y).mean() < 0.06


def test_the_plotted_loss_is_the_log_loss(fit, moons):
    fitted = fit("mlp", *moons)
    *_, last = fitted.model.steps()
    expected = log_loss(moons[1], fitted.predict_proba(moons[0]))
    assert last.objective["Training loss"] == pytest.approx(expected, rel=1e-4)


def test_early_stopping_goes_back_to_the_lowest_validation_loss(fit, blobs):
    model = fit("mlp:hidden=30,weight_decay=0,early_stopping=true", *blobs).model
    losses = [step.objective["Validation loss"] for step in model.steps()]
    assert losses[-1] == min(losses) < losses[-2]


def test_weight_decay_shrinks_the_weights(fit, moons):
    light, heavy = (fit(f"mlp:weight_decay={decay}", *moons).model for decay in (0.001, 3))
    assert np.linalg.norm(heavy.layers[1][:, :-1]) < np.linalg.norm(light.layers[1][:, :-1]) / 3


def test_noise_in_a_table_is_not_learned(fit):
    rng, y = np.random.default_rng(0), np.arange(2200) % 2
    X = rng.normal(size=(2200, 20)) + 0.3 * y[:, None]
    ours, free = (fit(spec, X[:200], y[:200]) for spec in ("mlp", "mlp:weight_decay=0.03"))
    losses = [log_loss(y[200:], model.predict_proba(X[200:])) for model in (ours, free)]
    assert losses[0] < losses[1] / 2


@pytest.mark.parametrize("shape", ["spirals", "rings", "xor"])
def test_drawn_shapes_are_learned(shape):
    new = generate(shape, seed=1)
    answers = workbench.fit("mlp", generate(shape)).decide(complete_rows(new))
    assert (answers != new.codes).mean() < 0.06
