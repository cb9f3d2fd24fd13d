"""The import preview: a table's first lines, the ways to read them, and the columns that result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QFrame,
    QPushButton,
    QWidget,
)

from workbench.api.tables import Row, Table
from workbench.data.notices import counted
from workbench.data.progress import Progress
from workbench.data.reading.options import Fix, ReadOptions, TableError
from workbench.data.reading.previewing import Preview
from workbench.gui.files.exporting import offer_export
from workbench.gui.files.read_options import OptionsForm
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Tone, label, menu_text, push_button, set_text
from workbench.gui.widgets.layouts import PADDED, STRETCH, Dialog, card, discard, hbox, vbox
from workbench.gui.widgets.table import TableView
from workbench.gui.widgets.theme import theme, translucent
from workbench.project.inputs import Loaded, TableInput
from workbench.reports.tables import column_table

_MOST_NOTES = 3


class ImportPreview(Dialog):
    """A dialog that reads the whole table again at every change, and so shows what Open gives."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        source: TableInput,
        on_loaded: Callable[[Loaded], object],
        warning: str = "",
    ) -> None:
        verb, accept = ("Reload", "Reload") if source.replaces else ("Import", "Open")
        super().__init__(parent, f"{verb} {source.name}", accept)
        self._session, self._source, self._on_loaded = session, source, on_loaded
        self._loaded: Loaded | None = None
        self.form = OptionsForm(self._read)
        self.message, self._fixes = label(wrap=True), hbox(STRETCH)
        self.fix_buttons: list[QPushButton] = []
        self.lines, self.columns = TableView("The first lines"), TableView("Resulting columns")
        offer_export(session, self.lines, self.columns)
        self.finished.connect(self._finish)
        self._lay_out(warning)
        self._read(source.options)

    def _lay_out(self, warning: str) -> None:
        vbox(self.message, self._fixes, on=(top := card(QFrame())), margins=PADDED)
        lines = vbox(label("The first lines", "heading"), self.lines)
        columns = vbox(label("The columns that result", "heading"), self.columns)
        tables = hbox((lines, 1), (columns, 1), spacing=10)
        foot = hbox((label(warning, "warning", wrap=True), 1), self.buttons)
        vbox(top, self.form, (tables, 1), foot, on=self, margins=(11, 11, 11, 11), spacing=10)
        self.prefer_size(1040, 600)

    def _read(self, options: ReadOptions) -> None:
        self._source = source = replace(self._source, options=options)
        self._loaded, text, tasks = None, f"Reading {source.name}", self._session.tasks
        self._say(f"{text}…", "muted")

        def read(progress: Progress) -> tuple[Loaded, Table]:
            return (loaded := source.read(progress)), column_table(loaded.data)

        def look(found: Preview) -> None:
            self.form.show_options(options, found)
            self._show_lines(found)
            task = tasks.in_thread(read, text, self)
            task.then(lambda read: self._show(found, *read), partial(self._refuse, found))

        tasks.in_thread(lambda _: source.preview(), text, self).then(look)

    def _refuse(self, found: Preview, error: Exception) -> None:
        fixes, line = (error.fixes, error.line) if isinstance(error, TableError) else ((), None)
        self._say(str(error), "error", fixes)
        self._show_lines(found, line)
        self.columns.show_table(Table([""], [Row(["None, until the table can be read."])]))

    def _show(self, found: Preview, loaded: Loaded, columns: Table) -> None:
        self._loaded, data = loaded, loaded.data
        size = f"{counted(len(data), 'row')} and {counted(len(data.columns), 'column')}."
        if len(found.sheets) > 1 and self._source.options.sheet is None:
            size = f"The workbook has several sheets. Choose one below. This one has {size}"
        self._say(" ".join([size, *data.notes[:_MOST_NOTES]]), "plain")
        self.columns.show_table(columns)

    def _say(self, text: str, tone: Tone, fixes: tuple[Fix, ...] = ()) -> None:
        set_text(self.message, text, tone)
        self.columns.setEnabled(bool(self._loaded))
        self.accept_button.setEnabled(bool(self._loaded))
        self.accept_button.setDefault(True)
        discard(*self.fix_buttons)
        self.fix_buttons = [
            push_button(menu_text(f.label), partial(self._read, f.options)) for f in fixes
        ]
        for place, button in enumerate(self.fix_buttons):
            self._fixes.insertWidget(place, button)

    def _show_lines(self, found: Preview, at_fault: int | None = None) -> None:
        """The header is shaded, and so is the line that a refusal names."""
        colours = theme().colours
        faulty = [row for row, line in enumerate(found.lines) if line == at_fault]
        shades = {
            row: QColor(colours.selected)
            for row, line in enumerate(found.lines)
            if line == found.options.header
        } | dict.fromkeys(faulty, translucent(colours.error, 0.18))
        width = max(map(len, found.rows), default=0)
        lines = zip(found.lines, found.rows, strict=True)
        rows = [Row([line, *cells, *[""] * (width - len(cells))]) for line, cells in lines]
        self.lines.show_table(
            Table(["Line", *map(str, range(1, width + 1))], rows, "The first lines")
        )
        self.lines.shade(shades)
        if faulty:
            middle = self.lines.ScrollHint.PositionAtCenter
            self.lines.scrollTo(self.lines.model().index(faulty[0], 0), middle)

    def _finish(self, result: int) -> None:
        self._session.tasks.abandon(self)
        if result == self.DialogCode.Accepted and self._loaded:
            self._on_loaded(self._loaded)
