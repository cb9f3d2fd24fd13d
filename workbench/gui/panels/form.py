"""A model's parameter form, made from its algorithm's declaration."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.panels.controls import (
    Control,
    CountControl,
    ModelsControl,
    TextControl,
    control_for,
)
from workbench.gui.panels.features import FeaturesControl
from workbench.gui.panels.priors import PriorsControl
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import tool_button
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import STRETCH, hbox, vbox
from workbench.gui.widgets.theme import theme
from workbench.models.priors import EQUAL
from workbench.models.subsets.columns import most_of
from workbench.models.transforms import resolve_scale
from workbench.project.changes import set_parameter
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.parameters import (
    BALANCE,
    BEST_PAIR,
    FEATURES,
    PRIORS,
    SELECT,
    ParameterInfo,
)
from workbench.registry.spec import AUTO, feature_names

_LARGE_HANDLE = 24
_STYLE = """
QToolButton {{ padding: 2px 1px }}
QToolButton#pin:checked:!hover {{ background: transparent }}
QToolButton#auto {{ color: {0.muted} }}
QToolButton#auto:checked {{ color: {0.accent} }}
"""


class ParameterForm(QWidget):
    """A control for each parameter. It is updated in place, so that a slider survives its edits.

    It follows the session by itself. With `pinned_only` it shows just the pinned parameters, with
    large sliders, for presentation mode.
    """

    def __init__(
        self, session: Session, key: str, info: AlgorithmInfo, pinned_only: bool = False
    ) -> None:
        super().__init__()
        self._session, self.key, self.info, self._pinned_only = session, key, info, pinned_only
        self._shown: object = None
        self.controls: dict[str, Control] = {}
        self.more = tool_button("down", "More parameters", self.refresh, "More")
        self.more.setCheckable(True)
        self._column = vbox(on=self, spacing=14 if pinned_only else 4)
        parameters = (*info.parameters, *info.common_parameters)
        for parameter in (each for each in parameters if not each.advanced):
            self._add(_control(parameter))
        self.priors: PriorsControl | None = None
        if info.takes_priors:
            handle = _LARGE_HANDLE if pinned_only else 0
            self.priors = PriorsControl(lambda: session.editor.dataset, handle)
            self._add(self.priors)
        self._column.addLayout(hbox(self.more, STRETCH))
        for parameter in (each for each in parameters if each.advanced):
            self._add(_control(parameter))
        for signal in (session.editor.changed, session.in_use.changed):
            signal.connect(self.refresh)
        session.settled.connect(self._find_values)
        theme().changed.connect(self._follow_theme)
        self._follow_theme()
        self.refresh()

    def _add(self, control: Control) -> None:
        name = control.info.name
        control.edited.connect(partial(self._edit, name))
        control.pinned.connect(partial(self._pin, name))
        control.refused.connect(self._session.editor.say)
        self._column.addWidget(control)
        self.controls[name] = control
        control.pin.setVisible(not self._pinned_only)
        if self._pinned_only and isinstance(control, TextControl):
            control.slider.set_handle(_LARGE_HANDLE)

    def _follow_theme(self) -> None:
        self.setStyleSheet(_STYLE.format(theme().colours))
        side = self.fontMetrics().height() - 1
        for control in self.controls.values():
            control.pin.setIconSize(QSize(side, side))

    def _edit(self, name: str, value: Any, gesture: object) -> None:
        change = partial(set_parameter, key=self.key, info=self.info, name=name, value=value)
        self._session.editor.edit("parameter change", change, gesture)

    def _pin(self, name: str, is_on: bool) -> None:
        editor = self._session.editor
        if entry := editor.document.find_model(self.key):
            others = tuple(each for each in entry.pinned if each != name)
            entry = replace(entry, pinned=(*others, name) if is_on else others)
            editor.edit("pinning" if is_on else "unpinning", editor.document.with_model(entry))

    def showEvent(self, event: QShowEvent) -> None:
        self._find_values()

    def _find_values(self) -> None:
        """A model with no pane has to be fitted for them, so only if some are wanted."""
        session, request = self._session, self._session.requests.get(self.key)
        entry = session.editor.document.find_model(self.key)
        if request and entry and not entry.shown and self.isVisible():
            own = {each.name: each.default for each in self.info.parameters}
            if any(value in (None, AUTO) for value in {**own, **request.spec.params}.values()):
                session.in_use.find(self.key, request)

    def refresh(self) -> None:
        session, document = self._session, self._session.editor.document
        if not (entry := document.find_model(self.key)):
            return
        data, params = document.dataset, entry.resolved(session.plugins.catalog).params
        features, only = [column.name for column in data.features], document.active_axes.only
        counts = self._counts(None if only else params.get(FEATURES))
        idle, values = self._idle(counts), {**self.info.defaults, **params}
        in_use = {**session.in_use.of(self.key), "scale": resolve_scale("auto", data.origin)}
        if self.info.has_common(BALANCE) and values[BALANCE] != "none":
            in_use[PRIORS] = EQUAL
        is_open = self.more.isChecked()
        # While points are drawn only the priors and the values in use change, and that is cheap.
        shown = document.models, data.origin, features, only, counts, idle, is_open
        is_new, self._shown = shown != self._shown, shown
        for name, control in self.controls.items():
            if is_new:
                is_pinned, is_wanted = name in entry.pinned, is_open or not control.info.advanced
                is_wanted = (is_wanted and name not in idle) or is_pinned or name in params
                is_wanted = is_pinned if self._pinned_only else is_wanted
                control.setVisible(is_wanted and control.info.applies(values))
                control.pin.setChecked(is_pinned)
                control.pin.setIcon(icon("pinned" if is_pinned else "pin"))
                self._offer(control, features, counts)
            if is_new or control is self.priors or control.in_use != in_use.get(name):
                control.in_use = in_use.get(name)
                control.display(values[name])
        if is_new:
            self.more.setVisible(not self._pinned_only)
            self.more.setIcon(icon("up" if is_open else "down"))

    def _offer(self, control: Control, features: list[str], counts: Mapping[str, int]) -> None:
        if isinstance(control, ModelsControl):
            control.offered = self._other_classifiers()
        if isinstance(control, FeaturesControl):
            control.offered = features
            control.setEnabled(not self._session.editor.document.active_axes.only)
        if isinstance(control, CountControl):
            control.count_to(counts[control.info.name])

    def _counts(self, own_features: object) -> dict[str, int]:
        """The most that `select`, a projection and each step that counts columns can keep."""
        columns = {each.name: each for each in self._session.editor.document.training_data.features}
        names = feature_names(own_features, columns) if self.info.has_common(FEATURES) else []
        kept = [columns[name] for name in names or columns if name in columns]
        steps = (id for id, step in self.info.steps.items() if step.declared.setting == "columns")
        return {name: most_of(name, kept) for name in (SELECT, "project", *steps)}

    def _idle(self, counts: Mapping[str, int]) -> set[str]:
        """The common parameters that have nothing to work on in this data."""
        document = self._session.editor.document
        idle = {name for name, most in counts.items() if most < 2}
        if document.active_axes.only or len(document.dataset.features) < 2:
            idle.add(FEATURES)
        if len(set(document.dataset.class_counts.tolist()) - {0}) < 2:
            idle.add(BALANCE)
        if counts[SELECT] < 3:
            idle.add(BEST_PAIR)
        if counts["project"] < 3:
            idle.add("project")
        if not self.more.isChecked() or not any(c.is_category for c in document.dataset.features):
            idle.add("categories_as")
        idle = set(filter(self.info.has_common, idle))
        return idle if len(document.dataset.classes) > 1 else {*idle, PRIORS}

    def _other_classifiers(self) -> list[tuple[str, str]]:
        """The project's own, with their parameters, and then each algorithm with its defaults."""
        session, titles = self._session, self._session.titles
        catalog, models = session.plugins.catalog, session.editor.document.models
        in_use = filter(None, (catalog.algorithms.get(entry.spec.algorithm) for entry in models))
        usable = {
            info.id: info.name
            for info in (*catalog.listed, *in_use)
            if info.kind == "classifier" and info is not self.info
        }
        own = [
            (titles[entry.key], str(entry.resolved(catalog)))
            for entry in models
            if entry.spec.algorithm in usable and entry.spec.params
        ]
        return own + [(name, algorithm) for algorithm, name in usable.items()]


def _control(parameter: ParameterInfo) -> Control:
    return (FeaturesControl if parameter.editor == "features" else control_for)(parameter)
