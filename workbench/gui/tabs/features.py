"""The Features tab: the columns that a model relies on, and how its answer moves with each."""

from dataclasses import replace
from functools import partial

from workbench.evaluation.features.importance import Importance, importance_work
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.charts import CurvesView
from workbench.gui.tabs.parts import Captioned
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import label, tool_button
from workbench.gui.widgets.layouts import hbox, vbox
from workbench.gui.widgets.table import TableView
from workbench.reports.features import dependence_curves

_SCROLL_BARS, _NARROWEST_NAME = 18, 180


class FeaturesTab(ResultsTab):
    needs = "classifier"

    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.model, self.summary = self.model_chooser(), label("", "heading", wrap=True)
        self.model.setSizeAdjustPolicy(self.model.SizeAdjustPolicy.AdjustToContents)
        self.description = label(tone="muted", wrap=True)
        self.resume = tool_button(
            "play", "Start the cancelled work again", self.ask_again, "Resume"
        )
        self.table, self.view = TableView("Importance"), CurvesView(self.session)
        self.table.shows_bars = True
        self.table.chosen.connect(self._choose)
        offer_export(self.session, self.table)
        self._shown: Importance | None = None
        self._column = ""
        self._ranking = Captioned(self.table, self.description)
        hbox((self._ranking, 4), (self.view, 3), on=self.body, spacing=10)
        top = hbox(self.model, self.resume, (self.summary, 1), spacing=10)
        vbox(top, (self.body, 1), (self.message, 1), on=self, margins=(8, 5, 8, 4), spacing=4)

    def redraw(self) -> None:
        key = self.offer_models(self.model, self.board.results.scores)
        found = self._importance(key) if key else self.why_empty()
        self.resume.setVisible(any(task.state == "cancelled" for task in self.tasks))
        self.model.setVisible(self.model.count() > 1)
        self.show_body(not isinstance(found, str), found if isinstance(found, str) else "")
        if isinstance(found, str):
            self._shown = None
            self.summary.setText("")
            return
        if found != self._shown:
            self._shown = found
            self.table.widest_column = max(self.width() // 4, _NARROWEST_NAME)
            self.table.show_table(found.table())
        self._ranking.setMaximumWidth(self.table.sizeHint().width() + _SCROLL_BARS)
        self.summary.setText(found.summary)
        self.description.setText(found.description)
        self._show_column(found)

    def _importance(self, key: str) -> Importance | str:
        """Or else why there is none. Each model's is kept for as long as it holds."""
        results = self.board.results
        request, wanted = results.requests[key], {r.fits_key for r in results.requests.values()}
        known = {fits: each for fits, each in self.board.importances.items() if fits in wanted}
        self.board.importances = known
        if request.fits_key not in known and not results.scores[key].failure:
            if request != self.session.requests.get(key):
                return "Scoring…"
            start = partial(self.start, lambda: [importance_work(request)])
            self.ask(request.fits_key, start, "Weighing the columns")
            if (task := self.tasks[0]).state != "done":
                return str(task.error or "Shuffling each column, to see what the model loses…")
            known[request.fits_key] = task.result
        else:
            self.ask(None, list)
        found = known.get(request.fits_key)
        return (
            replace(found, name=results.names[key]) if found else f"{results.scores[key].failure}"
        )

    def _choose(self, row: int) -> None:
        if self._shown:
            self._column = self._shown.features[row].name
            self._show_column(self._shown)

    def _show_column(self, found: Importance) -> None:
        row = next((n for n, each in enumerate(found.features) if each.name == self._column), 0)
        self.table.highlight(row)
        comparison = self.board.results.comparison
        positive = comparison.positive if comparison else None
        self.view.show_curves(dependence_curves(found, found.features[row], positive))
