"""The painter of charts. It writes SVG, which the window shows and files and reports hold."""

import math
import re
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.charts import Axis, Chart, Series
from workbench.data.colours import readable
from workbench.data.notices import shortened
from workbench.data.styles import model_colour, nth_style
from workbench.reports.ticks import ticks_within

# These read on a light page and on a dark one.
INKS = {"text": "#7c838c", "muted": "#7c838c", "accent": "#2466d1", "warning": "#b87400"}
_FONT_PIXELS = 12
_LETTER = 0.6  # a generous width for one, in font sizes
_LONGEST_NAME = 34
_PIXELS_PER_TICK = 55
_PENS: dict[str | None, tuple[float, str]] = {
    "solid": (1.8, "none"),
    "dashed": (1.2, "4 3"),
    "faint": (0.9, "none"),
}
# A low chart leaves out its groups, whose colours are those of the canvas beside it.
_MOST_GROUPS_IN_LEGEND, _LINES_FOR_GROUPS = 8, 18
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def valid_xml(markup: str) -> str:
    """Markup with U+FFFD for control codes and other characters that XML cannot even escape."""
    return _NOT_XML.sub("\ufffd", markup)


def _scale(
    axis: Axis, values: list[Floats], pixels: float
) -> tuple[float, float, list[tuple[float, str]]]:
    """The ends of an axis, and its ticks."""
    shown = np.concatenate([axis.includes, [x for x, _ in axis.ticks], *values])
    shown = shown[np.isfinite(shown)]
    low, high = (shown.min(), shown.max()) if len(shown) else (0.0, 1.0)
    span = high - low if high - low > abs(high) * 1e-9 else abs(high) or 1.0
    ticks = [(x, shortened(text, _LONGEST_NAME)) for x, text in axis.ticks]
    if not ticks:
        least = span / max(pixels // _PIXELS_PER_TICK, 2)
        places = ticks_within(low, high, least, is_whole=span > 1 and not (shown % 1).any())
        ticks = [(x, f"{100 * x:.4g}%" if axis.is_share else f"{x:,.10g}") for x in places]
    return low - 0.04 * span, high + 0.04 * span, ticks


class ChartPainter:
    """A chart laid out at one size. One on `paper` is on white."""

    def __init__(
        self,
        chart: Chart,
        width: float,
        height: float,
        inks: Mapping[str, str] = INKS,
        font: tuple[str, float] = ("sans-serif", _FONT_PIXELS),
        legend: bool = True,
        paper: bool = False,
    ) -> None:
        self._chart, self._inks, self._em = chart, inks, font[1]
        size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.attrib |= {name: str(value) for name, value in size.items()}
        self._root.attrib |= {"font-family": font[0], "font-size": str(font[1])}
        SubElement(self._root, "title").text = chart.title
        if paper:
            self._add("rect", width=width, height=height, fill="#ffffff")
        ys = [edge for each in chart.series for edge in (each.y, *(each.band or ()))]
        # Larger text needs more room for each tick.
        rooms = np.array([width - 60, 1.6 * height - 60]) * min(_FONT_PIXELS / self._em, 1)
        *self._xs, x_ticks = _scale(chart.x, [each.x for each in chart.series], rooms[0])
        *self._ys, y_ticks = _scale(chart.y, ys, rooms[1])
        self._left = self._width(max((text for _, text in y_ticks), key=len, default=""))
        self._x_label = self._wrapped(chart.x.label, width)
        self._y_label = self._wrapped(chart.y.label, height)
        self._left += self._em * (0.8 + 1.3 * len(self._y_label))
        self._size = width, height
        self._right, self.bottom = width - 1.2 * self._em, height - 1.8 * self._em
        self.bottom -= 1.2 * self._em * max(len(self._x_label), 1)
        self.top = self._add_legend() if legend else self._em / 2
        if chart.equal_scales:
            x_ticks, y_ticks = self._equalise(rooms)
        self._add_axes(x_ticks, y_ticks)
        if chart.marked is not None:
            x = self.across(chart.marked)
            self._add_line([x, x], [self.top, self.bottom], inks["text"], 1, "3 3")
        for each in chart.series:
            self._add_series(each)

    def _equalise(self, rooms: Floats) -> list[list[tuple[float, str]]]:
        """Widen one axis to the other's scale. Returns the new ticks of both."""
        pixels = np.maximum([self._right - self._left, self.bottom - self.top], 1)
        ends = np.array([self._xs, self._ys])
        reach = (np.ptp(ends, axis=1) / pixels).max() * pixels / 2
        self._xs, self._ys = (ends.mean(axis=1)[:, None] + np.outer(reach, [-1, 1])).tolist()
        axes = zip((self._chart.x, self._chart.y), (self._xs, self._ys), rooms, strict=True)
        return [_scale(axis, [np.array(span)], room)[2] for axis, span, room in axes]

    def svg(self) -> str:
        return valid_xml(tostring(self._root, "unicode"))

    def across(self, x: Any) -> Any:
        return np.interp(x, self._xs, (self._left, self._right))

    def _down(self, y: Any) -> Any:
        return np.interp(y, self._ys, (self.bottom, self.top))

    def _width(self, text: str) -> float:
        return len(text) * _LETTER * self._em

    def colour(self, series: Series) -> str:
        if series.group is not None and series.group in self._chart.key:
            own = self._chart.key[series.group][1]
        elif series.group is not None:
            own = nth_style(series.group).colour
        elif isinstance(series.colour, str):
            return self._inks[series.colour]
        else:
            own = model_colour(series.colour)
        return readable(own, self._inks.get("canvas", "#ffffff"))

    def _add(self, tag: str, **attributes: object) -> Element:
        texts = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        return SubElement(self._root, tag, texts)

    def _add_text(
        self, x: float, y: float, text: str, anchor: str = "middle", turn: int = 0
    ) -> None:
        place = f"translate({x:.1f} {y:.1f}) rotate({turn})"
        self._add("text", transform=place, text_anchor=anchor, fill=self._inks["muted"]).text = text

    def _add_line(
        self, xs: Any, ys: Any, colour: str, width: float, dashes: str = "none", **more: object
    ) -> None:
        pen = {"stroke": colour, "stroke_width": width, "stroke_dasharray": dashes, "fill": "none"}
        self._add("polyline", points=_points(xs, ys), stroke_linejoin="round", **pen, **more)

    def _entries(self) -> list[Series]:
        """Groups are told apart by colour, and the series within a group by how they are drawn."""
        key, named = self._chart.key, [each for each in self._chart.series if each.name]
        groups = [
            Series(name, np.empty(0), np.empty(0), line=None, marker="dot", group=group)
            for group, (name, _) in key.items()
            if 1 < len(key) <= _MOST_GROUPS_IN_LEGEND and self.bottom > _LINES_FOR_GROUPS * self._em
        ]
        kinds = {
            each.name: replace(each, colour="muted", group=None) if len(key) > 1 else each
            for each in named
            if each.group is not None
        }
        return [*groups, *kinds.values(), *(each for each in named if each.group is None)]

    def _add_legend(self) -> float:
        """It goes on top, if there are series to tell apart. Returns where it ends."""
        named, em = self._entries(), self._em
        x, y = self._left, em
        for each in named if len(named) > 1 else ():
            name = shortened(each.name, _LONGEST_NAME)
            if x > self._left and x + self._width(name) + 1.6 * em > self._right:
                x, y = self._left, y + 1.4 * em
            self._add_sample(each, x, y - em / 3)
            self._add_text(x + 1.6 * em, y, name, "start")
            x += self._width(name) + 2.6 * em
        return y + em / 2 if len(named) > 1 else em / 2

    def _add_sample(self, series: Series, x: float, y: float) -> None:
        colour, ends = self.colour(series), ([x, x + 1.2 * self._em], [y, y])
        if series.line:
            self._add_line(
                *ends, colour, 2.5 if series.line == "solid" else 1.5, _PENS[series.line][1]
            )
        elif series.marker:
            self._add_markers(series, [x + 0.8 * self._em], [y])
        else:
            self._add_line(*ends, colour, 0.8 * self._em, stroke_opacity=series.opacity)

    def _add_axes(self, x_ticks: list[tuple[float, str]], y_ticks: list[tuple[float, str]]) -> None:
        left, right, top, bottom, em = self._left, self._right, self.top, self.bottom, self._em
        grid, taken = self._inks["muted"], -math.inf
        for value, text in x_ticks:
            x = self.across(value)
            self._add_line([x, x], [top, bottom], grid, 1, stroke_opacity=0.2)
            x = min(x, self._size[0] - self._width(text) / 2 - em / 3)  # within the edge
            if x - self._width(text) / 2 > taken:
                self._add_text(x, bottom + 1.2 * em, text)
                taken = x + self._width(text) / 2 + 2
        last = math.inf
        for value, text in y_ticks:
            y = self._down(value)
            self._add_line([left, right], [y, y], grid, 1, stroke_opacity=0.2)
            if abs(y - last) >= 0.9 * em:
                self._add_text(left - em / 3, y + em / 3, text, "end")
                last = y
        for line, text in enumerate(self._x_label):
            x = self._centred(text, (left + right) / 2, self._size[0])
            self._add_text(x, bottom + (2.6 + 1.2 * line) * em, text)
        for line, text in enumerate(self._y_label):
            y = self._centred(text, (top + bottom) / 2, self._size[1])
            self._add_text((1.1 + 1.2 * line) * em, y, text, turn=-90)

    def _wrapped(self, label: str, room: float) -> list[str]:
        letters = max(int(room / (_LETTER * self._em)), 2)
        return textwrap.wrap(label, letters, max_lines=2, placeholder="…")

    def _centred(self, text: str, middle: float, room: float) -> float:
        """As near to the middle as keeps it inside the picture."""
        half = self._width(text) / 2
        return min(max(middle, half), room - half)

    def _add_series(self, series: Series) -> None:
        known, colour = np.isfinite(series.x + series.y), self.colour(series)
        xs, ys = self.across(series.x[known]), self._down(series.y[known])
        if series.band:
            low, high = (self._down(edge[known]) for edge in series.band)
            outline = _points([*xs, *xs[::-1]], [*low, *high[::-1]])
            self._add("polygon", points=outline, fill=colour, fill_opacity=series.opacity)
        breaks = np.flatnonzero(np.diff(np.isnan(series.x).cumsum()[known])) + 1
        for piece in np.split(np.c_[xs, ys], breaks) if series.line else ():
            self._add_line(piece[:, 0], piece[:, 1], colour, *_PENS[series.line])
        if series.marker:
            self._add_markers(series, xs, ys)

    def _add_markers(self, series: Series, xs: Any, ys: Any) -> None:
        colour = self.colour(series)
        if series.marker == "speck":
            # One path is many times quicker to read and to draw than a circle for each.
            path = "".join(map("M{:.1f} {:.1f}h.1".format, xs, ys))
            pen = {"stroke_width": np.clip(self.bottom / 55, 3.5, 7), "stroke_linecap": "round"}
            self._add("path", d=path, stroke=colour, stroke_opacity=0.6, fill="none", **pen)
            return
        fill = "none" if series.marker == "ring" else colour
        for x, y in zip(xs, ys, strict=True):
            place = {"cx": f"{x:.1f}", "cy": f"{y:.1f}", "stroke": colour}
            self._add("circle", r=2 if series.marker == "target" else 3, fill=fill, **place)
            if series.marker == "target":
                self._add("circle", r=5.5, fill="none", stroke_width=1.6, **place)


def _points(xs: Any, ys: Any) -> str:
    return " ".join(map("{:.1f},{:.1f}".format, xs, ys))
