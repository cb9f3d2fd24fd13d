"""Finds text that is clipped, cut short or overlapping, in any widget.

Each widget paints itself on a device that records only its text, so labels, cells, charts and
whatever a widget draws by hand are all seen in the same way.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QPaintDevice,
    QPaintEngine,
    QRegion,
    QTextDocumentFragment,
    QTextItem,
)
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QHeaderView,
    QLabel,
    QLineEdit,
    QListWidget,
    QMenu,
    QTabBar,
    QToolButton,
    QWidget,
)

SLACK = 1.5  # pixels, for rounding and for a letter's overhang
_TELLING_LETTERS = 6


@dataclass
class Text:
    """A run of letters, with the box of its ink and the painter's clip, in its widget's pixels."""

    words: str
    box: QRectF
    clip: QRectF | None


class _Engine(QPaintEngine):
    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts: list[Text] = []

    def drawTextItem(self, point: QPointF, item: QTextItem) -> None:
        if words := item.text().strip():
            painter, ink = self.painter(), QFontMetricsF(item.font()).tightBoundingRect(item.text())
            place = painter.combinedTransform().mapRect
            clip = place(painter.clipBoundingRect()) if painter.hasClipping() else None
            self.texts.append(Text(words, place(ink.translated(point)), clip))

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def _ignore(self, *_: object) -> bool:
        return True

    begin = end = updateState = drawPixmap = drawTiledPixmap = drawImage = _ignore
    drawPath = drawPolygon = drawLines = drawRects = drawEllipse = drawPoints = _ignore


class _Recorder(QPaintDevice):
    def __init__(self, widget: QWidget) -> None:
        super().__init__()
        self.engine, self._dpi = _Engine(), widget.logicalDpiY()
        kinds = QPaintDevice.PaintDeviceMetric
        self._metrics = {
            kinds.PdmWidth: widget.width(),
            kinds.PdmHeight: widget.height(),
            kinds.PdmDepth: 32,
            kinds.PdmDevicePixelRatio: 1,
            kinds.PdmDevicePixelRatioScaled: int(self.devicePixelRatioFScale()),
        }

    def paintEngine(self) -> QPaintEngine:
        return self.engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._metrics.get(metric, self._dpi)


def painted_texts(widget: QWidget) -> list[Text]:
    """What the widget itself writes, without its children."""
    recorder = _Recorder(widget)
    QWidget.render(widget, recorder, QPoint(), QRegion(), QWidget.RenderFlag(0))
    return recorder.engine.texts


def faults(window: QWidget, room: QRect, own: Collection[str] = ()) -> list[str]:
    """A sentence for each fault. `own` are the user's long names, which alone may be cut short."""
    found, seen = [], []
    if not room.contains(place := window.geometry()):
        found.append(f"{_name(window)} at {place.getRect()} does not fit {room.size().toTuple()}")
    for widget in (window, *window.findChildren(QWidget)):
        if not widget.isVisible() or widget.window() is not window:
            continue
        texts = painted_texts(widget)
        found += [f"{_name(widget)} {each}" for each in _omissions(widget, texts, own)]
        for text in texts:
            box, is_clipped = _in_window(widget, text)
            # A field scrolls with its cursor.
            is_typed = isinstance(widget, QLineEdit) and any(n in widget.text() for n in own)
            if is_clipped and not is_typed:
                found.append(f"{_name(widget)} clips “{text.words}”")
            if not box.isEmpty():
                seen.append((box, text.words, widget))
    for (box, words, widget), (other_box, other, _) in combinations(seen, 2):
        if box.intersects(other_box) and min((box & other_box).size().toTuple()) > SLACK:
            is_halo = words == other and (box.center() - other_box.center()).manhattanLength() < 5
            if not is_halo and not words.endswith("√"):  # A root reaches over what follows.
                found.append(f"{_name(widget)} has “{words}” overlapping “{other}”")
    return list(dict.fromkeys(found))


def _omissions(widget: QWidget, texts: list[Text], own: Collection[str]) -> Iterator[str]:
    """Ellipses that the widget put in, and lines that Qt left out for want of room."""
    meant, drawn = _meant(widget), "".join(each.words for each in texts)
    is_sentence = isinstance(widget, QLabel) and meant not in own
    for words in (each.words for each in texts if "…" in each.words):
        cut = words.partition("…")[0][-_TELLING_LETTERS:]
        is_users = any((len(cut) > 1 and cut in name) or name in words for name in own)
        if (is_sentence or not is_users) and _letters(words) not in _letters(meant):
            yield f"cuts “{words}” short"
            return
    if isinstance(widget, QLabel) and len(_letters(drawn)) < len(_letters(meant)):
        yield f"leaves out some of “{meant}”"


def _meant(widget: QWidget) -> str:
    """The widget's own words, in which an ellipsis stands for a question or for work under way."""
    if isinstance(widget, QMenu):
        return " ".join(each.text() for each in widget.actions())
    if isinstance(items := widget.parentWidget(), QListWidget):
        return " ".join(items.item(row).text() for row in range(items.count()))
    text = str(widget.property("text") or widget.property("placeholderText") or "")
    form = widget.textFormat() if isinstance(widget, QLabel) else Qt.TextFormat.PlainText
    is_plain = form == Qt.TextFormat.PlainText
    return text if is_plain else QTextDocumentFragment.fromHtml(text).toPlainText()


def _letters(text: str) -> str:
    return re.sub(r"[^\w…]", "", text)


def _in_window(widget: QWidget, text: Text) -> tuple[QRectF, bool]:
    """The part of a text that is in view, and whether any is lost that scrolling cannot bring."""
    # A tab bar that scrolls does so under its own arrows.
    clip = None if isinstance(widget, QTabBar) and any(_scrolls(widget)) else text.clip
    box, is_clipped = text.box, False
    while True:
        limit = QRectF(widget.rect())
        x, y = (0 if scrolls else 1e6 for scrolls in _scrolls(widget))
        box = box & limit.adjusted(-x, -y, x, y)
        if box.isEmpty():
            return box, is_clipped
        limit = limit if clip is None else limit & clip
        is_clipped |= not limit.adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(box)
        box, clip = box & limit, None
        if widget.isWindow():
            return box, is_clipped
        box, widget = box.translated(widget.pos()), widget.parentWidget()


def _scrolls(widget: QWidget) -> tuple[bool, bool]:
    """Whether this is a viewport that scrolls across, and down."""
    if isinstance(widget, QTabBar):
        return any(arrow.isVisible() for arrow in widget.findChildren(QToolButton)), False
    area = widget.parentWidget()
    if not isinstance(area, QAbstractScrollArea) or area.viewport() is not widget:
        return False, False
    if isinstance(area, QHeaderView):
        across, down = _scrolls(area.parentWidget().viewport())
        is_across = area.orientation() == Qt.Orientation.Horizontal
        return across and is_across, down and not is_across
    return area.horizontalScrollBar().isVisible(), area.verticalScrollBar().isVisible()


def _name(widget: QWidget) -> str:
    """Its class, after the nearest two of the program's own that hold it."""
    holders, holder = [], widget
    while not holder.isWindow() and (holder := holder.parentWidget()):
        if type(holder).__module__.startswith("workbench"):
            holders.append(type(holder).__name__)
    return " > ".join([*reversed(holders[:2]), type(widget).__name__])
