"""The Model tab's numbers against hand calculation. Features differ in size, and are scaled."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.linear_model import LogisticRegression

from workbench.api import Chart, Contours, Ellipse, Handles, Table

# Class a: μ = (100, 2), Σ = SIGMA_A. Class b: μ = (200, 5), Σ = diag(400, 1).
A = [[80, 0], [90, 3], [110, 1], [120, 4]]
B = [[180, 4], [220, 4], [180, 6], [220, 6]] * 3
X, Y = np.array(A + B, float), ["a"] * 4 + ["b"] * 12
SIGMA_A = np.array([[250, 15], [15, 2.5]])


def near(expected):
    """The models add a ridge of a millionth of each feature's variance."""
    return pytest.approx(np.array(expected, float), rel=2e-4, abs=1e-4)


def part(parts, title):
    (found,) = (p for p in parts if isinstance(p, Table | Chart) and p.title.startswith(title))
    return found


def numbers(parts, title):
    rows = part(parts, title).rows
    return np.array([[c for c in row.cells if not isinstance(c, str)] for row in rows], float)


def test_gaussians_have_the_priors_means_and_covariances_of_the_data(fit):
    qda = fit("qda:shrinkage=0", X, Y).summary()["Gaussians"]
    assert numbers(qda, "Prior") == near([[0.25, 100, 2], [0.75, 200, 5]])
    assert numbers(qda, "Covariance") == near([*SIGMA_A, [400, 0], [0, 1]])
    assert [row.cells[0] for row in part(qda, "Covariance").rows] == ["a", "a", "b", "b"]
    lda = fit("lda:priors=equal", X, Y).summary()["Gaussians"]
    assert numbers(lda, "Prior")[:, 0] == near([0.5, 0.5])
    assert numbers(lda, "Covariance") == near(SIGMA_A / 4 + np.diag([300, 0.75]))
    naive = fit("bayes", X, Y).summary()["Gaussians"]
    assert numbers(naive, "Covariance")[:2] == near([[250, 0], [0, 2.5]])
    nearest = fit("nearest-mean", X, Y).summary()["Gaussians"]
    assert numbers(nearest, "Prior") == near([[0.5, 100, 2], [0.5, 200, 5]])


def test_eigenvectors_are_in_the_datas_units(fit):
    table = numbers(fit("qda:shrinkage=0", X, Y).summary()["Eigenvectors"], "Eigenvalues")
    gap = np.hypot((250 - 2.5) / 2, 15)
    assert table[:, 0] == near([126.25 + gap, 126.25 - gap, 400, 1])
    vectors = table[:2, 2:]
    assert vectors.T * table[:2, 0] @ vectors == near(SIGMA_A)


@pytest.mark.parametrize("spec", ["qda:shrinkage=0", "lda"])
def test_whitening_makes_mahalanobis_distance_plain(fit, spec):
    parts = fit(spec, X, Y).summary([[160, 8]])["Whitened"]
    pooled = SIGMA_A / 4 + np.diag([300, 0.75])
    sigmas = [pooled] * 2 if spec == "lda" else [SIGMA_A, np.diag([400, 1])]
    offsets = np.array([[60, 6], [-40, 3]])
    expected = [np.sqrt(d @ np.linalg.solve(s, d)) for d, s in zip(offsets, sigmas, strict=True)]
    assert numbers(parts, "The probe").ravel() == near(expected)
    series = part(parts, "Whitened").series
    spokes = [np.hypot(*np.diff([s.x, s.y]).ravel()) for s in series if s.line == "dashed"]
    assert spokes == near(expected)
    clouds = [np.c_[s.x - s.x.mean(), s.y - s.y.mean()] for s in series if s.marker == "speck"]
    assert np.cov(np.vstack(clouds).T, bias=True) == near(np.eye(2))


def test_marginals_and_the_slice(fit):
    summary = fit("qda:shrinkage=0", X, Y).summary([[120, 0]])
    curve = summary["Marginals"][1].series[0]
    assert curve.y == pytest.approx(0.25 * norm.pdf(curve.x, 100, 250**0.5), abs=1e-6)
    sliced = [2 + 15 / 250 * 20, (2.5 - 15**2 / 250) ** 0.5]
    assert numbers(summary["Conditional slice"], "In the slice") == near([sliced, [5, 1]])


def test_a_mixtures_slice_is_its_density_along_the_line(fit, blobs):
    model = fit("gmm-bayes", blobs[0] * [100, 1], blobs[1])
    curve = part(model.summary([[150, 0]])["Conditional slice"], "p(").series[2]
    along = np.exp(model.log_densities(np.c_[0 * curve.x + 150, curve.x])[:, 2])
    assert curve.y == pytest.approx(along / np.trapezoid(along, curve.x), abs=2e-3)


def test_map_is_maximum_likelihood_with_ten_imaginary_points(fit):
    parts = fit("qda", X, Y).summary()["ML and MAP"]
    m, s = X[:, 0].mean(), X[:, 0].std()
    padded = np.append(X[:4, 0], [m - s, m + s] * 5)
    assert numbers(parts, "Estimates")[:2] == near(
        [[4, 100, 250**0.5], [4, padded.mean(), padded.std()]]
    )
    ml, map_ = part(parts, "Mean of").series[:2]
    assert ml.y == near([80, 85, 280 / 3, 100]) and map_.y[0] == near((80 + 10 * m) / 11)


@pytest.mark.parametrize("spec", ["histogram", "parzen"])
def test_one_features_curves_are_the_models_densities(fit, spec):
    model = fit(f"bayes:density={spec}", X[:, :1], Y)
    curve = part(model.summary()["Densities"], "p(").series[1]
    x, y = curve.x, curve.y
    if spec == "histogram":
        x, y = (x[1:-1:2] + x[2::2]) / 2, y[1:-1:2]
    assert y == pytest.approx(0.75 * np.exp(model.log_densities(x[:, None])[:, 1]))


def test_naive_bayes_lists_its_smoothed_shares(fit):
    table = np.c_[X[:, 0], np.arange(16) > 2]
    parts = fit("bayes", table, Y).summary()["Likelihoods"]
    assert "0s and 1s" in parts[0]
    assert numbers(parts, "P(") == near([[2 / 6, 13 / 14]])
    assert numbers(parts, "A Gaussian") == near([[100, 200], [250**0.5, 20]])


def test_logistic_weights_are_per_unit(fit):
    peer = LogisticRegression(tol=1e-8).fit((X - X.mean(axis=0)) / X.std(axis=0), Y)
    w = peer.coef_[0] / X.std(axis=0)
    weights = numbers(fit("logreg", X, Y).summary()["Weights"], "Weight for").ravel()
    assert weights == pytest.approx([peer.intercept_[0] - w @ X.mean(axis=0), *w], rel=1e-3)


def test_centres_and_memberships_follow_the_clusters_numbers(fit):
    for seed in range(3):
        table = numbers(fit(f"kmeans:k=2,seed={seed},scale=uniform", X).summary()["Centres"], "C")
        assert table == near([[4, 100, 2, 1010], [12, 200, 5, 4812]])
        summary = fit(f"fuzzy:k=2,seed={seed},scale=uniform", X).summary()
        pull = 1 / ((X[:, None] - numbers(summary["Centres"], "C")[:, 1:3]) ** 2).sum(axis=2)
        shares = pull / pull.sum(axis=1, keepdims=True)
        assert numbers(summary["Memberships"], "M") == near(np.c_[X, shares])


def test_the_ensemble_and_knn_say_what_they_hold(fit):
    members = numbers(fit("ensemble:members=lda+knn", X, Y).summary()["Weights"], "Members")
    assert members[:, 0] == near([0.5, 0.5])
    assert numbers(fit("knn", X, Y).summary()["Stored rows"], "Scaling")[:, 0] == near(X.std(0))


def test_a_pipeline_is_owned_up_to(fit, iris):
    assert "projected onto 2 axes" in fit("lda:pca=2", *iris).summary()["Gaussians"][0]
    note, _, means, *_ = fit("lda:select=1", *iris).summary()["Gaussians"]
    assert f"only “{means.headings[2].name}”" in note


def test_e_changes_only_the_shares_and_m_only_the_gaussians(fit, blobs):
    starts = [[0, 0], [50, 10], [100, 100]]
    fitted = fit(f"gmm:init=manual,starts={starts},max_iterations=2", data := blobs[0] * 100)
    start, m, e = (step.model for step in list(fitted.model.steps())[:3])
    Z, to_data = fitted.pipeline(data), fitted.pipeline.inverse
    assert to_data(start.centres) == near(starts)
    terms = np.transpose([multivariate_normal(s, 0.4 * data.var(axis=0)).pdf(data) for s in starts])
    r = terms / terms.sum(axis=1, keepdims=True)
    assert start.memberships(Z) == near(r) and m.memberships(Z) == near(r)
    assert to_data(m.centres) == near(r.T @ data / r.sum(axis=0)[:, None])
    assert (e.centres == m.centres).all() and np.abs(e.memberships(Z) - r).max() > 0.1
    assert [mark.mean for mark in m.marks() if isinstance(mark, Ellipse)] == near(m.centres)
    (handles,) = (mark for mark in fitted.model.marks() if isinstance(mark, Handles))
    assert to_data(handles.X) == near(starts)


def test_a_mixtures_summary_gives_its_likelihood_and_contours(fit, blobs):
    fitted = fit("gmm:k=2", data := blobs[0] * [100, 1])
    summary = fitted.summary()
    heads, sigmas = numbers(summary["Gaussians"], "Weight"), numbers(summary["Gaussians"], "Cov")

    def density(points):
        each = zip(heads, sigmas.reshape(2, 2, 2), strict=True)
        return sum(head[0] * multivariate_normal(head[1:], s).pdf(points) for head, s in each)

    assert part(summary["EM"], "Log").series[0].y[-1] == near(np.log(density(data)).sum())
    lines = part(summary["EM"], "The mixture").series[0]
    first = density(np.c_[lines.x, lines.y][1 : np.flatnonzero(np.isnan(lines.x))[1]])
    assert first == pytest.approx(first.mean(), rel=0.03)
    (contours,) = (mark for mark in fitted.model.marks() if isinstance(mark, Contours))
    assert np.ptp(contours.function(fitted.pipeline(data)) - np.log(density(data))) < 1e-6


@pytest.mark.parametrize("name, sign", [("kmeans", -1), ("gmm", 1)])
def test_a_poor_start_has_further_to_go(fit, blobs, name, sign):
    poor, usual = (fit(f"{name}:k=4{more}", blobs[0]).model for more in (",init=poor", ""))
    poor, usual = ([sign * sum(s.objective.values()) for s in m.steps()] for m in (poor, usual))
    assert poor[0] < usual[0] - 100 and np.diff(poor).min() > -1e-7


@pytest.mark.parametrize(
    ("scale", "stretch", "is_equal"),
    [("uniform", 10, True), ("standard", 10, False), ("none", 0.01, False)],
)
def test_ellipses_keep_their_shape_when_the_features_share_a_unit(fit, scale, stretch, is_equal):
    summary = fit(f"qda:scale={scale}", X * [1, stretch], Y).summary()
    assert part(summary["Gaussians"], "Two standard").equal_scales is is_equal
    assert part(summary["Whitened"], "As measured").equal_scales is is_equal


def test_a_mean_or_covariance_of_zero_is_shown_as_zero(fit):
    rows = [[x, y] for x in (-0.3, 0.1, 0.2) for y in (0.1, 0.7)] + [[1.1, 2], [2.3, 1], [3, 4]]
    parts = fit("qda:shrinkage=0", rows, ["a"] * 6 + ["b"] * 3).summary()["Gaussians"]
    assert numbers(parts, "Prior")[0, 1] == 0 and numbers(parts, "Covariance")[0, 1] == 0
