"""The summaries of perceptrons, networks, kernels, hierarchies and trees."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import workbench
from workbench.api import Arrow, Focus, Hyperplane, RowNames

FISH = np.array([[1.0, 10], [3, 10], [1, 30], [3, 30]])


def parts(model, title, focus=None):
    (section,) = (each for each in model.summary() if each.title == title)
    return [part for part in section.parts(focus or Focus()) if not isinstance(part, str)]


def lines(table):
    return {row.cells[0]: np.array(row.cells[1:]) for row in table.rows}


def test_a_perceptrons_update_is_the_lectures(fit):
    """Standardised, the rows are (±1, ±1)."""
    z = {"1 (a)": [-1, -1, 1], "2 (b)": [-1, 1, -1], "3 (a)": [-1, 1, 1], "4 (b)": [-1, -1, -1]}
    model = fit("perceptron:rule=single,learning_rate=0.05,seed=3", FISH, list("abab")).model
    first, *steps = model.steps()
    w, line = lines(parts(first.model, "Update")[0])["w"], first.model.marks()[0]
    assert len(steps) > 2
    for step in steps:
        update, plain = parts(step.model, "Update")
        before, (name, added), scaled, after = lines(update).items()
        assert added.tolist() == z[name.removeprefix("z of row ")] and w @ added < 0
        assert before[1] == pytest.approx(w) and scaled[1] == pytest.approx(0.05 * added)
        w = w + 0.05 * added
        assert after[1] == pytest.approx(w)
        in_units = [w[0], w[1] / 10, w[2] - 2 * w[0] - 2 * w[1]]
        assert [row.cells[1] for row in plain.rows] == pytest.approx(in_units)
        (previous,) = (mark for mark in step.marks if isinstance(mark, Hyperplane))
        assert (previous.normal == line.normal).all() and previous.style == "dashed"
        line, arrow = step.model.marks()
        assert isinstance(arrow, Arrow) and arrow.normal == pytest.approx(2 * w[:2])


@pytest.mark.parametrize("classes", [2, 4])
def test_a_batch_update_adds_up(fit, blobs, classes):
    model = fit("perceptron:degree=2,max_updates=2", blobs[0], blobs[1] % classes).model
    table = parts(list(model.steps())[1].model, "Update")[0]
    assert [each.name for each in table.headings[1:]] == ["x1", "x2", "x1²", "x1·x2", "x2²", "1"]
    for group in {row.group for row in table.rows if row.is_bold}:
        own = [row for row in table.rows if row.group == group and row.cells[0][0] != "z"]
        *terms, after = (row.cells[1:] for row in own if row.cells[0] != "Σz")
        assert np.sum(terms, axis=0) == pytest.approx(after)
    if classes == 2:
        z = [values for name, values in lines(table).items() if name[0] == "z"]
        assert len(z) == 7 and np.sum(z, axis=0) == pytest.approx(lines(table)["Σz"])


@pytest.mark.parametrize(
    "activation, loss", [("tanh", "cross-entropy"), ("sigmoid", "squared"), ("relu", "squared")]
)
def test_a_networks_gradients_match_finite_differences(fit, iris, activation, loss):
    fitted = fit(f"mlp:hidden=3x2,epochs=2,activation={activation},loss={loss}", *iris)
    X, y = iris
    model, focus = fitted.model, Focus(fitted.model.given.X[70], 70)
    tables = list(zip(parts(model, "Weights and gradients", focus), (3, 2, 3), strict=True))
    layers, gradients = (
        [np.reshape([r.cells[at] for r in t.rows], (n, -1)) for t, n in tables] for at in (2, 5)
    )
    F = {"tanh": np.tanh, "sigmoid": lambda a: 1 / (1 + np.exp(-a)), "relu": lambda a: a.clip(0)}

    def forward():
        h = (X[70] - X.mean(axis=0)) / X.std(axis=0)
        for W in layers:
            h = F[activation](sums := W @ [*h, 1])
        p = np.exp(sums) / np.exp(sums).sum()
        return p, -np.log(p[y[70]]) if loss != "squared" else ((p - [0, 1, 0]) ** 2).sum() / 2

    outputs = np.array([*lines(parts(model, "Forward and back", focus)[-1]).values()])
    assert outputs[:, 1] == pytest.approx(forward()[0]) == fitted.predict_proba(X[[70]])[0]
    assert outputs[:, 3] == pytest.approx(gradients[-1][:, -1])
    for W, shown in zip(layers, gradients, strict=True):
        for at in np.ndindex(W.shape):
            before = forward()[1]
            W[at] += 1e-7
            assert (forward()[1] - before) / 1e-7 == pytest.approx(shown[at], abs=1e-5)
    (diagram,) = parts(model, "Network", focus)
    assert diagram.edges[1].weight == pytest.approx(layers[0][1, 0], abs=1e-6)


def test_a_networks_maps_are_its_responses(fit, blobs):
    model = fit("mlp:hidden=3,epochs=5", *blobs).model
    rows = model.given.X[:6]
    (diagram,) = parts(model, "Network", Focus(grid=rows.reshape(2, 3, 2)))
    outputs = np.array([node.map.ravel() for node in diagram.nodes[-4:]])
    assert pytest.approx(model.predict_proba(rows)) == outputs.T

    places = np.array([[0.1, 0.9], [0.1, 0.9], [0.9, 0.1]])
    at_rows = parts(model, "Network", Focus(sample=rows[:3], places=places))[0].nodes[-4].map
    assert at_rows[43, 4] == pytest.approx(outputs[0, :2].mean())
    assert at_rows[4, 43] == pytest.approx(outputs[0, 2]) and np.isnan(at_rows[24, 24])


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize(
    "spec",
    [
        "perceptron:degree=3,max_updates=20",
        "svm",
        "svm:kernel=poly,constant=2",
        "svm:kernel=poly,degree=2,constant=0",
    ],
)
def test_the_side_of_the_plane_is_the_models_answer(fit, iris, spec, width):
    X, y = iris[0][50:, :width], iris[1][50:]
    fitted = fit(spec, X, y)
    x = X.mean(axis=0, keepdims=True) + 0.3
    cloud = fitted.summary(x)["Lifted"][-1]
    order = fitted.model.given.order() if spec.startswith("perceptron") else slice(None)
    assert (np.where(cloud.sides > 0, 1, 2) == fitted.predict(X)[order]).all()
    assert (cloud.probe @ cloud.normal + cloud.offset > 0) == (fitted.predict(x)[0] == 1)


def test_the_lectures_kernel_has_the_lectures_space(fit, moons):
    (x1, x2), y = moons[0].T, moons[1]
    fitted = fit("svm:kernel=poly,degree=2,constant=0,gamma=0.5,scale=none", *moons)
    (cloud,) = parts(fitted.model, "Lifted")
    assert cloud.points == pytest.approx(np.c_[x1**2, 2**0.5 * x1 * x2, x2**2])
    theirs = SVC(C=10, kernel="linear").fit(0.5 * cloud.points, y)
    assert cloud.sides == pytest.approx(-theirs.decision_function(0.5 * cloud.points), abs=0.02)


def test_three_rows_keep_their_distances_in_the_rbf_view(fit):
    X = np.array([[0, 0], [1, 0], [0, 2.0]])
    points = parts(fit("svm:gamma=0.5,scale=none", X, [0, 1, 1]).model, "Lifted")[0].points
    squared = ((points[:, None] - points) ** 2).sum(axis=2)
    assert squared == pytest.approx(2 - 2 * rbf_kernel(X, gamma=0.5))


def test_support_vectors_by_hand(fit):
    """The margins are at 2 and 4, so w = −1, b = 3 and both α are ½."""
    fitted = fit("svm:kernel=linear,scale=none", [9, 2, 0, 4], list("baab"))
    assert [row.cells for row in fitted.summary()["Support vectors"][-1].rows] == [
        ["a", "2", pytest.approx(0.5), "on the margin", 2],
        ["b", "4", pytest.approx(-0.5), "on the margin", 4],
    ]


@pytest.mark.parametrize("spec", ["svm:gamma=1,scale=none", "svm:kernel=linear,scale=none"])
def test_erasing_all_but_the_support_vectors_moves_nothing(fit, moons, around, spec):
    (X, y), whole = moons, fit(spec, *moons).model
    kept = [int(row.cells[0]) - 1 for row in parts(whole, "Support vectors")[0].rows]
    few = fit(spec, X[kept], y[kept]).model
    assert len(kept) < len(X) / 2
    assert few.scores(around(X)) == pytest.approx(whole.scores(around(X)), abs=0.02)


def test_the_distance_matrix_shrinks_by_hand(tmp_path):
    (path := tmp_path / "towns.csv").write_text("name,km\nAsh,0\nElm,10\nFir,1\nOak,4\n")
    fitted = workbench.fit("agglomerative:k=2,linkage=average", workbench.load(path))
    names = ["Ash", "Elm", "Fir", "Oak"]
    focus = Focus(row_name=names.__getitem__)
    _, second, third = (parts(step.model, "Distances", focus)[0] for step in fitted.model.steps())
    assert [second.texts(row) for row in second.rows] == [
        ["Ash, Fir", "0", "", ""],
        ["Elm", "9.5", "0", ""],
        ["Oak", "3.5", "6", "0"],
    ]
    assert [list(row.marked) for row in second.rows] == [[], [], [1]]
    assert third.texts(third.rows[1]) == ["Elm", "8.333", "0"]
    assert fitted.summary()["Distances"][-1].rows[0].cells[0] == "Ash, Fir, Oak"
    assert isinstance(fitted.model.marks()[-1], RowNames)


@pytest.mark.parametrize("method", ["single", "complete", "average", "centroid", "ward", None])
def test_the_marked_distance_is_the_next_merges(fit, method):
    X = np.random.default_rng(0).normal(size=(7, 2)) * 50
    spec = f"agglomerative:k=2,linkage={method}" if method else "divisive:k=6"
    steps = list(fit(f"{spec},scale=uniform", X).model.steps())
    tables = [parts(step.model, "Distances")[0] for step in steps]
    marked = [row.cells[at] for table in tables for row in table.rows for at in row.marked]
    assert marked[:-1] == pytest.approx([step.objective["Height"] for step in steps[1:]])
    if method:
        assert marked == pytest.approx(linkage(X, method)[:, 2])


def test_a_large_cluster_is_named_by_its_size_and_first_row(fit):
    X = np.r_[np.arange(20.0), 100 + np.arange(30.0)][:, None]
    table = fit("agglomerative:k=2", X).summary()["Distances"][-1]
    assert [row.cells[0] for row in table.rows] == ["20 rows: 1, …", "30 rows: 21, …"]


def test_a_tree_by_hand(fit):
    X = np.array([[100.0, 1], [110, 1], [120, 1], [200, 1], [200, 5], [220, 5]])
    tree = fit("cart", X, list("aaabcc")).summary([[210, 0]])["Tree"][-1]
    assert [(node.label, node.is_lit) for node in tree.nodes] == [
        ("x1 ≤ 160\n3 · 1 · 2", True),
        ("a\n3 · 0 · 0", False),
        ("x2 ≤ 3\n0 · 1 · 2", True),
        ("b\n0 · 1 · 0", True),
        ("c\n0 · 0 · 2", False),
    ]
    assert [(e.source, e.target, e.label) for e in tree.edges[2:]] == [(2, 3, "yes"), (2, 4, "no")]
    assert tree.nodes[3].note == "b 1\nWhere x1 > 160 and x2 ≤ 3"


@pytest.mark.parametrize("spec", ["cart:depth=30", "forest:trees=1", "boosting:rounds=1"])
def test_a_nodes_region_holds_its_rows_and_the_path_ends_in_the_answer(fit, spec):
    rng = np.random.default_rng(0)
    model = fit(spec, rng.normal(size=(300, 2)), rng.integers(2, size=300)).model
    X = model.given.X
    nodes = model.summary()[0].parts(Focus(X[7]))[-1].nodes
    for node in nodes:
        (region,) = node.marks
        # A row that is on a threshold goes left.
        inside = ((X - 1e-9) @ region.normals.T + region.offsets >= 0).all(axis=1)
        assert np.flatnonzero(inside).tolist() == node.rows.tolist()
        assert node.is_lit == inside[7] and node.shares.sum() == inside.sum()
    leaf = [node for node in nodes if node.is_lit][-1]
    assert spec.startswith("boosting") or leaf.group == model.predict(X[[7]])[0]
