"""The tool icons, the application's icon, and classes' markers as icons."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from workbench.data.styles import ClassStyle
from workbench.gui.widgets.markers import marker_path, themed

_FOLDER = files("workbench_resources") / "icons"
# These two read on both the light and the dark window, so icons need not follow the theme.
_RESTING, _CHECKED = "#7a8594", "#3b82f6"
_PIXELS = 48


@cache
def _glyphs() -> dict[str, str]:
    return tomllib.loads((_FOLDER / "glyphs.toml").read_text("utf-8"))


def _blank(side: int) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def _rendered(svg: bytes, side: int) -> QPixmap:
    pixmap = _blank(side)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter)
    return pixmap


@cache
def icon(name: str) -> QIcon:
    """One of the glyphs in `workbench_resources/icons/glyphs.toml`."""
    result = QIcon()
    for colour, mode, state in (
        (_RESTING, QIcon.Mode.Normal, QIcon.State.Off),
        (_RESTING, QIcon.Mode.Selected, QIcon.State.Off),
        (_RESTING, QIcon.Mode.Disabled, QIcon.State.Off),
        (_CHECKED, QIcon.Mode.Normal, QIcon.State.On),
    ):
        svg = (
            f'<svg viewBox="0 0 24 24" color="{colour}" stroke="{colour}" fill="none" '
            f'opacity="{0.35 if mode == QIcon.Mode.Disabled else 1}" '
            f'stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round">'
            f"{_glyphs()[name]}</svg>"
        )
        result.addPixmap(_rendered(svg.encode(), _PIXELS), mode, state)
    return result


def application_icon() -> QIcon:
    return QIcon(_rendered((_FOLDER / "application.svg").read_bytes(), 256))


def style_icon(style: ClassStyle) -> QIcon:
    """A class's marker in its colour, for the present theme."""
    return _marker_icon(style.marker, themed(style.colour))


@lru_cache(maxsize=512)
def _marker_icon(marker: str, colour: str) -> QIcon:
    pixmap = _blank(_PIXELS)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(_PIXELS / 2, _PIXELS / 2)
        painter.fillPath(marker_path(marker, _PIXELS * 0.62), QColor(colour))
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result
