"""The Curves tab: ROC and its kin, a parameter's sweep, and the learning curve."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from workbench.api.tables import Table
from workbench.data.styles import ClassStyle, nth_style
from workbench.evaluation.learning import learning_works
from workbench.evaluation.sweeps import Point, current_value, sweep_values, sweep_works, sweepable
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.popups import set_rule
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import ComboBox, ElidedLabel, tool_button
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.layouts import STRETCH, hbox, holding, vbox
from workbench.gui.widgets.table import TableView
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import FOR_CURVES
from workbench.jobs.task import Task, Work
from workbench.reports.charts import Curves, learning_curves, ranking_curves, sweep_curves

_KINDS = {"ranking": "ROC and rejection", "sweep": "Parameter sweep", "learning": "Learning curve"}
_SIDE_WIDTH = 250
_DRAWING = Curves(hint="Drawing…")


class CurvesTab(ResultsTab):
    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.curves = _DRAWING
        self._asked: object = None
        self._tasks: Sequence[Task[Any]] = ()
        self.charts: list[ChartView] = []
        self._chosen: dict[ComboBox, object] = {}
        names = "Curve", "Model", "Parameter", "Class"
        self.kind, self.model, self.parameter, self.positive = boxes = list(map(ComboBox, names))
        self.legend = TableView("Legend")
        offer_export(self.session, self.legend)
        self.resume = tool_button("play", "Finish the cancelled curve", self._resume, "Resume")
        self.caption = ElidedLabel(tone="muted")

        for box in boxes:
            box.activated.connect(lambda _, box=box: self._choose(box))
        side = holding(vbox(*boxes, self.resume, (self.legend, 1), STRETCH, spacing=4))
        side.setFixedWidth(_SIDE_WIDTH)
        self._row = hbox(on=self.body)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        right = vbox((self.body, 1), (self.message, 1), self.caption, spacing=0)
        hbox(side, (right, 1), on=self, margins=(8, 5, 4, 4))
        self.session.viewer.model_chosen.connect(self.refresh)
        self.session.editor.changed.connect(self._follow)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _follow(self) -> None:
        if self.session.requests != self.board.results.requests:
            self._pause()

    def _pause(self) -> None:
        """Free the workers, but keep a curve that is whole."""
        if any(task.is_running for task in self._tasks):
            self._ask(None, list)

    def _resume(self) -> None:
        self._asked = None
        self.refresh()

    def _ask(self, asked: object, start: Callable[[], Sequence[Task[Any]]]) -> None:
        """`asked` is all that decides the tasks' results, so asking the same again is free."""
        if asked == self._asked:
            return
        self._asked, self._tasks = asked, ()
        self.session.tasks.abandon(self)
        tasks = start()
        for task in tasks:
            task.on_end(lambda: self.refresh() if tasks is self._tasks else None)
        self._tasks = tasks
        self.session.tasks.gather(tasks, "Drawing the curve", self)

    def _choose(self, box: ComboBox) -> None:
        self._chosen[box] = box.currentData()
        if box is self.model:
            self.session.viewer.choose_model(box.currentData())
        self.refresh()

    def _offer(self, box: ComboBox, items: list[tuple[str, object]], default: object) -> None:
        """The user's choice holds for as long as it is on offer."""
        wanted = self._chosen.get(box, default)
        box.offer(items, wanted if wanted in [value for _, value in items] else default)

    def redraw(self) -> None:
        results = self.board.results
        default = "sweep" if results.clusterings and not results.comparison else "ranking"
        self._offer(self.kind, [(text, kind) for kind, text in _KINDS.items()], default)
        kind, titles = self.kind.currentData(), self.session.titles
        self.model.offer(
            [(t, key) for key, t in titles.items()], self.session.viewer.state.current_model
        )
        # Results that are out of date name rows and models that may be gone, so the picture stays.
        if self.board.is_current:
            self.curves = self._rankings() if kind == "ranking" else self._study(kind)
        self.model.setVisible(kind != "ranking")
        self.parameter.setVisible(kind == "sweep" and bool(self.parameter.count()))
        self.positive.setVisible(kind == "ranking" and bool(self.positive.count()))
        self.resume.setVisible(any(task.state == "cancelled" for task in self._tasks))
        self._show_curves()

    def _rankings(self) -> Curves:
        results, key = self.board.results, self.session.viewer.state.current_model
        comparison = results.comparison
        classes = comparison.classes if comparison else ()
        items: list[tuple[str, object]] = (
            [("Mean of the classes", None)] if len(classes) > 2 else []
        )
        items += [(f"Finding {name}", name) for name in classes]
        self._offer(self.positive, items, classes[1] if len(classes) == 2 else None)
        if not comparison or not any(score.pooled for score in comparison.models):
            self._pause()
            return Curves(hint=self.why_empty())
        name, keys = self.positive.currentData(), list(results.scores)
        chosen = (
            None if name is None else classes.index(name),
            keys.index(key) if key in keys else None,
        )
        # Sorting every test row for every class and model is too slow for this thread.
        in_thread = self.session.tasks.in_thread
        self._ask(
            (results, chosen), lambda: [in_thread(lambda _: ranking_curves(comparison, *chosen))]
        )
        if (task := self._tasks[0]).is_running:
            return self.curves if self.curves.legend else _DRAWING
        return Curves(hint=str(task.error)) if task.error else task.result

    def _study(self, kind: str) -> Curves:
        """The fits behind a sweep or a learning curve run only while it is looked at."""
        request = self.session.current_request
        info = request and request.catalog.algorithms.get(request.spec.algorithm)
        if not request or not info or not (request.is_clusterer or self.board.results.comparison):
            self.parameter.clear()
            return Curves(hint=self.why_empty())
        if kind == "learning":
            if request.is_clusterer:
                return Curves(hint="A learning curve needs a classifier.")
            return self._drawn(request, partial(learning_works, request), learning_curves)
        parameters = sweepable(request.spec, info)
        items: list[tuple[str, object]] = [(each.label, each.name) for each in parameters]
        self._offer(self.parameter, items, items[0][1] if items else None)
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
        def begin(planned: list[Work[Any]] | Exception) -> list[Task[Any]]:
            start = partial(self.session.tasks.start, priority=FOR_CURVES)
            return [start(planned)] if isinstance(planned, Exception) else list(map(start, planned))

        self._ask(asked, lambda: begin(attempt(works)))
        curves = draw([task.result for task in self._tasks if task.state == "done"])
        model = self.model.currentText()
        named = [(replace(c, title=f"{model}: {c.title}"), stops) for c, stops in curves.charts]
        curves = replace(curves, charts=named)
        failure = next((str(task.error) for task in self._tasks if task.error), "")
        if not curves.charts:
            return (
                _DRAWING if any(task.is_running for task in self._tasks) else Curves(hint=failure)
            )
        return replace(curves, hint=f"Some points are missing. {failure}") if failure else curves

    def _show_curves(self) -> None:
        charts, legend = self.curves.charts, self.curves.legend
        while (place := len(self.charts)) < len(charts):
            self.charts.append(view := ChartView())
            view.picked.connect(partial(self._adopt, place))
            view.pointed.connect(partial(self._read_out, place))
            offer_export(self.session, view)
            self._row.addWidget(view, 1)
        for place, view in enumerate(self.charts):
            view.setVisible(place < len(charts))
            if place < len(charts):
                chart, stops = charts[place]
                view.has_legend, adopts = not legend, bool(stops) and stops[0].value is not None
                view.setCursor(
                    Qt.CursorShape.PointingHandCursor if adopts else Qt.CursorShape.ArrowCursor
                )
                view.show_chart(chart, [stop.x for stop in stops])
        self.legend.show_table(
            legend or Table(), lambda n: ClassStyle(nth_style(n).colour, "square")
        )
        self.legend.setVisible(bool(legend))
        self.show_body(bool(charts), self.curves.hint)
        self.caption.setText(self.curves.hint if charts else "")

    def _read_out(self, place: int, stop: int) -> None:
        self.charts[place].set_guide(None if stop < 0 else stop)
        self.caption.setText(
            self.curves.hint if stop < 0 else self.curves.charts[place][1][stop].readout
        )

    def _adopt(self, place: int, stop: int) -> None:
        editor, value = self.session.editor, self.curves.charts[place][1][stop].value
        if not self.board.is_current or value is None:
            return
        if self.kind.currentData() == "ranking":
            set_rule(editor, replace(editor.document.rule, reject=value))
        elif key := self.session.viewer.state.current_model:
            editor.set_params(key, {self.parameter.currentData(): value})
