"""Explanations on a dataset whose classes are a model's answers, from that model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.gui.state.session import Session
from workbench.gui.tabs.explain.pages import INVITATION, describe, page_of
from workbench.gui.tabs.explain.steps import Page
from workbench.jobs.errors import ModelError
from workbench.jobs.task import Work
from workbench.pictures.probe import Probe, ProbeResult, explain_new_row
from workbench.pictures.scatter import Scatter
from workbench.pictures.shares import Shares
from workbench.project.document import Document
from workbench.registry.spec import ModelSpec

_Part = ProbeResult | Shares | None


class ScoredRows:
    """The explanation of a scored row, for which the model is fitted again to its own data."""

    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self._session, self._on_change = session, on_change
        self._asked: object = None
        self._parts: list[object] = []
        self._found: ProbeResult | Exception | None = None
        self.shares: Shares | Exception | None = None

    @property
    def source(self) -> Document | None:
        """The project, turned to the dataset that the model learned from."""
        document = self._session.editor.document
        source = document.dataset.answer_source
        data = document.find_dataset(source.trained_on) if source else None
        return replace(document, active=data.key) if data else None

    def stop(self) -> None:
        self._asked = self._found = self.shares = None
        self._parts = []
        self._session.tasks.abandon(self)

    def page(self) -> Page:
        """As far as it is known. Whatever is out of date is asked for."""
        scatter, probe = self._session.viewer.scatter, self._session.viewer.state.probe
        title, source = scatter.data.answered_by, self.source
        if not source or not probe:
            self.stop()
            gone = "The data that it learned from is not in this project, so it cannot explain."
            return Page(title, note=INVITATION if source else gone)
        asked = self._session.editor.document, self._session.plugins.catalog.revision, probe
        if asked != self._asked:
            self._asked, self.shares, self._parts = asked, None, []
            self._ask(source, scatter, probe)
        if not isinstance(found := self._found, ProbeResult):
            return Page(title, note=str(found or "Fitting…"))
        trained = source.dataset
        note = "" if probe.row is None else f"{describe(probe, scatter)} "
        note += f"The model learned from “{trained.name}”, and names the rows of that table."
        stored = None if probe.row is None or probe.is_moved else scatter.data.codes[probe.row]
        if self.shares and stored not in (None, found.winner):
            note += " The data or the costs have changed since this row got another answer."
        return page_of(title, found, source.scatter(), note)

    def _ask(self, source: Document, scatter: Scatter, probe: Probe) -> None:
        origin, tasks = scatter.data.answer_source, self._session.tasks
        assert origin
        try:
            spec = ModelSpec.parse(origin.spec)
            request = replace(source.request(spec, self._session.plugins.catalog), spec=spec)
            row = _probed_row(scatter, probe)
            work: Work[_Part] = request.without_tests().work(explain_new_row, row)
        except (InputError, ModelError) as error:
            tasks.abandon(self)
            self._found = error
            return
        take = partial(self._take, self._parts)
        tasks.start(work, key=self, on_part=take).then(lambda _: None, take)

    def _take(self, parts: list[object], part: _Part | Exception) -> None:
        """The explanation comes first, and then the shares. Either may be a failure."""
        if part is None or parts is not self._parts:
            return
        if isinstance(part, ProbeResult) or (isinstance(part, Exception) and not parts):
            self._found = part
        else:
            self.shares = part
        parts.append(part)
        self._on_change()


def _probed_row(scatter: Scatter, probe: Probe) -> Dataset:
    position = np.array([[probe.x, probe.y]])
    if probe.row is None:
        return edits.take_rows(scatter.with_points(position, None), np.array([len(scatter.data)]))
    rows, data = np.array([probe.row]), scatter.data
    if probe.is_moved:
        data = scatter.with_moved(rows, position[0] - scatter.positions[probe.row])
    return edits.take_rows(data, rows)
