"""The widget that shows a plot area and turns the mouse into gestures."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from workbench.api.arrays import Floats
from workbench.gui.canvas import sources, tools
from workbench.gui.canvas.hovering import tooltip_at
from workbench.gui.canvas.keyboard import KeyboardCursor
from workbench.gui.canvas.lines import Sketch
from workbench.gui.canvas.plot_area import PlotArea
from workbench.gui.canvas.scene import Screen
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import theme
from workbench.pictures.drawings import Grips
from workbench.project.viewer import Viewer

_CURSORS = {
    "select": Qt.CursorShape.ArrowCursor,
    "pan": Qt.CursorShape.OpenHandCursor,
}
_ZOOM_PER_NOTCH = 0.85
_PINCH = Qt.NativeGestureType.ZoomNativeGesture


class CanvasView(pg.GraphicsView):  # type: ignore[misc]
    resized = Signal()
    entered = Signal()
    pressed = Signal()
    double_clicked = Signal()
    menu_requested = Signal(QPoint)

    def __init__(self, viewer: Viewer, toolbox: tools.Toolbox, model: str | None) -> None:
        self._viewer, self._toolbox, self._model = viewer, toolbox, model
        self.drawn_parameter: str | None = None
        self._gesture: tools.Gesture | None = None
        self._pointer: Floats | None = None
        self._dragged = self._is_on_handle = False
        self.area = PlotArea()
        super().__init__(background=None)
        self.setCentralItem(self.area)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setStyleSheet("border: 0")
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.area.overlay = self._paint_overlay
        self.keyboard = KeyboardCursor(self)
        toolbox.changed.connect(self._follow_tool)
        viewer.editor.changed.connect(self.drop_gesture)
        self._follow_tool()

    @property
    def sketch(self) -> Sketch | None:
        """The model's lines, if it is one that is drawn by hand."""
        return Sketch.of(self._viewer, self._model, self.drawn_parameter)

    def pixel_of(self, position: Floats) -> QPoint:
        """Where a position on the plane is in this widget."""
        assert self.area.screen
        pixel = QPointF(*self.area.screen.to_pixels(position))
        return QPoint(self.mapFromScene(self.area.box.mapToScene(pixel)))

    def _pixel(self, point: QPointF) -> Floats:
        return np.array(self.area.box.mapFromScene(point).toTuple())

    def _follow_tool(self) -> None:
        self._follow_pointer()
        self.area.repaint_contents()

    def _follow_pointer(self) -> None:
        screen, pixel, toolbox = self.area.screen, self._pointer, self._toolbox
        self._is_on_handle = bool(
            screen
            and pixel is not None
            and (
                self._grip_at(screen, pixel)
                or sources.source_handle_at(self._viewer, toolbox, screen, pixel)
            )
        )
        own = _CURSORS.get(toolbox.tool, Qt.CursorShape.CrossCursor)
        self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if self._is_on_handle else own)

    def _grip_at(self, screen: Screen, pixel: Floats) -> tools.Gesture | None:
        """The drag of the model's handle that is under the pointer."""
        scene, sketch = self.area.contents, self.sketch
        if sketch and self._toolbox.tool != "eraser" and (drag := sketch.handle_at(screen, pixel)):
            return drag
        if self._model and scene and scene.picture:
            for grips in (each for each in scene.picture.drawings if isinstance(each, Grips)):
                for at in screen.near(grips.positions, pixel, tools.HANDLE_RADIUS * scene.size):
                    return tools.MoveGrip(self._viewer, screen, pixel, self._model, grips, int(at))
        return None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.area.layout.activate()
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        screen, pixel = self.area.screen, self._pixel(event.position())
        if self._gesture or not screen or not screen.rect.contains(*pixel):
            return
        self.pressed.emit()
        if self._viewer.scatter.view:
            self._button, self._dragged = event.button(), False
            self._run(self._new_gesture(event, screen, pixel), "press")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """With a tool that draws, it is two quick clicks. On a source, it asks for its numbers."""
        screen, pixel = self.area.screen, self._pixel(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif screen and sources.source_handle_at(self._viewer, self._toolbox, screen, pixel):
            self._toolbox.typing_wanted.emit()
        elif self._toolbox.edits:
            self.mousePressEvent(event)
        else:
            self.double_clicked.emit()

    def _new_gesture(self, event: QMouseEvent, screen: Screen, pixel: Floats) -> tools.Gesture:
        viewer, toolbox = self._viewer, self._toolbox
        if event.button() != Qt.MouseButton.LeftButton:
            return tools.Pan(viewer, screen, pixel)
        # Sources are drawn over the model's handles.
        is_on_source = sources.source_handle_at(viewer, toolbox, screen, pixel)
        if not is_on_source and (grip := self._grip_at(screen, pixel)):
            return grip
        if toolbox.tool == "source":
            return sources.start_source_gesture(viewer, toolbox, screen, pixel)
        keys = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        is_held, sketch = bool(event.modifiers() & keys), self.sketch
        own = sketch.start_gesture(toolbox, screen, pixel) if sketch and not is_held else None
        return own or tools.start_gesture(viewer, toolbox, screen, pixel, is_held)

    def _run(self, gesture: tools.Gesture, moment: str, *arguments: Floats) -> None:
        """The gesture is set aside meanwhile, so its own edits are not taken for someone else's."""
        self._gesture = None
        self._viewer.hold(True)
        getattr(gesture, moment)(*arguments)
        self._viewer.hold(moment != "release")
        self._gesture = None if moment == "release" else gesture
        if gesture.paints:
            self.area.repaint_contents()

    def drop_gesture(self) -> None:
        """An undo or a key in mid-stroke may take away the rows that a gesture holds."""
        if self._gesture:
            self._gesture = None
            self._viewer.hold(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = self._pixel(event.position())
        if self._gesture:
            self._dragged |= bool(np.hypot(*(self._pointer - self._gesture.start)) > 3)
            self._run(self._gesture, "drag", self._pointer)
            return
        self._follow_pointer()
        if self._toolbox.tool in ("brush", "eraser"):
            self.area.repaint_contents()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._button:
            self._run(self._gesture, "release")
            self._follow_pointer()
            if self._button == Qt.MouseButton.RightButton and not self._dragged:
                self.menu_requested.emit(event.globalPosition().toPoint())

    def enterEvent(self, event: QEvent) -> None:
        self.entered.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.area.repaint_contents()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.position(), _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120))

    def _zoom(self, about: QPointF, factor: float) -> None:
        if self.area.screen and not self._gesture:
            x, y = self.area.screen.to_plane(self._pixel(about)).tolist()
            tools.zoom(self._viewer, self._viewer.bounds, (x, y), factor)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH:
            self._zoom(event.position(), 1 / max(1 + event.value(), 0.1))
            return True
        if isinstance(event, QHelpEvent) and self.area.contents and self.area.screen:
            scene, pixel = self.area.contents, self._pixel(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip_at(scene, self.area.screen, pixel), self)
            return True
        return bool(super().viewportEvent(event))

    def _paint_overlay(self, painter: QPainter, screen: Screen) -> None:
        toolbox = self._toolbox
        if sketch := self.sketch:
            sketch.paint(painter, screen)
        if self._gesture:
            self._gesture.paint(painter)
        if toolbox.tool == "source":
            sources.paint_sources(painter, screen, self._viewer, toolbox.source)
        rounded = ("eraser",) if sketch else ("brush", "eraser")
        has_circle = toolbox.tool in rounded and not self._is_on_handle
        if has_circle and self._pointer is not None:
            painter.setPen(QPen(QColor(theme().colours.muted), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*self._pointer), toolbox.radius, toolbox.radius)
