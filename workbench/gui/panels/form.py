"""A model's parameter form, made from its algorithm's declaration."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.gui.panels.controls import ChoiceControl, Control, ModelsControl, control_for
from workbench.gui.panels.priors import PriorsControl
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label, tool_button, tooltip_text
from workbench.models.pipeline import resolve_scale
from workbench.models.priors import FROM_DATA
from workbench.project.document import ModelEntry
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.parameters import PRIORS, ParameterInfo

_LONGEST_LABEL = 14


class ParameterForm(QWidget):
    """It is updated in place, so that a slider survives the edits that it makes."""

    def __init__(self, session: Session, key: str, info: AlgorithmInfo) -> None:
        super().__init__()
        self._session, self.key, self.info = session, key, info
        self._shown: object = None
        self.controls: dict[str, Control] = {}
        self.priors = PriorsControl(lambda: session.dataset) if info.takes_priors else None
        self.more = tool_button("down", "Show the less usual parameters", self.refresh, "More")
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
            self.priors.edited.connect(partial(self._edit, PRIORS, FROM_DATA))
            self._form.addRow("Priors", self.priors.mode)
            self._form.addRow(self.priors)
        self._form.addRow(self.more, QWidget())
        for parameter in (each for each in parameters if each.advanced):
            self._add(parameter)
        self.refresh()

    def _add(self, parameter: ParameterInfo) -> None:
        control = control_for(parameter, can_tune=self.info.kind == "classifier")
        control.edited.connect(partial(self._edit, parameter.name, parameter.default))
        control.refused.connect(self._session.say)
        name = label(parameter.label, wrap=len(parameter.label) > _LONGEST_LABEL)
        name.setMaximumWidth(self.fontMetrics().averageCharWidth() * (_LONGEST_LABEL + 2))
        for widget in (name, control):
            widget.setToolTip(tooltip_text(f"{parameter.name}: {parameter.help}"))
        self._form.addRow(name, control)
        self.controls[parameter.name] = control

    def _edit(self, name: str, default: Any, value: Any, gesture: object) -> None:
        """A spec holds only what differs from the defaults, and only what applies."""
        entry = self._session.document.find_model(self.key)
        if not entry:
            return
        changes = {name: None if value == default else value}
        values = self._values(entry) | {name: default if value is None else value}
        for other, control in self.controls.items():
            if not _applies(control.info, values):
                changes[other] = None
        self._session.set_params(self.key, changes, gesture)

    def _values(self, entry: ModelEntry) -> dict[str, Any]:
        defaults = {name: control.info.default for name, control in self.controls.items()}
        return {**defaults, **entry.spec.params}

    def refresh(self) -> None:
        session, data = self._session, self._session.dataset
        entry = session.document.find_model(self.key)
        shown = (session.document.models, data.origin, data.classes, self.more.isChecked())
        if not entry or shown == self._shown:
            return
        if self.priors:
            self.priors.display(entry.spec.params.get(PRIORS, FROM_DATA))
            self._form.setRowVisible(self.priors, self.priors.is_typed)
        self._shown, values = shown, self._values(entry)
        for name, control in self.controls.items():
            if name == "scale" and isinstance(control, ChoiceControl):
                control.names = {"auto": f"auto ({resolve_scale('auto', data.origin)})"}
            if isinstance(control, ModelsControl):
                control.offered = self._other_classifiers()
            control.display(values[name])
            is_open = (
                self.more.isChecked() or not control.info.advanced or name in entry.spec.params
            )
            self._form.setRowVisible(control, is_open and _applies(control.info, values))

    def _other_classifiers(self) -> list[tuple[str, str]]:
        """The project's own, with their parameters, and then each algorithm with its defaults."""
        session, titles = self._session, self._session.titles()
        usable = {
            info.id: info.name
            for info in session.catalog.algorithms.values()
            if info.kind == "classifier" and info is not self.info
        }
        own = [
            (titles[entry.key], str(entry.spec))
            for entry in session.document.models
            if entry.spec.algorithm in usable and entry.spec.params
        ]
        return own + [(name, algorithm) for algorithm, name in usable.items()]


def _applies(parameter: ParameterInfo, values: dict[str, Any]) -> bool:
    return all(
        str(values.get(name)).lower() in (str(each).lower() for each in allowed)
        for name, allowed in parameter.only_if.items()
    )
