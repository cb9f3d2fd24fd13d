"""A student recomputes what Explain shows, from its printed text and the raw rows alone."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm

import workbench
from workbench.api import Explanation, Points, Row
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling, held_out_rows
from workbench.pictures.calculation import calculation
from workbench.pictures.positions import feature_view
from workbench.pictures.probe import Probe, explain_new_row, explain_probe
from workbench.pictures.viewport import Viewport
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec

CATALOG = builtin_catalog()
Y = np.arange(30) % 2
X = (np.random.default_rng(0).normal(size=(30, 2)) + 1.5 * Y[:, None]) * [8, 3] + [170, 60]
POINT = np.array([177.0, 62.5])


def close(expected, tolerance=3e-3):
    return pytest.approx(np.asarray(expected, float), rel=tolerance, abs=tolerance / 1000)


class Step:
    """A section as it is printed."""

    def __init__(self, section):
        table, self.text = section.table, section.text
        self.lines = [table.texts(row) for row in table.rows]
        self.names = [heading.name for heading in table.headings]
        self.groups = [row.group for row in table.rows]

    def texts(self, name):
        return [line[self.names.index(name)] for line in self.lines]

    def __getitem__(self, name):
        """The numbers in a column."""
        texts = (text.replace(",", "") for text in self.texts(name))
        return np.array([float(t) for t in texts if re.fullmatch(r"[-+.\de]+", t)])

    def block(self, prefix=""):
        """The columns of the features."""
        return np.column_stack([self[f"{prefix}x1"], self[f"{prefix}x2"]])

    def number(self, pattern):
        return float(re.search(pattern.replace("#", r"(\d[\d.]*\d|\d)"), self.text)[1])


def request_for(spec, data, **options):
    return FitRequest(ModelSpec.parse(spec), data, CATALOG, **options)


class Student:
    def __init__(self, origin):
        self.origin = origin

    def read(self, spec):
        request = request_for(spec, Dataset.from_arrays(X, Y, origin=self.origin))
        found = next(explain_new_row(request, Dataset.from_arrays([POINT])))
        steps = {section.title: Step(section) for section in found.steps}
        self.result, self.centre, self.divisor = steps["Result"], 0, np.ones(2)
        assert self.result.groups[:2] == [0, 1] and list(steps)[-1] == "Result"
        if scaling := steps.get("Scaling"):
            self.centre, self.divisor = scaling["Centre"], scaling["Divisor"]
            is_own = "standard deviation" in scaling.text
            assert self.centre == close(X.mean(axis=0), 1e-4) and next(iter(steps)) == "Scaling"
            assert self.divisor == close(X.std(axis=0) if is_own else [X.var(0).mean() ** 0.5] * 2)
            assert scaling["Scaled"] == close(self.scaled(POINT))
        return steps

    def scaled(self, rows):
        return (rows - self.centre) / self.divisor

    def distances(self, rows, metric="euclidean"):
        return cdist([self.scaled(POINT)], self.scaled(rows), metric)[0]

    def shown_distances(self, step):
        is_scaled = self.origin == "table"
        assert ("scaled values" in step.text) == is_scaled
        return step["Scaled distance" if is_scaled else "Distance"]

    def check_bayes(self, likelihoods, names=("Likelihood", "Prior", "Posterior")):
        joint = self.result[names[1]] * likelihoods
        assert self.result[names[0]] == close(likelihoods, 0.01)
        assert self.result[names[2]] == close(joint / joint.sum(), 0.01)
        assert sorted(names, key=self.result.names.index) == list(names)


@pytest.fixture(params=["drawn", "table"])
def student(request):
    return Student(request.param)


def rows_of(step):
    return step["Row"].astype(int) - 1


def densities(step):
    """Of each Gaussian in a table of them."""
    labels, figures = [label[0] for label in step.texts("")], step.block()
    assert figures[0] == close(POINT)
    found = []
    for mean in (at for at, label in enumerate(labels) if label == "m"):
        at = next(at for at in range(mean, len(labels)) if labels[at] != "m")
        spread = np.diag(figures[at]) if labels[at] == "v" else figures[at : at + 2]
        found.append(multivariate_normal(figures[mean], spread).pdf(POINT))
    return np.array(found)


@pytest.mark.parametrize("spec", ["nearest-mean", "kmeans:k=2", "fuzzy:k=2"])
def test_centres(student, spec):
    steps = student.read(spec)
    point, *centres = (steps.get("Means") or steps["Centres"]).block()
    distances = student.shown_distances(student.result)
    assert point == close(student.scaled(POINT)) and distances == close(cdist([point], centres)[0])
    if spec == "nearest-mean":
        assert distances == close(student.distances(np.array([X[c == Y].mean(0) for c in (0, 1)])))
    if spec.startswith("fuzzy"):
        pulls = distances ** -student.result.number(r"distance\^#")
        assert student.result["Membership"] == close(pulls / pulls.sum())


@pytest.mark.parametrize("spec", ["lda", "qda", "bayes"])
def test_gaussian_rules(student, spec):
    student.check_bayes(densities(student.read(spec)["Gaussians"]))


def test_mixtures(student):
    steps = student.read("gmm-bayes:restarts=1")
    each = densities(steps["Gaussians"])
    assert steps["Densities"]["Density"] == close(each, 0.02)
    student.check_bayes((steps["Densities"]["Weight"] * each).reshape(2, 2).sum(axis=1))
    each = densities(student.read("gmm:k=2,restarts=1")["Gaussians"])
    student.check_bayes(each, ("Density", "Weight", "Responsibility"))


def test_parzen_windows(student):
    student.read("bayes:density=parzen")
    h = student.result.number("h is #")
    windows = np.exp(-(student.distances(X) ** 2) / (2 * h**2)) / (2 * np.pi * h**2)
    student.check_bayes(np.bincount(Y, windows) / np.bincount(Y) / student.divisor.prod())


def test_histograms(student):
    cell = student.read("bayes:density=histogram,bins=3")["The cell"]
    inside = ((cell["From"] <= X) & (cell["To"] > X)).all(axis=1)
    s, cells = student.result.number("s of #"), student.result.number("M = #²") ** 2
    shares = np.bincount(Y, inside) / np.bincount(Y)
    student.check_bayes(((1 - s) * shares + s / cells) / cell["Width"].prod())


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_neighbours(student, metric):
    step = student.read(f"knn:metric={metric}")["Nearest rows"]
    distances = student.distances(X, "cityblock" if "absolute" in step.text else "euclidean")
    assert list(rows_of(step)) == list(np.argsort(distances)[:5])
    assert student.shown_distances(step) == close(distances[rows_of(step)])
    assert list(student.result["Votes"]) == list(np.bincount(Y[rows_of(step)], minlength=2))


@pytest.mark.parametrize("spec", ["agglomerative:k=2", "hdbscan:min_cluster_size=3,min_samples=2"])
def test_clusters_by_their_nearest_rows(student, spec):
    step = student.read(spec)["Result"]
    assert student.shown_distances(step) == close(student.distances(X[rows_of(step)]))
    if "Its core distance" in step.names:
        others = np.sort(cdist(student.scaled(X[rows_of(step)]), student.scaled(X)))
        assert step["Its core distance"] == close(others[:, int(step.number("reaches #")) - 1])


@pytest.mark.parametrize("kernel", ["rbf", "poly,degree=2", "linear", "linear,scale=none"])
def test_support_vectors(student, kernel):
    step = student.read(f"svm:kernel={kernel}")["Support vectors"]
    s, x = student.scaled(X[rows_of(step)]), student.scaled(POINT)
    K = s @ x
    if "exp(" in step.text:
        K = np.exp(-step.number("−#") * ((s - x) ** 2).sum(axis=1))
    elif "+ 1)" in step.text:
        K = (step.number(r"\(#") * K + 1) ** step.number(r"\^#")
    *terms, b, f = step["±α × kernel"]
    assert step["Kernel"] == pytest.approx(K, rel=3e-3, abs=1e-3)
    assert terms == close(step["±α"] * step["Kernel"])
    assert sum(terms) + b == pytest.approx(f, abs=5e-4 * np.abs(terms).sum())
    beta = student.result.number(r"exp\(#")
    assert student.result["Probability"] == close(softmax(beta * np.array([f, -f])))


def test_weighted_sums(student):
    step = student.read("logreg")["Log odds"]
    odds = step["Weight"] @ (POINT - X.mean(axis=0)) + step["Term"][-2]
    assert student.result["Probability"] == close(softmax([0, odds]))

    step = student.read("perceptron:degree=2,max_updates=20")["Terms"]
    z = (np.r_[[POINT], X] - X.mean(axis=0)) / X.std(axis=0)
    terms = np.column_stack([z, z[:, 0] ** 2, z[:, 0] * z[:, 1], z[:, 1] ** 2])
    z = (terms[0] - terms[1:].mean(axis=0)) / terms[1:].std(axis=0)
    assert step.texts("Term") == ["x1", "x2", "x1²", "x1·x2", "x2²"]
    assert step["z"] == close(z) and (step["Value"] - step["Mean"]) / step["Divisor"] == close(z)
    sums = np.array([step["w 0"], step["w 1"]]) @ z + student.result["Bias"]
    assert student.result["w·z"] == pytest.approx(sums, abs=0.01)

    terms = student.read("ensemble:members=lda+knn,weights=confidence")["Members"]
    sureness = terms["Posterior"].reshape(2, 2).max(axis=0) - 1 / 2
    assert student.result["Sum"] == close(
        terms["Posterior"].reshape(2, 2) @ sureness / sureness.sum()
    )


def test_networks(student):
    steps = student.read("mlp:hidden=3x2,activation=tanh,epochs=20")
    first, second, top = steps["Hidden layer 1"], steps["Hidden layer 2"], steps["Output weights"]
    h = np.tanh(first.block("w ") @ student.scaled(POINT) + first["Bias"])
    h = np.tanh(h @ [second[f"w unit {unit}"] for unit in (1, 2, 3)] + second["Bias"])
    sums = np.array([top["w 0"], top["w 1"]]) @ h + student.result["Bias"]
    assert student.result["Posterior"] == close(softmax(sums), 0.01)


def test_trees(student):
    path, kept = student.read("cart:depth=2")["Questions"], np.ones(len(X), bool)
    for question, count in zip(path.texts("Path")[1:], path["Rows"][1:], strict=True):
        name, sign, cut = question.split()
        kept &= (X[:, int(name[1]) - 1] > float(cut)) == (sign == ">")
        assert kept.sum() == count
    assert student.result["Share of the leaf"] == close(np.bincount(Y, kept) / kept.sum())
    student.read("forest:trees=4")
    assert student.result["Probability"] == close(student.result["Trees that favour it"] / 4)
    student.read("boosting:rounds=3")
    assert student.result["Probability"] == close(softmax(student.result["Final score"]))


def test_principal_components_are_written_out(student):
    request = request_for("knn:pca=1", Dataset.from_arrays(X, Y, origin=student.origin))
    axes, nearest, _ = map(Step, next(explain_new_row(request, Dataset.from_arrays([POINT]))).steps)
    *weights, constant, total = axes["PC1"]
    assert POINT @ weights + constant == pytest.approx(total, abs=1e-3)
    assert nearest["Distance"] == close(abs((X[rows_of(nearest)] - POINT) @ weights))


def test_naive_bayes_with_a_category_and_a_gap():
    colours = ["red" if row % 3 else "blue" for row in range(30)]
    data = with_column(Dataset.from_arrays(X, Y), Column.of_texts("colour", colours))
    new = with_column(Dataset.from_arrays([[177, np.nan]]), Column.of_texts("colour", ["red"]))
    values, gaussians, result = map(
        Step, next(explain_new_row(request_for("bayes", data), new)).steps
    )
    point, *figures = gaussians.block()
    assert "“x2”" in values.text and point == close([177, X[:, 1].mean()])
    numbers = norm.pdf(point, figures[::2], np.sqrt(figures[1::2])).prod(axis=1)
    assert result["Likelihood"] == close(numbers * (10 + 1) / (15 + 2))


def probed(request, x="x1", y="x2", probe=Probe(*POINT)):  # noqa: B008
    view = feature_view(request.data, x, y)
    return explain_probe(request, None, view, Viewport(140, 200, 0, 1, 300, 50), probe)


@pytest.mark.parametrize("balance", ["none", "weights", "undersample"])
def test_neighbours_are_named_as_the_table_names_them(balance):
    """Among copies, rows with no class, held-out rows, and rows that are dropped or repeated."""
    rows = np.r_[np.arange(30), np.argsort(cdist([POINT], X)[0])[:3]]
    labels = [None if row % 7 == 0 else "rare" if row % 4 == 0 else "usual" for row in range(33)]
    ids = Column.of_texts("ref", [f"P-{row}" for row in range(33)], "id")
    data = with_column(Dataset.from_arrays(X[rows], labels, origin="drawn", split_copies=True), ids)
    protocol = Resampling("holdout")
    request = request_for(f"knn:k=9,balance={balance}", data, protocol=protocol)
    section = probed(request).steps[0]
    step, named = Step(section), list(section.rows)
    assert list(rows_of(step)) == named and step.texts("ref") == [f"P-{row}" for row in named]
    assert step["Distance"] == close(cdist([POINT], X[rows[named]])[0])
    assert step.groups == list(data.codes[named]) and not held_out_rows(data, protocol)[named].any()
    assert (len(set(named)) < len(named)) == (balance == "weights")


def test_an_explanation_of_one_table_gets_its_scaling_its_order_and_its_rows():
    model = workbench.fit("knn", Dataset.from_arrays(X, Y))
    rings = Points(model.pipeline(X[[8, 3]]), shape="halo")
    own = Explanation(1, "The best first.", ["Pull"], [Row([0.9], 1), Row([0.1], 0)], [rings])
    scaling, ringed, result = map(Step, calculation(model, POINT[None], own))
    assert scaling["Scaled"] == close((POINT - X.mean(axis=0)) / X.std(axis=0))
    assert ringed.texts("Row") == ["9", "4"] and list(result["Pull"]) == [0.1, 0.9]
    ranked = replace(own, rows=[*own.rows, Row([0.0], 1)])
    assert Step(calculation(model, POINT[None], ranked)[-1]).groups == [1, 0, 1]


def test_thresholds_are_found_for_any_model_and_follow_the_costs():
    data = Dataset.from_arrays([155, 165, 175, 185], list("wwmm"), classes="wm")
    found = probed(request_for("knn:k=1", data), y=None)
    assert found.boundary[1:] == ("w if x1 < 170", "m if x1 > 170")
    # The log odds of m are 0.8 (x − 170), and must now reach ln 9.
    rule = DecisionRule((Cost("w", "m", 9),))
    found = probed(request_for("lda", data, rule=rule), y=None, probe=Probe(171, 0))
    assert found.boundary[1] == f"w if x1 < {170 + np.log(9) / 0.8:.1f}" and found.winner == 0
    last = Step(found.steps[-1])
    assert last["Expected cost"] == close(last["Posterior"][::-1] * [1, 9])
