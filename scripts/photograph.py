"""Photograph every lesson, tab and dialog, and report text that is clipped or overlaps.

    uv run python scripts/photograph.py --to photos
    uv run python scripts/photograph.py --to photos --scale 150 --theme dark lesson tab-curves

It needs no display. Without `--to` it only checks. The exit status is 1 if there are faults.
"""

import argparse
import faulthandler
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from legibility import faults
from PIL import Image, ImageDraw
from scenes import USERS_OWN, Scenes
from studio import SCREENS, open_studio

from workbench.gui.widgets.layouts import Dialog
from workbench.gui.widgets.theme import theme

THEMES = ["light", "dark"]
_SHEET_COLUMNS, _SHEET_ROWS = 2, 2
_TILE_WIDTH, _CAPTION = 960, 22


def visit_scenes(options: argparse.Namespace, scale: str) -> list[str]:
    """Returns the faults, each once. The themes share a layout, so only one is checked."""
    found, themes, saved = [], list(options.theme), {choice: [] for choice in options.theme}
    faulthandler.enable()
    with open_studio(SCREENS[scale]) as studio:
        sys.excepthook = lambda *error: (sys.__excepthook__(*error), found.append(repr(error[1])))
        room = studio.window.screen().geometry()
        unseen = set() if options.names else set(Dialog.__subclasses__())
        for name, set_scene in Scenes(studio):
            if not re.search("|".join(options.names), name):
                continue
            set_scene()
            windows = studio.windows()
            if name.startswith(("dialog", "popup", "menu")) and not (windows := windows[1:]):
                continue  # It asked for a file, in the system's own dialog.
            unseen -= set(map(type, windows))
            own = [fault for each in windows for fault in faults(each, room, USERS_OWN)]
            new = [fault for fault in own if fault not in found]
            print(f"{scale}% {name}", *new, sep="\n    ", flush=True)
            found += new
            for choice in themes if options.to else ():
                theme().choose(choice)
                studio.wait_for_all()
                saved[choice].append(path := options.to / f"{scale}-{choice}" / f"{name}.png")
                path.parent.mkdir(parents=True, exist_ok=True)
                studio.photograph().save(path, compress_level=3)
            themes.reverse()  # A change of theme is slow, and this halves their number.
    for kind in unseen:
        found.append(f"No scene opens {kind.__name__}.")
        print(found[-1])
    for choice, paths in saved.items():
        size = _SHEET_COLUMNS * _SHEET_ROWS
        for number, start in enumerate(range(0, len(paths), size), 1):
            sheet = contact_sheet(paths[start : start + size])
            sheet.save(options.to / f"{scale}-{choice}-{number:02}.png", compress_level=3)
    return found


def contact_sheet(paths: list[Path]) -> Image.Image:
    tiles = [Image.open(path) for path in paths]
    for tile in tiles:
        tile.thumbnail((_TILE_WIDTH, _TILE_WIDTH))
    width, height = _TILE_WIDTH + 8, max(tile.height for tile in tiles) + _CAPTION
    rows = -(-len(tiles) // _SHEET_COLUMNS)
    sheet = Image.new("RGB", (width * _SHEET_COLUMNS, height * rows), "#555555")
    for place, (path, tile) in enumerate(zip(paths, tiles, strict=True)):
        row, column = divmod(place, _SHEET_COLUMNS)
        ImageDraw.Draw(sheet).text((column * width + 4, row * height + 3), path.stem, font_size=15)
        sheet.paste(tile, (column * width + 4, row * height + _CAPTION))
    return sheet


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="patterns, one of which a scene's name must have")
    parser.add_argument("--to", type=lambda text: Path(text).absolute(), metavar="FOLDER")
    parser.add_argument("--scale", action="append", choices=SCREENS, help="default: 100 and 200")
    parser.add_argument("--theme", action="append", choices=THEMES, help="default: both")
    options = parser.parse_args()
    options.theme = options.theme or THEMES
    # Qt takes its screen as it starts, so each has a process of its own.
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        found = pool.map(partial(visit_scenes, options), options.scale or ["100", "200"])
        count = sum(map(len, found))
    print(f"Faults: {count}")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
