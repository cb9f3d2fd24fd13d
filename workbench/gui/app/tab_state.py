"""The results tab and the choices in it, as a project or a lesson's step keeps them.

A tab needs no code for this. Its combo boxes and switches are found by their accessible names, and
are set as the user would set them. So they must choose what is shown, and never edit the document.
"""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTabWidget, QWidget

from workbench.gui.app.workspace import Workspace
from workbench.gui.state.session import Session
from workbench.project.document import ViewState

Control = QComboBox | QAbstractButton

_RETRY_MS = 50
# Tabs wait a moment before they write, so one look at an idle session is not enough.
_QUIET_LOOKS = 4
# Boxes named "Model" or "Probe: …" follow parts of the state that are kept already.
_NOT_CHOICES = "", "Model", "Probe"


def _controls(tab: QWidget) -> dict[str, Control]:
    """A hidden box may have stale items, and a popup's controls are in another window."""
    switches = (each for each in tab.findChildren(QAbstractButton) if each.isCheckable())
    named: dict[str, Control] = {each.accessibleName() or each.text(): each for each in switches}
    boxes = (each for each in tab.findChildren(QComboBox) if each.isVisibleTo(tab))
    named |= {each.accessibleName(): each for each in boxes}
    return {
        name: each
        for name, each in named.items()
        if name.partition(":")[0] not in _NOT_CHOICES and tab.isAncestorOf(each)
    }


def _value(control: Control) -> bool | str:
    return control.currentText() if isinstance(control, QComboBox) else control.isChecked()


def _choose(control: Control | None, value: bool | str) -> bool:
    """Whether it could be chosen."""
    if isinstance(control, QComboBox) and (row := control.findText(str(value))) >= 0:
        control.setCurrentIndex(row)
        control.activated.emit(row)
        return True
    if isinstance(control, QAbstractButton) and control.isChecked() != value:
        control.click()
    return isinstance(control, QAbstractButton) and control.isEnabled()


class TabState(QObject):
    """The keeper of the tab and its choices. It retries, since they may be offered after a fit."""

    def __init__(self, session: Session, tabs: QTabWidget, workspace: Workspace) -> None:
        super().__init__(tabs)
        self._session, self._tabs, self._workspace = session, tabs, workspace
        self._wanted, self._quiet_looks = ViewState(), 0
        self._waiting: dict[str, bool | str] = {}
        self._has_turned = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._try)
        tabs.tabBarClicked.connect(self._timer.stop)
        session.viewer.arrived.connect(self._arrive)
        session.viewer.keepers.append(self._state)
        self._arrive()

    @property
    def is_restored(self) -> bool:
        """Whether the last scene to arrive is whole, with all its results."""
        return not self._timer.isActive()

    def _state(self) -> Mapping[str, Any]:
        tabs, tab = self._tabs, self._tabs.currentWidget()
        if not tab or not (self.is_restored or self._has_turned):
            return {}
        choices = {name: _value(each) for name, each in _controls(tab).items()}
        return {
            "tab": tabs.tabText(tabs.currentIndex()),
            "choices": choices | ({} if self.is_restored else self._waiting),
            "chart": self._workspace.enlarged_chart,
        }

    def _arrive(self) -> None:
        self._wanted, self._quiet_looks = self._session.viewer.state, 0
        self._waiting, self._has_turned = dict(self._wanted.choices), False
        self._timer.stop()
        # A project that names no tab stays on the user's. The others hear of the edit first.
        if self._wanted.tab or self._session.editor.document.lesson:
            self._timer.start(0)

    def _try(self) -> None:
        self._timer.setInterval(_RETRY_MS)
        self._has_turned = self._has_turned or self._turn()
        if self._has_turned and (tab := self._tabs.currentWidget()):
            for name, value in list(self._waiting.items()):
                if _choose(_controls(tab).get(name), value):
                    del self._waiting[name]
            if self._wanted.chart is not None:
                self._workspace.enlarge_chart(self._wanted.chart)
        self._quiet_looks = self._quiet_looks + 1 if self._session.is_idle else 0
        if self._quiet_looks >= _QUIET_LOOKS:
            self._timer.stop()

    def _turn(self) -> bool:
        tabs = self._tabs
        for place in filter(tabs.isTabVisible, range(tabs.count())):
            if self._wanted.tab in ("", tabs.tabText(place)):
                tabs.setCurrentIndex(place)
                self._workspace.enlarge_chart(None)
                return True
        return False
