"""The Explain tab: each model's answer at the probe, by column and by its own calculation."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QWidget

from workbench.api.tables import Table
from workbench.gui.canvas.scene import group_name, group_style, names_in
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, label, show_texts
from workbench.gui.widgets.layouts import STRETCH, card, discard, hbox, scrolling, vbox
from workbench.gui.widgets.table import TableView
from workbench.gui.widgets.theme import theme
from workbench.jobs.errors import NeedsData
from workbench.pictures.probe import ProbeResult
from workbench.pictures.scatter import Scatter
from workbench.pictures.shares import Shares

_CARD_WIDTH, _CARD_FRAME, _SHARES_WIDTH = 330, 28, 400
_MOST_SHARES = 8


def _whole_table(name: str) -> TableView:
    """One that leaves scrolling to its card."""
    table = TableView(name)
    table.heading_letters = 12
    table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
    table.setStyleSheet(table.styleSheet() + "QTableView { border: 0 }")
    table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return table


class SharesView(QWidget):
    """A sentence and the columns' shares. The last stay, greyed, until the next arrive."""

    def __init__(self) -> None:
        super().__init__()
        self.summary, self.table = label(wrap=True), _whole_table("Shares")
        vbox(self.summary, self.table, STRETCH, on=self, spacing=3)
        self.hide()

    def display(self, shares: Shares | Exception | None) -> None:
        self.setEnabled(shares is not None)
        if shares is None:
            return
        self.setVisible(not isinstance(shares, NeedsData))
        table = shares.table(_MOST_SHARES) if isinstance(shares, Shares) else Table()
        self.summary.setText(shares.summary if isinstance(shares, Shares) else str(shares))
        self.table.show_table(table)
        self.table.setVisible(bool(table.rows))
        self.table.setFixedHeight(self.table.sizeHint().height())


class Card(QScrollArea):
    """One model's answer, the columns' shares in it, its table of working, and its boundary."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.table = ElidedLabel(tone="heading"), _whole_table("Explanation")
        self.summary, self.equations = label(tone="muted", wrap=True), label(wrap=True)
        self.equations.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.shares = SharesView()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(_CARD_WIDTH)
        working = vbox(self.table, self.summary, self.equations, STRETCH, spacing=3)
        self._halves, self._is_table = vbox(self.shares, (working, 1), spacing=8), False
        card(
            scrolling(vbox(self.heading, (self._halves, 1), margins=(6, 5, 6, 5), spacing=3), self)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        """A table's reader wants the shares first, and a drawing's the calculation."""
        way, is_wide = (
            QBoxLayout.Direction,
            self.width() > self.minimumWidth() + _SHARES_WIDTH + _CARD_FRAME,
        )
        ways = (way.RightToLeft, way.LeftToRight) if is_wide else (way.BottomToTop, way.TopToBottom)
        self._halves.setDirection(ways[self._is_table])
        self.shares.setMinimumWidth(_SHARES_WIDTH if is_wide else 0)

    def display(self, title: str, live: LiveModel, scatter: Scatter, is_probed: bool) -> None:
        found, table = live.explanation, Table()
        if live.is_late or not isinstance(found, ProbeResult):
            problem = live.failure or (found if isinstance(found, Exception) else None)
            found, summary = ProbeResult(False, ()), str(problem or "Fitting…")
        elif is_probed and found.summary:
            names = names_in(live.picture, (live.picture_scatter or scatter).data)
            name = partial(group_name, scatter, is_cluster=found.is_clusterer, names=names)
            title, summary = f"{title} says {name(found.winner)}", found.summary
            table = replace(found.table, title=title)
            if any(row.group is not None for row in table.rows):
                rows = [
                    replace(r, cells=["" if r.group is None else name(r.group), *r.cells])
                    for r in table.rows
                ]
                table = Table(
                    ["Cluster" if found.is_clusterer else "Class", *table.columns], rows, title
                )
        else:
            summary = "" if found.equations else "Probe a point to see its working."
        self.heading.setText(title)
        self.table.show_table(table, partial(group_style, scatter, is_cluster=found.is_clusterer))
        shade = QColor(theme().colours.selected)
        self.table.shade(
            {n: shade for n, row in enumerate(table.rows) if row.group == found.winner}
        )
        self.table.setVisible(bool(table.rows))
        self.table.setFixedHeight(self.table.sizeHint().height())
        if is_probed and found.summary:
            self.shares.display(live.shares)
        else:
            self.shares.hide()
        # It only ever widens, so that the cards hold still while the probe is dragged.
        widest = max(each.horizontalHeader().length() for each in (self.table, self.shares.table))
        self.setMinimumWidth(max(self.minimumWidth(), widest + _CARD_FRAME))
        self._is_table = scatter.data.origin == "table"
        self._arrange()
        equations = "\n".join(["Boundary:", *found.equations]) if found.equations else ""
        show_texts((self.summary, summary), (self.equations, equations))


class ExplainTab(QWidget):
    def __init__(self, session: Session, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._lives = session, lives
        self.cards: dict[LiveModel, Card] = {}
        self.where = ElidedLabel(tone="muted")
        self._row = hbox()
        self._scroll = scrolling(self._row)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        vbox(self.where, self._scroll, on=self, margins=(0, 4, 0, 4), spacing=3)
        # Laying out text for every answer of every model would slow the probe's drag.
        self._soon = QTimer(self, singleShot=True, interval=30)
        self._soon.timeout.connect(self._write)
        lives.changed.connect(self._rebuild)
        session.viewer.model_chosen.connect(self._reveal_current)
        for signal in (session.editor.changed, session.viewer.changed, theme().changed):
            signal.connect(self._write_soon)
        self._rebuild()

    def showEvent(self, event: QShowEvent) -> None:
        self._rebuild()

    def hideEvent(self, event: QHideEvent) -> None:
        for live in self.cards:
            live.is_explained = False

    def _rebuild(self) -> None:
        old, self.cards = self.cards, {}
        for place, live in enumerate(self._lives.models.values()):
            if not (each := old.pop(live, None)):
                each = Card()
                offer_export(self._session, each.table, each.shares.table)
                live.explanation_changed.connect(self._write_soon)
                live.picture_changed.connect(self._write_soon)
            self._row.insertWidget(place, each)
            self.cards[live] = each
            live.is_explained = self.isVisible()
            live.refresh()
        discard(*old.values())
        self._write_soon()
        QTimer.singleShot(100, self, self._reveal_current)

    def _reveal_current(self) -> None:
        for live, each in self.cards.items():
            if live.key == self._session.viewer.state.current_model:
                self._scroll.ensureWidgetVisible(each, 0, 0)

    def _write_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _write(self) -> None:
        session, viewer = self._session, self._session.viewer
        self.where.setText(_where(session))
        for live, each in self.cards.items():
            each.display(
                session.titles.get(live.key, ""), live, viewer.scatter, bool(viewer.state.probe)
            )


def _where(session: Session) -> str:
    probe, scatter = session.viewer.state.probe, session.viewer.scatter
    if not probe or not scatter.view:
        return "Click on the canvas with the probe tool (Q) to see why a point gets its class."
    place = zip(scatter.view.names, scatter.view.levels, (probe.x, probe.y), strict=True)
    at = ", ".join(
        f"{name} = {levels.names[levels.nearest(np.array(value))] if levels else f'{value:.5g}'}"
        for name, levels, value in place
        if name
    )
    if probe.row is None:
        return f"At {at}" if scatter.shows_all else f"At {at}, with the rest at typical values"
    if probe.is_moved:
        return f"Row {probe.row + 1:,}, if it were at {at}"
    actual = scatter.data.target and scatter.data.target.text(probe.row)
    return f"Row {probe.row + 1:,}" + (f", of class {actual}" if actual else "") + f", at {at}"
