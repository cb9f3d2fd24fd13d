"""The Explain tab: each model's own calculation at the probe, side by side."""

from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent, QTextOption
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QTextBrowser, QVBoxLayout, QWidget

from workbench.api.models import Row
from workbench.gui.canvas.scene import group_name, group_style
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel
from workbench.gui.widgets.theme import theme
from workbench.pictures.probe import ProbeResult
from workbench.pictures.scatter import Scatter

_CARD_WIDTH, _CARD_FRAME = 330, 16
_GLYPHS = {
    "circle": "●", "triangle": "▲", "square": "■", "diamond": "◆", "down": "▼", "plus": "✚",
    "star": "★", "pentagon": "⬟", "cross": "✖", "right": "►",
}  # fmt: skip


class ExplainPanel(QWidget):
    def __init__(self, session: Session, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._lives = session, lives
        self.cards: dict[LiveModel, QTextBrowser] = {}
        self._written: dict[LiveModel, str] = {}
        self.where = ElidedLabel(tone="muted")
        strip = QWidget()
        self._row = QHBoxLayout(strip)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._scroll = scroll = QScrollArea(widgetResizable=True)
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(strip)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 4)
        layout.setSpacing(3)
        layout.addWidget(self.where)
        layout.addWidget(scroll)
        # Laying out text for every answer of every model would slow the probe's drag.
        self._soon = QTimer(self, singleShot=True, interval=30)
        self._soon.timeout.connect(self._write)
        lives.changed.connect(self._rebuild)
        session.current_model_changed.connect(self._reveal_current)
        for signal in (session.changed, session.view_changed, theme().changed):
            signal.connect(self._write_soon)
        self._rebuild()

    def showEvent(self, event: QShowEvent) -> None:
        self._rebuild()

    def hideEvent(self, event: QHideEvent) -> None:
        for live in self.cards:
            live.is_explained = False

    def _rebuild(self) -> None:
        old, self.cards, self._written = self.cards, {}, {}
        for place, live in enumerate(self._lives.models.values()):
            if not (card := old.pop(live, None)):
                card = QTextBrowser(openLinks=False)
                card.setMinimumSize(_CARD_WIDTH, 40)
                card.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
                card.setWordWrapMode(QTextOption.WrapMode.WordWrap)
                card.setAccessibleName("Explanation")
                card.document().setDocumentMargin(6)
                live.reasoning_changed.connect(self._write_soon)
                live.picture_changed.connect(self._write_soon)
            self._row.insertWidget(place, card)
            self.cards[live] = card
            live.is_explained = self.isVisible()
            live.refresh()
        for card in old.values():
            card.hide()
            card.deleteLater()
        self._write_soon()
        QTimer.singleShot(100, self, self._reveal_current)

    def _reveal_current(self) -> None:
        for live, card in self.cards.items():
            if live.key == self._session.view.current_model:
                self._scroll.ensureWidgetVisible(card, 0, 0)

    def _write_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _write(self) -> None:
        session, titles = self._session, self._session.titles()
        self.where.setText(_where(session))
        for live, card in self.cards.items():
            text = _card(titles.get(live.key, ""), live, session.scatter, bool(session.view.probe))
            if text != self._written.get(live):
                scrolled = card.verticalScrollBar().value()
                card.setHtml(text)
                # It only ever widens, so that the cards hold still while the probe is dragged.
                if card.document().size().width() > card.viewport().width():
                    card.setMinimumWidth(int(card.document().size().width()) + _CARD_FRAME)
                card.verticalScrollBar().setValue(scrolled)
                self._written[live] = text


def _where(session: Session) -> str:
    probe, scatter = session.view.probe, session.scatter
    if not probe or not scatter.plane:
        return "Click on the canvas with the probe tool (Q) to see why a point gets its class."
    place = zip(scatter.plane.names, (probe.x, probe.y), strict=True)
    at = ", ".join(f"{name} = {value:.5g}" for name, value in place if name)
    if probe.row is not None:
        actual = scatter.data.target and scatter.data.target.text(probe.row)
        return f"Row {probe.row + 1:,}" + (f", of class {actual}" if actual else "") + f", at {at}"
    return f"At {at}" + (", with the rest at typical values" if scatter.plane.is_slice else "")


def _group(scatter: Scatter, group: int, is_cluster: bool) -> str:
    style, name = group_style(scatter, group, is_cluster), group_name(scatter, group, is_cluster)
    return f'<span style="color:{style.colour}">{_GLYPHS[style.marker]}</span>&nbsp;{escape(name)}'


def _card(title: str, live: LiveModel, scatter: Scatter, is_probed: bool) -> str:
    heading, reasoning, muted = f"<b>{escape(title)}</b>", live.reasoning, theme().colours.muted

    def aside(text: str) -> str:
        return f'<p style="color:{muted}; margin:4px 0 0 0">{escape(text)}</p>'

    if live.is_late or not isinstance(reasoning, ProbeResult):
        problem = live.failure or (reasoning if isinstance(reasoning, Exception) else None)
        return heading + aside(str(problem or "Fitting…"))
    equations = "".join(f'<p style="margin:4px 0 0 0">{escape(e)}</p>' for e in reasoning.equations)
    equations = aside("Boundary") + equations if equations else ""
    if not is_probed or not reasoning.summary:
        return heading + (equations or aside("Probe a point to see its working."))
    heading += (
        f" &nbsp;says&nbsp; <b>{_group(scatter, reasoning.winner, reasoning.is_clusterer)}</b>"
    )
    return heading + _table(reasoning, scatter) + aside(reasoning.summary) + equations


def _table(reasoning: ProbeResult, scatter: Scatter) -> str:
    if not reasoning.rows:
        return ""
    colours = theme().colours
    has_groups = any(row.group is not None for row in reasoning.rows)

    def line(row: Row) -> str:
        name = "" if row.group is None else _group(scatter, row.group, reasoning.is_clusterer)
        cells = "".join(
            f'<td align="right">{escape(cell) if isinstance(cell, str) else f"{cell:.4g}"}</td>'
            for cell in row.cells
        )
        shade = f' bgcolor="{colours.selected}"' if row.group == reasoning.winner else ""
        return f"<tr{shade}>{f'<td>{name}</td>' * has_groups}{cells}</tr>"

    heading = f"color:{colours.muted}; white-space:normal"
    head = "".join(
        f'<td align="right" valign="bottom" style="{heading}">{escape(name)}</td>'
        for name in reasoning.columns
    )
    return (
        "<style>td { white-space: nowrap; padding: 1px 5px }</style>"
        '<table width="100%" cellspacing="0" style="margin-top:2px">'
        f"<tr>{'<td></td>' * has_groups}{head}</tr>{''.join(map(line, reasoning.rows))}</table>"
    )
