from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.data import edits
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.gui.tabs.explain.conclusions import Conclusions
from workbench.gui.tabs.explain.steps import Page
from workbench.gui.widgets.theme import theme
from workbench.pictures.probe import Probe
from workbench.pictures.views import Axes
from workbench.project.storage import load_project, save_project


def step_named(user, tab, title):
    def find():
        return [step for step in user.steps(tab) if step.title.text().endswith(title)]

    user.wait_until(find)
    return find()[0]


def click_line(user, step, line):
    (table,) = (each for each in step.tables if each.isVisible())
    middle = table.visualRect(table.model().index(line, 1)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    return table.content.rows[line].cells[1] - 1


def test_a_typed_probe_is_explained_also_on_scored_rows(user, tmp_path):
    data = edits.take_rows(load_sample("penguins"), np.arange(0, 344, 6))
    (key,) = user.start(data, "knn:k=3")
    axes = Axes("features", "bill_length_mm", "island")
    user.editor.edit("axes", user.editor.document.with_axes(axes))
    tab = user.open_tab("Explain")
    (length, island), row = tab.position.axes, tab.position.row
    user.wait_until(island.choice.isVisible)

    user.type_into(row.number, "12")
    assert user.viewer.state.probe.row == 11 and not user.viewer.state.probe.is_moved
    assert float(length.number.text()) == data.column("bill_length_mm").cell(11)
    assert click_line(user, step_named(user, tab, "Nearest rows"), 0) == 11
    assert user.viewer.selection.tolist() == [11]
    user.type_into(length.number, "50.25")
    user.pick(island.choice, "Dream")
    for field, text in ((length, "tall"), (length, "nan"), (row, "0"), (row, "59"), (row, "2.5")):
        user.type_into(field.number, text)
        assert user.viewer.state.probe == Probe(50.25, 1, 11, is_moved=True)
    assert (length.number.text(), row.number.text()) == ("50.25", "12")

    user.window.resize(800, 600)
    scaling = step_named(user, tab, "Scaling")
    user.wait_until(lambda: "50.25" in str(scaling.section.table))
    for step in user.steps(tab):
        for part in (each for each in (step.text, *step.tables) if each.isVisible()):
            assert step.rect().contains(part.geometry())
        assert step.x() + step.width() <= tab.details.viewport().width()
    user.key(Qt.Key.Key_Shift)  # Shortcuts need an active window.
    scaling.text.setSelection(4, 5)
    for widget, text in ((scaling.text, "model"), (tab.details, "k-NN (k=3) says")):
        widget.setFocus()
        user.qtbot.keyClick(widget, "C", Qt.KeyboardModifier.ControlModifier)
        assert QApplication.clipboard().text().startswith(text)

    new = edits.take_rows(data, np.array([40, 20]))
    user.editor.add_dataset("new", new)
    user.editor.turn_to(data.key)
    user.choose("Models", "Apply to another dataset", user.editor.document.datasets[1].name)
    user.wait_until(lambda: user.editor.dataset.answered_by)
    user.editor.set_params(key, {"k": 7})
    user.open_tab("Explain")
    user.type_into(row.number, "2")
    answer = user.editor.dataset.target.text(1)
    user.wait_until(lambda: tab.details.page.heading == f"k-NN (k=3) says {answer}")
    assert user.pane().view.accessibleName() == "Canvas: Answers of k-NN (k=3)"
    assert tab.details.page.reason.endswith("of 3 votes")
    save_project(
        tmp_path / "p.pwb", user.editor.document, user.viewer.state, user.session.plugins.catalog
    )
    assert load_project(tmp_path / "p.pwb")[0].dataset.answer_source.trained_on == data.key
    assert click_line(user, step_named(user, tab, "Nearest rows"), 0) == 20
    assert user.editor.dataset.key == data.key and user.viewer.selection.tolist() == [20]


def test_tab_goes_from_x_to_y_and_no_answer_outlives_its_dataset(user):
    user.start(generate("moons", size=30), "lda", "qda")
    tab = user.open_tab("Explain")
    x, y = (field.number for field in tab.position.axes)
    user.wait_until(y.isVisible)
    user.key(Qt.Key.Key_Shift)  # The focus needs an active window.
    x.setFocus()
    user.qtbot.keyClicks(x, "1\t")

    def answers():
        lines = map(tab.conclusions.item, range(tab.conclusions.count()))
        return sum("says" in each.text() for each in lines)

    user.wait_until(lambda: answers() == 2)
    user.qtbot.keyClicks(y, "2\t")
    assert user.viewer.state.probe == Probe(1, 2)
    user.editor.add_dataset("new", replace(generate("fish", size=30), origin="table"))
    user.wait_for_pictures()
    user.wait_until(lambda: not answers())
    user.viewer.set(probe=Probe(60, 50))
    step_named(user, tab, "Each column's share")
    assert tab.details.page.sections[-1].title == "Each column's share"


@pytest.mark.parametrize("size", [(1060, 200), (660, 120), (660, 90)])
def test_every_conclusion_is_in_sight(qtbot, size):
    qtbot.addWidget(conclusions := Conclusions())
    conclusions.resize(*size)
    conclusions.show()
    room = conclusions.size()
    for count in (2, 4, 8):
        pages = [Page(f"Model {n} says sea bass", "probability 99.9%") for n in range(count)]
        conclusions.display(pages, 0, room)
        conclusions.doItemsLayout()
        for item in map(conclusions.item, range(count)):
            box = conclusions.visualItemRect(item)
            assert conclusions.viewport().rect().contains(box) and "sea bass" in item.text()
            assert box.width() > conclusions.fontMetrics().horizontalAdvance(item.text())


def test_shares_call_a_cluster_what_the_conclusion_does(user):
    user.start(load_sample("iris"), "kmeans:k=3")
    user.viewer.set(probe=Probe(*user.viewer.scatter.positions[0], 0))
    tab = user.open_tab("Explain")
    step = step_named(user, tab, "Each column's share")
    user.wait_until(lambda: step.section.table.rows)
    name = tab.details.page.heading.partition(" says ")[2]
    assert f"“{name}”" in step.section.text and "Cluster" not in name


def test_an_audience_sees_the_result_without_scrolling(user, request):
    user.start(generate("fish", size=40), "qda")
    user.viewer.set(probe=Probe(60, 50))
    request.addfinalizer(lambda: theme().set_scale(1.0))
    theme().set_scale(1.4)
    step = step_named(user, user.open_tab("Explain"), "Result")
    (table,) = step.tables
    user.wait_until(lambda: table.visibleRegion().boundingRect() == table.rect())
