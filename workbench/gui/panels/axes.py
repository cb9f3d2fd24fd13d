"""Which plane the canvas shows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QMenu, QWidget

from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ComboBox, heading_row, menu_text, tool_button
from workbench.gui.widgets.layouts import vbox
from workbench.models.pairs import Ranking, rank_pairs
from workbench.pictures.views import COMPUTED_VIEWS

_KINDS: list[tuple[str, object]] = [("Two features", "features")]
_KINDS += [(name, kind) for kind, (name, _) in COMPUTED_VIEWS.items()]


class AxesChooser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._editor, self._tasks = session.editor, session.tasks
        self._names: list[str] = []
        self.kind, self.x_axis, self.y_axis = map(ComboBox, ("Axes", "x axis", "y axis"))
        self.only = QCheckBox("Train on these two only")
        self.only.setToolTip("Models see only what is shown, so the picture is exact.")
        self.kind.activated.connect(lambda: self._change(kind=self.kind.currentData()))
        self.x_axis.activated.connect(lambda: self._choose("x", "y", self.x_axis.currentText()))
        self.y_axis.activated.connect(lambda: self._choose("y", "x", self.y_axis.currentText()))
        self.only.clicked.connect(lambda only: self._change(only=only))
        self.pairs = QMenu(self)
        self.pairs.aboutToShow.connect(self._find_pairs)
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
        session.editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        data, axes = self._editor.dataset, self._editor.document.active_axes
        names = [column.name for column in data.features]
        is_new, self._names, has_more = names != self._names, names, len(names) > 2
        self.kind.offer(_KINDS, axes.kind)
        self.only.setChecked(axes.only)
        for box, name in ((self.x_axis, axes.x), (self.y_axis, axes.y)):
            if is_new:  # All at once, since there may be tens of thousands.
                box.clear()
                box.addItems(names)
            box.setCurrentIndex(names.index(name) if name in names else -1)
            self._form.setRowVisible(box, not axes.is_computed and name is not None)
        self._form.setRowVisible(self.kind, has_more or axes.is_computed)
        self._form.setRowVisible(self.only, (has_more and axes.can_train) or axes.only)
        self._best.setVisible(has_more and data.target is not None)

    def _change(self, **changes: Any) -> None:
        axes = replace(self._editor.document.active_axes, **changes)
        self._editor.edit("change of axes", self._editor.document.with_axes(axes))

    def _choose(self, axis: str, other: str, name: str) -> None:
        """Choosing the other axis's feature swaps the two."""
        axes = self._editor.document.active_axes
        if getattr(axes, other) == name:
            self._change(x=axes.y, y=axes.x)
        elif getattr(axes, axis) != name:
            self._change(**{axis: name}, rank=0, ranked_for=None)

    def _find_pairs(self) -> None:
        self.pairs.clear()
        self.pairs.addAction("Looking…").setEnabled(False)
        data = self._editor.dataset
        listing = partial(self._list_pairs, data.target.name if data.target else None)
        self._tasks.in_thread(lambda _: rank_pairs(data), key=self).then(listing)

    def _list_pairs(self, target: str | None, ranking: Ranking) -> None:
        self.pairs.clear()
        if not ranking.pairs:
            self.pairs.addAction("There are too few labelled rows to tell.").setEnabled(False)
        elif not ranking.holds:
            doubt = f"Maybe chance: on held-out rows, the best gets {ranking.held_out:.0%} right."
            self.pairs.addAction(doubt).setEnabled(False)
        for rank, (x, y, score) in enumerate(ranking.pairs, 1):
            text = menu_text(f"{x}  and  {y}") + (f"\t{score:.0%} right" if ranking.holds else "")
            choose = partial(self._change, kind="features", x=x, y=y, rank=rank, ranked_for=target)
            self.pairs.addAction(text, choose)
        # The open menu has grown, and may no longer fit on the screen.
        lowest = self.screen().availableGeometry().bottom() - self.pairs.sizeHint().height()
        self.pairs.move(self.pairs.x(), min(self.pairs.y(), lowest))
