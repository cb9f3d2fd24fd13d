"""Typing the true Gaussians: each one's class, weight, mean and covariance."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QSpinBox, QWidget

from workbench.data.errors import InputError
from workbench.data.simulation.sources import as_source, checked, typed_number
from workbench.data.truth import Source, Truth
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.dialogs.simulation import MOST_ROWS
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ComboBox, label, set_text, spin_box, tool_button
from workbench.gui.widgets.layouts import (
    PADDED,
    STRETCH,
    Dialog,
    card,
    discard,
    hbox,
    scrolling,
    vbox,
)
from workbench.gui.widgets.shell import Shell
from workbench.project.sources import FEATURES, SAMPLE_SIZE, set_truth


class NumberField(QLineEdit):
    """A field that shows six digits, but keeps every digit of a number that is left alone."""

    def __init__(self, name: str, value: float) -> None:
        super().__init__(f"{value:.6g}")
        self._first = self.text(), value
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("-0.00000000") + 10)
        self.setCursorPosition(0)

    @property
    def value(self) -> float:
        text, value = self._first
        return value if self.text() == text else typed_number(self.text(), self.accessibleName())


class SourceCard(QFrame):
    """One source, with μ as a column and Σ as a matrix, as a slide has them."""

    def __init__(
        self,
        source: Source,
        features: Sequence[str],
        classes: Sequence[str],
        remove: Callable[["SourceCard"], None],
    ) -> None:
        super().__init__()
        self.owner = ComboBox("Class")
        self.owner.setEditable(True)
        self.owner.setMinimumContentsLength(10)
        self.owner.addItems(classes)
        self.owner.setCurrentText(source.class_name)
        self.weight = NumberField("The weight", source.weight)
        pairs = list(zip(features, source.mean, source.covariance, strict=True))
        self.mean = [NumberField(f"The mean of {name}", mean) for name, mean, _ in pairs]
        self.covariance = [
            [
                NumberField(f"The variance of {name}" if name == other else "The covariance", cell)
                for other, cell in zip(features, row, strict=True)
            ]
            for name, _, row in pairs
        ]
        if len(features) == 2:
            above, below = self.covariance[0][1], self.covariance[1][0]
            above.textEdited.connect(below.setText)
            below.textEdited.connect(above.setText)
        self.remove = tool_button("close", "Remove this source", lambda: remove(self))
        self._lay_out()

    def _lay_out(self) -> None:
        grid, width = QGridLayout(card(self)), len(self.mean)
        grid.setSpacing(4)
        grid.addLayout(hbox(self.owner, margins=(0, 0, 8, 0)), 0, 0)
        weight = hbox(label("Weight", "muted"), (self.weight, 1), margins=(0, 0, 8, 0))
        grid.addLayout(weight, *((1, 0) if width == 2 else (0, 1)))
        grid.addWidget(label("μ ="), 0, 2, width, 1)
        grid.addWidget(label("  Σ =" if width == 2 else "  σ² ="), 0, 4, width, 1)
        for row, (mean, cells) in enumerate(zip(self.mean, self.covariance, strict=True)):
            grid.addWidget(mean, row, 3)
            for column, cell in enumerate(cells):
                grid.addWidget(cell, row, 5 + column)
        grid.addWidget(self.remove, 0, 7, width, 1)
        grid.setColumnStretch(0, 1)

    @property
    def fields(self) -> list[QWidget]:
        cells = (cell for row in self.covariance for cell in row)
        return [self.owner, self.weight, *self.mean, *cells, self.remove]

    def source(self) -> Source:
        name, mean = self.owner.currentText().strip(), [each.value for each in self.mean]
        covariance = np.array([[cell.value for cell in row] for row in self.covariance])
        # The two halves may differ in digits that are not shown.
        return checked(as_source(name, mean, (covariance + covariance.T) / 2, self.weight.value))


class SourcesDialog(Dialog):
    """The active dataset's sources, or if it has none, those of a new one."""

    def __init__(self, session: Session, parent: QWidget, chosen: int | None = None) -> None:
        super().__init__(parent, "Sources", "Draw the sample")
        self._session, data = session, session.editor.dataset
        self._truth = truth = data.truth or Truth(FEATURES, (), SAMPLE_SIZE, 0)
        self.cards: list[SourceCard] = []
        self.dimensions = ComboBox("Features")
        self.dimensions.addItems(["One feature: x", "Two features: x, y"])
        self.dimensions.setCurrentIndex(1)
        self.dimensions.activated.connect(self._start_afresh)
        self.rows = QSpinBox(minimum=1, maximum=max(MOST_ROWS, truth.size), value=truth.size)
        spin_box(self.rows, "Rows", self._check)
        self.add = tool_button("add", "Add a source", self._add_another, "Add a source")
        self.verdict, self._list = label(wrap=True), vbox(spacing=4)
        self._scroll = scrolling(vbox(self._list, STRETCH))
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        features = label(", ".join(truth.features), "heading", wrap=True)
        first = features if data.truth else self.dimensions
        top = hbox((first, 1), 6, label("Rows"), self.rows, 6, self.add)
        vbox(top, (self._scroll, 1), self.verdict, self.buttons, on=self, margins=PADDED)
        for source in truth.sources:
            self._add(source)
        if not truth.sources:
            self._start_afresh()
        self._check()
        size, line = self.cards[0].sizeHint(), self.fontMetrics().height()
        self._scroll.setMinimumWidth(size.width() + 2 * line)
        self.resize(size.width(), min(max(len(self.cards), 3), 4) * (size.height() + 4) + 9 * line)
        self._turn_to(self.cards[chosen if chosen and chosen < len(self.cards) else 0])

    @property
    def _classes(self) -> list[str]:
        return list(self._session.editor.dataset.classes or ("Class 1", "Class 2"))

    def _start_afresh(self) -> None:
        width = self.dimensions.currentIndex() + 1
        if self.cards and width == len(self._truth.features):
            return
        self._truth = replace(self._truth, features=FEATURES[:width])
        discard(*self.cards)
        self.cards = []
        for name, place in zip([*self._classes, "Class 2"], (-1, 1), strict=False):
            self._add(as_source(name, np.full(width, place), np.eye(width), 1.0))
        self._check()

    def _add(self, source: Source) -> None:
        made = SourceCard(source, self._truth.features, self._classes, self._remove)
        self._list.addWidget(made)
        order = [self.cards[-1].remove if self.cards else self.add, *made.fields]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)
        for field in made.findChildren(QLineEdit):
            field.textChanged.connect(self._check)
        self.cards.append(made)

    def _add_another(self) -> None:
        width, names = len(self._truth.features), {c.owner.currentText() for c in self.cards}
        name = next((each for each in self._classes if each not in names), self._classes[0])
        self._add(as_source(name, np.zeros(width), np.eye(width), 1.0))
        self._check()
        self._turn_to(self.cards[-1])

    def _turn_to(self, chosen: SourceCard) -> None:
        chosen.mean[0].setFocus()
        chosen.mean[0].selectAll()
        QTimer.singleShot(50, chosen, partial(self._scroll.ensureWidgetVisible, chosen))

    def _remove(self, gone: SourceCard) -> None:
        self.cards.remove(gone)
        discard(gone)
        self._check()

    def _typed(self) -> Truth:
        if not self.cards:
            raise InputError("Add a source.")
        sources = []
        for number, each in enumerate(self.cards, 1):
            try:
                sources.append(each.source())
            except InputError as error:
                raise InputError(f"Source {number}: {error}") from None
        return replace(self._truth, sources=tuple(sources), size=self.rows.value())

    def _check(self, _: object = None) -> bool:
        try:
            self._typed()
        except InputError as error:
            set_text(self.verdict, str(error), "error")
            self.accept_button.setEnabled(False)
            return False
        about = "A class’s prior is its sources’ share of the weight. You may type 1/2."
        set_text(self.verdict, about, "muted")
        self.accept_button.setEnabled(True)
        return True

    def accept(self) -> None:
        editor, viewer = self._session.editor, self._session.viewer
        self.rows.interpretText()
        if self._check() and editor.edit("source change", partial(set_truth, truth=self._typed())):
            viewer.reveal(np.arange(len(editor.dataset)))
            super().accept()


def register(session: Session, shell: Shell, toolbox: Toolbox) -> None:
    def show() -> None:
        SourcesDialog(session, shell.window, toolbox.source).open()

    toolbox.typing_wanted.connect(show)
    shell.action("Data/add Add", "Type the s&ources…", show, "Shift+G", "source")
