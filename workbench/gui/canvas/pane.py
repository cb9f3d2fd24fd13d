"""One model's pane: its title, its picture, and a sentence when there is no picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from workbench.api.arrays import Bools
from workbench.gui.canvas.captions import figures
from workbench.gui.canvas.plot_area import PlotArea
from workbench.gui.canvas.renderers import Renderers
from workbench.gui.canvas.repaints import RepaintQueue
from workbench.gui.canvas.scene import Scene
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.canvas.view import CanvasView
from workbench.gui.state.live import QUICK_S, LiveModel
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label, push_button, tell, tooltip_text
from workbench.gui.widgets.layouts import PADDED, STRETCH, card, discard, hbox, vbox
from workbench.gui.widgets.theme import theme
from workbench.jobs.errors import Cancelled, ModelError, NeedsData, TooManyRows
from workbench.pictures.probe import ProbeResult
from workbench.pictures.viewport import Viewport
from workbench.project.changes import add_sample
from workbench.project.editor import Offer

_LONGEST_MESSAGE = 300


def paint_title(
    painter: QPainter, rect: QRectF, font: QFont, title: tuple[str, str], colours: tuple[str, str]
) -> None:
    """A name in bold at the left and figures at the right, of which the last matters most."""
    bold, (name, detail) = QFont(font), title
    bold.setWeight(QFont.Weight.DemiBold)
    middle, elide = Qt.AlignmentFlag.AlignVCenter, Qt.TextElideMode.ElideRight
    least = QFontMetrics(bold).horizontalAdvance(name)
    if QFontMetrics(font).horizontalAdvance(detail) > rect.width() - least - 8:
        detail = detail.rpartition(" · ")[2]
    room = int(rect.width()) - QFontMetrics(font).horizontalAdvance(detail) - 8
    painter.setFont(bold)
    painter.setPen(QColor(colours[0]))
    painter.drawText(rect, middle, QFontMetrics(bold).elidedText(name, elide, room))
    painter.setFont(font)
    painter.setPen(QColor(colours[1]))
    painter.drawText(rect, middle | Qt.AlignmentFlag.AlignRight, detail)


class _Message(QFrame):
    """A card over the picture, which lets clicks through to it unless it has a button."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self.button = label(wrap=True), push_button("", lambda: self._on_click())
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._on_click: Callable[[], object] = self.hide
        vbox(self.text, hbox(STRETCH, self.button, STRETCH), on=card(self), margins=PADDED)
        self.hide()

    def present(self, text: str, fix: Offer | None, over: QRect) -> None:
        self.setVisible(bool(text))
        if not text:
            return
        self.text.setText(text if len(text) < _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…")
        self.button.setVisible(bool(fix))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not fix)
        if fix:
            self.button.setText(fix[0])
            self._on_click = fix[1]
        width = min(self.fontMetrics().horizontalAdvance(text) + 30, over.width() - 12, 460)
        left = over.center().x() - width // 2
        self.setGeometry(left, over.top() + 8, width, self.heightForWidth(width))


class Pane(QWidget):
    """One model's title and picture. Without a `live` model it shows the points alone."""

    panels_changed = Signal()

    def __init__(
        self, session: Session, toolbox: Toolbox, live: LiveModel | None, repaints: RepaintQueue
    ) -> None:
        super().__init__()
        self._session, self.live, self._repaints = session, live, repaints
        self.view = CanvasView(session.viewer, toolbox, live.key if live else None)
        self.area: PlotArea = self.view.area
        self.message = _Message(self)
        self.renderers = Renderers(self.area.box, self._set_parameter, session.viewer.select)
        self.title, self.is_marked = ("", ""), False
        self.size_factor, self.is_moving = 1.0, False
        self.has_key, self.axes_shown = True, (True, True)
        self.disagreement: Bools | None = None
        self.test_error: float | None = None
        self._patience = QTimer(self, singleShot=True, interval=round(QUICK_S * 1000))
        self._patience.timeout.connect(self.redraw)
        self._layout = vbox(self.view, on=self)
        self.message.raise_()
        self.view.resized.connect(self.refresh)
        self.view.pressed.connect(self._choose)
        if live:
            live.picture_changed.connect(self.redraw)
            live.explanation_changed.connect(self.redraw)

    def dispose(self) -> None:
        self._repaints.forget(self.draw)
        self._repaints.forget(self.refresh)
        self._patience.stop()
        self.renderers.dispose()
        self.view.drop_gesture()
        discard(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose()

    def _choose(self) -> None:
        if self.live:
            self._session.viewer.choose_model(self.live.key)

    def _set_parameter(self, name: str, value: object, gesture: object) -> None:
        if self.live:
            self._session.editor.set_params(self.live.key, {name: value}, gesture)

    def refresh(self) -> None:
        """Ask for whatever is out of date, and show what there is."""
        if not self.isVisible():
            return
        self.restyle()
        view = self._viewport()
        if self.live:
            self.live.look_through(view)
        if not self.area.screen or self.area.screen.viewport != view:
            self.draw()
        elif not (self.live and self.live.is_busy and self.live.is_quick):
            self.redraw()
        elif not self._patience.isActive():
            # Painting the new points over the old picture would only delay the new one.
            self._patience.start()

    def _viewport(self) -> Viewport:
        viewer = self._session.viewer
        return self.area.viewport(viewer.scatter, viewer.bounds, self.devicePixelRatio())

    def restyle(self) -> None:
        top = round(self.fontMetrics().height() * self.size_factor) + 10
        if self._layout.contentsMargins().top() != top:
            self._layout.setContentsMargins(3, top, 3, 3)
        if self.view.backgroundBrush().color().name() != theme().colours.canvas:
            self.view.setBackground(theme().colours.canvas)
            self.update()
        self.area.restyle(theme().colours, self.size_factor, self.font(), *self.axes_shown)

    def scene(self) -> Scene:
        viewer, live = self._session.viewer, self.live
        explanation = live.explanation if live and viewer.state.probe else None
        explained = explanation.drawings if isinstance(explanation, ProbeResult) else ()
        return Scene(
            viewer.scatter,
            theme().colours,
            viewer.state.layers,
            live.picture if live else None,
            live.picture_scatter if live else None,
            bool(live and live.is_late),
            self.is_moving,
            viewer.selection,
            viewer.state.probe,
            (*explained, *(live.lit if live else ())),
            self.disagreement,
            self.size_factor,
            self.has_key,
        )

    def redraw(self) -> None:
        if self.isVisible():
            self._repaints.take(self.draw)

    def draw(self) -> None:
        live, scene = self.live, self.scene()
        self._repaints.forget(self.draw)
        self._patience.stop()
        if not self.isVisible():
            return
        panels = self.renderers.panels
        self.renderers.display(scene, live.info if live else None)
        own = scene.picture.notices if scene.picture and not scene.is_late else ()
        self.area.notices = (*own, *self.renderers.failures)
        self.area.display(scene, self._viewport())
        self.show_title(scene)
        picture = self.area.box.geometry().toRect().translated(self.view.pos())
        self.message.present(*self._message(), over=picture)
        if self.renderers.panels != panels:
            self.panels_changed.emit()

    def show_title(self, scene: Scene) -> None:
        session, live = self._session, self.live
        title, is_marked = (session.editor.dataset.name, ""), False
        if live:
            error = self.test_error if live.step is None else None
            detail = "fitting…" if live.is_late else figures(scene, error)
            title = session.titles.get(live.key, ""), detail
            is_current = live.key == session.viewer.state.current_model
            is_marked = is_current and len(session.requests) > 1
        if title[0] != self.title[0]:
            self.setToolTip(tooltip_text(title[0]))
            self.view.setAccessibleName(f"Canvas: {title[0]}")
        if is_marked != self.is_marked:
            self.update()
        elif title != self.title:
            self.update(0, 0, self.width(), self.view.y())
        self.title, self.is_marked = title, is_marked

    def _message(self) -> tuple[str, Offer | None]:
        session, live = self._session, self.live
        if not session.viewer.scatter.view:
            return session.viewer.scatter.problem, None
        if not len(session.editor.dataset):
            return "Click to add a point. Press 2 and click again for a second class.", None
        if not live:
            advice = "Add or tick a model to see what it makes of the points."
            return advice if session.plugins.catalog.algorithms else "", None
        failure = live.failure
        if not failure:
            return "", None
        text = str(failure)
        if isinstance(failure, NeedsData):
            return text, None
        if isinstance(failure, Cancelled):
            return text, ("Fit again", live.retry)
        if isinstance(failure, TooManyRows):
            add = partial(session.editor.edit, "sample", partial(add_sample, size=failure.limit))
            return text, (f"Make a sample of {failure.limit:,} rows", add)
        if isinstance(failure, ModelError) and failure.details:
            return text, ("Details…", lambda: tell(self, self.title[0], text, failure.details))
        if isinstance(failure, ModelError):
            return text, ("Try again", live.retry)
        entry = session.editor.document.find_model(live.key)
        if not live.info or not entry or not entry.spec.params:
            return text, None
        defaults = dict.fromkeys(entry.spec.params)
        return text, ("Reset its parameters", lambda: session.editor.set_params(live.key, defaults))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font = theme().colours, self.font()
        font.setPointSizeF(font.pointSizeF() * self.size_factor)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent if self.is_marked else colours.border), 1))
            painter.setBrush(QColor(colours.canvas))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            header = QRectF(8, 1, self.width() - 16, self.view.y() - 1)
            paint_title(painter, header, font, self.title, (colours.text, colours.muted))
