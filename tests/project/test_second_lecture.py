"""What lessons 12 to 20 claim, checked by doing what their words say."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

from tests.project.course import bend, column, is_enclosed, lesson, patches
from workbench.api import row_order
from workbench.data.edits import remove_rows
from workbench.evaluation.known_truth import population_of


def test_building_a_classifier():
    plain, costly, doubtful, noisy, sizes, ratio = lesson("features")
    before, after = (np.array(each.score().confusion) for each in (plain, costly))
    assert plain.data.classes == ("u", "o", "a") and before[0, 2] == before[2, 0] == 0
    costs = 1 - np.eye(3)
    costs[1] *= 5
    assert after[1, 1] > before[1, 1] and costly.error() > plain.error()
    assert (after * costs).sum() < (before * costs).sum()
    assert (costly.regions() == 1).sum() > 1.15 * (plain.regions() == 1).sum()
    assert costly.accepts((2 * costs[1, 0] + 10 * costs[0, 1]) / 100)
    sureness = plain.fit().probabilities(plain.rows).max(axis=1)
    assert np.array_equal(doubtful.shown().row_groups < 0, sureness < 0.9)
    assert doubtful.error() < plain.error() / 2

    assert noisy.error("all") > 2 * noisy.error("two")
    assert 0.28 < sizes.error() < 1 / 3 and ratio.error() < 0.02
    assert ratio.rows[:, 0] == pytest.approx(sizes.rows[:, 1] / sizes.rows[:, 0])


def test_the_nearest_mean():
    both, linear, millimetres, scaling = lesson("nearest-mean")
    assert len(both.data) == 160 and patches(both.regions("near")) > patches(both.regions()) == 2
    first, second = (linear.rows[linear.data.codes == code].mean(axis=0) for code in (0, 1))
    side = (linear.rows - (first + second) / 2) @ (second - first) > 0
    assert np.array_equal(linear.fit().decide(linear.rows), side) and bend(linear.regions()) < 1.5
    along = np.c_[np.linspace(0, 4, 401), np.zeros(401)]
    assert linear.accepts(along[np.abs(np.diff(cdist(along, [[0, 0], [4, 2]]))).argmin(), 0])

    def sideways_travel(step):
        """The share of the pane's width that the boundary crosses."""
        return np.ptp((step.regions() == 0).mean(axis=1))

    assert millimetres.rows == pytest.approx(linear.rows * (10, 1))
    assert sideways_travel(millimetres) < 0.05 and millimetres.error() > 3 * linear.error()
    standard = scaling.set("scale", "standard")
    assert sideways_travel(standard) > 0.5 and standard.error() < millimetres.error() / 3
    assert np.array_equal(standard.wrong(), linear.with_params(scale="standard").wrong())


def test_a_neural_network():
    network, back, early, later, rings = lesson("network")
    assert np.bincount([node.layer for node in network.parts()[-1].nodes]).tolist() == [2, 5, 3]
    assert bend(network.regions()) > 1.5
    hidden = back.tables()[1]
    outputs, slopes = column(hidden, "F"), column(hidden, "F′")
    assert outputs == pytest.approx(expit(column(hidden, "Sum")), abs=1e-5)
    assert slopes == pytest.approx(outputs * (1 - outputs), abs=1e-5)
    assert back.accepts(np.diff(expit(np.log(4) + np.array([0, 1e-8])))[0] / 1e-8)

    assert early.caption.startswith("Epoch 10:") and later.caption.startswith("Epoch 100:")
    assert early.wrong().sum() > 2.5 * later.wrong().sum()
    (loss,) = later.curves()
    assert loss[10] > 2 * loss[-1] and loss[100] < 1.1 * loss[-1]

    assert bend(rings.regions()) < 1.5
    wider = rings.set("hidden", "5")
    assert is_enclosed(wider.regions()) and not wider.wrong().any() and not wider.fit().notices


def supports(step, model=None):
    fitted = step.fit(model)
    return row_order(fitted.pipeline(step.rows))[fitted.model.support]


def test_support_vectors():
    margin, moons, lifted, reach = lesson("support-vectors")
    # With one on each side, they are the closest pair.
    gaps = cdist(*(margin.rows[margin.data.codes == code] for code in (0, 1)))
    assert np.linalg.norm(np.subtract(*margin.rows[supports(margin)])) == pytest.approx(gaps.min())

    assert bend(moons.regions("linear")) < 1.5 and moons.error() < moons.error("linear") / 2
    everywhere = moons.picture().viewport.all_centres()

    def moved(rows, model):
        erased = moons.with_data(remove_rows(moons.data, rows))
        return (erased.fit(model).decide(everywhere) != moons.fit(model).decide(everywhere)).mean()

    ringed = np.union1d(supports(moons, "linear"), supports(moons, "rbf"))
    for model in ("linear", "rbf"):
        assert moved(np.setdiff1d(np.arange(len(moons.data)), ringed), model) < 0.002
        assert moved(supports(moons, model)[:4], model) > 0.01

    def lift(x, y):
        return np.array([x**2, np.sqrt(2) * x * y, y**2])

    assert "√2·x₁x₂" in lifted.parts()[0] and not lifted.wrong().any()
    assert lifted.accepts(lift(1, 2) @ lift(3, 1))

    narrow = reach.set("gamma", 50)
    assert (
        len(supports(reach)) < 0.3 * len(reach.data) < 0.7 * len(reach.data) < len(supports(narrow))
    )
    assert np.bincount(narrow.regions().ravel()).min() < 0.25 * len(everywhere)
    assert narrow.error() > reach.error() + 0.04


def test_priors_and_posteriors():
    joint, conditional, posterior, roads = lesson("posteriors")
    for chart in joint.charts():
        first, second = chart.series[:2]
        assert np.trapezoid(np.minimum(first.y, second.y), first.x) > 4 * joint.error()

    (here,), (further,) = conditional.tables(), conditional.tables((2, 0))
    spreads = [joint.rows[joint.data.codes == code, 1].std() for code in (0, 1)]
    assert (column(here, "SD") < 0.75 * np.array(spreads)).all()
    assert (column(further, "Mean") > column(here, "Mean") + 1).all()

    result = posterior.explained().steps[-1].table
    products = column(result, "Prior") * column(result, "Likelihood")
    assert column(result, "Posterior") == pytest.approx(products / products.sum())
    assert posterior.explained().winner == products.argmax()
    assert posterior.accepts(0.75 * 0.1 / (0.75 * 0.1 + 0.25 * 0.2))
    by_densities, direct = (roads.fit(each).probabilities(roads.rows) for each in ("qda", "direct"))
    assert (by_densities.argmax(axis=1) == direct.argmax(axis=1)).mean() > 0.98
    assert np.abs(by_densities - direct).mean() < 0.05


def test_sources_of_error():
    guess, bayes, moons = lesson("errors")

    def total(step, at=None):
        return step.tables(at)[0].rows[-1].cells[-2:]

    own, least = total(guess)
    assert own > least + 0.1
    assert total(guess.with_params(lines=[{"height": [171]}]))[0] == pytest.approx(least, abs=1e-3)
    assert total(bayes) == pytest.approx([0.16, 0.16], abs=0.005)
    assert min(total(bayes, (height, 0))[0] for height in (168, 174)) > least + 0.01
    # More data or a suppler model could remove only the excess.
    assert bayes.excess() < 0.002 and bayes.question.is_right("Another feature")

    assert moons.excess("qda") > 0.07 and moons.excess("mixtures") < 0.01
    assert moons.with_size(4000).excess("qda") > 0.07
    assert moons.picture("mixtures").excess.mean() < moons.picture("qda").excess.mean() / 4


def test_inside_a_covariance():
    axes, whitened, nearer = lesson("covariance")
    means = np.array([axes.rows[axes.data.codes == code].mean(axis=0) for code in (0, 1)])
    pooled = np.cov((axes.rows - means[axes.data.codes]).T, ddof=0)
    large, small = column(axes.tables()[0], "λ")
    assert [small, large] == pytest.approx(np.linalg.eigvalsh(pooled), rel=1e-3)
    assert large > 5 * small
    assert axes.accepts(np.linalg.eigvalsh(axes.data.truth.sources[0].covariance).max())

    probe = [[whitened.view.probe.x, whitened.view.probe.y]]
    distances = cdist(probe, means, "mahalanobis", VI=np.linalg.inv(pooled))[0]
    assert column(whitened.tables()[0], "Mahalanobis") == pytest.approx(distances, rel=1e-3)
    assert (cdist(probe, means).argmin(), distances.argmin()) == (1, 0)
    assert (nearer.explained("mean").winner, nearer.explained("lda").winner) == (1, 0)


def test_mixtures_and_em():
    both, e_step, m_step, climb, stuck, counts = lesson("em")

    def likelihood(step, model=None):
        return step.fit(model).stats["log_likelihood"]

    assert likelihood(both) > likelihood(both, "one") + 250
    assert e_step.caption.startswith("E:") and m_step.caption.startswith("M:")
    shares = e_step.shown().model.probabilities(e_step.rows)
    table = m_step.tables()[0]
    assert column(table, "Weight") == pytest.approx(shares.mean(axis=0), abs=1e-4)
    assert column(table, "x") == pytest.approx(m_step.rows[:, 0] @ shares / shares.sum(0), abs=1e-3)
    assert m_step.accepts(np.average([0, 2, 6], weights=[1, 0.5, 0.5]))
    (curve,) = climb.curves()
    assert np.diff(curve).min() > -1e-6 and curve[-1] > curve[1] + 250
    assert curve[-1] == pytest.approx(likelihood(both), abs=0.1)

    assert np.bincount(stuck.fit().labels).min() < 10
    assert likelihood(stuck.set("init", "kmeans++")) > likelihood(stuck) + 50
    fits = {k: each.fit() for k, each in counts.swept().items() if k in (1, 2, 3, 4, 7)}
    assert min(fits, key=lambda k: fits[k].stats["bic"]) == len(counts.data.truth.sources) == 3
    assert np.diff([each.stats["log_likelihood"] for each in fits.values()]).min() > 0
    assert len(set(fits[7].labels)) > 5


def test_complexity_and_ensembles():
    long, stopped, small, large, three, combined = lesson("complexity")
    training, validation = long.curves()
    best = validation.argmin()
    assert best < len(training) / 10
    assert training[-1] < training[best] / 5 and validation[-1] > 5 * validation[best]
    assert "lowest" in stopped.caption and patches(stopped.regions()) < patches(long.regions())
    assert stopped.error() < long.error() and stopped.excess() < long.excess() / 2
    # The validation loss is flattered: it is below even that of the training points.
    assert stopped.curves()[1][-1] < stopped.curves()[0][-1] and stopped.question.is_right(
        "Neither"
    )

    few, many = ({k: each.score() for k, each in step.swept().items()} for step in (small, large))
    assert few[30].train_error == 0 and len(large.data) == 10 * len(small.data)
    assert few[2].error == few[3].error < min(s.error for k, s in few.items() if k not in (2, 3))
    assert min(many, key=lambda depth: many[depth].error) == 5
    assert many[5].truth.error < few[2].truth.error - 0.015

    members = "lda", "knn", "cells"
    specs = [str(three.request(each).spec) for each in members]
    assert combined.request().spec.params["members"] == specs
    assert min(map(three.excess, members)) > 0.025 and population_of(three.data).bayes_error > 0.05
    assert combined.excess() < 0.4 * min(map(three.excess, members))
    red = [three.reveal().picture(each).excess.mean() for each in (*members, "ensemble")]
    assert red[3] < min(red[:3])
    for weights in ("learned", "confidence"):
        assert combined.set("weights", weights).excess() < max(map(three.excess, members))
