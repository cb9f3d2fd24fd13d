import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from workbench_builtin.dendrogram.building import divide

LINKAGES = ["single", "complete", "average", "centroid", "ward"]


@pytest.mark.parametrize(
    "method, metric, scipy_metric",
    [(method, "euclidean", "euclidean") for method in LINKAGES]
    + [("average", "manhattan", "cityblock")],
)
def test_agglomerative_matches_scipy(fit, blobs, method, metric, scipy_metric):
    fitted = fit(f"agglomerative:k=4,linkage={method},metric={metric},scale=none", blobs[0])
    merges = linkage(blobs[0], method, scipy_metric)
    assert fitted.model.heights == pytest.approx(np.sort(merges[:, 2]))
    assert adjusted_rand_score(fitted.labels, fcluster(merges, 4, "maxclust")) == 1


def test_diana_on_five_points_worked_by_the_rule():
    # Each row of D is a point, at Chebyshev distances D.
    D = [[0, 2, 6, 10, 9], [2, 0, 5, 9, 8], [6, 5, 0, 4, 5], [10, 9, 4, 0, 3], [9, 8, 5, 3, 0]]
    tree = divide(np.array(D, float), "chebyshev")
    assert list(tree.heights) == [2, 3, 5, 10]
    assert adjusted_rand_score(tree.clusters(3)[:5], [0, 0, 1, 2, 2]) == 1


def plain_diana(D, k):
    clusters = [list(range(len(D)))]
    while len(clusters) < k:
        rest, splinter = max(clusters, key=lambda c: D[np.ix_(c, c)].max()), []
        while len(rest) > 1:
            gains = D[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
            if splinter:
                gains -= D[np.ix_(rest, splinter)].mean(axis=1)
            if gains.max() <= 0:
                break
            splinter.append(rest.pop(gains.argmax()))
        clusters.append(splinter)
    return [next(i for i, c in enumerate(clusters) if row in c) for row in range(len(D))]


@pytest.mark.parametrize("k", [2, 7, 60])
def test_divisive_matches_the_rule_written_plainly(fit, blobs, k):
    expected = plain_diana(cdist(blobs[0], blobs[0]), k)
    assert adjusted_rand_score(fit(f"divisive:k={k},scale=none", blobs[0]).labels, expected) == 1


@pytest.mark.parametrize("spec", [f"agglomerative:linkage={m}," for m in LINKAGES] + ["divisive:"])
def test_ties_still_give_exactly_k(fit, spec):
    grid = np.indices((4, 4)).reshape(2, -1).T
    assert [fit(f"{spec}k={k}", grid).labels.max() + 1 for k in range(1, 17)] == list(range(1, 17))


@pytest.mark.parametrize("name", ["agglomerative", "divisive"])
def test_a_deep_tree_needs_no_recursion(fit, name):
    fitted = fit(f"{name}:k=2", [[0, 0]] * 1500 + [[1, 1]])
    assert list(np.bincount(fitted.labels)) == [1500, 1]
    assert sorted(fitted.model.marks()[0].data["order"]) == list(range(1501))


@pytest.mark.parametrize(
    "name, counts, heights",
    [("agglomerative:linkage=single,", [4, 3, 2], [0, 1, 2]), ("divisive:", [1, 2], [7, 7])],
)
def test_each_step_merges_or_splits_once(fit, name, counts, heights):
    steps = list(fit(f"{name}k=2,scale=none", [0, 1, 3, 7]).model.steps())
    assert [len(set(step.model.labels)) for step in steps] == counts
    assert [step.objective["Height"] for step in steps] == heights
