"""The Help menu: the manual, with a page of the window's shortcuts, and the About box."""

import re
from functools import partial
from importlib.metadata import version

from PySide6.QtWidgets import QWidget

from workbench.data.samples import SAMPLES
from workbench.gui.dialogs.commands import window_commands
from workbench.gui.dialogs.manual import Manual
from workbench.gui.widgets.basic import tell
from workbench.gui.widgets.shell import Shell
from workbench.registry.catalog import OWN_DISTRIBUTION
from workbench.reports.manual import Page, pages, read_page

_FIRST_PAGE, _SHORTCUTS = "guide.md", "shortcuts.md"
_ON_THE_CANVAS = {
    "1–9": "Choose the class to draw, or relabel with the select tool",
    "Arrows": "Move the cursor; with Shift, by one pixel",
    "Enter or Space": "Use the tool at the cursor",
    "Hold Space, with the arrows": "Drag",
    "Shift+click, Shift+Enter": "Add to the selection",
    "Menu key": "Open the menu of the canvas, or of any list, table or chart",
    "Right drag": "Pan with any tool",
    "Wheel": "Zoom",
}


def _shortcuts_page(shell: Shell) -> Page:
    """It is made from the window's own actions, and so cannot go out of date."""
    groups = {"On the canvas": _ON_THE_CANVAS}
    for each in (command for command in window_commands(shell) if command.keys):
        groups.setdefault(each.group, {})[each.keys] = each.title
    lines = ["# Keyboard shortcuts"]
    for group, keys in groups.items():
        lines += ["", f"### {group}", "", "| Keys | Command |", "|---|---|"]
        lines += [f"| **{_escaped(key)}** | {_escaped(name)} |" for key, name in keys.items()]
    return read_page(_SHORTCUTS, "\n".join(lines))


def _escaped(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def show_manual(shell: Shell, place: str = "") -> None:
    """With no `place`, an open manual stays where it is."""
    manual = next((m for m in shell.window.findChildren(Manual) if m.isVisible()), None)
    if not manual:
        manual = Manual(shell.window, (*pages(), _shortcuts_page(shell)))
        place = place or _FIRST_PAGE
    manual.show()
    manual.raise_()
    manual.activateWindow()
    if place:
        manual.view.go_to(place)


def show_about(window: QWidget) -> None:
    credits = "\n\n".join(f"{sample.name}: {sample.credit}" for sample in SAMPLES)
    text = f"Pattern Workbench {version(OWN_DISTRIBUTION)}\n\nSample data:\n\n{credits}"
    tell(window, "About Pattern Workbench", text)


def register(shell: Shell) -> None:
    shell.action("Help", "&Manual", partial(show_manual, shell), "F1")
    shell.action("Help", "&Keyboard shortcuts", partial(show_manual, shell, _SHORTCUTS), "Ctrl+/")
    shell.action("Help", "&About", lambda: show_about(shell.window))
