"""The search of every command: the menus' items, the tabs, the methods and the lessons."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench.gui.files.projects import Projects
from workbench.gui.state.session import Session
from workbench.gui.widgets.search import Command, SearchPopup
from workbench.gui.widgets.shell import Shell
from workbench.project.lessons import lesson_packs, lessons


def _command(action: QAction, group: str) -> Command:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    title = action.iconText().removesuffix("…")
    return Command(title, action.trigger, group, keys=keys, is_enabled=action.isEnabled())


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
    # The menus outside the bar repeat its items.
    for title, menu in (each for each in shell.menus.items() if each[1].title()):
        for action, path in _items(menu, title):
            paths.setdefault(action, path)
    for action in shell.window.actions():
        if (keys := action.shortcut().toString()) and not keys.isdigit():
            paths.setdefault(action, "Other keys")
    return [_command(action, path) for action, path in paths.items()]


def _tab_commands(shell: Shell) -> Iterator[Command]:
    tabs = shell.tabs
    for place in range(tabs.count()):
        if tab := tabs.widget(place):
            show = partial(shell.show_tab, tab)
            yield Command(tabs.tabText(place), show, "Tabs", is_enabled=tabs.isTabVisible(place))


def _lesson_commands(session: Session, projects: Projects) -> Iterator[Command]:
    for pack in lesson_packs(session.plugins.catalog):
        for each in lessons(pack.folder):
            yield Command(each.title, partial(projects.start_lesson, each), "Lessons")


def register(
    session: Session, shell: Shell, additions: Callable[[], Iterable[Command]], projects: Projects
) -> None:
    """`additions` gives the lines of the Add menu."""

    def search() -> None:
        models = (replace(each, group="Add a model") for each in additions())
        taught = _lesson_commands(session, projects)
        listed = window_commands(shell), _tab_commands(shell), models, taught
        SearchPopup(shell.window, "Search every command", chain(*listed)).open_under(None)

    shell.action("Help", "&Search commands…", search, "Ctrl+K")
