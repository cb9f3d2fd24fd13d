"""The report's own figures, as SVG that takes its ink from the page."""

import math
from collections.abc import Sequence
from html import escape

from workbench.data.styles import nth_style
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.rankings import Curve

_PLOT = 280
_LONGEST_NAME = 34


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(text)}</text>'


def _rule(x0: float, y0: float, x1: float, y1: float, style: str = 'class="grid"') -> str:
    return f'<path d="M{x0:.1f} {y0:.1f}L{x1:.1f} {y1:.1f}" {style}/>'


def _svg(left: int, top: int, width: int, height: int, title: str, parts: Sequence[str]) -> str:
    box = f'viewBox="{left} {top} {width} {height}" width="{width}"'
    return f'<svg {box} role="img" aria-label="{escape(title)}">{"".join(parts)}</svg>'


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _ticks(highest: float) -> list[float]:
    """Round shares from 0 to at least `highest`."""
    step = next(s for s in (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2) if highest <= 6 * s)
    return [step * count for count in range(max(1, math.ceil(highest / step - 1e-9)) + 1)]


def error_chart(result: Comparison) -> str:
    """Each model's test error with its interval, and its training error as a ring."""
    rows = [(n, m, m.interval) for n, m in enumerate(result.models) if m.interval]
    ticks = _ticks(max(max(ends[1], model.train_error or 0) for _, model, ends in rows))
    scale, bottom = 440 / ticks[-1], 28 * len(rows)
    parts = []
    for tick in ticks:
        parts.append(_rule(tick * scale, 0, tick * scale, bottom))
        parts.append(_text(tick * scale, bottom + 16, f"{100 * tick:.3g}%"))
    for row, (place, model, (low, high)) in enumerate(rows):
        y, colour = 28 * row + 14, nth_style(place).colour
        pen = f'stroke="{colour}" stroke-width="2"'
        parts.append(_text(-14, y + 4, _short(model.name), "end"))
        parts.append(_rule(low * scale, y, high * scale, y, pen))
        for error, fill in ((model.train_error, "none"), (model.error, colour)):
            if error is not None:
                parts.append(
                    f'<circle cx="{error * scale:.1f}" cy="{y}" r="4" fill="{fill}" {pen}/>'
                )
    margin = 24 + 7 * max(len(_short(model.name)) for _, model, _ in rows)
    return _svg(-margin, -4, margin + 465, bottom + 28, "Errors", parts)


def line_chart(lines: Sequence[tuple[int, str, Curve]], x_label: str, y_label: str) -> str:
    """Shares against shares. Each line comes with its model's place and name."""
    y_ticks = _ticks(max(float(line.y.max()) for _, _, line in lines))
    parts = [
        _text(_PLOT / 2, _PLOT + 36, x_label),
        _text(-_PLOT / 2, -46, y_label, more='transform="rotate(-90)"'),
    ]
    for tick in _ticks(1):
        parts.append(_rule(tick * _PLOT, 0, tick * _PLOT, _PLOT))
        parts.append(_text(tick * _PLOT, _PLOT + 16, f"{tick:.0%}"))
    for tick in y_ticks:
        y = _PLOT * (1 - tick / y_ticks[-1])
        parts += [_rule(0, y, _PLOT, y), _text(-6, y + 4, f"{100 * tick:.3g}%", "end")]
    for row, (place, name, line) in enumerate(lines):
        pen = f'fill="none" stroke="{nth_style(place).colour}" stroke-width="2"'
        xs, ys = line.x * _PLOT, _PLOT * (1 - line.y / y_ticks[-1])
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        y = _PLOT + 58 + 18 * row
        label = _short(name) + ("" if line.area is None else f" ({line.area:.3f})")
        parts += [f'<polyline points="{points}" {pen}/>', _rule(0, y - 4, 16, y - 4, pen)]
        parts.append(_text(22, y, label, "start"))
    return _svg(-60, -10, _PLOT + 84, _PLOT + 62 + 18 * len(lines), y_label, parts)
