"""The Errors tab: rows that may be mislabelled, and unlabelled rows that are worth labelling."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.api.tables import Table
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.review.mislabelled import suspects
from workbench.evaluation.review.unlabelled import candidates, unlabelled_work
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.parts import Captioned
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import label, push_button
from workbench.gui.widgets.layouts import hbox, holding, vbox
from workbench.gui.widgets.table import TableView
from workbench.jobs.task import Task
from workbench.reports import review

# A sentence, a table, and the dataset's row behind each of its lines.
Listing = tuple[str, Table, list[int]]


class _RowList(QWidget):
    """A table of the dataset's rows, whose selection is the viewer's."""

    def __init__(self, board: Scoreboard, name: str) -> None:
        super().__init__()
        self._board, self._viewer = board, board.session.viewer
        self._rows: list[int] = []
        self.caption, self.table = label(wrap=True), TableView(name)
        self.select_all = push_button("Select all", lambda: self._select(self._rows))
        self.table.chosen.connect(lambda line: self._select(self._rows[line : line + 1]))
        self._viewer.selection_changed.connect(self._shade)
        offer_export(board.session, self.table)
        heading = holding(hbox((self.caption, 1), self.select_all))
        vbox(Captioned(self.table, heading, is_above=True), on=self)

    def show_listing(self, sentence: str, table: Table, rows: list[int]) -> None:
        self._rows = rows
        self.caption.setText(sentence)
        self.select_all.setVisible(bool(rows))
        if table is not self.table.content:
            # Labels are mended from the top down, so the place in the list is kept.
            place = self.table.verticalScrollBar().value()
            self.table.show_table(table)
            self.table.verticalScrollBar().setValue(place)
        self._shade()

    def _select(self, rows: list[int]) -> None:
        if rows and self._board.is_current:
            self._viewer.select(np.array(rows))
            self._viewer.reveal(np.array(rows))

    def _shade(self) -> None:
        if self.isVisible():
            is_selected = np.isin(self._rows, self._viewer.selection)
            self.table.highlight(*np.flatnonzero(is_selected).tolist())


class ErrorsTab(ResultsTab):
    needs = "classifier"

    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.wrong, self.unsure = _RowList(board, "Confidently wrong"), _RowList(board, "To label")
        hbox((self.wrong, 1), (self.unsure, 1), on=self.body, spacing=14)
        vbox(self.body, self.message, on=self, margins=(8, 5, 8, 4))

    def pause(self) -> None:
        """A search that was cancelled is made again when the tab is next opened."""
        if any(task.state in ("running", "cancelled") for task in self.tasks):
            self.ask(None, list)

    def redraw(self) -> None:
        results = self.board.results
        # "Every model" cannot be said of those that happen to have finished.
        result = results.comparison if not results.pending else None
        self.show_body(bool(result), self.why_empty())
        if not result:
            return
        if self.board.is_current:
            self.ask(results, partial(self._start, result), "Finding rows to check")
        self.unsure.setVisible(bool((results.data.codes < 0).any()))
        for view, task in zip((self.wrong, self.unsure), self.tasks, strict=False):
            view.setEnabled(task.state == "done")
            if task.state == "done":
                view.show_listing(*task.result)
            else:
                view.show_listing(str(task.error or "Looking…"), view.table.content, [])

    def _start(self, result: Comparison) -> list[Task[Any]]:
        results, tasks = self.board.results, self.session.tasks
        working = [results.requests[key] for key, s in results.scores.items() if not s.failure]
        fits, unsure = self.start(partial(unlabelled_work, working)), Task[Listing]()

        def pick() -> None:
            if fitting.error:
                unsure.end(fitting.error)
            else:
                tasks.in_thread(lambda _: _worth_labelling(result, fits)).then(unsure.end)

        fitting = tasks.gather(fits)
        fitting.on_end(pick)
        return [tasks.in_thread(lambda _: _confidently_wrong(result)), unsure, fitting]


def _confidently_wrong(result: Comparison) -> Listing:
    """The rows of a test set are not on the canvas, and so cannot be selected."""
    found = suspects(result)
    rows = [] if result.request.test else [each.row for each in found]
    return review.suspect_sentence(result, found), review.suspect_table(result, found), rows


def _worth_labelling(result: Comparison, fits: Sequence[Task[Any]]) -> Listing:
    data = result.request.data
    found = candidates(data, [each.result for each in fits if each.state == "done"])
    rows = [each.row for each in found]
    return review.candidate_sentence(data, found), review.candidate_table(data, found), rows
