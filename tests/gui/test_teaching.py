from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from workbench.data.edits import set_features
from workbench.data.simulation.generators import generate
from workbench.gui.dialogs.sources import SourcesDialog
from workbench.gui.files.figure_dialog import FigureDialog
from workbench.project.storage import load_project, save_project

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_a_class_guesses_and_then_the_answer_is_revealed(user, tmp_path, export_to, monkeypatch):
    guess, lda = user.start(generate("gaussians", size=40), "guess", "lda")
    editor, catalog = user.editor, user.session.plugins.catalog
    user.key("U", SHIFT)
    assert list(user.results().names) == [guess] and not user.pane(1).scene().picture
    assert "Drag to draw" in user.pane().heading.words.text() and not user.pane().captions
    hint = user.window.status.text.text
    for pane, words in ((1, "Click to add a point"), (0, "Drag to draw a line")):
        user.window.status._forget()
        user.move((0, 0), pane)
        user.wait_until(lambda words=words: hint().startswith(words))

    # The Bayes boundary goes through the origin, square to (1.2, 0.5).
    user.drag((0.5, -1.2), (1.5, 1.2))
    user.drag((1.5, 1.2), (-0.5, 1.2))
    truth = user.results().scores[guess].truth
    assert len(editor.dataset) == 40 and truth.error == pytest.approx(0.0968, abs=0.002)
    save_project(tmp_path / "a.pwb", editor.document, user.viewer.state, catalog)
    drawn, hidden = load_project(tmp_path / "a.pwb")[0].models
    assert drawn.spec == editor.document.models[0].spec and hidden.hidden

    path = export_to(tmp_path / "a.svg")
    user.key("E", Qt.KeyboardModifier.ControlModifier)
    dialog = user.shown(FigureDialog)
    user.pick(dialog.sizes, "Slide, 16:9")
    user.push(dialog.accept_button)
    user.wait_until(path.exists)
    figure = ElementTree.parse(path).getroot()
    words = "".join(figure.itertext())
    assert figure.get("viewBox") == "0 0 960 540" and "hidden" in words
    assert words.count("train ") == 1

    user.key("U")
    assert list(user.results().names) == [guess, lda] and user.picture(1)
    user.key("E")
    user.click((0, 0))
    assert not editor.document.models[0].spec.params and len(editor.dataset) == 40

    user.key("V")
    variance = user.pane(1).live.variance
    user.wait_until(lambda: variance.boundaries and len(variance.boundaries.lines) == 30)
    nearest = [np.nanmin(np.hypot(*line.T)) for line in variance.boundaries.lines]
    assert 0.02 < np.mean(nearest) < 0.4 and "30 fresh samples" in user.pane(1).scene().variance.key
    editor.set_params(lda, {"priors": "equal"})
    user.wait_until(lambda: variance.boundaries.is_stale)
    user.key("V")
    assert not user.pane(1).scene().variance
    tasks = user.session.tasks
    with monkeypatch.context() as patch:
        patch.setattr(user.session.workers.scoring, "submit", lambda _: None)
        user.key("V")
        user.wait_until(lambda: any("other samples" in t.label for t in tasks.running.values()))
        tasks.cancel_all()
        user.wait_until(lambda: not user.viewer.state.layers.variance)
    user.key("V")
    user.wait_until(lambda: variance.boundaries and not variance.boundaries.failure)
    user.key("V")

    editor.edit("removal", editor.document.remove_model(guess))
    tab = user.open_tab("Curves")
    user.pick(tab.kind, "Variance over samples")
    user.wait_until(lambda: len(tab.tasks) == 6 and all(t.state == "done" for t in tab.tasks))
    dots = {each.name: each.y for each in tab.view.curves.charts[0][0].series}
    assert len(dots["Test error"]) == 30 and dots["Test error"].std() > dots["True error"].std()


def test_sources_are_dragged_on_one_feature_or_typed(user, tmp_path, export_to):
    user.start(set_features(generate("fish", size=40), ["lightness"]), "guess")
    editor = user.editor
    user.drag((50, 0.3), (45, 0.3))
    (line,) = editor.document.models[0].spec.params["lines"]
    assert line == {"lightness": [pytest.approx(45, abs=0.2)]} and len(editor.dataset) == 40
    user.key("G")
    user.drag((40, 0.5), (35, 0.5))
    assert editor.dataset.truth.sources[0].mean == pytest.approx((58, 35), abs=0.2)
    assert len(editor.document.datasets) == len(editor.dataset.features) == 1

    user.open(None, "kmeans:k=2")
    user.key("G", SHIFT)
    dialog = user.shown(SourcesDialog)
    (across, between), _ = dialog.cards[0].covariance
    user.type_into(between, "2")
    user.wait_until(lambda: "not positive definite" in dialog.verdict.text())
    assert dialog.isVisible() and not editor.dataset.truth
    user.type_into(across, "9/2")
    user.wait_until(lambda: editor.dataset.truth)
    assert editor.dataset.truth.sources[0].covariance == ((4.5, 2), (2, 1))

    editor.set_params(editor.document.models[0].key, {"max_iterations": 1})
    timeline = user.window.timeline
    user.wait_until(lambda: timeline.timeline)
    seen = []
    timeline.changed.connect(lambda: seen.append(timeline.index))
    user.choose(timeline.speed.menu(), "4×")
    for key in "LK":
        user.key(key)
    user.wait_until(lambda: 2 in seen and 0 in seen[seen.index(2) :])
    user.key("K")

    path = export_to(tmp_path / "a.gif")
    user.key("E", Qt.KeyboardModifier.ControlModifier)
    dialog = user.shown(FigureDialog)
    user.pick(dialog.sizes, "Half a slide")
    user.pick(dialog.motion, "The timeline, as a GIF")
    user.push(dialog.accept_button)
    user.wait_until(path.exists)
    with Image.open(path) as gif:
        assert (gif.size, gif.n_frames) == ((960, 1080), 3)
