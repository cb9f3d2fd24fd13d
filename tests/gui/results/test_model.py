"""The Model tab, in one window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.gui.conftest import LEFT, PLAIN
from workbench.data.dataset import Dataset
from workbench.data.simulation.generators import generate
from workbench.gui.state.live import LiveModel
from workbench.gui.tabs.parts import Fade
from workbench.gui.widgets.theme import theme

X = [[0, 0], [2, 1], [1, 2], [8, 6], [10, 7], [9, 8]]
FISH = Dataset.from_arrays(X, list("aaabbb"), origin="drawn")


def test_it_follows_edits_steps_and_drags(user, monkeypatch):
    user.start(FISH, "lda")
    live = user.pane().live
    assert live.summary is None
    tab = user.open_tab("Model")

    def showing(title):
        user.wait_until(lambda: tab.page and tab.page.title == title)
        user.wait_until(lambda: tab.page is tab.live.summary and not tab.live.is_summarising)
        return [each.view for each in tab.sheet.views]

    means, *_ = views = showing("Gaussians")
    assert "a\t0.5\t1\t1" in user.copied(means.actions()[0].trigger)
    user.click((5, 1))
    user.wait_until(lambda: means.content.rows[0].cells[2] == pytest.approx(2, abs=0.05))
    assert showing("Gaussians") == views and not tab.sheet.findChild(Fade).isVisible()

    with monkeypatch.context() as slow:
        slow.setattr(LiveModel, "is_summarising", True)
        live.summary_changed.emit()
        user.wait_until(lambda: tab.sheet.findChild(Fade).isVisible())
    user.pick(tab.sections, "Eigenvectors")
    showing("Eigenvectors")
    assert not tab.sheet.findChild(Fade).isVisible()

    user.start(FISH, "gmm:k=2,init=manual,starts=[[3,3],[5,4]]")
    showing("Eigenvectors")
    user.pick(tab.sections, "Gaussians")
    means, *_ = showing("Gaussians")
    user.wait_until(lambda: tab.live.timeline)
    user.key(Qt.Key.Key_Home)
    user.wait_until(lambda: means.content.rows[0].cells[1:] == pytest.approx([0.5, 3, 3]))

    bar = user.window.timeline
    for across, step in ((bar.slider.width() - 2, bar.slider.maximum()), (2, 0)):
        bar.slider.setPageStep(1)
        user.qtbot.mouseClick(bar.slider, LEFT, PLAIN, QPoint(across, bar.slider.height() // 2))
        assert bar.index == step and bar.slider.maximum() > 1 and not bar.slider.isSliderDown()

    user.start(replace(FISH, columns=FISH.columns[1:]), "lda")
    showing("Gaussians")
    user.pick(tab.sections, "Move the threshold")
    chart, _, areas = showing("Move the threshold")
    assert chart.content.marked == pytest.approx(4, abs=0.01)
    start, end = (QPoint(round(chart.painted()[0].across(x)), 40) for x in (4, 7))
    user.qtbot.mousePress(chart, LEFT, PLAIN, start)
    user.qtbot.mouseMove(chart, end)
    user.qtbot.mouseRelease(chart, LEFT, PLAIN, end)
    # The threshold is then at the mean of b, so half of that class is mistaken.
    user.wait_until(lambda: np.isclose(areas.content.rows[-1].cells[1], 0.25, atol=0.02))
    dragged = user.viewer.state.probe.x
    chart.setFocus()
    user.qtbot.keyClick(chart, Qt.Key.Key_Left)
    assert dragged == pytest.approx(7, abs=0.1) and user.viewer.state.probe.x < dragged

    live = tab.live
    user.open_tab("Scores")
    assert live.section is None and not live.is_summarising


def test_enlarged_tables_shrink_until_they_show_whole(user):
    user.start(generate("fish", size=40), "qda")
    user.window.resize(1366, 768)
    tab = user.open_tab("Model")
    theme().set_scale(1.4)
    try:
        user.wait_until(lambda: tab.sheet.views and tab.sheet.views[1].width() > 0)
        user.wait_until(
            lambda: tab.sheet.views[1].view.font().pointSizeF() < tab.font().pointSizeF()
        )
        user.wait_until(lambda: tab.sheet.views[1].geometry().right() <= tab.sheet.width())
    finally:
        theme().set_scale(1)
