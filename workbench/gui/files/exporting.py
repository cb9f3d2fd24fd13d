"""Scores out of the window: to the clipboard, as CSV and as a report."""

import io
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from workbench.data.column import Column
from workbench.data.errors import InputError
from workbench.data.writing import save_csv, write_csv
from workbench.evaluation.clusters import Clustering, stat_heading
from workbench.evaluation.measures import score_columns
from workbench.gui.results.questions import Results
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.widgets.basic import tell
from workbench.gui.widgets.file_dialogs import ask_to_save
from workbench.reports.html import Figure, save_report


def table_columns(results: Results) -> list[Column]:
    """The classifiers and then the clusterers. Each leaves the other's figures empty."""
    columns = score_columns(results.comparison.models) if results.comparison else []
    table = {c.name: list(map(c.cell, range(len(c.values)))) for c in columns}
    count = len(results.scores)
    for key, found in results.clusterings.items():
        row: dict[str, str | float | None] = {"Model": results.question.names[key]}
        row["Spec"] = str(results.question.specs[key])
        if isinstance(found, Clustering):
            row["Clusters"] = len(found.sizes)
            row |= {stat_heading(name): value for name, value in found.stats.items()}
        else:
            row["Failure"] = found
        for heading in {**table, **row}:
            table.setdefault(heading, [None] * count).append(row.get(heading))
        count += 1
    return [
        Column.of_texts(heading, [None if cell is None else str(cell) for cell in cells])
        if any(isinstance(cell, str) for cell in cells)
        else Column.of_numbers(heading, cells)
        for heading, cells in table.items()
    ]


class Exports:
    def __init__(self, board: Scoreboard, parent: QWidget) -> None:
        self._board, self._parent = board, parent

    def copy(self) -> None:
        if results := self._finished():
            text = io.StringIO()
            write_csv(table_columns(results), text, separator="\t")
            QApplication.clipboard().setText(text.getvalue())
            self._board.session.say("Copied the scores.")

    def save_table(self) -> None:
        results = self._finished()
        if results and (path := self._ask("scores", "csv")):
            self._write(path, lambda: save_csv(table_columns(results), path))

    def save_report(self) -> None:
        """The report has the panes too, when there are any."""
        session, results = self._board.session, self._finished()
        if results is None:
            return
        comparison, data = results.comparison, results.data
        if comparison is None:
            session.say("A report compares classifiers, and none has been scored.")
            return
        if not (path := self._ask("report", "html")):
            return

        def write(figures: list[Figure]) -> None:
            self._write(path, lambda: save_report(path, comparison, data, figures))

        if session.scatter.plane and any(entry.shown for entry in session.document.models):
            from workbench.gui.files.figures import with_figure

            with_figure(session, lambda panes: write([Figure("The models' regions", panes.png())]))
        else:
            write([])

    def _finished(self) -> Results | None:
        board = self._board
        if not board.is_complete:
            board.session.say("The scores are not finished yet.")
        elif not board.results.comparison and not board.results.clusterings:
            board.session.say("There are no scores yet.")
        else:
            return board.results
        return None

    def _ask(self, what: str, suffix: str) -> Path | None:
        name = f"{self._board.results.data.name} {what}"
        return ask_to_save(self._parent, f"Export the {what}", name, [(suffix.upper(), suffix)])

    def _write(self, path: Path, write: Callable[[], None]) -> None:
        def written(error: Exception | None) -> None:
            if isinstance(error, InputError):
                tell(self._parent, "Cannot export", str(error))
            elif error:
                raise error
            else:
                self._board.session.say(f"Saved {path.name}.")

        self._board.session.courier.in_background(write, written)
