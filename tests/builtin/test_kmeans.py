import numpy as np
import pytest
from sklearn.cluster import KMeans

from workbench.api import Handles
from workbench_builtin.shared import seeding, tables


def test_it_finds_the_iris_optimum_whatever_the_seed(fit, iris):
    errors = [fit(f"kmeans:scale=none,seed={seed}", iris[0]).stats["sse"] for seed in range(40)]
    assert errors == pytest.approx([78.8514] * 40, abs=1e-3)


def test_placed_starts_lead_where_scikit_learn_goes(fit, blobs):
    X, starts = blobs[0] * 100, [[0, 0], [50, 10], [100, 100]]
    fitted = fit(f"kmeans:init=manual,starts={starts},scale=uniform", X)
    peer = KMeans(3, init=np.array(starts), n_init=1, tol=0).fit(X)
    assert fitted.pipeline.inverse(fitted.model.centres) == pytest.approx(peer.cluster_centers_)
    [handles] = [mark for mark in fitted.model.marks() if isinstance(mark, Handles)]
    assert fitted.pipeline.inverse(handles.X) == pytest.approx(np.array(starts))


@pytest.mark.parametrize(
    "starts", ["[]", "[[1,1]]", "[[1,2,3]]", "[[0,0],[0,0],[1e6,0]]", "[[0,0],[1,1],[2,2],[3,3]]"]
)
def test_any_starts_give_k_clusters_and_an_error_that_never_rises(fit, blobs, starts):
    fitted = fit(f"kmeans:init=manual,starts={starts}", blobs[0])
    errors = [step.objective["SSE"] for step in fitted.model.steps()]
    assert set(fitted.labels) == {0, 1, 2}
    assert np.diff(errors).max() <= 1e-9 and errors[-1] == fitted.stats["sse"]


@pytest.mark.parametrize("name", ["kmeans", "fuzzy", "gmm"])
def test_sampled_trials_and_small_blocks_find_the_same_clusters(fit, iris, monkeypatch, name):
    expected = fit(f"{name}:k=2", iris[0]).labels
    monkeypatch.setattr(seeding, "AUDITION_ROWS", 60)
    monkeypatch.setattr(seeding, "BATCH_CELLS", 1)
    monkeypatch.setattr(tables, "BATCH_CELLS", 1)
    assert (fit(f"{name}:k=2", iris[0]).labels == expected).all()
