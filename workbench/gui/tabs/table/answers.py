"""The current model's answers for the active dataset, kept up to date while they are on show."""

from collections.abc import Callable

import numpy as np

from workbench.data.column import Column
from workbench.data.edits import unique_name
from workbench.data.errors import InputError
from workbench.evaluation.clusters import Clustering
from workbench.gui.canvas.scene import group_name, group_style
from workbench.gui.errands import WorkerErrand
from workbench.gui.model_outputs import CurrentModel, Outputs
from workbench.gui.state.session import Session
from workbench.gui.tabs.table.model import AnswerColumn


class LiveOutputs:
    """`caption` says whose the `columns` are, or why there are none."""

    def __init__(self, session: Session, on_change: Callable[[], object]) -> None:
        self._session, self._on_change = session, on_change
        self.columns: list[AnswerColumn] = []
        self.caption = ""
        self._asked: CurrentModel | None = None
        self._errand: WorkerErrand | None = None

    @property
    def is_stale(self) -> bool:
        return bool(self._errand) or self._asked != self._wanted()

    def _wanted(self) -> CurrentModel | str:
        try:
            return CurrentModel.of(self._session)
        except InputError as error:
            return str(error)

    def update(self) -> None:
        wanted = self._wanted()
        if isinstance(wanted, str):
            self.drop()
            self.caption = wanted
        elif wanted != self._asked:
            if self._errand:
                self._errand.abandon()
            self._asked, self.caption = wanted, f"Running {wanted.title}…"
            text = f"Running {wanted.title}"
            self._errand = WorkerErrand(self._session, text, wanted.work(), self._take)

    def drop(self) -> None:
        if self._errand:
            self._errand.abandon()
        self.columns, self.caption, self._asked, self._errand = [], "", None, None

    def _take(self, found: Outputs | Exception) -> None:
        self._errand = None
        if isinstance(found, Exception):
            self.columns, self.caption = [], str(found)
        elif self._asked and not self.is_stale:
            rows = "all the rows" if self._asked.is_clusterer else "all the labelled rows"
            self.columns = self._columns(found)
            self.caption = f"{self._asked.title}, fitted to {rows}."
        else:
            self._asked = None
        self._on_change()

    def _columns(self, found: Outputs) -> list[AnswerColumn]:
        """Clusters have the names that the canvas gives them."""
        scatter, taken = self._session.scatter, [c.name for c in self._session.dataset.columns]
        if isinstance(found, Clustering):
            title, gap, labels, shares = "cluster", "noise", found.labels, found.memberships
            groups = range(len(found.sizes) if shares is None else shares.shape[1])
        else:
            title, gap, labels, shares = (
                "predicted",
                "rejected",
                found.decisions,
                found.probabilities,
            )
            groups = range(len(found.classes))
        are_clusters = isinstance(found, Clustering)
        names = tuple(group_name(scatter, group, are_clusters) for group in groups)
        styles = [group_style(scatter, group, are_clusters) for group in groups]
        answers = Column(unique_name(title, taken), labels.astype(np.int32), names)
        columns = [AnswerColumn(answers, styles, gap)]
        for name, values in zip(names, () if shares is None else shares.T, strict=False):
            heading = f"In {name.lower()}" if are_clusters else f"P({name})"
            columns.append(AnswerColumn(Column(unique_name(heading, taken), values)))
        return columns
