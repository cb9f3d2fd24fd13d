"""What lessons 1 to 11 claim, checked by doing what their words say."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist, hamming
from scipy.stats import kstest, norm

import workbench
from tests.project.course import bend, column, is_enclosed, lesson, patches
from workbench.data.simulation.generators import resample
from workbench.data.simulation.mixture import class_log_densities
from workbench.data.simulation.sources import known_truth
from workbench.evaluation.clusters.quality import assess
from workbench.evaluation.variance import sample_errors
from workbench.models.resampling import held_out_rows
from workbench.pictures.drawings import Stroke


def test_salmon_or_sea_bass():
    length, lightness, both, rare, one_fish = lesson("salmon")
    assert length.rows[length.data.codes == 1].mean() > length.rows[length.data.codes == 0].mean()
    assert min(length.error(), length.score().truth.bayes_error) > 0.25
    assert lightness.error() < 0.6 * length.error()
    assert known_truth(lightness.data).features == ("lightness",)  # The source tool needs it.
    drawn = both.with_params(lines=[{"length": [45, 80], "lightness": [58, 38]}]).reveal()
    assert max(drawn.error("guess"), drawn.error("bayes")) < lightness.error() - 0.04

    is_salmon = rare.data.codes == 0
    assert is_salmon.mean() == pytest.approx(0.95, abs=0.01)
    assert (rare.wrong("likelihood") & is_salmon).sum() > 40
    assert rare.picture().thresholds[-1] > rare.picture("likelihood").thresholds[-1] + 6
    assert rare.error() < rare.error("likelihood") / 2
    result = one_fish.explained().steps[-1].table
    assert (column(result, "Likelihood").argmax(), column(result, "Posterior").argmax()) == (1, 0)
    assert one_fish.accepts(4 * 0.05 / (4 * 0.05 + 0.95))


def test_counting_in_cells():
    counting, empty, curse, naive = lesson("cells")
    rows, codes = counting.rows, counting.data.codes
    edges = [np.linspace(each.min(), each.max(), 9) for each in rows.T]
    first, second = (np.histogramdd(rows[codes == code], edges)[0] for code in (0, 1))
    centres = np.stack(np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in edges), indexing="ij"), -1)
    clear = first != second
    assert np.array_equal(counting.fit().decide(centres[clear]), (second > first)[clear])
    assert counting.excess() < 0.05

    assert 0.15 < (first + second == 0).mean() < (np.histogramdd(rows, 30)[0] == 0).mean() - 0.3
    assert empty.set("bins", 30).error() > 2 * empty.error()
    cells = np.histogramdd(curse.rows, 8)[0]
    assert curse.error() > 0.4 and cells.sum() == 300 and curse.accepts(cells.size)
    assert (cells == 1).sum() > 0.8 * len(rows)
    assert naive.excess() < 0.01


def test_the_perceptron():
    start, update, batch, rings, lifted = lesson("perceptron")
    assert "Random" in start.caption and start.wrong().sum() > 5
    assert "for 1 point" in update.caption
    before, z, _, after = (np.array(row.cells[1:]) for row in update.tables()[0].rows)
    assert after == pytest.approx(before + 0.1 * z) and abs(z[-1]) == 1
    assert update.accepts(0.5 + 0.1 * -2)
    (mistakes,) = batch.curves()
    assert len(mistakes) > 10 and np.diff(mistakes).max() <= 0 and mistakes[-1] == 0

    assert "did not converge" in rings.fit().notices[0] and rings.wrong().mean() > 0.25
    assert lifted.parts() and not lifted.wrong().any() and is_enclosed(lifted.regions())


def test_nearest_neighbours():
    vote, metrics, three, samples = lesson("neighbours")
    nearest = np.linalg.norm(vote.rows, axis=1).argsort()[:5]
    votes = np.bincount(vote.data.codes[nearest])
    assert (vote.explained().winner, vote.explained().reason) == (votes.argmax(), "3 of 5 votes")
    for model, order in (("near", 2), ("blocks", 1)):
        strokes = (each for each in metrics.explained(model).drawings if isinstance(each, Stroke))
        (outline,) = (each.positions for each in strokes if each.style == "dashed")
        reach = np.sort(np.linalg.norm(metrics.rows, order, axis=1))[24]
        assert np.linalg.norm(outline, order, axis=1) == pytest.approx(reach)
    assert metrics.accepts(5 * hamming([1, 0, 1, 1, 0], [0, 0, 0, 1, 1]))

    assert not three.wrong("one").any()
    assert patches(three.regions("one")) >= patches(three.regions()) + 4
    for other in ("one", "many"):
        assert three.error() < three.error(other) - 0.04
        assert three.excess() < three.excess(other) / 2
    assert samples.scatter_of_samples("one") > 2 * samples.scatter_of_samples("many")
    assert samples.excess("many") > 0.1


def test_training_and_testing():
    perfect, held, repeated, choosing = lesson("testing")
    assert perfect.score().train_error == 0
    assert perfect.score().truth.error == pytest.approx(0.13, abs=0.005)
    is_held = held_out_rows(held.data, held.document.protocol)
    assert (is_held.sum(), held.wrong().sum(), held.wrong()[is_held].sum()) == (50, 7, 7)
    assert held.error() == 7 / 50 and held.accepts(8 / 50)

    errors = [(each.test, each.true) for each in sample_errors(repeated.request(), range(30))]
    test, true = np.transpose(errors)
    assert test.mean() == pytest.approx(true.mean(), abs=0.01) and test.std() > 3 * true.std()
    assert test.min() < 0.1 and test.max() > 0.2

    scores = {k: each.score() for k, each in choosing.swept().items() if k in (1, 5, 11)}
    assert min(scores, key=lambda k: scores[k].train_error) == 1
    assert min(each.error for each in scores.values()) < scores[1].error - 0.04


def test_the_normal_distribution():
    bell, equal, unequal = lesson("heights")
    truth, heights = bell.data.truth, bell.rows[:, 0]
    tosses = [170 + 2 * (2 * number.bit_count() - 8) for number in range(2**8)]
    places, counts = np.unique(tosses, return_counts=True)
    assert [(*each.mean, each.weight) for each in truth.sources] == [
        *zip(places, counts, strict=True)
    ]
    assert kstest(heights, norm(heights.mean(), heights.std()).cdf).statistic < 0.03
    x = np.linspace(140, 200, 2000)
    logs = class_log_densities(truth, x[:, None])[:, 0]
    spread = np.sqrt(np.trapezoid(np.exp(logs) * (x - 170) ** 2, x))
    assert -np.trapezoid(np.exp(logs) * logs, x) < norm(170, spread).entropy()

    assert equal.picture().thresholds == pytest.approx([171], abs=1)
    assert equal.accepts(
        x[np.abs(np.diff(class_log_densities(equal.data.truth, x[:, None]))).argmin()]
    )
    assert [len(unequal.picture(model).thresholds) for model in ("lda", "qda")] == [1, 2]
    assert list(unequal.fit().predict([[145], [165], [200]])) == ["men", "women", "men"]


def test_linear_against_quadratic():
    typed, both, shrunk = lesson("discriminants")
    *others, slanted = typed.data.truth.sources
    assert slanted.covariance[0][1] == 1.4
    tipped = replace(slanted, covariance=((2, -1.4), (-1.4, 1.4)))
    retyped = typed.with_data(
        resample(typed.data, replace(typed.data.truth, sources=(*others, tipped)))
    )
    tilts = [column(each.tables()[1], "y")[-2] for each in (typed, retyped)]
    assert tilts[0] > 0.5 and tilts[1] < -0.5

    assert bend(both.regions("lda")) < 1.5 and patches(both.regions("lda")) == 3
    assert bend(both.regions()) > 10 and both.error() < both.error("lda") - 0.04
    assert both.accepts(len(slanted.mean) + len(np.triu_indices(2)[0]))
    assert (shrunk.regions("lda") != shrunk.regions()).mean() > 0.15
    assert np.array_equal(shrunk.set("shrinkage", 1).regions(), shrunk.regions("lda"))


def test_estimating_a_gaussian():
    few, prior, many, doubt = lesson("estimation")
    own = few.rows[few.data.codes == 0]
    means, covariances = few.tables()
    assert column(means, "x")[0] == pytest.approx(own[:, 0].mean())
    assert column(covariances, "x")[:2] == pytest.approx(np.cov(own.T, ddof=0)[0], rel=1e-4)
    assert few.excess() > 0.05 and few.accepts(np.var([1, 3, 8]))

    def mean_curves(step):
        return [each.y for each in step.charts()[0].series if len(each.y)][:2]

    likeliest, with_prior = mean_curves(prior)
    assert np.abs(np.diff(likeliest)).max() > 3 * np.abs(np.diff(with_prior)).max()
    assert len(many.data) == 400 and abs(likeliest[-1] - with_prior[-1]) > 0.3
    assert np.ptp([each[-1] for each in mean_curves(many)]) < 0.1
    assert len(doubt.data) == 16 and doubt.scatter_of_samples() > 0.1


def finds_each_source(step):
    """Whether every true mean has a cluster of its own."""
    means = [each.mean for each in step.data.truth.sources]
    labels = step.fit().labels
    centres = [step.rows[labels == each].mean(axis=0) for each in set(labels)]
    return cdist(means, centres).min(axis=1).max() < 0.4


def test_k_means_step_by_step():
    hidden, assign, update, run, bad = lesson("k-means")
    assert len(hidden.data.classes) == 1 and finds_each_source(hidden.reveal())
    starts = assign.request().spec.params["starts"]
    nearest = cdist(assign.rows, starts).argmin(axis=1)
    assert assign.caption.startswith("Assign") and update.caption.startswith("Update")
    assert len({*zip(nearest, assign.shown().row_groups, strict=True)}) == 4
    means = np.array([assign.rows[nearest == each].mean(axis=0) for each in range(4)])
    moved = cdist(update.rows, means).argmin(axis=1)
    assert len({*zip(moved, update.shown()(update.rows), strict=True)}) == 4
    assert (moved != nearest).sum() > 20 and update.accepts(np.mean([1, 2, 6]))
    (squares,) = run.curves()
    assert len(squares) > 10 and np.diff(squares).max() < 1e-9 and finds_each_source(run)

    x, labels = bad.rows[:, 0], bad.fit().labels
    assert (len(set(labels[x < -4.2])), len(set(labels[x > 1]))) == (2, 1)
    starts = bad.request().spec.params["starts"]
    for kept in starts[:2]:
        assert finds_each_source(bad.with_params(starts=[kept, [5, -1], *starts[2:]]))


def test_fuzzy_memberships():
    both, table, fuzzier, four = lesson("memberships")
    assert both.picture("means").blend is None and (both.picture().blend[1] > 0.3).sum() > 10

    def shares(at=None):
        return np.array([row.cells[-3:] for row in table.tables(at)[0].rows])

    assert shares().sum(axis=1) == pytest.approx(1)
    assert shares()[0] == pytest.approx(1 / 3, abs=0.05) and shares((2, -1))[0].max() > 0.95
    assert table.accepts(1 / (1 + 2 / 2**2))

    hard = fuzzier.set("m", 1.1).fit()
    sureness = [each.probabilities(both.rows).max(axis=1).mean() for each in (fuzzier.fit(), hard)]
    assert sureness[0] < 0.6 and sureness[1] > 0.97
    pairs = np.unique([hard.labels, both.fit("means").labels], axis=1, return_counts=True)[1]
    assert np.sort(pairs)[-3:].sum() >= len(both.data) - 2

    for model in ("means", "fuzzy"):
        for long in (0, 1):
            assert np.sort(np.bincount(four.fit(model).labels[four.data.codes == long]))[-2] > 30
    for model in ("mixture", "merging"):
        assert assess(four.fit(model)).stats["ari"] == pytest.approx(1)


def test_hierarchical_clustering():
    start, merged, cut, divisive, rings = lesson("hierarchies")

    def groups(labels):
        return sorted("".join(np.array([*"abcdef"])[labels == each]) for each in set(labels))

    (table,), distances = start.tables(), cdist(start.rows, start.rows)
    assert [row.cells[1] for row in table.rows] == pytest.approx(distances[0])
    assert [place for place, row in enumerate(table.rows) if row.marked] == [1]
    assert groups(merged.shown().row_groups) == ["ab", *"cdef"]
    assert len(merged.tables()[0].rows) == 5 and merged.accepts(distances[:3, 3:].min())
    assert "height 4," in merged.timeline().notes[-1]
    assert groups(cut.fit().labels) == ["abc", "def"] and "height 2.5," in cut.caption
    assert groups(cut.with_params(k=3).fit().labels) == ["abc", "de", "f"]
    assert groups(divisive.shown().row_groups) == ["abcdef"]
    assert groups(divisive.with_params(k=2).fit().labels) == ["abc", "def"]

    assert assess(rings.fit()).stats["ari"] == 1
    assert assess(rings.set("linkage", "complete").fit()).stats["ari"] < 0.2


def test_one_class_has_no_agreement_to_measure():
    assert "ari" not in workbench.cluster("kmeans", lesson("k-means")[0].data).stats
