"""The panes side by side, all the same size and showing the same view."""

import math
from collections import defaultdict
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from workbench.gui.canvas.pane import Pane
from workbench.gui.canvas.plot_area import axis_sizes, named_axis_sizes
from workbench.gui.canvas.points import MOST_MARKERS
from workbench.gui.canvas.repaints import RepaintQueue
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label, show_texts
from workbench.gui.widgets.layouts import STRETCH, best_columns, card, scrolling, vbox
from workbench.gui.widgets.theme import theme
from workbench.pictures.picture import disagreement

_GAP = 5
_FREE_ASPECT, _LINE_ASPECT = 1.3, 1.6
_STILL_AFTER_MS = 150
_MOST_FOOT_LINES = 5
# The least room for a pane, in lines of text. Panes that do not all fit are scrolled to.
_NARROWEST, _LOWEST_PLOT = 9, 6


class PaneGrid(QWidget):
    """The panes, of which the outer ones have axes, above their `key` and their `notices`.

    A plugin's panel follows its model's pane. On `rested`, the panes may be moved.
    """

    menu_requested = Signal(QPoint)
    pane_entered = Signal()
    rested = Signal()

    def __init__(self, session: Session, toolbox: Toolbox, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._toolbox, self._lives = session, toolbox, lives
        self.panes: list[Pane] = []
        self.took_results = False  # Whether they are closed because a lone pane is enlarged.
        self.repaints = RepaintQueue(self)
        self.key, self.notices = label(tone="muted", wrap=True), label(tone="warning", wrap=True)
        words = vbox(self.key, self.notices, STRETCH, margins=(8, 2, 8, 0), spacing=0)
        self._foot = scrolling(words)
        self._foot.setMinimumHeight(0)
        self._foot.setParent(self)
        self._cards: dict[QWidget, QFrame] = {}
        self._frame, self._enlarged = session.viewer.scatter.frame, session.viewer.state.enlarged
        self._word_heights, self._is_drawn_on = (0, 0), False
        self._widths: dict[QWidget, int] = {}
        self._levels: object = None
        self._stillness = QTimer(self, singleShot=True, interval=_STILL_AFTER_MS)
        self._stillness.timeout.connect(self._refresh)
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._rest)
        lives.changed.connect(self._rebuild)
        session.viewer.changed.connect(self._follow_view)
        session.editor.changed.connect(self._follow_edit)
        session.plugins.changed.connect(self._refresh)
        theme().changed.connect(self._arrange)
        session.viewer.selection_changed.connect(self._redraw)
        session.new_files.changed.connect(self._redraw)
        session.viewer.model_chosen.connect(self._follow_model)
        lives.test_errors_changed.connect(self._retitle)
        self._rebuild()

    @property
    def is_idle(self) -> bool:
        return self.repaints.is_idle and self._resting.remainingTime() != 0

    @property
    def hint(self) -> str:
        """Any of its own, from the pane under the pointer or else the chosen model's."""
        panes, chosen = self._shown_panes(), self._session.viewer.state.current_model
        pane = max(panes, key=lambda each: (each.view.underMouse(), each.key == chosen))
        return sketch.hint(self._toolbox.tool) if (sketch := pane.view.sketch) else ""

    def rest_soon(self) -> None:
        """Make room for words, but not in mid-drag, nor while the pointer stays to draw more."""
        if not self._resting.isActive():
            self._resting.start(0)

    def _note_press(self) -> None:
        self._is_drawn_on = self._toolbox.edits

    def leaveEvent(self, event: QEvent) -> None:
        self._is_drawn_on = False
        self.rest_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def toggle_enlarged(self, key: str | None) -> None:
        """Show a model's pane alone, or all again. A lone pane takes the results' room."""
        viewer = self._session.viewer
        if len(self.panes) == 1:
            self.took_results = viewer.state.results != "closed"
            viewer.set(results="closed" if self.took_results else "open")
        else:
            viewer.set(enlarged=None if self._shown_panes() != self.panes else key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On the edge of a plugin's panel, it stands for the pane beside it."""
        under = self.childAt(event.position().toPoint())
        for pane in self.panes:
            if under and any(panel.parent() is under for panel in pane.renderers.panels):
                pane.double_clicked.emit()

    def _rebuild(self) -> None:
        old = {(pane.key, pane.live): pane for pane in self.panes}
        self.panes = []
        keys: list[str | None] = list(self._lives.shown)
        for key in keys or [None]:
            live = self._lives.models.get(key or "")
            if not (pane := old.pop((key, live), None)):
                pane = Pane(self._session, self._toolbox, key, live, self.repaints)
                pane.setParent(self)
                pane.panels_changed.connect(self._arrange, Qt.ConnectionType.QueuedConnection)
                pane.words_changed.connect(self._write_foot)
                pane.double_clicked.connect(partial(self.toggle_enlarged, key))
                pane.view.entered.connect(self.pane_entered)
                pane.view.pressed.connect(self._note_press)
                pane.view.menu_requested.connect(self.menu_requested)
                if live:
                    live.picture_changed.connect(self._compare)
                    live.finished.connect(self.rest_soon)
            self.panes.append(pane)
        for pane in old.values():
            pane.dispose()
        self._retitle()
        self._arrange()

    def _shown_panes(self) -> list[Pane]:
        alone = [pane for pane in self.panes if pane.key and pane.key == self._enlarged]
        return alone or self.panes

    def _cells(self) -> list[QWidget]:
        cells: list[QWidget] = []
        for pane in self._shown_panes():
            cells.append(pane)
            for panel in pane.renderers.panels:
                if panel not in self._cards:
                    frame = self._cards[panel] = card(QFrame(self))
                    vbox(panel, on=frame, margins=(3, 3, 3, 3))
                    frame.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                    frame.customContextMenuRequested.connect(
                        lambda at, frame=frame: self.menu_requested.emit(frame.mapToGlobal(at))
                    )
                    panel.destroyed.connect(frame.deleteLater)
                    panel.destroyed.connect(lambda _=None, gone=panel: self._cards.pop(gone, None))
                cells.append(self._cards[panel])
        return cells

    def _aspect(self) -> float:
        scatter = self._session.viewer.scatter
        if scatter.is_line or not scatter.has_equal_axes:
            return _LINE_ASPECT if scatter.is_line else _FREE_ASPECT
        x0, x1, y0, y1 = self._session.viewer.bounds
        return (x1 - x0) / (y1 - y0)

    def _needed_by_words(self) -> tuple[int, int]:
        """The heights of the headings and of the foot."""
        top = max(pane.heading_height(self._widths.get(pane, 0)) for pane in self._shown_panes())
        words = self._foot.widget()
        if not words or not (self.key.text() or self.notices.text()):
            return top, 0
        return top, min(
            words.heightForWidth(self.width()), _MOST_FOOT_LINES * self.fontMetrics().height()
        )

    def _arrange(self) -> None:
        self._is_drawn_on = False  # The view is moving in any case.
        cells, (left, bottom) = self._cells(), axis_sizes(self.font())
        for each in {*self._cards.values(), *self.panes}.difference(cells):
            each.hide()
        self._write_foot()
        line, in_sight = self.fontMetrics().height(), (self.parentWidget() or self).height()
        room = self.width() - left + _GAP, in_sight - bottom + _GAP
        columns = best_columns(len(cells), *room, self._aspect(), 1.8 * line)
        columns = max(min(columns, room[0] // (_NARROWEST * line)), 1)
        rows, self._levels = math.ceil(len(cells) / columns), self._category_names()
        scatter = self._session.viewer.scatter
        left, bottom = named_axis_sizes(self.font(), scatter, self.size(), (columns, rows))
        width = (self.width() - left + _GAP) // columns
        self._widths = {
            cell: width - _GAP + (0 if index % columns else left)
            for index, cell in enumerate(cells)
        }
        top, foot = self._word_heights = self._needed_by_words()
        self.setMinimumHeight(rows * (top + _LOWEST_PLOT * line) + bottom + foot)
        height = (self.height() - bottom + _GAP - foot) // rows
        self._foot.setGeometry(0, self.height() - foot, self.width(), foot)
        self._foot.setVisible(bool(foot))
        for index, cell in enumerate(cells):
            row, column = divmod(index, columns)
            # A pane with an empty place under it has room for its axis too.
            is_left, is_bottom = column == 0, index + columns >= len(cells)
            x, own = 0 if is_left else left + column * width, self._widths[cell]
            rect = QRect(x, row * height, own, height - _GAP + (bottom if is_bottom else 0))
            if isinstance(cell, Pane):
                cell.axes_shown, cell.axis_sizes = (is_left, is_bottom), (left, bottom)
                cell.place(rect, top)
            else:
                cell.setGeometry(rect)
            cell.show()
        self._refresh()

    def _write_foot(self) -> None:
        panes, named = self._shown_panes(), defaultdict(list)
        for pane in panes:
            for notice in pane.notices:
                named[notice].append(pane.heading.name.text())
        notices = [
            f"{', '.join(names)}: {text}" if len(panes) > 1 else text
            for text, names in named.items()
        ]
        key = dict.fromkeys(line for pane in panes for line in pane.captions)
        show_texts((self.key, "  ·  ".join(key)), (self.notices, "\n".join(notices)))
        self.rest_soon()

    def _rest(self) -> None:
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._resting.start(_STILL_AFTER_MS)
        elif not self._is_drawn_on:
            needed = self._needed_by_words()
            # Words that go while a model is fitted, or replayed, mostly come back at its end.
            lives = self._lives.models.values()
            is_passing = any(live.is_busy or live.step is not None for live in lives)
            is_less = sum(needed) < sum(self._word_heights)
            if needed != self._word_heights and not (is_passing and is_less):
                self._arrange()
            self.rested.emit()

    def _follow_edit(self) -> None:
        frame, self._frame = self._frame, self._session.viewer.scatter.frame
        if frame != self._frame:
            self._arrange()
            return
        for pane in self.panes:
            self.repaints.take(pane.refresh)

    def _follow_view(self) -> None:
        if len(self._session.editor.dataset) > MOST_MARKERS:
            self._stillness.start()
        enlarged, self._enlarged = self._enlarged, self._session.viewer.state.enlarged
        if enlarged != self._enlarged:
            self._arrange()
        else:
            self._refresh()

    def _follow_model(self) -> None:
        """An enlarged pane gives way to the chosen model's."""
        viewer = self._session.viewer
        if viewer.state.enlarged == self._enlarged and self._shown_panes() != self.panes:
            viewer.set(enlarged=viewer.state.current_model)
        self._retitle()

    def _category_names(self) -> object:
        view = self._session.viewer.scatter.view
        return view and [levels and levels.names for levels in view.levels]

    def _refresh(self) -> None:
        if self._levels != self._category_names():
            self._arrange()
            return
        for pane in self.panes:
            pane.is_moving = self._stillness.isActive()
            pane.refresh()
        self._compare()

    def _redraw(self) -> None:
        for pane in self.panes:
            pane.redraw()

    def _retitle(self) -> None:
        for pane in self.panes:
            pane.test_error = self._lives.test_errors.get(pane.live.key) if pane.live else None
            pane.show_words(pane.scene())

    def _compare(self) -> None:
        pictures = [pane.live.picture if pane.live else None for pane in self.panes]
        differs = disagreement(pictures) if self._session.viewer.state.layers.disagreement else None
        for pane, picture in zip(self.panes, pictures, strict=True):
            wanted = differs if picture and not picture.is_clusterer else None
            if pane.disagreement is not wanted:
                pane.disagreement = wanted
                pane.redraw()
