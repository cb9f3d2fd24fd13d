"""The parameter form, the searchable popups and the manual."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication

from workbench.api import Algorithm, Params
from workbench.data.dataset import Dataset
from workbench.data.edits import add_class
from workbench.gui.dialogs.manual import Manual
from workbench.gui.panels.additions import algorithm_commands
from workbench.gui.panels.controls import ChoiceControl, value_text
from workbench.gui.panels.form import ParameterForm
from workbench.gui.panels.priors import PriorsControl
from workbench.gui.widgets.search import SearchPopup, matching
from workbench.project.changes import set_parameter
from workbench.project.document import Document, ModelEntry
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog, Plugin
from workbench.registry.describing import describe_algorithm
from workbench.registry.parameters import FROM_DATA
from workbench.registry.spec import ModelSpec

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Optional(Params):
    penalty: Literal["l1", "l2"] | None = "l2"


MINE = describe_algorithm(
    Algorithm(id="m", name="M", kind="classifier", fit=print, params=Optional, help="One. Two."),
    Plugin("mine", "mine", "my-plugin", "1"),
)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.16349, "0.163"), (1e5, "100000"), ([0, 0.25, 0], "0–0.25"), ([0, 0], "0"), (None, "")],
)
def test_a_value_in_use_is_rounded(value, text):
    assert value_text(value) == text


def test_an_optional_choice_goes_back_to_none_though_that_is_not_its_default(qtbot):
    control, entry = ChoiceControl(MINE.parameters[0]), ModelEntry(ModelSpec("m"))
    qtbot.addWidget(control)
    control.display("l1")
    with qtbot.waitSignal(control.edited) as edit:
        qtbot.keyClick(control.box, Key.Key_Up)
    document = Document.new().add_models(entry)
    document = set_parameter(document, entry.key, MINE, "penalty", edit.args[0])
    assert str(document.find_model(entry.key).spec) == "m:penalty=null"


def test_methods_are_grouped_and_the_closest_name_comes_first():
    commands = algorithm_commands(Catalog({"m": MINE, **builtin_catalog().algorithms}), print)
    assert (commands[-1].group, commands[-1].detail) == ("my-plugin › Classifiers", "One.")
    assert matching(commands, "") == commands
    firsts = [matching(commands, words)[0].title for words in ("kmeans", "gmm", "neural", "forest")]
    assert firsts == ["k-means", "GMM", "MLP", "Random forest"]
    assert not matching(commands, "forest zebra")


def test_an_empty_class_has_no_prior_until_they_are_set_by_hand(qtbot):
    data = add_class(Dataset.from_arrays([[0], [1], [2], [3]], list("aaab")), "c")
    qtbot.addWidget(priors := PriorsControl(lambda: data))
    priors.display(FROM_DATA)
    assert [each.placeholderText() for each in priors.fields] == ["75.0%", "25.0%", "0.0%"]
    with qtbot.waitSignal(priors.edited) as edit:
        qtbot.keyClick(priors.mode, Key.Key_End)
    assert edit.args[0] == {"a": 0.6, "b": 0.2, "c": 0.2}


def test_values_in_use_priors_pins_commands_and_the_manual(user, qtbot):
    # Each of four standardised features has the variance 1, so gamma is 1/4.
    rows = np.random.default_rng(0).normal(size=(30, 4))
    (key,) = user.open(Dataset.from_arrays(rows, list("aab" * 10)), "svm", shown=False)
    form, editor = user.window.models.form, user.editor
    gamma, priors = form.controls["gamma"], form.priors
    user.wait_until(lambda: gamma.field.placeholderText() == "0.25")
    assert gamma.slider.value() == round(200 * np.log(25) / np.log(1e4)) and gamma.slider.is_muted
    user.type_into(gamma.field, "0.000123456")
    QApplication.processEvents()
    assert gamma.field.width() > gamma.fontMetrics().horizontalAdvance("0.000123456")
    user.push(gamma.unset)
    assert not user.viewer.current_model.spec.params and not gamma.unset.isVisible()
    editor.edit("pane", editor.document.with_model(replace(user.viewer.current_model, shown=True)))
    user.push(gamma.auto)
    chosen = user.picture().chosen["gamma"]
    assert float(gamma.field.placeholderText()) == chosen
    user.push(gamma.auto)

    slider = priors.sliders[0]
    assert priors.fields[0].placeholderText() == "66.7%"
    assert slider.colour == editor.dataset.styles[0].colour
    ends = [QPoint(round(9 + share * (slider.width() - 18)), 9) for share in (2 / 3, 0.4, 0.2)]
    qtbot.mousePress(slider, LEFT, PLAIN, ends[0])
    for each in ends[1:]:
        qtbot.mouseMove(slider, each)
    qtbot.mouseRelease(slider, LEFT, PLAIN, ends[2])
    shares = user.viewer.current_model.spec.params["priors"]
    assert shares == pytest.approx({"a": 0.2, "b": 0.8}, abs=0.02)
    editor.undo()
    assert not user.viewer.current_model.spec.params

    qtbot.addWidget(large := ParameterForm(user.session, key, form.info, pinned_only=True))
    for control in (gamma, priors, form.controls["C"], form.controls["C"]):
        qtbot.keyClick(control.pin, Key.Key_Space)
    assert user.viewer.current_model.pinned == ("gamma", "priors")
    assert [n for n, each in large.controls.items() if not each.isHidden()] == ["gamma", "priors"]

    user.key("K", CONTROL)
    user.search("tabs confus")
    tabs = user.window.shell.tabs
    assert tabs.tabText(tabs.currentIndex()) == "Confusion"
    user.key("K", CONTROL)
    popup = user.shown(SearchPopup)
    qtbot.keyClicks(popup.field, "edit tool")
    qtbot.keyClick(popup.field, Key.Key_Down)
    qtbot.keyClick(popup.field, Key.Key_Return)
    assert user.window.toolbox.tool == "brush"

    user.key(Key.Key_F1)
    view = (manual := user.shown(Manual)).view
    assert view.source().path() == "guide.md"
    view.anchorClicked.emit(QUrl("plugins.md#checking-a-plugin"))
    assert view.toPlainText().startswith("Plugins") and view.verticalScrollBar().value() > 0
    assert manual.contents.currentItem().text(0) == "Plugins"
    kind = QTextDocument.ResourceType.ImageResource.value
    assert view.loadResource(kind, QUrl("images/window.png")).width() > 100
    assert not view.loadResource(kind, QUrl("images/../../README.md"))
    user.type_into(manual.field, "keys brush eraser probe command")
    assert view.source().path() == "shortcuts.md" and view.extraSelections()
