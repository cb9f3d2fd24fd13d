"""`pattern-workbench desktop`."""

import sys
from importlib.metadata import files
from pathlib import Path
from typing import Annotated

from typer import Option

from workbench.cli.output import say
from workbench.data.errors import InputError
from workbench.registry.catalog import OWN_DISTRIBUTION

LAUNCHER = "pattern-workbench-window"


def desktop(
    remove: Annotated[bool, Option("--remove", help="Take it out of the menu again.")] = False,
) -> None:
    """Put the program in your desktop's menu, and open .pwb files with it."""
    from workbench.gui.app.application import start_application

    start_application(offscreen=True)
    from workbench.gui.app.desktop import this_desktop

    system = this_desktop()
    try:
        if remove:
            system.remove()
        else:
            system.add(_launcher())
    except OSError as error:
        raise InputError(f"The menu could not be changed: {error}.") from error
    say(f"Removed {system.entry}." if remove else f"Added {system.entry}. It opens .pwb files.")


def _launcher() -> Path:
    name = f"{LAUNCHER}.exe" if sys.platform == "win32" else LAUNCHER
    for file in files(OWN_DISTRIBUTION) or ():
        if file.name == name:
            return Path(file.locate()).resolve()
    raise InputError(f"{name} is missing. Install the program again.")
