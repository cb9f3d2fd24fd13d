"""The bar that chooses the canvas's axes, for data that has a choice."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ComboBox, label, menu_text, tool_button
from workbench.gui.widgets.layouts import STRETCH, hbox
from workbench.models.pairs import Ranking, rank_pairs
from workbench.pictures.views import view_names


class AxesChooser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._editor, self._tasks, self._plugins = session.editor, session.tasks, session.plugins
        self._names: list[str] = []
        self.kind, self.x_axis, self.y_axis = map(ComboBox, ("Axes", "x axis", "y axis"))
        self.kind.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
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
        self._labels = label("x", "muted"), label("y", "muted")
        x, y = self._labels
        boxes = self.kind, 4, x, (self.x_axis, 4), 4, y, (self.y_axis, 4)
        hbox(*boxes, self._best, self.only, STRETCH, on=self, spacing=4)
        for signal in (session.editor.changed, session.plugins.changed):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        data, axes = self._editor.dataset, self._editor.document.active_axes
        names = [column.name for column in data.features]
        is_new, self._names, has_more = names != self._names, names, len(names) > 2
        kinds = view_names(self._plugins.catalog)
        kinds.setdefault(axes.kind, axes.kind + (" (missing)" if self._plugins.is_complete else ""))
        self.kind.offer([(name, kind) for kind, name in kinds.items()], axes.kind)
        self.only.setChecked(axes.only)
        for box, name, title in zip(
            (self.x_axis, self.y_axis), (axes.x, axes.y), self._labels, strict=True
        ):
            if is_new:  # All at once, since there may be tens of thousands.
                box.clear()
                box.addItems(names)
            box.setCurrentIndex(names.index(name) if name in names else -1)
            for part in (box, title):
                part.setVisible(not axes.is_computed and name is not None)
        self.setVisible(has_more or axes.is_computed or (data.origin == "table" and len(names) > 1))
        self.kind.setVisible(has_more or axes.is_computed)
        self.only.setVisible((has_more and axes.can_train) or axes.only)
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
