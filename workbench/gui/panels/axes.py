"""Which plane the canvas shows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QMenu, QWidget

from workbench.data.summary import best_pairs
from workbench.gui.widgets.basic import ComboBox, heading_row, menu_text, tool_button
from workbench.gui.widgets.layouts import vbox
from workbench.pictures.views import COMPUTED_VIEWS
from workbench.project.editor import Editor

_KINDS: list[tuple[str, object]] = [("Two features", "features")]
_KINDS += [(name, kind) for kind, (name, _) in COMPUTED_VIEWS.items()]


class AxesChooser(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._shown: object = None
        self.kind, self.x_axis, self.y_axis = map(ComboBox, ("Axes", "x axis", "y axis"))
        self.only = QCheckBox("Train on these two only")
        self.only.setToolTip("Models see only what is shown, so the picture is exact.")
        self.kind.activated.connect(lambda: self._change(kind=self.kind.currentData()))
        self.x_axis.activated.connect(lambda: self._choose("x", "y", self.x_axis.currentData()))
        self.y_axis.activated.connect(lambda: self._choose("y", "x", self.y_axis.currentData()))
        self.only.clicked.connect(lambda only: self._change(only=only))
        self.pairs = QMenu(self)
        self.pairs.aboutToShow.connect(self._list_pairs)
        self._best = tool_button(
            "down", "Pairs that separate the classes best", self.pairs, "Best pairs"
        )
        self._form = QFormLayout()
        self._form.setVerticalSpacing(3)
        self._form.addRow(self.kind)
        self._form.addRow("x", self.x_axis)
        self._form.addRow("y", self.y_axis)
        self._form.addRow(self.only)
        vbox(heading_row("Axes", self._best), self._form, on=self, spacing=2)
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        data, axes = self._editor.dataset, self._editor.document.active_axes
        numbers = [column.name for column in data.features if column.is_number]
        has_more, has_classes = len(data.features) > 2, data.target is not None
        if (shown := (axes, numbers, has_more, has_classes)) == self._shown:
            return
        self._shown = shown
        self.kind.offer(_KINDS, axes.kind)
        self.only.setChecked(axes.only)
        for box, name in ((self.x_axis, axes.x), (self.y_axis, axes.y)):
            box.offer([(each, each) for each in numbers], name)
            self._form.setRowVisible(box, not axes.is_computed and name is not None)
        self._form.setRowVisible(self.kind, has_more or axes.is_computed)
        self._form.setRowVisible(self.only, has_more)
        self._best.setVisible(len(numbers) > 2 and has_classes)

    def _change(self, **changes: Any) -> None:
        axes = replace(self._editor.document.active_axes, **changes)
        self._editor.edit("change of axes", self._editor.document.with_axes(axes))

    def _choose(self, axis: str, other: str, name: str) -> None:
        """Choosing the other axis's feature swaps the two."""
        axes, changes = self._editor.document.active_axes, {axis: name}
        if getattr(axes, other) == name:
            changes[other] = getattr(axes, axis)
        self._change(**changes)

    def _list_pairs(self) -> None:
        self.pairs.clear()
        pairs = best_pairs(self._editor.dataset)
        for x, y, score in pairs:
            text = menu_text(f"{x}  and  {y}") + f"\t{score:.0%} right"
            self.pairs.addAction(text, partial(self._change, kind="features", x=x, y=y))
        if not pairs:
            self.pairs.addAction("There are too few labelled rows to tell.").setEnabled(False)
