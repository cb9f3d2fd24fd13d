"""The Clusters tab: each cluster's name, profile and stability. A click selects its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QAction, QBrush
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem

from workbench.data.notices import notices
from workbench.evaluation.clusters.profiles import ProfiledClustering, profile
from workbench.evaluation.clusters.quality import Clustering
from workbench.evaluation.clusters.stability import stability_work
from workbench.evaluation.results import Results
from workbench.gui.canvas.scene import group_style
from workbench.gui.files import exporting
from workbench.gui.files.figures import Figures
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.parts import Fade, Side
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import label, show_texts, tool_button
from workbench.gui.widgets.layouts import STRETCH, hbox, vbox
from workbench.gui.widgets.table import Index, TableView
from workbench.gui.widgets.theme import translucent
from workbench.jobs.task import Task
from workbench.models.clusters.names import name_cluster
from workbench.models.request import FitRequest
from workbench.reports.clusters import Tint, by_group, profile_table, profile_tints
from workbench.reports.html import clusters_html

_HINT = "Click one to see what sets it apart, and to name it."
_LONGEST_NAME, _HEADING_LETTERS = 80, 28
_NAME_COLUMN, _WIDEST_NAME = 1, 330


class _Tints(QStyledItemDelegate):
    """The painter of the unusual cells, which `tints` has by the table's row and column."""

    def __init__(self, view: TableView) -> None:
        super().__init__(view)
        self._view = view
        self.tints: Mapping[tuple[int, int], Tint] = {}

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if tint := self.tints.get((self._view.order[index.row()], index.column())):
            option.backgroundBrush = QBrush(translucent(*tint))


class ClustersTab(ResultsTab):
    """The current clusterer's profiles. `found` is what the table shows."""

    needs = "clusterer"

    def __init__(self, board: Scoreboard, figures: Figures, adopt: QAction) -> None:
        super().__init__(board)
        self._figures, self._adopt, self._key = figures, adopt, ""
        self.found: ProfiledClustering | None = None
        self._request: FitRequest | None = None
        self._row: int | None = None
        self.model, self.table = self.model_chooser(), TableView("Clusters")
        self.table.widest_column, self.table.heading_letters = _WIDEST_NAME, _HEADING_LETTERS
        self._tints = _Tints(self.table)
        self.table.setItemDelegate(self._tints)
        self.table.chosen.connect(self._choose)
        self.table.activated.connect(self._start_naming)
        exporting.offer_export(self.session, self.table)
        self.name, self.caption = QLineEdit(maxLength=_LONGEST_NAME), label(wrap=True)
        self.name.setAccessibleName("Cluster's name")
        self.name.setToolTip("Type a name for this cluster. Empty it for the suggested one")
        self.name.editingFinished.connect(self._rename)
        # Otherwise Ctrl+Z and the class keys would go on typing into the field.
        self.name.returnPressed.connect(self.table.setFocus)
        self.verdict, self.notices = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self.make_classes = tool_button(
            "table", "Make the clusters the classes", self._make_classes, "Make classes"
        )
        self.report = tool_button("export", "Save an HTML report", self._save_report, "Report…")
        vbox(self.table, on=self.body)
        self.fades += map(Fade, (self.verdict, self.caption, self.notices))
        buttons = hbox(self.make_classes, self.report, STRETCH, spacing=0)
        side = Side(self.model, self.verdict, self.name, self.caption, buttons, self.notices)
        parts = (self.body, 3), (self.message, 3), (side, 2)
        hbox(*parts, on=self, margins=(8, 6, 4, 4), spacing=12)

    def redraw(self) -> None:
        results = self.board.results
        self._key = self.offer_models(self.model, results.clusterings) or ""
        self.model.setVisible(len(results.clusterings) > 1)
        outcome = results.clusterings.get(self._key)
        if not isinstance(outcome, Clustering):
            self._show(None, str(outcome or "Clustering…"))
        elif self.board.is_current:
            request = results.requests[self._key]
            # Profiles cover every column, and not just those that decide the clusters.
            asked = outcome, tuple((each.role, each.digest) for each in request.data.columns)
            self.ask(asked, partial(self._study, request, outcome), "Profiling clusters")
            if self.found and self.tasks[0].is_running:  # Faded, so that it does not blink.
                self.fade(True)
                return
            self._request = request
            self._show(_outcome(self.tasks, request), str(self.tasks[0].error or "Profiling…"))

    def _study(self, request: FitRequest, found: Clustering) -> Sequence[Task[Any]]:
        return self.start(lambda: [request.work(profile, found), stability_work(request, found)])

    @property
    def _is_current(self) -> bool:
        """Whether the table's clusters are still the document's. A new name leaves them so."""
        return self.session.requests.get(self._key) == self._request

    def _show(self, found: ProfiledClustering | None, otherwise: str) -> None:
        if not (found and self.found and np.array_equal(found.labels, self.found.labels)):
            self._row = None
        self.found, is_waiting = found, any(task.is_running for task in self.tasks)
        self.show_body(bool(found), otherwise)
        for button in (self.make_classes, self.report):
            button.setEnabled(bool(found and found.profiles))
        verdict = f"{found.verdict}{' Resampling…' if is_waiting else ''}" if found else ""
        said = "\n".join(found.notices if found else ())
        show_texts((self.verdict, verdict), (self.notices, said))
        if found and (table := profile_table(found, with_stability=True)) != self.table.content:
            self._tints.tints, current = profile_tints(found, table), self.table.currentIndex()
            styles = partial(group_style, self.session.viewer.scatter, is_cluster=True)
            self.table.show_table(table, styles)
            if self._row is not None:
                self.table.setCurrentIndex(self.table.model().index(current.row(), _NAME_COLUMN))
        self._show_row()

    def _show_row(self) -> None:
        found, row = self.found, self._row
        chosen = by_group(found)[row][1] if found and row is not None else None
        self.table.highlight(row)
        hint = _HINT if found and len(found.profiles) > 1 else ""
        show_texts((self.caption, chosen.description if chosen else hint))
        if self._cluster is None or not self.name.isModified():
            self.name.setText(chosen.name if chosen else "")
            self.name.setCursorPosition(0)
        self.name.setVisible(self._cluster is not None)

    @property
    def _cluster(self) -> int | None:
        is_cluster = self.found and self._row is not None and self._row < len(self.found.profiles)
        return self._row if is_cluster else None

    def _choose(self, row: int) -> None:
        if self.found and self._is_current:
            group = by_group(self.found)[row][0]
            self._row = None if group is None else row
            self.session.viewer.select(np.flatnonzero(self.found.labels == group))
            self._show_row()

    def _start_naming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        found, cluster, is_typed = self.found, self._cluster, self.name.isModified()
        self.name.setModified(False)
        if is_typed and self._is_current and found and cluster is not None:
            change = partial(
                name_cluster, labels=found.labels, cluster=cluster, name=self.name.text()
            )
            if not self.session.editor.edit_data("cluster's name", change):
                self._show_row()

    def _make_classes(self) -> None:
        self.session.viewer.choose_model(self._key)
        self._adopt.trigger()

    def _save_report(self) -> None:
        name = f"{self.session.editor.dataset.name} clusters"
        exporting.save(self.session, self, name, self._report, [("HTML", "html")])

    def _report(self, deliver: exporting.Deliver) -> None:
        """It has the model's pane, if there is one. Its own tasks go on if the tab is left."""
        key, session = self._key, self.session

        def study(results: Results) -> None:
            if not isinstance(found := results.clusterings.get(key), Clustering):
                session.editor.say("There are no clusters to report.")
                return
            request = results.requests[key]
            is_done = request is self._request and all(t.state == "done" for t in self.tasks)
            tasks = self.tasks if is_done and self.tasks else self._study(request, found)
            session.tasks.gather(tasks, "Preparing the report").then(partial(write, request))

        def write(request: FitRequest, tasks: Sequence[Task[Any]]) -> None:
            if not (found := _outcome(tasks, request)):
                session.editor.say(f"There is no report: {tasks[0].error}")
                return
            said = (*(each.sentence for each in notices(request.data)), *found.notices)
            page = partial(clusters_html, replace(found, notices=said), request)
            entry = session.editor.document.find_model(key)
            has_pane = entry and entry.shown and session.viewer.scatter.view
            if has_pane and session.requests.get(key) == request:
                self._figures.draw(lambda pane: deliver(partial(page, pane.encode("png"))), key)
            else:
                deliver(page)

        self.board.when_complete().then(study)


def _outcome(tasks: Sequence[Task[Any]], request: FitRequest) -> ProfiledClustering | None:
    """What the tasks of `_study` have found so far, under the names in force."""
    if tasks[0].state != "done":
        return None
    found: ProfiledClustering = tasks[0].result.with_names(request.data)
    if error := tasks[1].error:
        return replace(found, notices=(f"The stability is unknown: {error}", *found.notices))
    return found if tasks[1].is_running else found.with_stability(tasks[1].result)
