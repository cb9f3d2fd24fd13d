"""The checklist of a model's own features."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QMenu, QPushButton, QWidgetAction

from workbench.gui.panels.controls import Control
from workbench.gui.widgets.basic import label, push_button, set_text
from workbench.gui.widgets.layouts import hbox, holding, vbox
from workbench.gui.widgets.lists import Entry, KeyedList
from workbench.registry.parameters import ParameterInfo
from workbench.registry.spec import feature_names

_MOST_ROWS = 12


class FeaturesControl(Control):
    """A button that opens a list of ticks among `offered`, and stays open while they are set."""

    def __init__(self, info: ParameterInfo) -> None:
        self.button = QPushButton()
        super().__init__(info, self.button)
        self.offered: Sequence[str] = ()
        self._chosen: list[str] = []
        self._ticked: set[str] = set()
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a feature")
        self.search.textChanged.connect(self._list)
        self.list = KeyedList("This model’s features", _MOST_ROWS, Qt.ItemFlag.ItemIsUserCheckable)
        self.list.setUniformItemSizes(True)
        self.list.itemChanged.connect(self._toggle)
        self.all = push_button("All", lambda: self._tick(self._listed(), True))
        self.none = push_button("None", lambda: self._tick(self._listed(), False))
        self._hint = label(tone="muted")
        buttons = hbox((self._hint, 1), self.all, self.none, spacing=4)
        content = holding(vbox(self.search, self.list, buttons, margins=(6, 6, 6, 6), spacing=4))
        content.setMinimumWidth(self.fontMetrics().averageCharWidth() * 44)
        # Otherwise a click between the parts would reach the menu, and close it.
        content.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.menu = QMenu(self)
        self._holder = QWidgetAction(self.menu)
        self._holder.setDefaultWidget(content)
        self.menu.addAction(self._holder)
        self.menu.aboutToShow.connect(self._open)
        self.button.setMenu(self.menu)

    def display(self, value: Any) -> None:
        offered = set(self.offered)
        self._chosen = feature_names(value, offered) or list(self.offered)
        absent = sum(name not in offered for name in self._chosen)
        text = f"{len(self._chosen):,} of {len(offered):,}" if value else f"all {len(offered):,}"
        self.button.setText(f"{absent:,} missing" if absent else text)

    def _open(self) -> None:
        self._ticked = set(self._chosen)
        self.search.clear()
        self._list()
        # It keeps this height while a search shortens it. The menu measures again only if told.
        self.list.setFixedHeight(self.list.sizeHint().height())
        self.menu.removeAction(self._holder)
        self.menu.addAction(self._holder)
        self.search.setFocus()

    def _listed(self) -> list[str]:
        """Chosen names that are no longer features come first, so that they can be unticked."""
        names = [*sorted(self._ticked.difference(self.offered)), *self.offered]
        wanted = self.search.text().casefold()
        return [name for name in names if wanted in name.casefold()]

    def _list(self) -> None:
        offered = set(self.offered)

        def entry(name: str) -> Entry:
            text = name if name in offered else f"{name} (not a feature)"
            return Entry(name, text, text, checked=name in self._ticked)

        self.list.fill(list(map(entry, self._listed())), None)
        if self._ticked:
            set_text(self._hint, f"{len(self._ticked):,} ticked", "muted")
        else:
            set_text(self._hint, "Tick at least one", "warning")

    def _toggle(self, item: QListWidgetItem) -> None:
        self._tick([self.list.key(item)], item.checkState() == Qt.CheckState.Checked)

    def _tick(self, names: list[str], is_on: bool) -> None:
        """With none ticked the model keeps what it had, so that a new choice can start afresh."""
        self._ticked = self._ticked.union(names) if is_on else self._ticked.difference(names)
        absent = sorted(self._ticked.difference(self.offered))
        if chosen := [name for name in self.offered if name in self._ticked] + absent:
            self.edited.emit(None if chosen == list(self.offered) else chosen, None)
        self._list()
