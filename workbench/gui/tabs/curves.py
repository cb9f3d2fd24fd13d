"""The Curves tab: ROC and its kin, calibration, a sweep, the learning curve, and variance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.api.tables import Table
from workbench.data.styles import ClassStyle, model_colour, model_line
from workbench.evaluation.learning import learning_works
from workbench.evaluation.sweeps import Point, current_value, sweep_values, sweep_works, sweepable
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.charts import DRAWING, CurvesView
from workbench.gui.tabs.parts import Fade, Side
from workbench.gui.tabs.popups import set_rule
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.tabs.variance import spread_of_errors
from workbench.gui.widgets.basic import tool_button
from workbench.gui.widgets.layouts import hbox
from workbench.gui.widgets.table import TableView
from workbench.jobs.task import Work
from workbench.reports.charts import Curves, learning_curves, sweep_curves
from workbench.reports.rankings import calibration_curves, ranking_curves

_KINDS = {
    "ranking": "ROC and rejection",
    "calibration": "Calibration",
    "sweep": "Parameter sweep",
    "learning": "Learning curve",
    "variance": "Variance over samples",
}


class CurvesTab(ResultsTab):
    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.kind, self.model = self.chooser("Curve"), self.model_chooser()
        self.parameter, self.positive = self.chooser("Parameter"), self.chooser("Class")
        self.legend, self.view = TableView("Legend"), CurvesView(self.session)
        offer_export(self.session, self.legend)
        self.view.picked.connect(self._adopt)
        self.resume = tool_button("play", "Finish the cancelled curve", self.ask_again, "Resume")
        boxes = self.kind, self.model, self.parameter, self.positive
        side = Side(*boxes, self.resume, self.legend)
        hbox(self.view, on=self.body)
        self.fades.append(Fade(self.legend))
        hbox((side, 2), (self.body, 3), on=self, margins=(8, 5, 4, 4))

    def redraw(self) -> None:
        results = self.board.results
        classifiers = [key for key, each in results.requests.items() if not each.is_clusterer]
        kinds = list(_KINDS) if classifiers or not results.requests else ["sweep"]
        default = "sweep" if results.clusterings and not results.comparison else kinds[0]
        self.offer(self.kind, [(_KINDS[kind], kind) for kind in kinds], default)
        kind = self.kind.currentData()
        is_study = kind in ("sweep", "learning")
        self.offer_models(self.model, classifiers if kind == "learning" else results.names)
        # Results that are out of date name rows and models that may be gone, so the picture stays.
        if self.board.is_current and kind == "variance":
            self.view.show_curves(spread_of_errors(self))
        elif self.board.is_current:
            self.view.show_curves(self._study(kind) if is_study else self._rankings(kind))
        self.kind.setVisible(len(kinds) > 1)
        self.model.setVisible(is_study and self.model.count() > 1)
        self.parameter.setVisible(kind == "sweep" and bool(self.parameter.count()))
        self.positive.setVisible(kind in ("ranking", "calibration") and bool(self.positive.count()))
        self.resume.setVisible(any(task.state == "cancelled" for task in self.tasks))
        legend = self.view.curves.legend
        self.legend.show_table(
            legend or Table(), lambda n: ClassStyle(model_colour(n), model_line(n))
        )
        self.legend.setVisible(bool(legend))

    def _rankings(self, kind: str) -> Curves:
        results, key = self.board.results, self.session.viewer.state.current_model
        comparison = results.comparison
        if not comparison or not any(score.pooled for score in comparison.models):
            self.positive.clear()
            self.pause()
            return Curves(hint=self.why_empty())
        classes, usual = comparison.classes, comparison.positive
        every = "Mean of the classes" if kind == "ranking" else "The likeliest class"
        items: list[tuple[str, object]] = [(every, None)] if len(classes) > 2 else []
        items += [(f"Finding {name}", name) for name in classes]
        self.offer(self.positive, items, None if usual is None else classes[usual])
        name, keys = self.positive.currentData(), list(results.scores)
        positive = None if name is None else classes.index(name)
        current = keys.index(key) if key in keys else None

        def draw(_: object) -> Curves:
            if kind == "ranking":
                return ranking_curves(comparison, positive, current)
            return calibration_curves(comparison, positive)

        # Sorting every test row for every class and model is too slow for this thread.
        self.ask((results, kind, positive, current), lambda: [self.session.tasks.in_thread(draw)])
        if (task := self.tasks[0]).is_running:
            return self.view.curves if self.view.curves.legend else DRAWING
        return Curves(hint=str(task.error)) if task.error else task.result

    def _study(self, kind: str) -> Curves:
        """The fits behind a sweep or a learning curve run only while it is looked at."""
        request = self.session.requests.get(self.model.currentData())
        info = request and request.catalog.algorithms.get(request.spec.algorithm)
        if not request or not info or not (request.is_clusterer or self.board.results.comparison):
            self.parameter.clear()
            return Curves(hint=self.why_empty())
        if kind == "learning":
            return self._drawn(request, partial(learning_works, request), learning_curves)
        parameters = sweepable(request.spec, info, request.data)
        items: list[tuple[str, object]] = [(each.label, each.name) for each in parameters]
        self.offer(self.parameter, items, items[0][1] if items else None)
        if not parameters:
            return Curves(hint=f"{info.name} has no numeric parameter to sweep.")
        parameter = parameters[self.parameter.currentIndex()]
        name, values = parameter.name, sweep_values(request.spec, parameter)
        current = current_value(request.spec, parameter)
        return self._drawn(
            (request.with_params({name: None}), name, values),
            partial(sweep_works, request, name, values),
            partial(sweep_curves, values=values, name=parameter.label, current=current),
        )

    def _drawn(
        self,
        asked: object,
        works: Callable[[], list[Work[Any]]],
        draw: Callable[[list[Point]], Curves],
    ) -> Curves:
        self.ask(asked, partial(self.start, works), "Drawing the curve")
        curves = draw([task.result for task in self.tasks if task.state == "done"])
        model = self.model.currentText()
        named = [(replace(c, title=f"{model}: {c.title}"), stops) for c, stops in curves.charts]
        curves = replace(curves, charts=named)
        failure = next((str(task.error) for task in self.tasks if task.error), "")
        if not curves.charts:
            return DRAWING if any(task.is_running for task in self.tasks) else Curves(hint=failure)
        return replace(curves, hint=f"Some points are missing. {failure}") if failure else curves

    def _adopt(self, value: Any, drag: object) -> None:
        editor = self.session.editor
        if not self.board.is_current:
            return
        if self.kind.currentData() == "ranking":
            set_rule(editor, replace(editor.document.rule, **value), drag)
        elif key := self.model.currentData():
            editor.set_params(key, {self.parameter.currentData(): value}, drag)
