"""The sidebar: the lesson, the data and the models, in one column beside the workspace."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import STRETCH, scrolling, vbox
from workbench.gui.widgets.preferences import preferences
from workbench.gui.widgets.theme import theme

_USUAL_DIGITS, _FEWEST_DIGITS = 34.0, 30


class Sidebar(QScrollArea):
    """A column whose width grows with the text. `splitter` holds it and the workspace."""

    def __init__(self, workspace: QWidget, *sections: QWidget) -> None:
        super().__init__()
        scrolling(vbox(*sections, STRETCH, margins=(8, 4, 4, 6), spacing=8), self)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._digits = float(str(preferences().value("sidebar width", _USUAL_DIGITS)))
        self.toggle = QAction(icon("sidebar"), "Sidebar", self, checkable=True, checked=True)
        self.toggle.setShortcut("F9")
        self.toggle.setObjectName("Hide or show the sidebar")
        self.toggle.setIconVisibleInMenu(False)
        self.toggle.toggled.connect(self.setVisible)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=3)
        self.splitter.addWidget(self)
        self.splitter.addWidget(workspace)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.splitterMoved.connect(self._remember_drag)
        theme().changed.connect(self._fit)
        self._fit()

    def reset(self) -> None:
        self._digits = _USUAL_DIGITS
        preferences().remove("sidebar width")
        self.toggle.setChecked(True)
        self._fit()

    def _digit(self) -> int:
        return self.fontMetrics().horizontalAdvance("0")

    def _fit(self) -> None:
        width = round(self._digits * self._digit())
        self.setMinimumWidth(_FEWEST_DIGITS * self._digit())
        self.splitter.setSizes([width, self.splitter.width() - self.splitter.handleWidth() - width])

    def _remember_drag(self) -> None:
        self._digits = self.width() / self._digit()
        preferences().setValue("sidebar width", self._digits)
