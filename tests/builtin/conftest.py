import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine, make_moons

import workbench


@pytest.fixture(scope="session")
def fit():
    def fit(spec, X, y=None, **options):
        return workbench.fit(spec, workbench.Dataset.from_arrays(X, y, **options))

    return fit


@pytest.fixture(scope="session")
def iris():
    return load_iris(return_X_y=True)


@pytest.fixture(scope="session")
def wine():
    return load_wine(return_X_y=True)


@pytest.fixture(scope="session")
def moons():
    return make_moons(120, noise=0.25, random_state=0)


@pytest.fixture(scope="session")
def blobs():
    """Four overlapping classes of unequal size and shape."""
    rng = np.random.default_rng(0)
    y = np.repeat(range(4), [15, 25, 30, 40])
    centres = np.array([[0, 0], [3, 0], [0, 3], [3, 3]])
    return centres[y] + rng.normal(size=(len(y), 2)) * rng.uniform(0.5, 1.2, (4, 2))[y], y


@pytest.fixture(scope="session")
def around():
    """Random points in and beside the box that holds some rows."""

    def around(X, count=400):
        low, span = X.min(axis=0), np.ptp(X, axis=0)
        return low + span * np.random.default_rng(1).uniform(-0.2, 1.2, (count, X.shape[1]))

    return around
