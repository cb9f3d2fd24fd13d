"""What is looked at, selected and drawn with. It follows the document, and undo leaves it alone."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.api.arrays import Ints
from workbench.api.extensions import views
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.jobs.errors import attempt
from workbench.jobs.pool import Pool
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.pictures.positions import View
from workbench.pictures.probe import Probe
from workbench.pictures.scatter import Bounds, Scatter
from workbench.project.document import ModelEntry, Snapshot, ViewState
from workbench.project.editor import Editor
from workbench.registry.catalog import Catalog


class Viewer:
    """The state of the canvas. It hears of each edit first, so other listeners find it current.

    Attributes:
        changed: The bounds, the layers, the probe, or a view that has been computed.
        pool: The workers that compute views, if not those of `tasks`.
        arrived: A project has opened or a step has been turned to, and `state` is all new.
        arrivals: How often that has happened.
        is_held: Whether the pointer is down on the canvas. `released` follows.
        keepers: Each gives the fields of the state that it has taken over since, such as the tab.
    """

    def __init__(self, editor: Editor, tasks: Scheduler, pool: Pool | None = None) -> None:
        self.editor, self._tasks, self.pool = editor, tasks, pool
        self.changed, self.selection_changed = Signal(), Signal()
        self.model_chosen, self.class_chosen = Signal(), Signal()
        self.arrived, self.arrivals = Signal(), 0
        self.keepers: list[Callable[[], Mapping[str, Any]]] = []
        self.is_held, self.released = False, Signal()
        self._catalog: Catalog | None = None
        self._is_loading = False
        editor.opened.connect(self._reset)
        editor.changed.connect(self._follow_edit)
        self._reset()
        self._follow_edit()

    def _reset(self) -> None:
        self.scatter, self.current_class = self.editor.document.scatter(), 0
        self._asked: object = None
        self._arrive(Snapshot(self.editor.document, self.editor.opening_view))

    def _arrive(self, scene: Snapshot) -> None:
        self.state, self.scatter = scene.view, scene.document.scatter().following(self.scatter)
        self._frames = {self.scatter.data.key: self.scatter.frame}
        self.selection: Ints = np.empty(0, np.intp)
        self._is_new, self.arrivals = True, self.arrivals + 1

    def show(self, scene: Snapshot, label: str = "") -> None:
        """Go to a step of the lesson. With a `label`, it is an edit that can be undone."""
        self._arrive(scene)
        if label and scene.document != self.editor.document:
            self.editor.edit(label, scene.document)
        else:
            self.editor.turn(scene.document)

    @property
    def whole_state(self) -> ViewState:
        """The state to save."""
        return replace(self.state, **{k: v for each in self.keepers for k, v in each().items()})

    def _follow_step(self) -> None:
        """Undo may lead to another step, which then brings its own view."""
        lesson = self.editor.document.lesson
        if lesson and not self._is_new and lesson.step.key != self._step_key:
            self._arrive(lesson.step.scene)
        self._step_key: str | None = lesson.step.key if lesson else None

    def _follow_edit(self) -> None:
        self._follow_step()
        selection, model, is_new = self.selection, self.state.current_model, self._is_new
        self._is_new = False
        self._show(self.editor.document.scatter().following(self.scatter))
        self._compute_view()
        if is_new or not np.array_equal(selection, self.selection):
            self.selection_changed.emit()
        if is_new or model != self.state.current_model:
            self.model_chosen.emit()
        if is_new:
            self.changed.emit()
            self.arrived.emit()

    def _show(self, scatter: Scatter) -> None:
        before, self.scatter, data, state = self.scatter, scatter, scatter.data, self.state
        if len(self.selection):
            found = data.find_rows(before.data.row_ids[self.selection])
            self.selection = found[found >= 0] if data.key == before.data.key else found[:0]
        self.current_class = max(0, min(self.current_class, len(data.classes) - 1))
        if scatter.view:
            has_new_axes = self._frames.get(data.key, scatter.frame) != scatter.frame
            if has_new_axes or data.key not in state.bounds:
                state = replace(state, bounds={**state.bounds, data.key: scatter.fitted_bounds()})
            self._frames[data.key] = scatter.frame
        if not self.current_model:
            models = self.editor.document.models
            state = replace(state, current_model=models[-1].key if models else None)
        self.state = replace(state, probe=self._probe_after(before))

    def _probe_after(self, before: Scatter) -> Probe | None:
        probe, scatter = self.state.probe, self.scatter
        if not probe or before.frame != scatter.frame or not (scatter.view or scatter.is_pending):
            return None
        if probe.row is None:
            return probe
        rows = scatter.data.find_rows(before.data.row_ids[probe.row :][:1])
        if not len(rows) or (row := int(rows[0])) < 0:
            return Probe(probe.x, probe.y) if before.shows_all else None
        if probe.is_moved:
            return replace(probe, row=row)
        x, y = scatter.positions[row].tolist() if scatter.view else (probe.x, probe.y)
        return Probe(x, y, row)

    def hold(self, is_held: bool) -> None:
        """Computed axes follow the points, so they are held still while the pointer is down."""
        self.is_held = is_held
        self._compute_view()
        if not is_held:
            self.released.emit()

    def use_catalog(self, catalog: Catalog, is_loading: bool) -> None:
        """A plugin's view waits for its plugin, and is found afresh when that is reloaded."""
        before, self._catalog, self._is_loading = self._declared_view(), catalog, is_loading
        if self.scatter.axes.needs_plugin and (not before or before is not self._declared_view()):
            self._asked = object()
            self._show(self.editor.document.scatter().following(None))
            self._compute_view()
            self.changed.emit()

    def _declared_view(self) -> object:
        return self._catalog and self._catalog.of(views.View).get(self.scatter.axes.kind)

    def _compute_view(self) -> None:
        scatter = self.scatter
        waits = self._is_loading and scatter.axes.needs_plugin and not self._declared_view()
        is_wanted = scatter.is_pending and not self.is_held and not waits
        asked = (scatter.frame, scatter.training_data.fingerprint) if is_wanted else None
        if asked != self._asked:
            self._asked = asked
            self._tasks.abandon(self)
            if is_wanted:
                work = attempt(scatter.axes.work, scatter.training_data, self._catalog)
                task = self._tasks.start(work, "Finding the axes", self, pool=self.pool)
                task.on_end(lambda: self._take_view(task.outcome) if asked is self._asked else None)

    def _take_view(self, view: View | Exception | None) -> None:
        self._asked = None
        self._show(self.scatter.completed(view))
        self.changed.emit()

    @property
    def bounds(self) -> Bounds:
        return self.state.bounds.get(self.scatter.data.key) or self.scatter.fitted_bounds()

    def set_bounds(self, bounds: Bounds) -> None:
        self.set(bounds={**self.state.bounds, self.scatter.data.key: bounds})

    def reveal(self, rows: Ints) -> None:
        """Fit the view to the data if any of these rows is out of bounds."""
        x0, x1, y0, y1 = self.bounds
        x, y = self.scatter.positions[rows if self.scatter.view else rows[:0]].T
        if ((x < x0) | (x > x1) | (y < y0) | (y > y1)).any():
            self.set_bounds(self.scatter.fitted_bounds())

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        self.changed.emit()

    def select(self, rows: Ints) -> None:
        rows = np.unique(np.asarray(rows, np.intp))
        rows = rows[rows < len(self.scatter.data)]
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def select_none(self) -> None:
        self.select(np.empty(0, np.intp))
        self.set(probe=None)

    def delete_selection(self) -> None:
        if len(rows := self.selection):
            self.editor.edit_data("deletion", lambda data: edits.remove_rows(data, rows))

    @property
    def current_model(self) -> ModelEntry | None:
        return self.editor.document.find_model(self.state.current_model)

    def choose_model(self, key: str) -> None:
        if key != self.state.current_model:
            self.state = replace(self.state, current_model=key)
            self.model_chosen.emit()

    def choose_class(self, index: int) -> None:
        """Make it the class to draw, adding classes up to it if need be."""

        def extended(data: Dataset) -> Dataset:
            while len(data.classes) <= index:
                data = edits.add_class(data)
            return data

        if self.editor.edit_data("new class", extended):
            self.current_class = index
            self.class_chosen.emit()
