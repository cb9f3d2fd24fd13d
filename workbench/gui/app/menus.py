"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench.data.dataset import Dataset
from workbench.gui.files.autosave import orphans
from workbench.gui.files.outputs import Exporter
from workbench.gui.files.projects import describe
from workbench.gui.panels.banner import Welcome
from workbench.gui.widgets.basic import action, menu_text
from workbench.gui.widgets.file_dialogs import TABLES, ask_to_open
from workbench.gui.widgets.preferences import preferences, recent_files
from workbench.gui.widgets.theme import ThemeChoice, theme
from workbench.project.document import Document

if TYPE_CHECKING:
    from workbench.gui.app.window import MainWindow

Key = QKeySequence.StandardKey
_THEMES: dict[ThemeChoice, str] = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class Menus:
    """Dialogs are imported when they are asked for, so that the first window comes sooner."""

    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session
        self._action = partial(action, window)
        self.open = self._action("&Open…", self._open, Key.Open, "open")
        self.lessons = self._action("&Lessons…", self._show_lessons, "Ctrl+L", "lesson")
        self.exporter = Exporter(window)
        self._fill_file(window.menu["File"])
        self._fill_edit(window.menu["Edit"])
        self._fill_data(window.menu["Data"])
        self._fill_models(window.menu["Models"])
        self._fill_view(window.menu["View"])
        self._fill_plugins(window.menu["Plugins"])
        self._fill_help(window.menu["Help"])
        window.grid.menu_requested.connect(self._show_canvas_menu)
        starts = [window.importer.samples_menu, window.importer.generators_menu]
        offers = [self.open, *(menu.menuAction() for menu in starts), self.lessons]
        Welcome(self._session, window.grid, offers)

    def _fill_file(self, menu: QMenu) -> None:
        window, projects = self._window, self._window.projects
        menu.addAction(
            self._action("&New project", lambda: projects.start(Document.new()), Key.New)
        )
        menu.addAction(self.open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addSeparator()
        menu.addAction(self._action("&Save", projects.save, Key.Save))
        menu.addAction(self._action("Save &as…", projects.save_as, Key.SaveAs))
        menu.addSeparator()
        menu.addMenu(self.exporter.export_menu)
        menu.addAction(self._action("Export the &figure…", self._export_figure, "Ctrl+E", "export"))
        menu.addSeparator()
        leave = self._action("&Quit", window.close, Key.Quit)
        # Windows has no standard key for it.
        leave.setShortcuts(leave.shortcuts() or [QKeySequence("Ctrl+Q")])
        menu.addAction(leave)

    def _fill_edit(self, menu: QMenu) -> None:
        commands = self._window.commands
        menu.addActions([commands.undo, commands.redo])
        menu.addSeparator()
        # macOS gives its own file dialogs the Paste key only if the item has this very name.
        menu.addAction(self._action("&Paste", self._paste, Key.Paste))
        menu.addAction(self._action("Copy the fi&gure", self._copy_figure, "Ctrl+Shift+C"))
        menu.addAction(self.exporter.copy_script)
        menu.addSeparator()
        menu.addActions([commands.select_all, self._action("Select none", self._escape, "Esc")])
        menu.addMenu(commands.relabel)
        menu.addAction(commands.delete)
        menu.addSeparator()
        menu.addMenu("&Tool").addActions(list(commands.tools.values()))

    def _fill_data(self, menu: QMenu) -> None:
        adding, session = self._window.add_data_menu, self._session
        draw = self._action(
            "New &drawing",
            lambda: session.add_dataset("new drawing", Dataset.empty_drawing()),
            "Ctrl+D",
            "drawing",
        )
        adding.addActions([draw, self.open])
        self._window.importer.fill_add_menu(adding)
        menu.addActions(adding.actions())
        menu.addSeparator()
        importer = self._window.importer
        menu.addActions([importer.read_again, importer.simulation, importer.derive])
        menu.addSeparator()
        menu.addActions(self._window.datasets.list.actions())

    def _fill_models(self, menu: QMenu) -> None:
        models = self._window.models
        menu.addMenu(models.add_menu)
        menu.addActions([models.add_all, *models.list.actions()])
        menu.addSeparator()
        menu.addMenu(self.exporter.apply_menu)
        menu.addAction(self.exporter.adopt_clusters)
        menu.addSeparator()
        menu.addMenu("&Timeline").addActions(self._window.timeline.actions())

    def _fill_view(self, menu: QMenu) -> None:
        window, commands = self._window, self._window.commands
        menu.addActions([commands.fit, commands.zoom_in, commands.zoom_out])
        menu.addSeparator()
        menu.addActions(list(commands.layers.values()))
        menu.addSeparator()
        menu.addAction(window.presentation.action)
        panels = menu.addMenu("P&anels")
        panels.addActions([dock.toggleViewAction() for dock in window.docks])
        panels.addAction(window.banner.toggle)
        panels.addAction("Reset the layout", window.reset_layout)
        themes, group = menu.addMenu("T&heme"), QActionGroup(window)
        for choice, name in _THEMES.items():
            each = group.addAction(themes.addAction(name, partial(_choose_theme, choice)))
            each.setCheckable(True)
            each.setChecked(choice == theme().choice)

    def _fill_plugins(self, menu: QMenu) -> None:
        menu.addAction(self._action("&Manage plugins…", self.show_plugins))
        menu.addAction(
            self._action("&Reload plugins", self._session.reload_requested.emit, "Ctrl+R")
        )

    def _fill_help(self, menu: QMenu) -> None:
        menu.addAction(self.lessons)
        menu.addAction(self._action("&Keyboard shortcuts", self._show_shortcuts, "F1"))
        menu.addAction(self._action("&About", self._show_about))

    def _paste(self) -> None:
        """Into the field or the cells that have the focus, or else as a new dataset."""
        getattr(self._window.focusWidget(), "paste", self._window.importer.paste)()

    def _open(self) -> None:
        kinds = f"Tables and projects ({TABLES} *.pwb)"
        self._window.open_paths(ask_to_open(self._window, "Open a table or a project", kinds))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for orphan in orphans():
            text = menu_text(f"Unsaved work: {describe(orphan)}")
            menu.addAction(text, partial(self._window.projects.recover, orphan))
        for path in recent_files():
            menu.addAction(menu_text(str(path)), partial(self._window.open_paths, [path]))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _escape(self) -> None:
        session = self._session
        self._window.presentation.leave()
        session.select(np.empty(0, np.intp))
        session.set_view(probe=None)

    def _show_canvas_menu(self, point: QPoint) -> None:
        commands, menu = self._window.commands, QMenu(self._window)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.addMenu(commands.relabel)
        menu.addActions([commands.delete, commands.select_all, commands.fit])
        menu.addSeparator()
        menu.addActions(list(commands.layers.values()))
        menu.popup(point)

    def _export_figure(self) -> None:
        from workbench.gui.files.figures import export_figure

        export_figure(self._window, self._session, self._window.lives.steps)

    def _copy_figure(self) -> None:
        from workbench.gui.files.figures import copy_figure

        copy_figure(self._session, self._window.lives.steps)

    def show_plugins(self) -> None:
        from workbench.gui.dialogs.plugins import PluginsDialog

        PluginsDialog(self._session, self._window).open()

    def _show_lessons(self) -> None:
        from workbench.gui.dialogs.lessons import LessonGallery

        LessonGallery(self._window.projects, self._window).open()

    def _show_shortcuts(self) -> None:
        from workbench.gui.dialogs.help import ShortcutSheet

        ShortcutSheet(self._window).open()

    def _show_about(self) -> None:
        from workbench.gui.dialogs.help import show_about

        show_about(self._window)


def _choose_theme(choice: ThemeChoice) -> None:
    theme().choose(choice)
    preferences().setValue("theme", choice)
