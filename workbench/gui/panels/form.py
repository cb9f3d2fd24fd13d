"""A model's parameter form, made from its algorithm's declaration."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.gui.panels.controls import (
    ChoiceControl,
    Control,
    CountControl,
    ModelsControl,
    control_for,
)
from workbench.gui.panels.features import FeaturesControl
from workbench.gui.panels.priors import PriorsControl
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label, tool_button, tooltip_text
from workbench.models.subsets.columns import most_of
from workbench.models.transforms import resolve_scale
from workbench.project.changes import set_parameter
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.parameters import (
    BALANCE,
    FEATURES,
    FROM_DATA,
    PCA,
    PRIORS,
    SELECT,
    ParameterInfo,
)
from workbench.registry.spec import feature_names

_LONGEST_LABEL = 14


class ParameterForm(QWidget):
    """A control for each parameter. It is updated in place, so that a slider survives its edits."""

    def __init__(self, session: Session, key: str, info: AlgorithmInfo) -> None:
        super().__init__()
        self._session, self.key, self.info = session, key, info
        self._shown: object = None
        self.controls: dict[str, Control] = {}
        self.priors = PriorsControl(lambda: session.editor.dataset) if info.takes_priors else None
        self.more = tool_button("down", "Show features, balancing and more", self.refresh, "More")
        self.more.setCheckable(True)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        parameters = (*info.parameters, *info.common_parameters)
        for parameter in (each for each in parameters if not each.advanced):
            self._add(parameter)
        if self.priors:
            self.priors.edited.connect(partial(self._edit, PRIORS))
            self._form.addRow("Priors", self.priors.mode)
            self._form.addRow(self.priors)
        self._form.addRow(self.more, QWidget())
        for parameter in (each for each in parameters if each.advanced):
            self._add(parameter)
        self.refresh()

    def _add(self, parameter: ParameterInfo) -> None:
        control = (FeaturesControl if parameter.editor == "features" else control_for)(parameter)
        control.edited.connect(partial(self._edit, parameter.name))
        control.refused.connect(self._session.editor.say)
        name = label(parameter.label, wrap=len(parameter.label) > _LONGEST_LABEL)
        name.setMaximumWidth(self.fontMetrics().averageCharWidth() * (_LONGEST_LABEL + 2))
        for widget in (name, control):
            widget.setToolTip(tooltip_text(f"{parameter.name}: {parameter.help}"))
        self._form.addRow(name, control)
        self.controls[parameter.name] = control

    def _edit(self, name: str, value: Any, gesture: object) -> None:
        change = partial(set_parameter, key=self.key, info=self.info, name=name, value=value)
        self._session.editor.edit("parameter change", change, gesture)

    def refresh(self) -> None:
        session, document = self._session, self._session.editor.document
        if not (entry := document.find_model(self.key)):
            return
        data, params = document.dataset, entry.resolved(session.plugins.catalog).params
        features, only = [column.name for column in data.features], document.active_axes.only
        counts = self._counts(None if only else params.get(FEATURES))
        idle = self._idle(counts)
        about = data.origin, data.classes, features, only, counts, idle
        if (shown := (document.models, about, self.more.isChecked())) == self._shown:
            return
        if self.priors:
            self.priors.display(entry.spec.params.get(PRIORS, FROM_DATA))
            self._form.setRowVisible(self.priors, self.priors.is_typed)
        self._shown, values = shown, {**self.info.defaults, **params}
        for name, control in self.controls.items():
            if name == "scale" and isinstance(control, ChoiceControl):
                control.names = {"auto": f"auto ({resolve_scale('auto', data.origin)})"}
            if isinstance(control, ModelsControl):
                control.offered = self._other_classifiers()
            if isinstance(control, FeaturesControl):
                control.offered = features
                control.setEnabled(not only)
            if isinstance(control, CountControl):
                control.count_to(counts[name])
            control.display(values[name])
            is_open = (self.more.isChecked() or not control.info.advanced) and name not in idle
            is_wanted = is_open or name in params
            self._form.setRowVisible(control, is_wanted and control.info.applies(values))

    def _counts(self, own_features: object) -> dict[str, int]:
        """The most that `select` and `pca` can keep."""
        columns = {each.name: each for each in self._session.editor.document.training_data.features}
        names = feature_names(own_features, columns) if self.info.has_common(FEATURES) else []
        kept = [columns[name] for name in names or columns if name in columns]
        return {name: most_of(name, kept) for name in (SELECT, PCA)}

    def _idle(self, counts: Mapping[str, int]) -> set[str]:
        """The common parameters that have nothing to work on in this data."""
        document = self._session.editor.document
        idle = {name for name, most in counts.items() if most < 2}
        if document.active_axes.only or len(document.dataset.features) < 2:
            idle.add(FEATURES)
        if len(set(document.dataset.class_counts.tolist()) - {0}) < 2:
            idle.add(BALANCE)
        return set(filter(self.info.has_common, idle))

    def _other_classifiers(self) -> list[tuple[str, str]]:
        """The project's own, with their parameters, and then each algorithm with its defaults."""
        session, titles = self._session, self._session.titles
        usable = {
            info.id: info.name
            for info in session.plugins.catalog.algorithms.values()
            if info.kind == "classifier" and info is not self.info
        }
        own = [
            (titles[entry.key], str(entry.resolved(session.plugins.catalog)))
            for entry in session.editor.document.models
            if entry.spec.algorithm in usable and entry.spec.params
        ]
        return own + [(name, algorithm) for algorithm, name in usable.items()]
