import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.gui.conftest import LEFT, PLAIN
from workbench.data.simulation.generators import generate
from workbench.gui.panels.classes import ClassStrip
from workbench.gui.widgets.layouts import best_columns
from workbench.gui.widgets.theme import theme
from workbench.registry.builtins import builtin_catalog
from workbench.registry.extensions.generators import generators_in


def double_click(user, widget):
    user.qtbot.mouseDClick(widget, LEFT, PLAIN, widget.rect().center())
    QApplication.processEvents()


def shown_panes(user):
    return [pane.heading.name.text() for pane in user.window.grid.panes if pane.isVisible()]


@pytest.mark.parametrize(
    ("count", "aspect", "columns"), [(2, 1, 2), (4, 1.5, 2), (4, 0.4, 4), (2, 5, 1), (6, 1, 3)]
)
def test_panes_are_arranged_to_suit_the_shape_of_the_data(count, aspect, columns):
    assert best_columns(count, 1000, 550, aspect, heading=25) == columns


def test_the_picture_has_the_room_and_controls_show_when_they_apply(user):
    window = user.window
    user.wait_for_pictures()
    box, scores = user.pane().area.box, window.shell.tabs.currentWidget()
    assert box.width() * box.height() >= 0.45 * 1366 * 768
    for part in (window.datasets.list, scores.message, scores.rule_button):
        assert part.visibleRegion().boundingRect() == part.rect()
    assert not any(part.isVisible() for part in (window.columns, window.axes, window.timeline))
    user.start(generate("moons", size=60), "agglomerative")
    user.results()
    assert window.columns.isVisible() and not scores.rule_button.isVisible()


def test_a_click_on_a_heading_gives_its_pane_the_keys(user):
    user.start(generate("moons", size=60), "lda", "knn")
    user.window.datasets.list.setFocus()
    user.qtbot.mouseClick(user.pane(1).heading, LEFT)
    assert user.window.focusWidget() is user.pane(1).view


def test_a_double_click_enlarges_a_pane_a_tab_or_a_chart(user):
    user.start(generate("moons", size=60), "lda", "knn")
    rows, grid, tabs = len(user.editor.dataset), user.window.grid, user.window.shell.tabs
    user.key("S")
    for send in (user.qtbot.mouseDClick, user.qtbot.mouseRelease):
        send(user.pane(1).view.viewport(), Qt.MouseButton.RightButton)
    menu = user.window.shell.menus["Canvas"]
    assert menu.isVisible()
    menu.close()
    assert shown_panes(user) == ["LDA", "k-NN"], "a quick second right-click is no double-click"
    double_click(user, user.pane(1).heading)
    assert shown_panes(user) == ["k-NN"] and user.pane(1).width() == grid.width()
    user.key(Qt.Key.Key_Escape)
    assert shown_panes(user) == ["LDA", "k-NN"] and len(user.editor.dataset) == rows

    curves, height = user.open_tab("Curves"), grid.height()
    user.wait_until(lambda: len(curves.view.charts) > 1 and curves.view.charts[-1].isVisible())
    *others, last = curves.view.charts
    double_click(user, last)
    user.wait_until(lambda: last.height() > height and not others[0].width())
    assert not grid.isVisible() and user.editor.document.rule.is_plain
    double_click(user, last)
    user.wait_until(lambda: grid.isVisible() and others[0].width())

    user.qtbot.mouseDClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(0).center())
    assert not grid.isVisible()
    user.key(Qt.Key.Key_F10)
    assert grid.isVisible() and not tabs.currentWidget().isVisible()
    assert user.open_tab("Confusion").isVisible()

    user.viewer.choose_model(user.pane().key)
    user.qtbot.keyClick(user.window.models.list, Qt.Key.Key_Space)
    user.add_model("QDA")
    user.viewer.choose_model(user.editor.document.models[0].key)
    assert shown_panes(user) == ["k-NN", "QDA"]
    user.key("Z")
    assert shown_panes(user) == ["k-NN"]
    user.key("Z", Qt.KeyboardModifier.ShiftModifier)
    assert tabs.isAncestorOf(user.window.focusWidget())


def test_a_lone_pane_takes_the_results_room_and_gives_it_back(user):
    def results_after(*keys):
        for key in keys:
            user.key(key)
        return user.viewer.state.results

    escape, hide = Qt.Key.Key_Escape, Qt.Key.Key_F10
    assert results_after("Z") == "closed"
    assert results_after("Z") == results_after("Z", escape) == "open"
    assert results_after("Z", hide, hide, escape) == "closed"
    user.start(generate("moons", size=30), "lda", "qda")
    assert results_after(hide, "Z") == "closed" and len(shown_panes(user)) == 1


def test_enlarged_matrices_go_on_further_rows(user):
    user.window.resize(960, 700)
    user.open(generate("moons", size=30), *["lda"] * 5, shown=False)
    user.results()
    tab = user.open_tab("Confusion")
    user.wait_until(lambda: len(tab.matrices) == 5)
    assert len({each.y() for each in tab.matrices.values()}) == 1
    user.key("Z", Qt.KeyboardModifier.ShiftModifier)
    matrices = tab.matrices.values()
    user.wait_until(lambda: len({each.y() for each in matrices}) > 1)
    assert all(each.geometry().right() < tab.width() for each in matrices)


def test_models_are_renamed_and_reordered_and_a_long_name_is_whole(user):
    user.window.resize(960, 500)
    first, *_ = user.start(generate("moons", size=60), "lda", "qda", "knn")
    models, name = (
        user.window.models.list,
        "THE <b>STRAIGHT</b> LINE THAT OUR WHOLE LECTURE BEGAN WITH",
    )
    user.viewer.choose_model(first)
    user.qtbot.keyClick(models, Qt.Key.Key_F2)
    user.type_into(models.indexWidget(models.currentIndex()), name)
    user.wait_until(lambda: user.results().names[first] == name)
    heading = user.pane().heading.name
    user.wait_until(lambda: heading.parent().height() > heading.heightForWidth(heading.width()))
    assert heading.text() == name and heading.height() > heading.fontMetrics().height()

    start, end = (models.visualItemRect(models.item(row)).center() for row in (0, 2))
    user.qtbot.mousePress(models.viewport(), LEFT, PLAIN, start)
    user.qtbot.mouseMove(models.viewport(), end)
    user.qtbot.mouseRelease(models.viewport(), LEFT, PLAIN, end)
    assert shown_panes(user) == ["QDA", "k-NN", name]
    user.key(Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    assert shown_panes(user) == ["QDA", name, "k-NN"] == list(user.results().names.values())


def test_words_stand_beside_the_picture_and_never_move_it_under_the_pen(user):
    user.start(generate("rings", size=60), "lda", "perceptron")
    grid = user.window.grid
    user.wait_until(lambda: grid.notices.isVisible() and "Perceptron: " in grid.notices.text())
    assert grid.notices.mapTo(grid, QPoint()).y() >= user.pane(1).geometry().bottom()

    user.start(None, "perceptron")
    user.wait_until(lambda: not grid.notices.isVisible())
    user.click((-4, 0))
    user.key("2")
    user.press((4, 0))
    view = user.pane().area.screen.viewport
    user.wait_until(lambda: user.window.timeline.timeline)
    assert user.pane().area.screen.viewport == view
    user.release((4, 0))
    assert np.allclose(user.viewer.scatter.positions, [(-4, 0), (4, 0)], atol=0.05)


def test_the_sidebar_keeps_the_width_that_it_is_dragged_to(new_user):
    first = new_user()
    handle, width = first.window.sidebar.splitter.handle(1), first.window.sidebar.width()
    first.qtbot.mousePress(handle, LEFT, PLAIN, QPoint(1, 9))
    first.qtbot.mouseMove(handle, QPoint(61, 9))
    first.qtbot.mouseRelease(handle, LEFT, PLAIN, QPoint(1, 9))
    dragged = first.window.sidebar.width()
    first.window.close()
    assert new_user().window.sidebar.width() == dragged == pytest.approx(width + 60, abs=2)


def test_a_presentation_has_large_text_and_what_a_lecture_changes(user):
    window = user.window
    user.start(generate("moons", size=60), "knn")
    user.editor.add_dataset("more", generate("rings", size=60))
    tabs, usual = window.shell.tabs, window.font().pointSizeF()
    try:
        user.key(Qt.Key.Key_F5)
        parts = window.datasets.list, window.models.form, tabs.tabBar(), user.pane().heading.name
        assert all(part.isVisible() and part.font().pointSizeF() > 1.05 * usual for part in parts)
        assert user.pane().scene().size > 1 and not window.menuBar().isVisible()
        user.push(window.models.form.controls["k"].pin)
        (form,) = window.models.pinned.forms
        user.qtbot.keyClick(form.controls["k"].slider, Qt.Key.Key_Home)
        assert user.viewer.current_model.spec.params == {"k": 1}
        assert form.isVisible() and not window.models.form.isVisible()
        user.key(Qt.Key.Key_Escape)
        assert window.menuBar().isVisible() and tabs.tabBar().font().pointSizeF() == usual
    finally:
        theme().set_scale(1)


def test_classes_that_do_not_fit_are_counted_and_can_be_chosen(user):
    strip = user.window.findChild(ClassStrip)
    assert not strip.more.isVisible()
    user.open(generate("vowels10", among=generators_in(builtin_catalog())), "lda")
    strip.setFixedWidth(300)

    def is_counted():
        chips = [strip.visualRect(strip.model().index(row)) for row in range(10)]
        seen = [chip for chip in chips if strip.viewport().rect().contains(chip.topRight())]
        is_clear = not any(chip.intersects(strip.more.geometry()) for chip in seen)
        return is_clear and strip.more.isVisible() and strip.more.text() == f"+{10 - len(seen)}"

    user.wait_until(is_counted)
    data = user.editor.dataset
    user.choose(strip.more.menu(), f"{data.classes[9]} ({data.class_counts[9]})")
    assert user.viewer.current_class == 9
    user.wait_until(is_counted)
    user.open(generate("moons", size=20), "lda")
    user.wait_until(strip.more.isHidden)


def test_a_small_window_keeps_figures_in_sight(user):
    def shows_first_row(table):
        seen = table.viewport().visibleRegion().boundingRect()
        return seen.top() == 0 and seen.height() >= table.rowHeight(0) - 1

    user.window.resize(960, 500)
    user.start(generate("fish", size=40), "lda", "qda")
    user.results()
    scores = user.open_tab("Scores")
    scores.verdict.setText("A verdict that has grown under a stroke. " * 8)
    scores.setFixedHeight(100)
    user.wait_until(lambda: scores.verdict.y() > 0 and shows_first_row(scores.classifiers))
    figures = user.open_tab("Threshold").figures
    user.wait_until(lambda: figures.content.rows and shows_first_row(figures))


def test_the_grip_drags_the_results(user):
    user.wait_for_pictures()
    grip, tabs = user.window.workspace.handle(1), user.window.shell.tabs
    picture, middle, height = grip.grab().toImage(), grip.rect().center(), tabs.height()
    assert abs(picture.pixelColor(middle).value() - picture.pixelColor(2, 2).value()) > 50
    user.qtbot.mousePress(grip, LEFT, pos=middle)
    user.qtbot.mouseMove(grip, middle - QPoint(0, 80))
    user.qtbot.mouseRelease(grip, LEFT)
    assert tabs.height() == height + 80
