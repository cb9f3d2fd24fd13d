"""The Leaderboard tab: what a search has tried, while it runs and afterwards."""

from collections.abc import Hashable

from PySide6.QtWidgets import QProgressBar

from workbench.evaluation.leaderboard import CAUTION, Leaderboard, leaderboard_work
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.parts import Side
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import label, push_button, show_texts
from workbench.gui.widgets.layouts import STRETCH, hbox, vbox
from workbench.gui.widgets.table import TableView
from workbench.jobs.errors import Cancelled, attempt
from workbench.jobs.task import Task
from workbench.models.request import FitRequest
from workbench.project.document import ModelEntry
from workbench.project.titles import model_titles
from workbench.registry.spec import ModelSpec

_WIDEST_NAME = 520


class LeaderboardTab(ResultsTab):
    needs = "search"

    def __init__(self, board: Scoreboard, lives: LiveModels) -> None:
        super().__init__(board)
        self._lives, self._spec = lives, ""
        self._shown: Leaderboard | None = None
        self._found: dict[Hashable, Leaderboard] = {}
        self.model, self.table = self.model_chooser(), TableView("Leaderboard")
        self.table.widest_column = _WIDEST_NAME
        self.table.chosen.connect(self._choose)
        self.table.doubleClicked.connect(self._add)
        offer_export(self.session, self.table)
        self.summary, self.tested = label("", "heading", wrap=True), label(wrap=True)
        self.bar = QProgressBar(textVisible=False, maximum=100)
        self.cancel = push_button("Cancel", self.session.tasks.cancel_all, "Stop the search")
        self.resume = push_button("Resume", self._resume, "Go on from where it stopped")
        self.add = push_button("Add as a model", self._add, "Add the chosen line to the models")
        buttons = hbox(self.add, self.cancel, self.resume, STRETCH)
        side = Side(self.model, buttons, self.bar, self.summary, self.tested)
        hbox((self.table, 3), (side, 2), on=self.body, spacing=12)
        vbox(self.body, self.message, on=self, margins=(8, 6, 8, 6))
        self.session.settled.connect(self.refresh)

    def redraw(self) -> None:
        requests = {key: each for key, each in self.session.requests.items() if each.searches}
        current = self.session.viewer.state.current_model
        key = current if current in requests else next(iter(requests), None)
        self.model.offer([(self.session.titles[each], each) for each in requests], key)
        self.model.setVisible(len(requests) > 1)
        wanted = {each.fits_key for each in requests.values()}
        self._found = {fits: each for fits, each in self._found.items() if fits in wanted}
        if not key or not (self.session.is_settled or requests[key].fits_key in self._found):
            return
        found, task = self._search(requests[key])
        is_stopped = task is not None and task.state == "cancelled"
        is_running = task is not None and task.is_running
        self.show_body(not task or task.state != "failed", str(task and task.error))
        self.bar.setValue(round(100 * found.progress))
        for widget in (self.bar, self.cancel):
            widget.setVisible(is_running)
        self.resume.setVisible(is_stopped or self.board.was_stopped)
        self.summary.setText("Cancelled." if is_stopped else found.summary)
        show_texts((self.tested, "" if is_running or is_stopped else self._verdict(key)))
        self._show(found)

    def _search(self, request: FitRequest) -> tuple[Leaderboard, Task[Leaderboard] | None]:
        """The latest leaderboard, and its task unless that is done."""

        def start() -> list[Task[Leaderboard]]:
            task = self.session.tasks.start(attempt(leaderboard_work, request))
            task.progressed.connect(self.refresh)
            return [task]

        if request.fits_key not in self._found:
            self.ask(request.fits_key, start, "Searching")
            if (task := self.tasks[0]).state != "done":
                empty = Leaderboard(request.rule.search_rank, (), progress=0)
                return task.parts[-1] if task.parts else empty, task
            self._found[request.fits_key] = task.result
        self.ask(None, list)
        return self._found[request.fits_key], None

    def _follow(self) -> None:
        """An edit that leaves the search as it was, such as to a threshold, does not stop it."""
        if self._asked not in {each.fits_key for each in self.session.requests.values()}:
            self.pause()

    def _verdict(self, key: str) -> str:
        score = self.board.results.scores.get(key) if self.board.is_current else None
        if score is None or key in self.board.results.pending:
            return f"{CAUTION} The whole search is now being tested on rows that it has not seen…"
        if score.error is None:
            return CAUTION
        return (
            f"{CAUTION} On rows that it has not seen, the whole search has {score.error:.1%} error."
        )

    def _show(self, found: Leaderboard) -> None:
        if found is not self._shown:
            self._shown, scroll = found, self.table.verticalScrollBar()
            place, catalog = scroll.value(), self.session.plugins.catalog
            names = model_titles(list(map(ModelSpec.parse, found.specs)), catalog, room=60)
            self.table.show_table(found.table(names))
            scroll.setValue(place)
        self.table.highlight(line := self._line())
        self.add.setEnabled(line is not None and not found.candidates[line].failure)

    def _line(self) -> int | None:
        """The chosen model's, wherever it has moved to, or else the leader's."""
        specs = self._shown.specs if self._shown else []
        return specs.index(self._spec) if self._spec in specs else 0 if specs else None

    def _choose(self, line: int) -> None:
        if self._shown:
            self._spec = self._shown.specs[line]
            self._show(self._shown)

    def _add(self) -> None:
        if self._shown and (line := self._line()) is not None and self.add.isEnabled():
            editor = self.session.editor
            entry = ModelEntry(ModelSpec.parse(self._shown.specs[line]))
            editor.edit("new model", editor.document.add_models(entry))
            editor.say(f"Added {self.session.titles[entry.key]}.")

    def _resume(self) -> None:
        self.board.resume()
        for live in self._lives.models.values():
            if isinstance(live.failure, Cancelled):
                live.retry()
        self.ask_again()
