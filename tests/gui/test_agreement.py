"""The window, the command and Python give the same numbers for a document."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from workbench.cli import main, running
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.derived import derive
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.resampling import Resampling
from workbench.pictures.views import Axes
from workbench.project.document import Document, ModelEntry
from workbench.project.saved import SavedFile
from workbench.registry.spec import ModelSpec

CLASSIFIERS = ("lda", "qda", "bayes", "nearest-mean", "knn:k=3", "knn:scale=none", "svm:C=2")
CLUSTERERS = ("kmeans:k=2", "agglomerative:k=3")
FIGURES = ("spec", "train_error", "error", "weighted_error", "rejected", "confusion", "auc")


def random_document(seed):
    """The protocol and the axes take turns, so that a few seeds have each of them twice."""
    chance = random.Random(seed)
    name = chance.choice(["fish", "vowels", "moons", "penguins", "iris"])
    whole = load_sample(name) if name in ("penguins", "iris") else generate(name, seed=seed)
    rows = np.random.default_rng(seed).permutation(len(whole))
    data, test = (edits.take_rows(whole, np.sort(part)) for part in (rows[:36], rows[36:60]))
    numbers = [column.name for column in data.features if column.is_number]
    if len(numbers) == 2 or chance.random() < 0.5:
        data = derive(data, "product", *numbers[:2])
        numbers.append(data.columns[-1].name)
    if chance.random() < 0.4:
        sites = [chance.choice("pqrstuvw") for _ in range(len(data))]
        data = edits.with_column(data, Column.of_texts("site", sites, "group"))
    view = [
        Axes(),
        Axes("features", *chance.sample(numbers, 2), True),
        Axes("principal", only=True),
    ]
    document = Document.new(replace(test, name="Test")).add_dataset(data, view[seed % 3])
    kind = ("folds", "holdout", "test", "loo")[seed % 4]
    protocol = Resampling(
        kind,
        folds=chance.randint(2, 5),
        repeats=chance.randint(1, 2),
        holdout=chance.choice([0.25, 0.4]),
        test_key=document.datasets[0].key,
        seed=chance.randrange(100),
    )
    costs = [Cost(*chance.sample(data.classes, 2), 8)] * chance.randint(0, 1)
    specs = [*chance.sample(CLASSIFIERS, 2), chance.choice(CLUSTERERS)]
    return replace(
        document,
        models=tuple(ModelEntry(ModelSpec.parse(spec), shown=False) for spec in specs),
        protocol=protocol,
        rule=DecisionRule(tuple(costs), chance.choice([0, 0.7])),
    )


def figures(models):
    return [{name: model[name] for name in FIGURES} for model in models]


@pytest.mark.parametrize("seed", range(8))
def test_the_window_the_command_and_python_agree(user, seed, tmp_path, monkeypatch, lend_pool):
    project, out = tmp_path / "work.pwb", tmp_path / "out.json"
    user.editor.open(random_document(seed), file=SavedFile.at(project))
    user.key("S", Qt.KeyboardModifier.ControlModifier)
    results, made = user.results(), {}
    window, (clusters,) = figures(map(vars, results.scores.values())), results.clusterings.values()
    assert len(window) == 2 and all(each["error"] is not None for each in window)

    exec(user.copied(lambda: user.choose("Edit", "Copy as Python")), made)
    assert figures(map(vars, made["comparison"].models)) == window
    assert np.array_equal(made["model"].labels, clusters.labels)

    def command(*words):
        assert main([*words, str(project), "--json", "-o", str(out)]) == 0
        return json.loads(out.read_text("utf-8"))

    monkeypatch.setattr(running, "WorkerPool", lend_pool)
    assert figures(command("compare")["models"]) == window
    assert command("cluster", "-m", clusters.spec)["labels"] == clusters.labels.tolist()
