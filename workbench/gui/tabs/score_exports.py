"""The scores as tables, and the menu that copies them, saves them or writes a report."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workbench.api.tables import Table
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.features.importance import Importance, importance_work
from workbench.evaluation.results import Results
from workbench.gui.files import exporting
from workbench.gui.files.figures import Figures
from workbench.gui.state.scoreboard import Scoreboard
from workbench.jobs.errors import attempt
from workbench.reports.conclusion import subject_of
from workbench.reports.csv import as_columns
from workbench.reports.html import report_html
from workbench.reports.sampled import other_errors, sample_notices
from workbench.reports.tables import clusterer_table, full_score_table, side_by_side


class ScoresMenu(QMenu):
    def __init__(self, board: Scoreboard, figures: Figures, parent: QWidget) -> None:
        super().__init__(parent)
        self._board, self._session, self._figures, self._tab = board, board.session, figures, parent
        self.addAction("Copy scores", lambda: exporting.copy(self._session, self._all_scores))
        as_csv = partial(self._save, "scores", self._all_scores, exporting.TABLES)
        self.addAction("Scores as CSV…", as_csv)
        self.addAction("Report…", partial(self._save, "report", self._report, [("HTML", "html")]))

    def _save(self, what: str, make: exporting.Maker, kinds: list[tuple[str, str]]) -> None:
        name = f"{self._board.results.data.name} {what}"
        exporting.save(self._session, self._tab, name, make, kinds)

    def _all_scores(self, deliver: exporting.Deliver) -> None:
        def take(results: Results) -> None:
            comparison = results.ranked.comparison
            tables = (
                [with_other_errors(full_score_table(comparison), results)] if comparison else []
            )
            if columns := as_columns(*tables, clusterers_of(results, details=True)):
                deliver(columns, *sample_notices(results)[:1])
            else:
                self._session.editor.say("There are no scores yet.")

        self._board.when_ranked().then(take)

    def _report(self, deliver: exporting.Deliver) -> None:
        def take(whole: Results) -> None:
            results = whole.ranked
            if not (comparison := results.comparison):
                self._session.editor.say("A report compares classifiers, and none has been scored.")
                return
            keys, current = list(results.classifiers), self._session.viewer.state.current_model
            place = subject_of(comparison, keys.index(current) if current in keys else None)
            scores = with_other_errors(comparison.table(), whole)
            write = partial(self._write_report, deliver, comparison, scores, place)
            if place is None:
                write(None)
                return
            request = results.classifiers[keys[place]]
            if known := self._board.importances.get(request.fits_key):
                write(known)
            elif isinstance(work := attempt(importance_work, request), Exception):
                write(work)
            else:
                # The workers that score may be busy with all the rows for hours.
                pool = self._session.workers.samples if results.sample else None
                task = self._session.tasks.start(work, "Weighing the columns", pool=pool)
                task.then(write, write)

        self._board.when_ranked().then(take)

    def _write_report(
        self,
        deliver: exporting.Deliver,
        result: Comparison,
        scores: Table,
        place: int | None,
        found: Importance | Exception | None,
    ) -> None:
        """That of a drawing or a simulation has the panes too."""
        page = partial(report_html, result, importance=found, preferred=place, scores=scores)
        session, said = self._session, []
        if place is not None and len(result.models) > 1:
            said.append(f"It is about {result.models[place].name}.")
        said += [f"Its figures are from {result.sample.words}."] if result.sample else []
        data, models = result.request.data, session.editor.document.models
        has_panes = session.viewer.scatter.view and any(each.shown for each in models)
        if has_panes and data.origin != "table" and data.key == session.editor.dataset.key:
            self._figures.draw(lambda panes: deliver(partial(page, panes.encode("png")), *said))
        else:
            deliver(page, *said)


def with_other_errors(scores: Table, results: Results) -> Table:
    return side_by_side(scores, other) if (other := other_errors(results)) else scores


def clusterers_of(results: Results, details: bool) -> Table:
    return clusterer_table({results.names[k]: c for k, c in results.clusterings.items()}, details)
