"""One model's pane: its title, its picture, and a sentence when there is no picture."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.api.arrays import Bools
from workbench.gui.canvas.captions import captions, figures, findings
from workbench.gui.canvas.heading import PaneHeading
from workbench.gui.canvas.plot_area import PlotArea
from workbench.gui.canvas.renderers import Renderers
from workbench.gui.canvas.repaints import RepaintQueue
from workbench.gui.canvas.scene import Scene
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.canvas.view import CanvasView
from workbench.gui.state.live import QUICK_S, LiveModel
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import tell
from workbench.gui.widgets.layouts import discard
from workbench.gui.widgets.theme import theme
from workbench.jobs.errors import Cancelled, ModelError, NeedsData, TooManyRows
from workbench.pictures.probe import ProbeResult
from workbench.pictures.viewport import Viewport
from workbench.project.changes import add_sample
from workbench.project.editor import Offer
from workbench.project.hiding import set_hidden
from workbench.registry.requirements import Missing

_LONGEST_MESSAGE = 300
EDGE, _INDENT = 3, 8


class Pane(QWidget):
    """One model's heading and picture. Without a `live` model it shows the points alone.

    Attributes:
        key: The model's. With a key and no `live` model, it is hidden until revealed.
        captions, notices: What the grid says for it, under all the panes.
    """

    panels_changed = Signal()
    words_changed = Signal()
    double_clicked = Signal()

    def __init__(
        self,
        session: Session,
        toolbox: Toolbox,
        key: str | None,
        live: LiveModel | None,
        repaints: RepaintQueue,
    ) -> None:
        super().__init__()
        self._session, self.live, self._repaints = session, live, repaints
        self.key, self.view = key, CanvasView(session.viewer, toolbox, key)
        self.area: PlotArea = self.view.area
        self.heading = PaneHeading(self)
        self.renderers = Renderers(
            self.area.box, self._set_parameter, session.viewer.select, self.redraw
        )
        self.is_marked, self.is_moving, self.axes_shown = False, False, (True, True)
        self.captions: list[str] = []
        self.notices: list[str] = []
        self.disagreement: Bools | None = None
        self.test_error: float | None = None
        self._patience = QTimer(self, singleShot=True, interval=round(QUICK_S * 1000))
        self._patience.timeout.connect(self.redraw)
        self.axis_sizes: tuple[int, int] | None = None
        self.view.setParent(self)
        self.view.double_clicked.connect(self.double_clicked)
        self.view.resized.connect(self.refresh)
        self.view.pressed.connect(self._choose)
        if live:
            live.picture_changed.connect(self.redraw)
            live.explanation_changed.connect(self.redraw)
            live.variance.changed.connect(self.redraw)

    def dispose(self) -> None:
        self._repaints.forget(self.draw)
        self._repaints.forget(self.refresh)
        self._patience.stop()
        self.renderers.dispose()
        self.view.drop_gesture()
        discard(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.view.setFocus()
        self._choose()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def heading_height(self, width: int) -> int:
        return self.heading.heightForWidth(width - 2 * _INDENT)

    def place(self, rect: QRect, top: int) -> None:
        """`top` is the height of the heading, which all panes share so that their views match."""
        self.restyle()
        self.setGeometry(rect)
        self.heading.setGeometry(_INDENT, 0, rect.width() - 2 * _INDENT, top)
        self.view.setGeometry(self.rect().adjusted(EDGE, top, -EDGE, -EDGE))

    def _choose(self) -> None:
        if self.key:
            self._session.viewer.choose_model(self.key)

    def _set_parameter(self, name: str, value: object, gesture: object) -> None:
        if self.live:
            self._session.editor.set_params(self.live.key, {name: value}, gesture)

    def refresh(self) -> None:
        """Ask for whatever is out of date, and show what there is.

        A pane that has given way to an enlarged one still asks, since the tabs show its model.
        """
        if not self.window().isVisible():
            return
        self.restyle()
        view = self._viewport()
        if self.live:
            self.view.drawn_parameter = self.live.info.drawn_parameter if self.live.info else None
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
        if self.view.backgroundBrush().color().name() != theme().colours.canvas:
            self.view.setBackground(theme().colours.canvas)
            self.update()
        self.area.restyle(theme().colours, self.font(), *self.axes_shown, self.axis_sizes)

    def scene(self) -> Scene:
        viewer, live = self._session.viewer, self.live
        # Until something is drawn there is nothing to show, least of all the true boundary.
        if (sketch := self.view.sketch) and not sketch.lines:
            live = None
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
            theme().scale,
            variance=live.variance.boundaries if live else None,
            newcomers=self._session.new_files.shown_by(live.key if live else None),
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
        self.area.display(scene, self._viewport())
        self.show_words(scene)
        if self.renderers.panels != panels:
            self.panels_changed.emit()

    def show_words(self, scene: Scene) -> None:
        session, live = self._session, self.live
        name, detail, is_marked = session.editor.dataset.name, "", False
        if self.key:
            name = session.titles.get(self.key, "")
            is_marked = self.key == session.viewer.state.current_model and len(session.titles) > 1
        if answered_by := session.editor.dataset.answered_by:
            name = f"Answers of {answered_by}"
        elif live:
            # The test error is of the fitted model, and so not of a step or a draft.
            error = self.test_error if live.step is None and not live.is_drafting else None
            mark = "draft · " if live.is_drafting and scene.picture else ""
            detail = "fitting…" if live.is_late else mark + figures(scene, error)
        own = scene.picture.notices if scene.picture and not scene.is_late else ()
        before = self.captions, self.notices
        self.captions, self.notices = captions(scene), [*own, *self.renderers.failures]
        message, fix = self._message()
        if len(message) > _LONGEST_MESSAGE:
            message, fix = "It failed.", ("Details…", partial(tell, self, name, message))
        words = message or ". ".join(findings(scene))
        is_new = self.heading.display(name, detail, words, fix, " ".join(self.notices))
        if is_new or before != (self.captions, self.notices):
            self.view.setAccessibleName(f"Canvas: {name}")
            self.words_changed.emit()
        if is_marked != self.is_marked:
            self.is_marked = is_marked
            self.update()

    def _message(self) -> tuple[str, Offer | None]:
        session, live = self._session, self.live
        if not session.viewer.scatter.view:
            return session.viewer.scatter.problem, None
        if self.key and not live:
            return "Hidden.", ("Reveal", partial(set_hidden, session.editor, [self.key], False))
        if not len(session.editor.dataset) or session.editor.dataset.answered_by:
            return "", None
        if (sketch := self.view.sketch) and sketch.advice:
            return sketch.advice, None
        if not live:
            advice = "Add or tick a model to see what it makes of the points."
            return advice if session.plugins.catalog.algorithms else "", None
        failure = live.failure
        if not failure and (off := self.renderers.off):
            turn_on = partial(session.plugins.turn_on_renderers, off)
            return "Its renderer is off.", ("Turn it on", turn_on)
        if not failure:
            return "", None
        text = str(failure)
        if isinstance(failure, Missing) and (need := failure.requirement):
            wanted = partial(session.plugins.wanted.emit, need)
            return text, ("Open the file…" if need.is_file else "Plugins…", wanted)
        if isinstance(failure, NeedsData):
            return text, None
        if isinstance(failure, Cancelled):
            return text, ("Fit again", live.retry)
        if isinstance(failure, TooManyRows):
            add = partial(session.editor.edit, "sample", partial(add_sample, size=failure.limit))
            return text, (f"Make a sample of {failure.limit:,} rows", add)
        if isinstance(failure, ModelError) and live.has_plugin:
            return text[:_LONGEST_MESSAGE], ("Try again", session.plugins.reload)
        if isinstance(failure, ModelError) and failure.details:
            title = self.heading.name.text
            return text, ("Details…", lambda: tell(self, title(), text, failure.details))
        if isinstance(failure, ModelError):
            return text, ("Try again", live.retry)
        entry = session.editor.document.find_model(live.key)
        if not live.info or not entry or not entry.spec.params:
            return text, None
        defaults = dict.fromkeys(entry.spec.params)
        return text, ("Reset its parameters", lambda: session.editor.set_params(live.key, defaults))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme().colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent if self.is_marked else colours.border), 1))
            painter.setBrush(QColor(colours.canvas))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
