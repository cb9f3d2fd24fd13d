"""The canvas's actions, and the toolbar that shows them."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from workbench.data import edits
from workbench.data.column import MISSING
from workbench.gui.canvas.sources import remove_source
from workbench.gui.canvas.tools import Tool, Toolbox, zoom
from workbench.gui.panels.classes import ClassStrip, add_class_button
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import action, menu_text, tool_button
from workbench.gui.widgets.fields import Slider
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import theme

Key = QKeySequence.StandardKey
_TOOLS: tuple[tuple[Tool, str, str, str], ...] = (
    ("point", "Point", "P", "Add a point, or drag one"),
    ("brush", "Brush", "B", "Spray points"),
    ("eraser", "Eraser", "E", "Erase points"),
    ("select", "Select", "S", "Select points to move, relabel or delete"),
    ("probe", "Probe", "Q", "Ask each model why"),
    ("source", "Source", "G", "Place the true Gaussians that a sample is drawn from"),
    ("pan", "Pan", "H", "Move the view. The right button does so with any tool"),
)
_LAYERS = (
    ("confidence", "Confidence shading", "C", "shading"),
    ("mistakes", "Ring the mistakes", "R", "mistakes"),
    ("marks", "Models' marks", "M", "marks"),
    ("thumbnails", "Thumbnails for markers", "I", "picture"),
    ("disagreement", "Where the classifiers disagree", "D", None),
    ("true_boundary", "True Bayes boundary", "T", None),
    ("variance", "Boundaries from other samples", "V", None),
    ("excess", "Where the excess error arises", "X", None),
)
_HINTS = {
    "point": "Click to add a point, or drag one to move it. Keys 1–9 choose the class.",
    "brush": "Drag to spray points. [ and ] change the brush's size.",
    "eraser": "Drag over points to erase them. [ and ] change the eraser's size.",
    "select": "Drag a box to select points. Then drag them, press 1–9 to relabel, or Delete.",
    "probe": "Click or drag anywhere, and Explain shows why each model decides as it does.",
    "source": "Click to place a true Gaussian. Drag its handles, or double-click to type it.",
    "pan": "Drag to pan, and scroll to zoom. The right button pans with any tool.",
}
_TABLE_HINT = "Drag a box to select rows. Then press 1–9 to relabel them, or Delete."
_RADII = (6, 90)


class _ToolBar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Tools", movable=False)
        theme().changed.connect(self._follow_scale)
        self._follow_scale()

    def _follow_scale(self) -> None:
        self.setIconSize(QSize(20, 20) * theme().scale ** 0.5)


class CanvasCommands:
    """The actions that choose tools and layers, select, undo and zoom."""

    def __init__(self, session: Session, shell: Shell, toolbox: Toolbox) -> None:
        editor, viewer = session.editor, session.viewer
        self._session, self._editor, self._viewer = session, editor, viewer
        self._toolbox, window, add = toolbox, shell.window, shell.action
        self.tools = {
            tool: action(window, name, partial(toolbox.choose, tool), key, tool, tip)
            for tool, name, key, tip in _TOOLS
        }
        shell.submenu("Edit/tool", "&Tool", *self.tools.values())
        group = QActionGroup(window)
        for each in self.tools.values():
            group.addAction(each).setCheckable(True)
        self.layers = {
            layer: add("View/layers Canvas/layers", name, partial(self._toggle, layer), key, glyph)
            for layer, name, key, glyph in _LAYERS
        }
        for each in self.layers.values():
            each.setCheckable(True)
            each.setIconVisibleInMenu(False)
        self.undo = add("Edit/undo", "&Undo", editor.undo, Key.Undo, "undo")
        self.redo = add("Edit/undo", "&Redo", editor.redo, Key.Redo, "redo")
        both = "Edit/selection Canvas/selection"
        add(both, "Select &all", self._select_all, Key.SelectAll)
        self.relabel = shell.submenu(both, "Re&label the selected points")
        self.delete = add(both, "&Delete the selected points", self._delete)
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.fit = add("View/zoom Canvas/selection", "&Fit to the data", self._fit, "F", "fit")
        self.zoom_in = add("View/zoom", "Zoom in", partial(self._zoom, 0.8), "+")
        self.zoom_in.setShortcuts([QKeySequence("+"), QKeySequence("=")])
        add("View/zoom", "Zoom out", partial(self._zoom, 1.25), "-")
        self.relabel.aboutToShow.connect(self._list_classes)
        self.classes = ClassStrip(session)
        self._size = Slider("Brush size")
        self._size.setRange(*_RADII)
        self._size.valueChanged.connect(toolbox.set_radius)
        action(window, "Smaller brush", lambda: self._size.setValue(toolbox.radius - 4), "[")
        action(window, "Larger brush", lambda: self._size.setValue(toolbox.radius + 4), "]")
        for index in range(9):
            action(window, "Choose a class", partial(self._press_class_key, index), str(index + 1))
        for signal in (editor.changed, viewer.changed, viewer.selection_changed, toolbox.changed):
            signal.connect(self._refresh)
        self._dataset_key = editor.dataset.key
        editor.changed.connect(self._suit_tool_to_data)
        self._refresh()

    def toolbar(self, *trailing: QAction) -> QToolBar:
        bar = _ToolBar()
        bar.toggleViewAction().setVisible(False)
        bar.addActions(list(self.tools.values()))
        self._size.setFixedWidth(90)
        self._size.setToolTip("The size of the brush and the eraser ([ and ])")
        bar.addSeparator()
        bar.addWidget(self.classes)
        bar.addWidget(add_class_button(self._session))
        tip = "Rename, recolour or remove the class"
        bar.addWidget(tool_button("more", tip, self.classes.menu))
        sizing = bar.addWidget(self._size)
        sizing.setVisible(False)
        self._toolbox.changed.connect(
            lambda: sizing.setVisible(self._toolbox.tool in ("brush", "eraser"))
        )
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        bar.addActions([self.undo, self.redo])
        bar.addSeparator()
        bar.addActions([each for each in self.layers.values() if not each.icon().isNull()])
        bar.addSeparator()
        bar.addActions([self.fit, *trailing])
        return bar

    def _refresh(self) -> None:
        editor, viewer, toolbox = self._editor, self._viewer, self._toolbox
        self.tools[toolbox.tool].setChecked(True)
        self._size.setValue(toolbox.radius)
        for layer, each in self.layers.items():
            each.setChecked(getattr(viewer.state.layers, layer))
        self.layers["thumbnails"].setVisible(editor.dataset.pictured is not None)
        for layer in ("true_boundary", "excess"):
            self.layers[layer].setEnabled(editor.dataset.truth is not None)
        for each, verb, label in (
            (self.undo, "&Undo", editor.history.undo_label),
            (self.redo, "&Redo", editor.history.redo_label),
        ):
            each.setEnabled(bool(label))
            each.setText(f"{verb} {menu_text(label or '')}".strip())
        self.delete.setEnabled(bool(len(viewer.selection)) or toolbox.tool == "source")
        self.relabel.setEnabled(bool(len(viewer.selection) and editor.dataset.classes))

    @property
    def hint(self) -> str:
        """How to use the chosen tool."""
        is_table = self._editor.dataset.origin == "table"
        return (
            _TABLE_HINT
            if is_table and self._toolbox.tool == "select"
            else _HINTS[self._toolbox.tool]
        )

    def _suit_tool_to_data(self) -> None:
        """On turning to measured data, a stray click must not invent a row."""
        data, tool = self._editor.dataset, self._toolbox.tool
        if data.key == self._dataset_key:
            return
        self._dataset_key = data.key
        if data.origin == "table" and self._toolbox.edits:
            self._toolbox.choose("select")
        elif tool == "eraser" or (not len(data) and tool not in ("brush", "source")):
            self._toolbox.choose("point")

    def _toggle(self, layer: str) -> None:
        layers = self._viewer.state.layers
        self._viewer.set(layers=replace(layers, **{layer: not getattr(layers, layer)}))

    def _select_all(self) -> None:
        self._viewer.select(np.arange(len(self._editor.dataset)))

    def _delete(self) -> None:
        if self._toolbox.tool == "source":
            remove_source(self._viewer, self._toolbox)
        else:
            self._viewer.delete_selection()

    def _press_class_key(self, index: int) -> None:
        self._viewer.choose_class(index)
        if self._toolbox.tool == "select" and index < len(self._editor.dataset.classes):
            self._relabel(index)

    def _relabel(self, index: int) -> None:
        rows, target = self._viewer.selection, self._editor.dataset.target
        if target and len(rows):
            relabelled = partial(edits.set_values, rows=rows, values={target.name: index})
            self._editor.edit_data("relabelling", relabelled)

    def _list_classes(self) -> None:
        data = self._editor.dataset
        self.relabel.clear()
        for index, (name, style) in enumerate(zip(data.classes, data.styles, strict=True)):
            self.relabel.addAction(
                style_icon(style), menu_text(name), partial(self._relabel, index)
            )
        self.relabel.addSeparator()
        self.relabel.addAction("No class", partial(self._relabel, MISSING))

    def _fit(self) -> None:
        self._viewer.set_bounds(self._viewer.scatter.fitted_bounds())

    def _zoom(self, factor: float) -> None:
        x0, x1, y0, y1 = bounds = self._viewer.bounds
        zoom(self._viewer, bounds, ((x0 + x1) / 2, (y0 + y1) / 2), factor)
