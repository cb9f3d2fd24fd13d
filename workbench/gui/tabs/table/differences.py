"""How the selected rows differ from the rest, as a table and as a line under the other pages."""

from functools import partial

import numpy as np

from workbench.api.arrays import Ints
from workbench.api.tables import Table
from workbench.data.dataset import Dataset
from workbench.data.describing.contrast import Difference, contrast_rows
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label
from workbench.gui.widgets.table import TableView
from workbench.jobs.task import Work
from workbench.reports.review import difference_sentence, difference_table

_HINT = "Select several rows, here or on the canvas, to see how they differ from the rest."


class Differences:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.table, self.sentence = TableView("Differences"), label(_HINT, "muted", wrap=True)
        self._asked: tuple[Dataset, Ints] | None = None
        offer_export(session, self.table)

    def compare(self, rows: Ints) -> bool:
        """Returns whether these rows and the rest are enough to compare."""
        session, data = self._session, self._session.editor.dataset
        is_possible = 1 < len(rows) < len(data)
        if self._asked and self._asked[0] is data and np.array_equal(self._asked[1], rows):
            return is_possible
        self._asked = None
        session.tasks.abandon(self)
        self.table.show_table(Table())
        self.sentence.setText("Comparing…" if is_possible else _HINT)
        if is_possible and session.is_settled:
            self._asked = data, rows
            # The workers that score may be busy for minutes.
            work: Work[list[Difference]] = Work([partial(contrast_rows, data, rows)])
            task = session.tasks.start(work, key=self, pool=session.viewer.pool)
            task.then(self._show, lambda error: self.sentence.setText(str(error)))
        return is_possible

    def _show(self, found: list[Difference]) -> None:
        self.table.show_table(difference_table(found))
        self.sentence.setText(difference_sentence(found))
