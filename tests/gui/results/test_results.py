from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QTableView, QToolTip
from sklearn.datasets import load_iris

import workbench
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.simulation.generators import generate
from workbench.gui.files import exporting
from workbench.jobs.pool import core_count
from workbench.models.decisions import Cost, DecisionRule
from workbench.registry.builtins import builtin_catalog

BUNCH = load_iris()
IRIS = Dataset.from_arrays(BUNCH.data, np.array(["<b>a", "b&b", "c"])[BUNCH.target], name="iris")
LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def scores(user):
    return user.open_tab("Scores")


def score(user, *specs, data=IRIS):
    """Open a project whose models have no panes, and return their keys once they are scored."""
    keys = user.open(data, *specs, shown=False)
    user.results()
    return keys


def column(scores, number):
    rows = scores.classifiers.model()
    return [rows.index(row, number).data() for row in range(rows.rowCount())]


def charts(user, curves, kind):
    user.results()
    user.pick(curves.kind, kind)
    user.wait_until(lambda: curves.view.curves.charts and not user.session.tasks.running)
    return [chart for chart, _ in curves.view.curves.charts]


def errors_in(chart):
    """The test error at each tick."""
    (series,) = (each for each in chart.series if each.name == "Test error")
    return {dict(chart.x.ticks)[x]: y for x, y in zip(series.x, series.y, strict=True)}


def click_at(user, view, x):
    QApplication.processEvents()
    point = QPoint(round(view.painted()[0].across(x)), view.height() // 2)
    with user.qtbot.waitSignal(view.picked):
        user.qtbot.mouseClick(view, LEFT, pos=point)


def type_cost(user, popup, row, answer, text):
    table = popup.findChild(QTableView)
    index = popup.costs.index(row, answer)
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
    user.type_into(table.indexWidget(index), text)
    user.wait_until(lambda: table.state() != table.State.EditingState)


def test_the_table_has_the_numbers_of_python_and_sorts(user, scores):
    specs = ["nearest-mean", "lda", "knn:k=0"]
    keys, table = score(user, *specs), scores.classifiers
    errors = [model.error for model in workbench.compare(specs[:2], IRIS).models]
    assert column(scores, 2)[:2] == [f"{error:.1%}" for error in errors]
    assert user.window.lives.test_errors == dict(zip(keys, errors, strict=False))
    assert "k cannot be" in column(scores, 1)[2] and "LDA has the lowest" in scores.verdict.text()
    header = table.horizontalHeader()
    heading = QPoint(header.sectionViewportPosition(2) + 20, 8)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=heading)
    assert column(scores, 0) == ["LDA", "Nearest mean", "k-NN (k=0)"]
    second = table.visualRect(table.model().index(1, 0)).center()
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=second)
    assert user.viewer.state.current_model == keys[0]


def test_the_window_scores_a_drawing_and_drops_stale_errors(user, scores):
    lives = user.window.lives
    user.start(generate("gaussians", size=40), "lda")
    user.wait_until(lambda: lives.test_errors)
    assert "Bayes error" in scores.context.text()
    user.editor.edit_data("erase", lambda data: edits.remove_rows(data, np.arange(4)))
    assert not lives.test_errors
    user.wait_until(lambda: lives.test_errors)
    assert sum(map(sum, user.board.results.comparison.models[0].confusion)) == 36


def test_only_what_changed_is_scored_again(user):
    lda, knn = score(user, "lda", "knn")
    before = user.results().scores
    user.editor.set_params(knn, {"k": 1})
    assert not user.board.is_current
    after = user.results().scores
    assert after[lda].pooled is before[lda].pooled
    assert after[knn].train_error == 0


def test_undoing_a_column_change_or_recolouring_a_class_fits_nothing(user, monkeypatch):
    def errors():
        return [each.error for each in user.results().scores.values()]

    def start(*arguments, **options):
        started.append(arguments)
        return really_start(*arguments, **options)

    score(user, "lda", "knn")
    before, started, really_start = errors(), [], user.session.tasks.start
    monkeypatch.setattr(user.session.tasks, "start", start)
    user.editor.edit_data("role change", lambda data: edits.set_role(data, "x4", "ignored"))
    assert errors() != before and len(started) == 2
    user.key("Z", CTRL)
    assert errors() == before
    user.editor.edit_data("colour change", lambda data: edits.recolour_class(data, 0, "#123456"))
    assert errors() == before and len(started) == 2


def test_every_stage_of_a_drawing_shows_in_every_tab(user, scores):
    score(user, "qda", "kmeans", data=Dataset.empty_drawing())
    assert "two classes" in user.results().problem
    for x, code in enumerate([0, 1, 1]):
        values = {"x": x, "y": 0, "class": code}
        user.editor.edit_data("point", lambda data, v=values: edits.append_rows(data, 1, v))
        user.results()
        for title in ("Confusion", "Curves", "Scores"):
            user.open_tab(title).grab()
    assert column(scores, 1) == ["0.0%"] and "Too rare" in scores.notices.text()


def test_the_protocol_and_the_rule_are_undoable_edits(user, scores):
    score(user, "lda")
    user.push(scores.protocol_button)
    user.pick(scores.protocol_popup.kind, "Hold-out")
    user.type_into(scores.protocol_popup.share, "50")
    assert user.results().comparison.models[0].tested == 75
    scores.protocol_popup.close()
    user.editor.undo()
    user.editor.undo()
    user.push(scores.rule_button)
    type_cost(user, scores.rule_popup, 2, 1, "-1")
    assert user.editor.document.rule.is_plain and "cost" in user.window.status.text.text()
    type_cost(user, scores.rule_popup, 2, 0, "1")
    type_cost(user, scores.rule_popup, 2, 1, "50")
    user.type_into(scores.rule_popup.reject, "60")
    expected = workbench.compare(["lda"], IRIS, costs={("c", "b&b"): 50}, reject=0.6).models[0]
    assert user.results().comparison.models[0].weighted_error == expected.weighted_error


def with_a_cost(user):
    rule = DecisionRule((Cost("c", "b&b", 50),))
    user.editor.edit("costs", replace(user.editor.document, rule=rule))


def test_a_renamed_class_keeps_its_costs(user, scores):
    (key,) = score(user, "lda")
    plain = user.results().scores[key]
    with_a_cost(user)
    before, classes = user.results().scores[key], user.window.commands.classes
    user.key("3")
    user.qtbot.keyClick(classes, Qt.Key.Key_F2)
    user.type_into(classes.indexWidget(classes.currentIndex()), "virginica")
    user.wait_until(lambda: user.editor.dataset.classes[2] == "virginica")
    after = user.results().scores[key]
    assert after.confusion == before.confusion != plain.confusion
    assert after.weighted_error == before.weighted_error is not None
    assert scores.rule_button.text() == "1 cost"
    user.push(scores.rule_button)
    assert scores.rule_popup.costs.index(2, 1).data() == "50"


def test_a_sweep_agrees_with_the_scores_under_costs(user):
    (key,) = score(user, "knn:k=15")
    plain = user.results().scores[key].error
    curves = user.open_tab("Curves")
    assert errors_in(*charts(user, curves, "Parameter sweep"))["15"] == plain
    with_a_cost(user)
    swept = errors_in(*charts(user, curves, "Parameter sweep"))
    assert swept["15"] == user.results().scores[key].error != plain


def test_a_cell_selects_its_points(user):
    keys = score(user, "nearest-mean", "kmeans:k=3")
    mistakes, clusters = map(user.open_tab("Confusion").matrices.get, keys)
    user.qtbot.mouseClick(mistakes, LEFT, pos=mistakes.cell_rect(2, 1).center())
    decisions = user.results().scores[keys[0]].pooled.decisions
    expected = np.flatnonzero((BUNCH.target == 2) & (decisions == 1)).tolist()
    assert user.viewer.selection.tolist() == expected != []
    user.qtbot.keyClick(clusters, Qt.Key.Key_Down)
    assert user.viewer.selection.tolist() == list(range(50))


def test_a_click_on_a_curve_adopts_the_value(user):
    (key,) = score(user, "knn")
    curves = user.open_tab("Curves")
    (sweep,) = charts(user, curves, "Parameter sweep")
    click_at(user, curves.view.charts[0], next(x for x, text in sweep.x.ticks if text == "15"))
    assert user.viewer.current_model.spec.params == {"k": 15}
    assert user.results().scores[key].error == errors_in(sweep)["15"]
    view = curves.view.charts[0]
    user.qtbot.mouseMove(view, QPoint(1, 40))
    assert view.guide == 0 and curves.view.curves.charts[0][1][0].readout in QToolTip.text()

    (learning,) = charts(user, curves, "Learning curve")
    assert learning.x.ticks[-1][1] == "135"

    assert len(charts(user, curves, "ROC and rejection")) == 3
    click_at(user, curves.view.charts[2], 0.2)
    assert user.results().scores[key].rejected_share == pytest.approx(0.2, abs=0.06)


def test_a_dragged_threshold_is_one_edit_that_every_figure_follows(user, scores):
    (key,) = score(user, "lda")
    user.choose(scores.rank_button.menu(), "Log loss")
    assert "log loss" in user.results().comparison.verdict.text
    tab = user.open_tab("Threshold")
    user.pick(tab.positive, "Answer c")
    user.wait_until(lambda: tab.view.charts and not user.session.tasks.running)
    (view,) = tab.view.charts
    QApplication.processEvents()
    start, end = (QPoint(round(view.painted()[0].across(x)), 60) for x in (0.5, 0.99))
    user.qtbot.mousePress(view, LEFT, pos=start)
    user.qtbot.mouseMove(view, end)
    user.qtbot.mouseRelease(view, LEFT, pos=end)
    (wanted,) = workbench.compare("lda", IRIS, threshold={"c": 0.99}).models
    assert user.results().scores[key].confusion == wanted.confusion
    assert tab.matrix.counts.cells.tolist() == wanted.confusion and wanted.recall["c"] < 0.9
    assert tab.figures.content.rows[0].cells[0] == wanted.recall["c"]
    user.key("Z", CTRL)
    assert user.editor.document.rule == DecisionRule(rank="log-loss")

    curves = user.open_tab("Curves")
    charts(user, curves, "ROC and rejection")
    user.pick(curves.positive, "Finding c")
    user.wait_until(lambda: curves.view.curves.charts[0][1])
    click_at(user, curves.view.charts[0], 0.2)
    (_, _, alarms), (_, _, more), _ = user.results().scores[key].confusion
    assert alarms + more == pytest.approx(20, abs=3)


def test_a_threshold_chart_that_fails_does_not_leave_the_last_one(user, scores, monkeypatch):
    def refuse(*_):
        raise InputError("No curve for this class.")

    score(user, "lda")
    tab = user.open_tab("Threshold")
    user.wait_until(lambda: tab.view.curves.charts)
    monkeypatch.setattr("workbench.gui.tabs.threshold.threshold_curves", refuse)
    user.pick(tab.positive, "Answer c")
    user.wait_until(lambda: tab.tasks[0].error)
    user.wait_until(lambda: not user.session.tasks.running)
    assert not tab.view.curves.charts and tab.view.message.text() == "No curve for this class."


def test_scores_leave_as_text_csv_and_report(user, scores, tmp_path, monkeypatch):
    user.start(IRIS, "lda", "kmeans")
    (menu,) = set(scores.findChildren(QMenu)) - {scores.rank_button.menu()}
    text = user.copied(lambda: user.choose(menu, "Copy scores"))
    head, lda, kmeans = (line.split("\t") for line in text.splitlines())
    assert lda[head.index("Training error")] == "0.02" and kmeans[head.index("Clusters")] == "3"
    monkeypatch.setattr(exporting, "ask_to_save", lambda *asked: tmp_path / asked[2])
    user.choose(menu, "Scores as CSV…")
    user.choose(menu, "Report…")
    user.wait_until(lambda: all((tmp_path / f"iris {n}").exists() for n in ("scores", "report")))
    assert "LDA,lda,0.02," in (tmp_path / "iris scores").read_text("utf-8")
    page = (tmp_path / "iris report").read_text("utf-8")
    assert "LDA gets “class” right for 98.0%" in page and "It relies most on “x3”" in page


def test_one_action_adds_every_classifier_once(user, scores):
    score(user, "knn:k=3", data=Dataset.empty_drawing())
    user.push(scores.add_all)
    user.push(scores.add_all)
    infos = builtin_catalog().algorithms.values()
    wanted = {each.id for each in infos if each.kind == "classifier"} - {"best", "guess"}
    assert sorted(each.spec.algorithm for each in user.editor.document.models) == sorted(wanted)


@pytest.mark.skipif(core_count() < 2, reason="the slow model takes the only worker")
def test_slow_scores_can_be_cancelled_and_spare_the_quick(user, scores):
    specs = "mlp:optimiser=backprop,hidden=64x64,epochs=100000", "lda"
    slow, quick = user.open(IRIS, *specs, shown=False)
    cancel = user.window.status.cancel
    user.wait_until(lambda: quick in user.window.lives.test_errors and cancel.isVisible())
    assert user.board.results.pending == {slow}
    user.push(cancel)
    user.results()
    assert column(scores, 1) == ["Cancelled.", "2.0%"] and scores.resume.isVisible()
    user.push(scores.resume)
    assert not user.board.is_complete, "an export would take the cancelled scores for the last"
