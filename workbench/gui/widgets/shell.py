"""The places in the window where a feature puts its own actions and tabs."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget, QWidget

from workbench.gui.widgets.basic import action

# Each menu's sections, in order.
_BAR = {
    "File": "open save export quit",
    "Edit": "undo clipboard selection tool",
    "Data": "add change list",
    "Models": "list use timeline",
    "Lesson": "open go write export",
    "View": "zoom layers panes window",
    "Plugins": "",
    "Help": "",
}
# The canvas's own menu, the dataset list's +, and the buttons on an empty canvas.
_ELSEWHERE = {"Canvas": "selection layers panes figure", "Add": "", "Welcome": ""}
# The least height of the first tab, in lines of text: a model's scores and the verdict.
SNUG_LINES = 6.7


class Shell:
    """Menus and tabs. A place is such as "File/export", and several are joined by spaces."""

    def __init__(self, window: QMainWindow) -> None:
        self.window, self.tabs = window, QTabWidget()
        self.tabs.tabBar().setAccessibleName("Results")
        self.menus = {title: window.menuBar().addMenu(f"&{title}") for title in _BAR}
        self.menus |= {title: QMenu(window) for title in _ELSEWHERE}
        self._ends: dict[str, QAction] = {}
        for title, sections in (_BAR | _ELSEWHERE).items():
            for section in sections.split()[:-1]:
                self._ends[f"{title}/{section}"] = self.menus[title].addSeparator()

    def add(self, places: str, *items: QAction | QMenu) -> None:
        """They go at the end of each section."""
        actions = [each.menuAction() if isinstance(each, QMenu) else each for each in items]
        for place in places.split():
            menu = self.menus[place.partition("/")[0]]
            if place in self._ends:
                menu.insertActions(self._ends[place], actions)
            else:
                menu.addActions(actions)

    def action(
        self,
        places: str,
        text: str,
        on_trigger: Callable[[], object],
        shortcut: str | QKeySequence.StandardKey | None = None,
        glyph: str | None = None,
    ) -> QAction:
        """It belongs to the window, so that its key works with the menus hidden."""
        self.add(places, made := action(self.window, text, on_trigger, shortcut, glyph))
        return made

    def submenu(self, places: str, title: str, *actions: QAction) -> QMenu:
        self.add(places, menu := QMenu(title, self.window, toolTipsVisible=True))
        menu.addActions(actions)
        return menu

    def add_tab(self, title: str, widget: QWidget) -> None:
        self.tabs.addTab(widget, title)

    def offer_tab(self, widget: QWidget, is_offered: bool) -> None:
        """Qt lays out all the tabs again even if nothing changes, which would slow a drag."""
        if self.tabs.isTabVisible(place := self.tabs.indexOf(widget)) != is_offered:
            self.tabs.setTabVisible(place, is_offered)

    def show_tab(self, widget: QWidget) -> None:
        """Turn to a tab as a click on it would, which opens the results if they are closed."""
        self.tabs.tabBarClicked.emit(self.tabs.indexOf(widget))
        self.tabs.setCurrentWidget(widget)
