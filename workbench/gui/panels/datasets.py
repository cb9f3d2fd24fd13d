"""The dataset manager."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem, QMenu, QWidget

from workbench.data.dataset import Dataset
from workbench.data.edits import unique_name
from workbench.data.notices import counted
from workbench.gui.widgets.basic import action, heading_row, label, tool_button
from workbench.gui.widgets.layouts import vbox
from workbench.gui.widgets.lists import Entry, KeyedList
from workbench.gui.widgets.shell import Shell
from workbench.project.editor import Editor

_GLYPHS = {"drawn": "drawing", "generated": "source", "table": "table"}


class DatasetList(QWidget):
    def __init__(self, editor: Editor, shell: Shell) -> None:
        super().__init__()
        self._editor = editor
        self.list = KeyedList("Datasets", 4, Qt.ItemFlag.ItemIsEditable)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.currentItemChanged.connect(self._turn_to)
        self.list.itemChanged.connect(self._renamed)
        action(self.list, "Rename dataset", lambda: self.list.editItem(self.list.currentItem()))
        action(self.list, "Duplicate dataset", self._duplicate)
        action(self.list, "Remove dataset", self._remove)
        shell.add("Data/list", *self.list.actions())
        shell.action("Data/add Add", "New &drawing", self._draw, "Ctrl+D", "drawing")
        menu = QMenu(self)
        menu.addActions(self.list.actions())
        self.list.setWordWrap(True)
        self._size = label(tone="muted", wrap=True)

        add = tool_button("add", "Add a dataset", shell.menus["Add"])
        more = tool_button("more", "Rename, duplicate or remove the dataset", menu)
        vbox(heading_row("Datasets", add, more), self.list, self._size, on=self, spacing=2)
        self._editing_parts, self._is_presenting = (add, more, self._size), False
        editor.changed.connect(self._refresh)
        self._refresh()

    def set_presenting(self, is_presenting: bool) -> None:
        """A lecture needs only a switch, and only if there is something to switch to."""
        self._is_presenting = is_presenting
        for part in self._editing_parts:
            part.setVisible(not is_presenting)
        self._refresh()

    def _refresh(self) -> None:
        document = self._editor.document
        if self.parent():
            self.setVisible(not self._is_presenting or len(document.datasets) > 1)
        entries = [
            Entry(data.key, data.name, self._describe(data), _GLYPHS[data.origin])
            for data in document.datasets
        ]
        self.list.fill(entries, document.active)
        data = self._editor.dataset
        features = counted(len(data.features), "feature")
        if self._editor.document.active_axes.only and len(data.features) > 2:
            features = f"2 axes of {features}"
        size = f"{counted(len(data), 'row')}, {features}"
        self._size.setText(f"{size}, simulated" if data.credit.startswith("Simulated") else size)

    def _describe(self, data: Dataset) -> str:
        lines = [data.name, data.credit]
        if link := self._editor.document.links.get(data.key):
            lines.append(f"From {link.path or link.name + ', which is not with the project'}")
        return "\n".join(filter(None, lines))

    def _turn_to(self, item: QListWidgetItem | None) -> None:
        if item:
            self._editor.turn_to(self.list.key(item))

    def _renamed(self, item: QListWidgetItem) -> None:
        document = self._editor.document
        data = document.find_dataset(self.list.key(item))
        if data and item.text().strip() not in ("", data.name):
            name = unique_name(item.text().strip(), [other.name for other in document.datasets])
            self._editor.edit("dataset rename", document.with_dataset(replace(data, name=name)))
        self._refresh()

    def _draw(self) -> None:
        self._editor.add_dataset("new drawing", Dataset.empty_drawing())

    def _duplicate(self) -> None:
        document = self._editor.document
        link = document.links.get(document.active)
        self._editor.edit(
            "duplicate", document.add_dataset(document.dataset, document.active_axes, link)
        )

    def _remove(self) -> None:
        document = self._editor.document
        self._editor.edit("dataset removal", document.remove_dataset(document.active))
