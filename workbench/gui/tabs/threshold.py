"""The Threshold tab: drag the probability at which a class is the answer, and see what follows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox

from workbench.api.tables import Table
from workbench.evaluation.comparison import Comparison
from workbench.gui.canvas.scene import group_style
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.charts import CurvesView
from workbench.gui.tabs.matrix import Counts, Matrix
from workbench.gui.tabs.parts import Side
from workbench.gui.tabs.popups import set_rule
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import label, push_button, set_quietly, spin_box
from workbench.gui.widgets.layouts import STRETCH, hbox, scrolling, vbox
from workbench.gui.widgets.table import TableView
from workbench.models.decisions import Threshold
from workbench.reports.charts import Curves
from workbench.reports.rankings import threshold_curves, threshold_in_force
from workbench.reports.tables import class_figures, confusion_tables

_MATRIX_SHARE = 0.3
_CLASS_LETTERS = 24


class ThresholdTab(ResultsTab):
    needs = "classifier"

    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.model, self.positive = self.model_chooser(), self.chooser("Class")
        percent = QDoubleSpinBox(decimals=1, minimum=-1, maximum=100, suffix="%")
        percent.setSpecialValueText("likeliest")
        self.value = spin_box(percent, "Threshold", self._type)
        reset = partial(self._set, {"threshold": None})
        self.reset = push_button("Reset", reset, "Let the probabilities and the costs decide")
        self.view, self.figures = CurvesView(self.session), TableView("Figures")
        self.view.picked.connect(self._set)
        self.matrix = Matrix()
        offer_export(self.session, self.figures, self.matrix)
        setting = hbox((self.positive, 1), label("from"), self.value, self.reset, spacing=4)
        side = Side(self.model, setting, self.figures)
        self._matrix_area = scrolling(vbox(self.matrix, STRETCH))
        hbox((side, 2), (self.view, 3), self._matrix_area, on=self.body, spacing=10)
        hbox(self.body, self.message, on=self, margins=(8, 5, 8, 4))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def redraw(self) -> None:
        results = self.board.results
        tested = [key for key, score in results.scores.items() if score.pooled]
        key = self.offer_models(self.model, tested)
        self.model.setVisible(len(tested) > 1)
        self.show_body(key is not None, self.why_empty())
        if key and results.comparison:
            self._show(results.comparison, list(results.scores).index(key))

    def _show(self, result: Comparison, place: int) -> None:
        names = [name for name in result.classes if name in result.request.data.classes]
        usual = result.classes[result.positive or 0]
        self.offer(self.positive, [(f"Answer {name}", name) for name in names], usual)
        widest = _CLASS_LETTERS * self.fontMetrics().averageCharWidth()
        self.positive.setMinimumWidth(min(self.positive.sizeHint().width(), widest))
        positive = result.classes.index(self.positive.currentData())
        in_force = threshold_in_force(result.rule, result.classes, positive)
        set_quietly(self.value, -1 if in_force is None else 100 * in_force)
        self.reset.setEnabled(bool(result.rule.threshold))
        self.figures.show_table(class_figures(result.models[place], result.classes[positive]))
        styles = partial(group_style, self.session.viewer.scatter, is_cluster=False)
        table = confusion_tables(result).get(place, Table())
        self.matrix.show_counts(Counts(table, styles, styles, True), self.height() - 12)
        # The Confusion tab has it too, so here it gives way to the chart.
        self._matrix_area.setFixedWidth(width := self.matrix.width() + 12)
        self._matrix_area.setVisible(width < _MATRIX_SHARE * self.width())

        def draw(_: object) -> Curves:
            return threshold_curves(result, place, positive)

        asked = self.board.results, place, positive
        self.ask(asked, lambda: [self.session.tasks.in_thread(draw)])
        if (task := self.tasks[0]).state == "done":
            self.view.show_curves(task.result)
        elif task.error:
            self.view.show_curves(Curves(hint=str(task.error)))

    def _type(self, percent: float) -> None:
        cut = Threshold(self.positive.currentData(), round(percent / 100, 3))
        self._set({"threshold": cut if percent >= 0 else None}, self.value)

    def _set(self, change: dict[str, Any], gesture: object = None) -> None:
        editor = self.session.editor
        set_rule(editor, replace(editor.document.rule, **change), gesture)
