"""The one route by which anything is saved to a file or copied to the clipboard."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Concatenate

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from workbench.api.charts import Chart
from workbench.api.diagrams import Cloud, Diagram
from workbench.api.tables import Table
from workbench.data.column import Column
from workbench.data.errors import InputError
from workbench.data.notices import counted
from workbench.data.progress import Progress
from workbench.data.saving import replacing
from workbench.data.writing import save_csv, write_csv
from workbench.gui.files.formats import Graphic, picture_format
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import action, tell
from workbench.gui.widgets.file_dialogs import ask_to_save
from workbench.gui.widgets.theme import LIGHT
from workbench.jobs.errors import attempt
from workbench.reports.csv import as_columns
from workbench.reports.svg import ChartPainter


@dataclass(frozen=True)
class Drawn:
    """A diagram or a cloud, as its view lays it out, and its numbers."""

    title: str
    graphic: Graphic
    table: Table


# A callable is a file's bytes, to be made on a thread.
Content = Table | Chart | Drawn | Graphic | Sequence[Column] | Callable[[], bytes]
# Content that takes work is asked for only once there is somewhere to put it.
Deliver = Callable[Concatenate[Content, ...], None]  # with any notices about it
Maker = Callable[[Deliver], object]

TABLES = [("CSV", "csv"), ("Tab-separated", "tsv")]
PICTURES = [("Picture", "png"), ("Vector drawing", "svg"), ("Document", "pdf")]
ANIMATIONS = [("Animation", "gif")]
_MOST_COPIED_CELLS = 2_000_000
_CHART_SIZE = 560, 400


def offer_export(session: Session, *views: Any) -> None:
    """Give each view, whose `content` is a table or a figure, a menu that copies or saves it."""

    def copy_content(view: Any) -> None:
        if content := _content_of(view):
            copy(session, lambda deliver: deliver(content))

    def save_content(view: Any) -> None:
        if content := _content_of(view):
            kinds = TABLES if isinstance(content, Table) else PICTURES + TABLES
            save(session, view, content.title, lambda deliver: deliver(content), kinds)

    for view in views:
        key = action(view, "Copy", partial(copy_content, view), QKeySequence.StandardKey.Copy)
        key.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action(view, "Save…", partial(save_content, view))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def _content_of(view: Any) -> Table | Chart | Drawn | None:
    content: Table | Chart | Diagram | Cloud | None = view.content
    if not isinstance(content, Diagram | Cloud):
        return content
    graphic = Graphic(view.figure_size(), partial(view.paint_figure, colours=LIGHT))
    return Drawn(content.title, graphic, content.table)


def _simplified(
    content: Content, as_table: bool
) -> Graphic | Sequence[Column] | Callable[[], bytes]:
    if isinstance(content, Drawn):
        content = content.table if as_table else content.graphic
    if isinstance(content, Chart) and not as_table:
        picture = QSvgRenderer(ChartPainter(content, *_CHART_SIZE, paper=True).svg().encode())
        return Graphic(
            picture.defaultSize(), lambda painter: picture.render(painter, picture.viewBoxF())
        )
    content = content.table if isinstance(content, Chart) else content
    return as_columns(content) if isinstance(content, Table) else content


def copy(session: Session, make: Maker) -> None:
    """Rows get a header and tabs, as a spreadsheet wants them."""
    say, clipboard, text = session.editor.say, QApplication.clipboard(), io.StringIO()

    def put(rows: int, notices: Sequence[str]) -> None:
        clipboard.setText(text.getvalue())
        say(" ".join([f"Copied {counted(rows, 'row')}.", *notices]))

    def deliver(given: Content, *notices: str) -> None:
        content = _simplified(given, as_table=False)
        if isinstance(content, Graphic):
            clipboard.setImage(QImage.fromData(content.encode("png")))
            say("The picture is on the clipboard.")
        elif callable(content) or not content:
            say("There is nothing to copy.")
        elif (rows := len(content[0].values)) * len(content) > _MOST_COPIED_CELLS:
            say(f"The clipboard takes {_MOST_COPIED_CELLS:,} cells. Export a file instead.")
        else:
            write = partial(write_csv, content, text, "\t")
            session.tasks.in_thread(write, "Copying").then(lambda _: put(rows, notices))

    make(deliver)


def save(
    session: Session,
    parent: QWidget,
    name: str,
    make: Maker,
    kinds: Sequence[tuple[str, str]] = TABLES,
    own_key: str | None = None,
) -> None:
    """A file that the project was read from is kept, unless it is that of the dataset `own_key`."""
    editor = session.editor
    if not (path := ask_to_save(parent, "Export", name, kinds)):
        return
    kept = {data.key for data in editor.document.datasets} - {own_key}
    inputs = [each.place for key, each in editor.inputs.items() if key in kept]
    inputs += [editor.file.path] if editor.file else []

    def refuse(reason: object) -> None:
        tell(parent.window(), "Cannot export", str(reason))

    def write(content: Callable[[], bytes], _: Progress) -> None:
        encoded = content()
        with replacing(path) as file:
            file.write(encoded)

    def deliver(given: Content, *notices: str) -> None:
        content = _simplified(given, as_table=path.suffix.lower() in (".csv", ".tsv"))
        if isinstance(content, Graphic):
            try:
                content = partial(bytes, content.encode(picture_format(path)))
            except InputError as error:
                refuse(error)
                return
        work = partial(write, content) if callable(content) else partial(save_csv, content, path)
        task = session.tasks.in_thread(work, f"Writing {path.name}")
        task.then(lambda _: editor.say(" ".join([f"Saved {path.name}.", *notices])), refuse)

    if path.exists() and any(
        isinstance(p, Path) and p.exists() and p.samefile(path) for p in inputs
    ):
        refuse(f"“{path.name}” holds data that is open here, and would be lost. Name another file.")
    elif kinds == ANIMATIONS and isinstance(
        why := attempt(picture_format, path, ["gif"]), Exception
    ):
        refuse(why)
    else:
        make(deliver)
