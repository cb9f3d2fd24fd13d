import numpy as np
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import workbench
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column


def test_naive_bayes_matches_scikit_learn(fit, wine):
    expected = GaussianNB(var_smoothing=0).fit(*wine).predict_proba(wine[0])
    assert fit("bayes", *wine).predict_proba(wine[0]) == pytest.approx(expected, abs=1e-4)


def test_the_histogram_matches_numpy(fit, blobs):
    X, y = blobs
    fitted = fit("bayes:density=histogram,bins=5,smoothing=0", X, y)
    overhang = 0.0005 * np.ptp(X, axis=0)
    limits = np.column_stack([X.min(axis=0) - overhang, X.max(axis=0) + overhang])
    expected, edges = np.histogramdd(X[y == 2], 5, limits, density=True)
    centres = np.stack(np.meshgrid(*[(e[1:] + e[:-1]) / 2 for e in edges], indexing="ij"), axis=-1)
    densities = np.exp(fitted.log_densities(centres.reshape(-1, 2))[:, 2])
    assert densities == pytest.approx(expected.ravel())
    [hatch] = fitted.model.marks()
    empty = hatch.function(fitted.pipeline(centres.reshape(-1, 2)))
    assert (empty == (np.histogramdd(X, 5, limits)[0].ravel() == 0)).all()


def test_the_priors_decide_in_an_empty_cell(fit, blobs):
    fitted = fit("bayes:density=histogram", *blobs)
    assert fitted.predict_proba([[50, 50]])[0] == pytest.approx(np.bincount(blobs[1]) / 110)


def test_cells_stay_apart_with_many_features(fit):
    X, y = np.eye(100), np.arange(100) % 3
    assert (fit("bayes:density=histogram,bins=2", X, y).predict(X) == y).all()


@pytest.mark.parametrize("width", [0.4, 0.02, 1e-4])
def test_parzen_is_the_mean_of_gaussians(fit, blobs, around, width):
    (X, y), points = blobs, around(blobs[0])
    terms = norm.logpdf(points[:, None], X, width).sum(axis=2)
    joint = np.column_stack([np.logaddexp.reduce(terms[:, y == c], axis=1) for c in range(4)])
    fitted = fit(f"bayes:density=parzen,width={width},scale=none", X, y)
    assert fitted.log_densities(points) == pytest.approx(joint - np.log(np.bincount(y)))
    assert (fitted.predict(points) == joint.argmax(axis=1)).all()


def test_the_explanation_multiplies_out_in_the_datas_units(fit):
    fitted = fit("bayes", [160, 170, 170, 190, 170, 190], [0, 0, 1, 1, 1, 1])
    explanation = fitted.model.explain(fitted.pipeline(np.array([[172.0]]))[0])
    cells = {
        r.group: dict(zip(explanation.columns, r.cells, strict=True)) for r in explanation.rows
    }
    joint = norm.pdf(172, [165, 180], [5, 10]) * [1 / 3, 2 / 3]
    assert cells[0]["Mahalanobis distance"] == pytest.approx(7 / 5, rel=1e-4)
    assert cells[1]["Prior × likelihood"] == pytest.approx(joint[1], rel=1e-4)
    assert cells[1]["Posterior"] == pytest.approx(joint[1] / joint.sum(), rel=1e-4)


@pytest.mark.parametrize("scale", ["standard", "uniform"])
def test_naive_bayes_counts_categories_as_scikit_learn_does(scale):
    rng, y = np.random.default_rng(0), np.arange(90) % 3
    number, codes = rng.normal(y)[:, None], rng.binomial([1, 3], 0.2 + 0.2 * y[:, None])
    data = Dataset.from_arrays(np.column_stack([number, codes[:, 0]]), y)
    data = with_column(data, Column.of_texts("grade", ["abcd"[code] for code in codes[:, 1]]))
    expected = GaussianNB(var_smoothing=0).fit(number, y).predict_joint_log_proba(number)
    expected += CategoricalNB().fit(codes, y).predict_joint_log_proba(codes) + 2 * np.log(3)
    fitted = workbench.fit(f"bayes:scale={scale}", data)
    assert fitted.log_densities(fitted.encode(data)) == pytest.approx(expected, abs=1e-3)
    explanation = fitted.model.explain(fitted.model.training.X[0])
    cells = dict(zip(explanation.columns, explanation.rows[0].cells, strict=True))
    product = cells["From categories"] * cells["From numbers"]
    assert product == pytest.approx(cells["Relative likelihood"])


def test_a_naive_gaussian_is_no_narrower_than_the_resolution(fit):
    ratings, y = [3] * 49 + [4] + [1, 2, 3, 4, 5] * 10, [0] * 50 + [1] * 50
    peak = fit("bayes", ratings, y).log_densities(np.array([[3.02]]))[0, 0]
    assert np.exp(peak) == pytest.approx(1)
