"""The search of every command: the menus' items, the tabs, and whatever else features list."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench.gui.widgets.search import Command, SearchPopup
from workbench.gui.widgets.shell import Shell


def action_command(action: QAction, group: str = "", detail: str = "") -> Command:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    title = action.iconText().removesuffix("…")
    return Command(title, action.trigger, group, detail, keys, is_enabled=action.isEnabled())


def _items(menu: QMenu, path: str) -> Iterator[tuple[QAction, str]]:
    menu.aboutToShow.emit()  # Some menus are only filled as they open.
    for action in menu.actions():
        if isinstance(submenu := action.menu(), QMenu):
            if action.isEnabled():
                yield from _items(submenu, f"{path} › {action.iconText()}")
        elif not action.isSeparator() and action.isVisible():
            yield action, path


def window_commands(shell: Shell) -> list[Command]:
    """Each action once, under the path of its first menu. Some have a key and no menu."""
    paths: dict[QAction, str] = {}
    for title, menu in shell.menus.items():
        for action, path in _items(menu, title):
            if menu.title() or not any(each.text() == action.text() for each in paths):
                paths.setdefault(action, path)
    for action in shell.window.actions():
        if (keys := action.shortcut().toString()) and not keys.isdigit():
            paths.setdefault(action, "Other keys")
    return [action_command(action, path) for action, path in paths.items()]


def _tab_commands(shell: Shell) -> Iterator[Command]:
    tabs = shell.tabs
    for place in range(tabs.count()):
        show = partial(_show_tab, shell, place)
        yield Command(tabs.tabText(place), show, "Tabs", is_enabled=tabs.isTabVisible(place))


def _show_tab(shell: Shell, place: int) -> None:
    shell.tabs.setCurrentIndex(place)


def register(shell: Shell, *sources: Callable[[], Iterable[Command]]) -> None:
    """Each of the `sources` lists commands that are in no menu."""

    def search() -> None:
        others = [command for source in sources for command in source()]
        commands = *window_commands(shell), *_tab_commands(shell), *others
        SearchPopup(shell.window, "Search every command", commands).open_under(None)

    shell.action("Help", "&Search commands…", search, "Ctrl+K")
