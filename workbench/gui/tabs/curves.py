"""The Curves tab: ROC and its kin, a parameter's sweep, and the learning curve."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QHideEvent, QIcon, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from workbench.evaluation.learning import learning_works
from workbench.evaluation.sweeps import current_value, sweep_values, sweep_works, sweepable
from workbench.gui.results.study import Study
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.popups import set_rule
from workbench.gui.tabs.tab import ResultsTab, centred_message
from workbench.gui.widgets.basic import ComboBox, ElidedLabel, tool_button, tooltip_text
from workbench.gui.widgets.chart import Chart
from workbench.gui.widgets.theme import theme
from workbench.reports.charts import Curves, learning_curves, ranking_curves, sweep_curves

_KINDS = {"ranking": "ROC and rejection", "sweep": "Parameter sweep", "learning": "Learning curve"}
_SIDE_WIDTH = 230
_DRAWING = Curves((), hint="Drawing…")


class CurvesTab(ResultsTab):
    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.study = Study(self.session, self.refresh)
        self.curves = self._ranking = _DRAWING
        self._ranking_asked: object = None
        self.charts: list[Chart] = []
        self._chosen: dict[ComboBox, object] = {}
        names = "Curve", "Model", "Parameter", "Class"
        self.kind, self.model, self.parameter, self.positive = boxes = list(map(ComboBox, names))
        self.legend = _Legend()
        self.resume = tool_button("play", "Finish the cancelled curve", self._resume, "Resume")
        self.caption, self.message = ElidedLabel("", "muted"), centred_message()

        side = QWidget()
        side.setFixedWidth(_SIDE_WIDTH)
        controls = QVBoxLayout(side)
        controls.setContentsMargins(0, 2, 0, 2)
        controls.setSpacing(4)
        for box in boxes:
            box.activated.connect(lambda _, box=box: self._choose(box))
            controls.addWidget(box)
        controls.addWidget(self.resume)
        controls.addWidget(self.legend, 1)
        self._row = QHBoxLayout(self.body)
        self._row.setContentsMargins(0, 0, 0, 0)
        right = QVBoxLayout()
        right.setSpacing(0)
        right.addWidget(self.body, 1)
        right.addWidget(self.message, 1)
        right.addWidget(self.caption)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 4, 4, 3)
        layout.addWidget(side)
        layout.addLayout(right, 1)
        self.session.current_model_changed.connect(self.refresh)
        self.session.changed.connect(self._follow)

    def hideEvent(self, event: QHideEvent) -> None:
        self.study.pause()
        self._ranking, self._ranking_asked = _DRAWING, None

    def _follow(self) -> None:
        if self.board.results.data is not self.session.training_data:
            self.study.pause()

    def _resume(self) -> None:
        self.study.drop()
        self.refresh()

    def _choose(self, box: ComboBox) -> None:
        self._chosen[box] = box.currentData()
        if box is self.model:
            self.session.choose_model(box.currentData())
        self.refresh()

    def _offer(self, box: ComboBox, items: list[tuple[str, object]], default: object) -> None:
        """The user's choice holds for as long as it is on offer."""
        wanted = self._chosen.get(box, default)
        box.offer(items, wanted if wanted in [value for _, value in items] else default)

    def redraw(self) -> None:
        results = self.board.results
        default = "sweep" if results.clusterings and not results.comparison else "ranking"
        self._offer(self.kind, [(text, kind) for kind, text in _KINDS.items()], default)
        kind, titles = self.kind.currentData(), self.session.titles()
        self.model.offer([(t, key) for key, t in titles.items()], self.session.view.current_model)
        # Results that are out of date name rows and models that may be gone, so the picture stays.
        if kind != "ranking":
            self._ranking, self._ranking_asked = _DRAWING, None
        if self.board.is_current:
            self.curves = self._rankings() if kind == "ranking" else self._study(kind)
        self.model.setVisible(kind != "ranking")
        self.parameter.setVisible(kind == "sweep" and bool(self.parameter.count()))
        self.positive.setVisible(kind == "ranking" and bool(self.positive.count()))
        self.resume.setVisible(kind != "ranking" and self.study.was_stopped)
        self._show_curves()

    def _rankings(self) -> Curves:
        self.study.pause()
        results = self.board.results
        classes = results.comparison.classes if results.comparison else ()
        items: list[tuple[str, object]] = [(f"Finding {name}", name) for name in classes]
        items = [("Mean of the classes", None)] * (len(classes) > 2) + items
        self._offer(self.positive, items, classes[1] if len(classes) == 2 else None)
        if not any(score.pooled for score in results.scores.values()):
            return Curves((), hint=self.why_empty())
        name = self.positive.currentData()
        positive = None if name is None else classes.index(name)
        asked = results, positive, self.session.view.current_model, theme().colours
        if asked != self._ranking_asked:
            # Sorting every test row for every class and model is too slow for this thread.
            self._ranking_asked = asked
            self.session.courier.in_background(
                lambda: ranking_curves(*asked), lambda curves: self._take_ranking(asked, curves)
            )
        return self._ranking

    def _take_ranking(self, asked: object, curves: Curves | Exception) -> None:
        if isinstance(curves, Exception):
            raise curves
        if asked is self._ranking_asked:
            self._ranking = curves
            self.refresh()

    def _study(self, kind: str) -> Curves:
        results, key = self.board.results, self.session.view.current_model
        setting, spec = results.question.setting, results.question.specs.get(key or "")
        info = spec and setting.catalog.algorithms.get(spec.algorithm)
        if not spec or not info or (info.kind == "classifier" and not results.comparison):
            self.parameter.clear()
            return Curves((), hint=self.why_empty())
        context = setting.data, setting.catalog, setting.protocol, setting.test
        if kind == "learning":
            if info.kind == "clusterer":
                return Curves((), hint="A learning curve needs a classifier.")
            self.study.ask((kind, setting, spec), lambda: learning_works(spec, *context))
            return self._with_status(learning_curves(self.study.points))

        parameters = sweepable(spec, info)
        items: list[tuple[str, object]] = [(each.label, each.name) for each in parameters]
        self._offer(self.parameter, items, items[0][1] if items else None)
        if not parameters:
            return Curves((), hint=f"{info.name} has no numeric parameter to sweep.")
        parameter = parameters[self.parameter.currentIndex()]
        name, values = parameter.name, sweep_values(spec, parameter)
        subject = kind, setting, spec.with_params({name: None}), name, values
        self.study.ask(subject, lambda: sweep_works(spec, name, values, *context))
        current, is_clusterer = current_value(spec, parameter), info.kind == "clusterer"
        curves = sweep_curves(self.study.points, values, parameter.label, current, is_clusterer)
        return self._with_status(curves)

    def _with_status(self, curves: Curves) -> Curves:
        study = self.study
        if not study.points and not study.is_running:
            return Curves((), hint=study.failure)
        if not curves.plots:
            return _DRAWING
        return (
            replace(curves, hint=f"Some points are missing. {study.failure}")
            if study.failure
            else curves
        )

    def _show_curves(self) -> None:
        plots = self.curves.plots
        while len(self.charts) < len(plots):
            chart = Chart()
            chart.picked.connect(self._adopt)
            chart.read.connect(lambda text: self.caption.setText(text or self.curves.hint))
            self.charts.append(chart)
            self._row.addWidget(chart, 1)
        for place, chart in enumerate(self.charts):
            chart.setVisible(place < len(plots))
            if place < len(plots):
                chart.show_plot(plots[place])
        self.legend.show_entries(self.curves)
        self.body.setVisible(bool(plots))
        self.message.setVisible(not plots)
        self.message.setText(self.curves.hint)
        self.caption.setText(self.curves.hint if plots else "")

    def _adopt(self, stop: int) -> None:
        value, key = self.curves.values[stop], self.session.view.current_model
        if not self.board.is_current:
            return
        if self.kind.currentData() == "ranking":
            set_rule(self.session, replace(self.session.document.rule, reject=value))
        elif key:
            self.session.set_params(key, {self.parameter.currentData(): value})


class _Legend(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAccessibleName("Legend")
        self.setStyleSheet("QTreeView { border: 0; background: transparent; }")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(20)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(0)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        header.setSectionResizeMode(1, header.ResizeMode.ResizeToContents)

    def show_entries(self, curves: Curves) -> None:
        self.clear()
        for colour, name, figures in curves.legend:
            swatch, item = QPixmap(14, 4), QTreeWidgetItem([name, figures])
            swatch.fill(QColor(colour))
            item.setIcon(0, QIcon(swatch))
            item.setToolTip(0, tooltip_text(name))
            item.setToolTip(1, figures and "AUC and average precision")
            self.addTopLevelItem(item)
