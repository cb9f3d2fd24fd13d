"""One window, with a plugin that has every example of docs/hooks.md."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt

import workbench
from tests.registry.hooks_page import EXAMPLES, RECIPE
from tests.registry.kit import place, write_files
from workbench.gui.app.status import StatusBar
from workbench.gui.dialogs.lessons import LessonGallery
from workbench.gui.dialogs.simulation import SimulationDialog
from workbench.gui.panels.axes import AxesChooser
from workbench.project.storage import load_project, save_project
from workbench.registry.inventory import set_enabled


def test_each_hook_reaches_the_window_and_is_missed_when_it_goes(new_user, tmp_path):
    write_files(place("every", "".join(EXAMPLES.values())), {"every/101/1.toml": RECIPE})
    user = new_user()
    window, editor = user.window, user.editor

    user.key(Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    gallery = user.shown(LessonGallery)
    heading, (card,) = list(gallery.sections.items())[-1]
    assert heading.toolTip().count("Statistics 101") == 1
    user.push(card)
    assert editor.dataset.classes == ("dark", "light")
    user.choose("Data", "Simulated data", "Chessboard")
    user.choose("Data", "Simulation settings…")
    assert user.shown(SimulationDialog).form.noise.value() == 0.25
    user.shown(SimulationDialog).close()

    X = np.random.default_rng(0).normal(size=(40, 3))
    rows = ({"a": a, "b": b, "c": c, "class": "pq"[int(a + b > 0)]} for a, b, c in X.tolist())
    path = write_files(tmp_path, {"rows.jsonl": "\n".join(map(json.dumps, rows))}) / "rows.jsonl"
    user.open(None, "lda")
    window.open_paths([path])
    user.wait_until(lambda: editor.dataset.name == "rows")
    user.push(window.models.form.more)
    user.type_into(window.models.form.controls["clip"].field, "10")
    chooser = window.findChild(AxesChooser).kind
    user.qtbot.keyClick(chooser, "S")
    user.wait_for_pictures()
    assert user.viewer.scatter.view.names == ("Star 1", "Star 2") and user.picture()
    user.choose(user.open_tab("Scores").rank_button.menu(), "Cohen's kappa")
    (expected,) = workbench.compare("lda:clip=10", workbench.load(path), rank="kappa").models
    (found,) = user.results().comparison.models
    assert found.scores == pytest.approx(expected.scores) and found.scores["kappa"] > 0.5

    project = tmp_path / "a.pwb"
    save_project(project, editor.document, user.viewer.state, user.session.plugins.catalog)
    editor.open(*load_project(project))
    set_enabled("every", False)
    user.choose("Plugins", "Reload plugins")
    lines = lambda: [text for text, _ in window.findChild(StatusBar).lines]  # noqa: E731
    user.wait_until(lambda: sum("needs every 1.0, which is disabled" in t for t in lines()) == 3)
    user.wait_until(lambda: "has a view “star”" in user.viewer.scatter.problem)
    assert chooser.currentText() == "star (missing)"
