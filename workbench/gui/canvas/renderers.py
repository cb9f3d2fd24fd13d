"""Running a plugin's own renderers for its `Custom` and `Panel` marks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QThread, QTimer
from PySide6.QtWidgets import QWidget

from workbench.api.marks import Custom, Panel
from workbench.api.renderers import MarkRenderer, PanelRenderer, PanelView
from workbench.data.describing.names import name_column, row_names
from workbench.gui.canvas.scene import Scene
from workbench.gui.state.renderers import RenderersOff, renderers_of
from workbench.gui.widgets.layouts import discard
from workbench.jobs.errors import ModelError, blamed_on
from workbench.jobs.output import printed_by
from workbench.registry.catalog import AlgorithmInfo, Plugin

# Parameter changes this close together are one drag, and are undone as one.
_SAME_DRAG_MS = 700
_IMPORT_POLL_MS = 200


class Renderers:
    """The `Host` that renderers see. A renderer that raises costs its model only that mark.

    `off` names the plugin, if its renderers are switched off.
    """

    def __init__(
        self,
        box: Any,
        set_parameter: Callable[[str, Any, object], None] = lambda *_: None,
        select: Callable[[Any], None] = lambda _: None,
        redraw: Callable[[], None] | None = None,
    ) -> None:
        """`box` is the view box that gets the items of `Custom` marks.

        `redraw` is called again and again while a plugin's renderers are being imported.
        """
        self._importing = QTimer(singleShot=True, interval=_IMPORT_POLL_MS)
        if redraw:
            self._importing.timeout.connect(redraw)
        # A command has no window to keep answering, and no later chance to draw.
        self._waits = not redraw and not QThread.currentThread().loopLevel()
        self._plugin: Plugin | None = None
        self.off = ""
        self._box, self._set_parameter, self._select = box, set_parameter, select
        self._items: list[Any] = []
        self._views: dict[str, PanelView] = {}
        self._drag = object()
        self._dragging = QTimer(singleShot=True, interval=_SAME_DRAG_MS)
        self._shown: object = None
        self.panels: list[QWidget] = []
        self.failures: list[str] = []

    @property
    def foreground(self) -> str:
        return self._scene.colours.text

    @property
    def background(self) -> str:
        return self._scene.colours.canvas

    def colour(self, group: int) -> str:
        numbers = self._scene.picture.group_numbers if self._scene.picture else ()
        return self._scene.style(int(numbers[group]) if 0 <= group < len(numbers) else group).colour

    def set_parameter(self, name: str, value: Any) -> None:
        if not self._dragging.isActive():
            self._drag = object()
        self._dragging.start()
        plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        self._set_parameter(name, plain, self._drag)

    def row_names(self, rows: Sequence[int]) -> list[str]:
        picture = self._scene.picture
        return row_names(self._names, picture.trained_rows[list(rows)].tolist()) if picture else []

    def select_rows(self, rows: Sequence[int]) -> None:
        if self._scene.picture:
            self._select(self._scene.picture.trained_rows[np.asarray(rows, np.intp)])

    def display(self, scene: Scene, info: AlgorithmInfo | None, with_panels: bool = True) -> None:
        self._scene = scene
        self._names = name_column((scene.picture_scatter or scene.scatter).data)
        if self._shown == (scene.picture, scene.colours, self._names):
            return
        self._shown = (scene.picture, scene.colours, self._names)
        for item in self._items:
            self._box.removeItem(item)
        self._items, self.panels, self.failures, self.off = [], [], [], ""
        if info and info.plugin != self._plugin:
            self.dispose()
            self._plugin = info.plugin
        for mark in scene.picture.drawings if scene.picture and info else ():
            if isinstance(mark, Custom) or (isinstance(mark, Panel) and with_panels):
                assert info
                action = f"its renderer for “{mark.kind}”"
                try:
                    with blamed_on(info.blame, action), printed_by(info.blame):
                        self._render(mark, info)
                except ModelError as error:
                    self.failures = [*dict.fromkeys([*self.failures, str(error)])]
                    self.off = error.name if isinstance(error, RenderersOff) else ""

    def _render(self, mark: Custom | Panel, info: AlgorithmInfo) -> None:
        if (renderers := renderers_of(info.plugin, self._waits)) is None:
            self._shown = None
            self._importing.start()
            raise ModelError(f"The renderers of {info.plugin.distribution} are still loading.")
        renderer = renderers.get(mark.kind)
        if isinstance(mark, Custom) and isinstance(renderer, MarkRenderer):
            for item in renderer.draw(mark.X, mark.data, self):
                self._box.addItem(item, ignoreBounds=True)
                self._items.append(item)
        elif isinstance(mark, Panel) and isinstance(renderer, PanelRenderer):
            if mark.kind not in self._views:
                self._views[mark.kind] = renderer.create(self)
            view = self._views[mark.kind]
            if not isinstance(view.widget, QWidget):
                raise TypeError("its widget is not a QWidget")
            view.display(mark.data)
            self.panels.append(view.widget)
        else:
            raise LookupError("workbench_renderers returned none of that kind")

    def dispose(self) -> None:
        self._importing.stop()
        for view in self._views.values():
            if isinstance(widget := getattr(view, "widget", None), QWidget):
                discard(widget)
        self._views.clear()
