from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QTabWidget
from sklearn.datasets import load_iris

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.simulation.generators import generate
from workbench.evaluation.comparison import compare_in_process
from workbench.gui.files import exporting as exports
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.state.session import Session
from workbench.gui.tabs.confusion import ConfusionTab
from workbench.gui.tabs.curves import CurvesTab
from workbench.gui.tabs.scores import ScoresTab
from workbench.jobs.pool import core_count
from workbench.project.document import Document, ModelEntry
from workbench.registry.discovery import builtin_catalog
from workbench.registry.spec import ModelSpec

BUNCH = load_iris()
IRIS = Dataset.from_arrays(BUNCH.data, np.array(["<b>a", "b&b", "c"])[BUNCH.target], name="iris")
LEFT = Qt.MouseButton.LeftButton


class Dock(QTabWidget):
    def __init__(self):
        super().__init__()
        self.session = Session(third_party=False)
        self.session.set_catalog(builtin_catalog(), complete=True)
        self.board = Scoreboard(self.session)
        self.scores = ScoresTab(self.board)
        self.confusion, self.curves = ConfusionTab(self.board), CurvesTab(self.board)
        for tab in (self.scores, self.confusion, self.curves):
            self.addTab(tab, "")
        self.resize(1100, 230)

    def open(self, *specs, data=IRIS):
        self.setCurrentIndex(0)
        entries = tuple(ModelEntry(ModelSpec.parse(spec)) for spec in specs)
        self.session.open(replace(Document.new(data), models=entries))
        self.keys = [entry.key for entry in entries]

    def wait(self):
        self.qtbot.waitUntil(
            lambda: self.board.is_complete and not self.curves.study.is_running, timeout=60_000
        )
        return self.board.results

    def column(self, number):
        table = self.scores.classifiers
        return [table.item(row, number).text() for row in range(table.rowCount())]


@pytest.fixture(scope="module")
def shared_dock(qapp):
    """One for all the tests, so that its workers start once."""
    dock = Dock()
    dock.show()
    yield dock
    dock.close()
    dock.session.close()
    dock.deleteLater()


@pytest.fixture
def dock(shared_dock, qtbot):
    shared_dock.qtbot = qtbot
    return shared_dock


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def click_at(dock, chart, x):
    QApplication.processEvents()
    box = chart.getPlotItem().getViewBox()
    point = chart.mapFromScene(box.mapViewToScene(QPointF(x, 0)))
    dock.qtbot.mouseClick(chart.viewport(), LEFT, pos=point)


def test_the_table_has_the_numbers_of_python_and_sorts(dock):
    specs = ["nearest-mean", "lda", "knn:k=0"]
    dock.open(*specs)
    dock.wait()
    errors = [model.error for model in compare_in_process(specs[:2], IRIS).models]
    assert dock.column(2)[:2] == [f"{error:.1%}" for error in errors]
    assert dock.session.test_errors == dict(zip(dock.keys, errors, strict=False))
    assert "k cannot be" in dock.column(1)[2] and "LDA has the lowest" in dock.scores.verdict.text()
    header = dock.scores.classifiers.horizontalHeader()
    header.setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    assert dock.column(0) == ["LDA", "Nearest mean", "k-NN (k=0)"]
    dock.scores.classifiers.selectRow(1)
    assert dock.session.view.current_model == dock.keys[0]
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)


def test_the_window_scores_a_drawing_and_drops_stale_errors(user):
    user.start(generate("gaussians", size=40), "lda")
    scores = user.open_tab("Scores")
    user.wait_until(lambda: user.session.test_errors)
    assert "Bayes error" in scores.context.text()
    user.session.edit_data("erase", lambda data: edits.remove_rows(data, np.arange(4)))
    assert not user.session.test_errors
    user.wait_until(lambda: user.session.test_errors)
    assert sum(map(sum, scores.board.results.comparison.models[0].confusion)) == 36


def test_only_what_changed_is_scored_again(dock):
    dock.open("lda", "knn")
    before = dock.wait().scores
    dock.session.set_params(dock.keys[1], {"k": 1})
    assert not dock.board.is_current
    after = dock.wait().scores
    assert after[dock.keys[0]].pooled is before[dock.keys[0]].pooled
    assert after[dock.keys[1]].train_error == 0


def test_every_stage_of_a_drawing_shows_in_every_tab(dock):
    dock.open("qda", "kmeans", data=Dataset.empty_drawing())
    assert "two classes" in dock.wait().problem
    for x, code in enumerate([0, 1, 1]):
        values = {"x": x, "y": 0, "class": code}
        dock.session.edit_data("point", lambda data, v=values: edits.append_rows(data, 1, v))
        dock.wait()
        for index in (1, 2, 0):
            dock.setCurrentIndex(index)
            dock.grab()
    assert dock.column(1) == ["0.0%"] and "Too rare" in dock.scores.notices.text()


def test_the_protocol_and_the_rule_are_undoable_edits(dock):
    dock.open("lda")
    popup = dock.scores.protocol_popup
    popup.show_document()
    choose(popup.kind, "holdout")
    popup.share.setValue(50)
    assert dock.wait().comparison.models[0].tested == 75
    dock.session.undo()
    dock.session.undo()
    rules = dock.scores.rule_popup
    rules.show_document()
    assert not rules.costs.setData(rules.costs.index(2, 1), "-1")
    assert rules.costs.setData(rules.costs.index(2, 1), "50")
    rules.reject.setValue(60)
    expected = compare_in_process(["lda"], IRIS, costs={("c", "b&b"): 50}, reject=0.6).models[0]
    assert dock.wait().comparison.models[0].weighted_error == expected.weighted_error


def test_a_cell_selects_its_points(dock):
    dock.open("nearest-mean", "kmeans:k=3")
    results = dock.wait()
    dock.setCurrentWidget(dock.confusion)
    mistakes, clusters = (dock.confusion.matrices[key] for key in dock.keys)
    dock.qtbot.mouseClick(mistakes, LEFT, pos=mistakes.cell_rect(2, 1).center())
    decisions = results.scores[dock.keys[0]].pooled.decisions
    expected = np.flatnonzero((BUNCH.target == 2) & (decisions == 1)).tolist()
    assert dock.session.selection.tolist() == expected != []
    dock.qtbot.keyClick(clusters, Qt.Key.Key_Down)
    assert dock.session.selection.tolist() == list(range(50))


def test_a_click_on_a_curve_adopts_the_value(dock):
    dock.open("knn")
    dock.wait()
    dock.setCurrentWidget(dock.curves)
    choose(dock.curves.kind, "sweep")
    dock.wait()
    point = next(each for each in dock.curves.study.points if each.value == 15)
    click_at(dock, dock.curves.charts[0], dock.curves.curves.values.index(15))
    assert dock.session.current_model.spec.params == {"k": 15}
    assert dock.wait().comparison.models[0].error == point.figures["error"]

    choose(dock.curves.kind, "learning")
    dock.wait()
    assert dock.curves.curves.plots[0].ticks[-1][1] == "135"

    choose(dock.curves.kind, "ranking")
    dock.qtbot.waitUntil(lambda: len(dock.curves.curves.plots) == 3)
    click_at(dock, dock.curves.charts[2], 0.2)
    assert dock.wait().comparison.models[0].rejected_share == pytest.approx(0.2, abs=0.06)


def test_scores_leave_as_text_csv_and_report(dock, tmp_path, monkeypatch):
    dock.open("lda", "kmeans")
    dock.wait()
    dock.scores.exports.copy()
    head, lda, kmeans = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert lda[head.index("Training error")] == "0.02" and kmeans[head.index("Clusters")] == "3"
    monkeypatch.setattr(exports, "ask_to_save", lambda *asked: tmp_path / asked[2])
    dock.scores.exports.save_table()
    dock.scores.exports.save_report()
    dock.qtbot.waitUntil(lambda: len(list(tmp_path.glob("iris *"))) == 2, timeout=60_000)
    assert "LDA,lda,0.02," in (tmp_path / "iris scores").read_text("utf-8")
    assert "data:image/png" in (tmp_path / "iris report").read_text("utf-8")


def test_one_action_adds_every_classifier_once(dock):
    dock.open("knn:k=3", data=Dataset.empty_drawing())
    dock.scores.add_all.click()
    dock.scores.add_all.click()
    wanted = [
        each.id for each in builtin_catalog().algorithms.values() if each.kind == "classifier"
    ]
    assert sorted(each.spec.algorithm for each in dock.session.document.models) == sorted(wanted)


@pytest.mark.skipif(core_count() < 2, reason="the slow model takes the only worker")
def test_slow_scores_can_be_cancelled_and_spare_the_quick(dock):
    dock.open("mlp:optimiser=backprop,hidden=64x64,epochs=100000", "lda")
    dock.qtbot.waitUntil(lambda: dock.keys[1] in dock.session.test_errors, timeout=60_000)
    assert dock.board.results.pending == {dock.keys[0]}
    dock.session.activity.cancel_all()
    dock.wait()
    assert dock.column(1) == ["Cancelled.", "2.0%"] and dock.scores.resume.isVisible()
