"""The tooltip of the row under the pointer: its thumbnail, its cells and the model's answer."""

from collections.abc import Sequence

from workbench.api.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.canvas.thumbnails import newcomer_at, thumbnail_at, thumbnail_html
from workbench.gui.canvas.tools import GRAB_RADIUS
from workbench.gui.widgets.basic import tooltip_text

_MOST_COLUMNS, _MOST_UNDER_THUMBNAIL = 16, 8


def tooltip_at(scene: Scene, screen: Screen, pixel: Floats) -> str:
    if (new := scene.newcomers) and (row := newcomer_at(scene, screen, pixel)) is not None:
        group = None if new.groups is None else int(new.groups[row])
        return _describe(scene, "A new file", new.data, row, group)
    near = screen.near(scene.scatter.positions, pixel, GRAB_RADIUS)
    if (row := thumbnail_at(scene, screen, pixel)) is None and len(near):
        row = int(near[0])
    if row is None:
        return ""
    group = int(scene.by_row(scene.picture.row_groups, -1)[row]) if scene.picture else None
    return _describe(scene, f"Row {row + 1:,}", scene.scatter.data, row, group)


def _describe(scene: Scene, title: str, data: Dataset, row: int, group: int | None) -> str:
    image = thumbnail_html(data, row)
    most = _MOST_UNDER_THUMBNAIL if image else _MOST_COLUMNS
    axes: Sequence[str] = scene.scatter.view.names if scene.scatter.view else ()
    columns = sorted(
        data.columns, key=lambda c: (c.role in ("feature", "ignored"), c.name not in axes)
    )
    lines = [title]
    for column in columns[:most]:
        text = column.text(row)
        lines.append(f"{column.name}: {text or 'missing'} {column.unit if text else ''}".rstrip())
    if len(columns) > most:
        lines.append(f"and {len(columns) - most} more columns")
    if group is not None:
        lines.append(f"This model says: {scene.name(group)}")
    return image + tooltip_text("\n".join(lines))
