"""The Confusion tab: every model's matrix, side by side. A cell selects its points."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout

from workbench.api.arrays import Ints
from workbench.data.styles import ClassStyle
from workbench.evaluation.clusters.quality import Clustering
from workbench.evaluation.results import Results
from workbench.gui.canvas.scene import group_style
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.matrix import Counts, Matrix
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import ElidedLabel
from workbench.gui.widgets.layouts import STRETCH, discard, hbox, scrolling, vbox
from workbench.models.fitted import NOISE
from workbench.pictures.scatter import Scatter
from workbench.reports.tables import agreement_table, confusion_tables

_HINT = "Click a cell to select its points."
_SPACING = 26


class ConfusionTab(ResultsTab):
    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.matrices: dict[str, Matrix] = {}
        self.caption, self._grid = ElidedLabel(_HINT, "muted"), QGridLayout()
        self._grid.setSpacing(_SPACING)
        matrices = vbox(hbox(self._grid, STRETCH, spacing=0), STRETCH, spacing=0)
        self.shares = QCheckBox("As shares of each class")
        self.shares.toggled.connect(self.refresh)
        footer = hbox((self.caption, 1), self.shares)
        vbox((scrolling(matrices), 1), footer, on=self.body, spacing=2)
        vbox(self.body, self.message, on=self, margins=(10, 5, 8, 3))
        self.session.viewer.selection_changed.connect(self._unmark)
        board.changed.connect(self._unmark)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def redraw(self) -> None:
        found = _all_counts(self.board.results, self.session.viewer.scatter)
        # Less the margins, the caption and a scroll bar.
        height = self.height() - self.shares.sizeHint().height() - 22
        for key in set(self.matrices) - set(found):
            discard(self.matrices.pop(key))
        for key, counts in found.items():
            if key not in self.matrices:
                self.matrices[key] = Matrix()
                offer_export(self.session, self.matrices[key])
                self.matrices[key].picked.connect(lambda *cell, key=key: self._select(key, *cell))
            width = self.width() // len(found) - _SPACING
            self.matrices[key].show_counts(counts, height, self.shares.isChecked(), width)
        if found:
            self._arrange([self.matrices[key] for key in found], height)
        results = self.board.results
        unlabelled = results.clusterings and not results.data.class_counts.any()
        needs_classes = "Clusters are compared with classes, and this data has none."
        self.show_body(bool(found), needs_classes if unlabelled else self.why_empty())

    def _arrange(self, matrices: list[Matrix], height: int) -> None:
        """Those that do not fit side by side go on further rows, if there is room for any."""
        across = self.width() // (max(each.width() for each in matrices) + _SPACING)
        rows = height // (max(each.height() for each in matrices) + _SPACING)
        across = max(across, 1) if rows > 1 else len(matrices)
        for place, matrix in enumerate(matrices):
            self._grid.removeWidget(matrix)
            self._grid.addWidget(matrix, *divmod(place, across), Qt.AlignmentFlag.AlignTop)

    def _unmark(self) -> None:
        comparison = self.board.results.comparison
        repeats = comparison.plan.repeats if comparison else 1
        self.caption.setText(f"{_HINT} Counts add up {repeats} repeats." if repeats > 1 else _HINT)
        for matrix in self.matrices.values():
            matrix.current = None
            matrix.update()

    def _select(self, key: str, row: int, column: int) -> None:
        if not self.board.is_current:
            return
        results, matrix = self.board.results, self.matrices[key]
        caption = f"{results.names[key]}: {matrix.counts.describe(row, column)}."
        test = results.requests[key].test
        if matrix.counts.is_confusion and test and test.key != results.data.key:
            caption += f" They are rows of {test.name}, which is not on the canvas."
        else:
            self.session.viewer.select(_rows_in(results, key, row, column))
        self._unmark()
        matrix.current = row, column
        self.caption.setText(caption)


def _all_counts(results: Results, scatter: Scatter) -> dict[str, Counts]:
    classes = partial(group_style, scatter, is_cluster=False)
    tables = confusion_tables(results.comparison) if results.comparison else {}
    keys = list(results.scores)
    found = {keys[place]: Counts(table, classes, classes, True) for place, table in tables.items()}
    for key, each in results.clusterings.items():
        if isinstance(each, Clustering) and (table := agreement_table(results.names[key], each)):
            found[key] = Counts(table, classes, partial(_column_style, scatter, each), False)
    return found


def _cluster(found: Clustering, column: int) -> int:
    return column if column < len(found.sizes) else NOISE


def _column_style(scatter: Scatter, found: Clustering, column: int) -> ClassStyle:
    return group_style(scatter, _cluster(found, column), is_cluster=True)


def _rows_in(results: Results, key: str, row: int, column: int) -> Ints:
    found = results.clusterings.get(key)
    if isinstance(found, Clustering):
        return np.flatnonzero(
            (results.data.codes == row) & (found.labels == _cluster(found, column))
        )
    pooled, comparison = results.scores[key].pooled, results.comparison
    assert pooled and comparison
    tested = np.tile(comparison.plan.tested, comparison.plan.repeats)
    rows: Ints = tested[(pooled.truth == row) & (pooled.decisions == column)]
    return rows
