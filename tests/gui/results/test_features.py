import pytest
from PySide6.QtCore import Qt
from sklearn.datasets import load_iris

import workbench
from workbench.data.dataset import Dataset
from workbench.gui.tabs.explain.pages import SHARES

BUNCH = load_iris()
IRIS = Dataset.from_arrays(BUNCH.data, BUNCH.target_names[BUNCH.target], name="iris")


def test_the_drivers_come_on_opening_and_after_a_cancel_and_a_click_charts_one(user):
    user.open(IRIS, "knn:k=0", "lda", shown=False)
    user.results()
    tab = user.open_tab("Features")
    user.session.tasks.cancel_all()
    assert tab.message.text() == "Cancelled."
    user.push(tab.resume)
    user.wait_until(tab.table.isVisible)
    expected = workbench.importance("lda", IRIS)
    assert tab.table.content.rows == expected.table().rows
    assert tab.summary.text().startswith("LDA relies most on “x3”")
    second = tab.table.visualRect(tab.table.model().index(1, 0)).center()
    user.qtbot.mouseClick(tab.table.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert tab.view.charts[0].content.x.label == expected.features[1].name
    user.pick(tab.model, tab.model.itemText(0))
    assert "k cannot be" in tab.message.text() and not tab.table.isVisible()
    user.pick(tab.model, "LDA")
    assert tab.table.isVisible()


def test_a_probed_row_of_a_table_gets_its_shares_first(user):
    user.start(IRIS, "lda")
    user.key("Q")
    user.click(user.viewer.scatter.positions[100])
    details = user.window.shell.tabs.currentWidget().details
    user.wait_until(lambda: len(user.steps(details)) > 1 and not details.page.waiting)
    assert user.steps(details)[0].title.text() == SHARES
    expected = workbench.explain(workbench.fit("lda", IRIS), IRIS, user.viewer.state.probe.row)
    shown = [row.cells[2] for row in user.steps(details)[0].tables[0].content.rows]
    assert shown == pytest.approx([each.share for each in expected.features])
    user.key(Qt.Key.Key_Escape)
    user.wait_until(lambda: [step.title.text() for step in user.steps(details)] == ["Boundary"])
