"""Generators, steps, views, scores and lesson packs, by way of the examples in docs/hooks.md."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from tests.registry.hooks_page import EXAMPLES, RECIPE, catalog_with, declared, described
from tests.registry.kit import place, write_files
from workbench import api
from workbench.cli import main, running
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.simulation.generators import generate
from workbench.data.simulation.mixture import class_log_densities
from workbench.data.simulation.recipe import recipe_of
from workbench.data.writing import save_csv
from workbench.evaluation import comparison, declared_scores
from workbench.exports.work import export_model
from workbench.jobs.errors import ModelError, Refused
from workbench.jobs.scheduler import Scheduler
from workbench.models.decisions import DecisionRule
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.pictures.views import Axes
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.lessons import lesson_packs, lessons
from workbench.project.needs import missing_extensions
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import OWN_DISTRIBUTION
from workbench.registry.extensions.generators import generators_in
from workbench.registry.spec import ModelSpec

HOOKS = "generators", "steps", "views", "scores"
BOARD, CLIP, STAR, KAPPA = (declared(EXAMPLES[hook])[0] for hook in HOOKS)
CATALOG = catalog_with(BOARD, CLIP, STAR, KAPPA)
Y = np.arange(60) % 3 // 2
X = np.random.default_rng(0).standard_t(2, (60, 3)) + 1.5 * Y[:, None]
DATA = Dataset.from_arrays(X, Y)


def request(spec, catalog=CATALOG, **rest):
    return FitRequest(ModelSpec.parse(spec), DATA, catalog, **rest)


def compared(score, *specs):
    """As a built-in, the score runs in this process."""
    catalog = catalog_with(score, distribution=OWN_DISTRIBUTION)
    requests = [request(spec, catalog, rule=DecisionRule(rank=score.id)) for spec in specs]
    return comparison.compare(requests, Scheduler())


def test_a_generator_has_its_declared_densities_and_is_recognised_by_them():
    truth = generate("chessboard", noise=0.4, among=generators_in(CATALOG)).truth
    dark = [
        norm.pdf([1.2, 0.3], g.mean, 0.4).prod() for g in BOARD.gaussians if sum(g.mean) % 2 == 0
    ]
    assert np.exp(class_log_densities(truth, [1.2, 0.3])[0, 0]) == pytest.approx(np.mean(dark))
    recipe = recipe_of(truth, generators_in(CATALOG))
    assert (recipe.generator.id, recipe.noise) == ("chessboard", pytest.approx(0.4))


def test_a_step_learns_from_the_training_rows_alone():
    model, ends = fit(request("lda:clip=10"), np.arange(30)), np.percentile(X[:30], [10, 90], 0)
    peer = LinearDiscriminantAnalysis().fit(X[:30].clip(*ends), Y[:30])
    assert model.predict_proba(X) == pytest.approx(peer.predict_proba(X.clip(*ends)), abs=0.02)
    assert model.pipeline.names == ("clip(x1)", "clip(x2)", "clip(x3)")
    assert fit(request("kmeans:clip=10,pca=2")).pipeline.names == ("PC1", "PC2")
    assert fit(request("kmeans:pca=2,clip=10")).pipeline.names == ("clip(PC1)", "clip(PC2)")
    with pytest.raises(InputError, match="clip cannot be “30”"):
        fit(request("lda:clip=30"))


def test_a_step_is_exported_if_it_has_a_graph_and_is_named_if_not():
    runtime = pytest.importorskip("onnxruntime")
    model = fit(request("lda:clip=10"))
    session = runtime.InferenceSession(export_model(model, DecisionRule(), "onnx").content)
    (found,) = session.run(["probabilities"], {f"x{n + 1}": X[:, [n]] for n in range(3)})
    assert found == pytest.approx(model.predict_proba(X), abs=1e-6)
    with pytest.raises(InputError, match=r"“Clip”.*no formula"):
        export_model(model, DecisionRule(), "formula")
    bare = replace(CLIP, fit=lambda *_: SimpleNamespace(transform=np.tanh), setting=None)
    with pytest.raises(Refused, match=r"“Clip” \(plugin mine\).*ONNX cannot hold it"):
        export_model(fit(request("lda:clip=on", catalog_with(bare))), DecisionRule(), "onnx")
    assert not fit(request("lda:clip=off", catalog_with(bare))).pipeline.is_opaque


def test_a_view_places_the_scaled_rows_or_is_blamed():
    axes = Axes("star").resolved(DATA)
    view = axes.view(DATA, CATALOG)
    assert view.positions == pytest.approx(STAR.place((X - X.mean(0)) / X.std(0)))
    with pytest.raises(ModelError, match=r"“Star” \(plugin mine\) gave the shape \(60, 3\)"):
        axes.view(DATA, catalog_with(replace(STAR, place=np.abs)))


def test_a_score_ranks():
    result = compared(KAPPA, "knn:k=50", "lda")
    pooled = result.models[1].pooled
    expected = metrics.cohen_kappa_score(pooled.truth, pooled.decisions)
    assert result.models[1].scores["kappa"] == pytest.approx(expected)
    assert result.verdict.best == 1 and f"Cohen's kappa, {expected:.3f}" in result.verdict.text
    assert "Cohen's kappa" in [each.name for each in result.table().headings]


def test_the_jackknife_of_a_mean_gives_each_rows_own_loss():
    def log_loss(y, probabilities):
        return -np.log(probabilities[np.arange(len(y)), y].clip(np.finfo(float).eps)).mean()

    accuracy = replace(KAPPA, compute=lambda y, predicted: np.mean(y == predicted))
    surprise = replace(KAPPA, compute=log_loss, higher_is_better=False, needs_probabilities=True)
    for score, own in ((accuracy, "error"), (surprise, "log-loss")):
        pooled = compared(score, "lda").models[0].pooled
        assert pooled.losses == pytest.approx(pooled.losses_by(own), abs=1e-9)


def test_a_score_that_fails_or_hangs_costs_only_itself(monkeypatch):
    hooks = """
@hookimpl
def workbench_scores():
    faults = {"hangs": lambda *_: __import__("time").sleep(99), "raises": lambda *_: 1 / 0}
    return [Score(id=id, name=id, compute=f) for id, f in {**faults, "kappa": kappa}.items()]
"""
    monkeypatch.setattr(declared_scores, "TIME_LIMIT_S", 0.3)
    catalog = builtin_catalog().joined(described("unruly", EXAMPLES["scores"] + hooks))
    result = comparison.compare([request(s, catalog) for s in ("lda", "qda")], Scheduler())
    assert [id for id, value in result.models[1].scores.items() if value] == ["f1", "kappa"]
    hung, raised = result.model_notices
    assert "“hangs” (plugin unruly) gave no answer" in hung and "ZeroDivisionError" in raised
    assert "unruly" not in sys.modules


def test_a_command_and_python_agree(tmp_path, monkeypatch, capfd):
    place("both", EXAMPLES["steps"] + EXAMPLES["scores"])
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)
    save_csv(DATA.columns, table := tmp_path / "a.csv")
    assert main(["compare", str(table), "-m", "lda:clip=5", "--rank", "kappa", "--json"]) == 0
    (model,) = json.loads(capfd.readouterr().out)["models"]
    (own,) = workbench.compare(["lda:clip=5"], workbench.load(table), rank="kappa").models
    assert model["scores"] == own.scores and own.scores["kappa"] > 0
    assert main(["compare", str(table), "-m", "lda", "--rank", "kapa"]) == 2


def test_a_project_opens_whole_without_its_plugin_and_forgets_nothing(tmp_path):
    board = generate("chessboard", among=generators_in(CATALOG))
    models = ModelEntry(ModelSpec("lda", {"clip": 5})), ModelEntry(ModelSpec("qda"))
    rule, path, bare = DecisionRule(rank="kappa"), tmp_path / "a.pwb", builtin_catalog()
    document = Document((DATA, board), DATA.key, models, {DATA.key: Axes("star")}, rule=rule)
    save_project(path, document, ViewState(), CATALOG)
    save_project(path, *load_project(path), bare)
    opened = load_project(path)[0]
    assert opened.datasets[1].truth == board.truth and not missing_extensions(opened, CATALOG)
    said = sorted(missing_extensions(opened, bare))
    assert [each.split(" needs mine 1.0, which is not installed")[0] for each in said] == [
        "The generator “chessboard”", "The score “kappa”", "The step “clip”", "The view “star”"
    ]  # fmt: skip
    result = comparison.compare([*opened.requests(bare).values()], Scheduler(), saved=True)
    assert "“clip”" in result.models[0].failure and result.models[1].error is not None
    assert result.verdict.best is None and "score “kappa”" in result.verdict.text
    assert "has a view “star”" in opened.scatter().completed().problem
    assert len(missing_extensions(opened.with_axes(Axes()), bare)) == 3


def test_a_pack_has_recipes_and_saved_lessons_and_a_damaged_one_costs_only_itself(tmp_path):
    folder = write_files(tmp_path / "101", {"1.toml": RECIPE, "3.toml": "title = "})
    save_project(folder / "2.pwb", *lessons(folder)[0].open(CATALOG), CATALOG)
    (pack,) = declared(EXAMPLES["lessons"], tmp_path)
    assert [each.id for each in lesson_packs(catalog_with(pack))][-1] == "stats-101"
    recipe, saved, damaged = lessons(pack.folder)
    assert (recipe.title, saved.title, saved.opening_words) == ("Squares", "Squares", "Look.")
    assert saved.open(builtin_catalog())[0].dataset.classes == ("dark", "light")
    with pytest.raises(InputError, match="no generator “chessboard”"):
        recipe.open(builtin_catalog())
    with pytest.raises(InputError, match=r"3\.toml cannot be read"):
        damaged.open(CATALOG)
    with pytest.raises(AssertionError, match=r"3\.toml"):
        api.assert_conforms(pack)
