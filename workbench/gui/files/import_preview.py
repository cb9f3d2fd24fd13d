"""The import preview: a table's first lines, the ways to read them, and the columns that result."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.notices import counted
from workbench.data.reading import Fix, Preview, ReadOptions, TableError
from workbench.gui.errands import Errand
from workbench.gui.files.read_options import OptionsForm
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, label, menu_text
from workbench.gui.widgets.table import PlainTable, Sheet
from workbench.gui.widgets.theme import theme, translucent
from workbench.project.inputs import Loaded, TableInput

Button = QDialogButtonBox.StandardButton
_MOST_NOTES = 3


class ImportPreview(QDialog):
    """Every change reads the whole table again, so what it shows is what Open gives."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        source: TableInput,
        on_loaded: Callable[[Loaded], object],
        warning: str = "",
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Import {source.name}".replace("[*]", "[*][*]"))
        self._session, self._source, self._on_loaded = session, source, on_loaded
        self._errand: Errand | None = None
        self._loaded: Loaded | None = None
        self.form = OptionsForm(self._read)
        self.message, self._fixes = label(wrap=True), QHBoxLayout()
        self.fix_buttons: list[QPushButton] = []
        self.lines, self.columns = PlainTable("The first lines"), PlainTable("Resulting columns")
        self.columns.horizontalHeader().setStretchLastSection(True)
        self._buttons = QDialogButtonBox(Button.Open | Button.Cancel)
        self.open_button = self._buttons.button(Button.Open)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(self._finish)
        self._lay_out(warning)
        self._read(source.options)

    def _lay_out(self, warning: str) -> None:
        card = QFrame()
        card.setProperty("card", True)
        inside = QVBoxLayout(card)
        inside.addWidget(self.message)
        inside.addLayout(self._fixes)
        self._fixes.addStretch()
        tables = QGridLayout()
        for place, (title, table) in enumerate(
            (("The first lines", self.lines), ("The columns that result", self.columns))
        ):
            tables.addWidget(label(title, "heading"), 0, place)
            tables.addWidget(table, 1, place)
            tables.setColumnStretch(place, 4 - place)
        foot = QHBoxLayout()
        foot.addWidget(ElidedLabel(warning, "warning"), 1)
        foot.addWidget(self._buttons)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(card)
        layout.addWidget(self.form)
        layout.addLayout(tables, 1)
        layout.addLayout(foot)
        self.resize(940, 560)

    def _read(self, options: ReadOptions) -> None:
        if self._errand:
            self._errand.cancel()
        self._source = source = replace(self._source, options=options)
        self._loaded, text = None, f"Reading {source.name}"
        self._say(f"{text}…", "muted")

        def look(found: Preview) -> None:
            self.form.show_options(options, found)
            self._show_lines(found)
            self._errand = Errand(self._session, text, source.read, partial(self._show, found))

        self._errand = Errand(self._session, text, lambda _: source.preview(), look)

    def _show(self, found: Preview, outcome: Loaded | InputError) -> None:
        if isinstance(outcome, InputError):
            fixes = outcome.fixes if isinstance(outcome, TableError) else ()
            self._say(str(outcome), "error", fixes)
            self._show_lines(found, str(outcome))
            self.columns.fill(Sheet(rows=[["None, until the table can be read."]]))
            return
        self._loaded, data = outcome, outcome.data
        size = f"{counted(len(data), 'row')} and {counted(len(data.columns), 'column')}."
        if len(found.sheets) > 1 and self._source.options.sheet is None:
            size = f"The workbook has several sheets. Choose one below. This one has {size}"
        self._say(" ".join([size, *data.notes[:_MOST_NOTES]]), "plain")
        self.columns.fill(_column_sheet(data))

    def _say(self, text: str, tone: str, fixes: tuple[Fix, ...] = ()) -> None:
        self.message.setText(text)
        self.message.setProperty("tone", tone)
        self.message.style().polish(self.message)
        self.columns.setEnabled(bool(self._loaded))
        self.open_button.setEnabled(bool(self._loaded))
        self.open_button.setDefault(True)
        for button in self.fix_buttons:
            button.hide()
            button.deleteLater()
        self.fix_buttons = [QPushButton(menu_text(fix.label), autoDefault=False) for fix in fixes]
        for button, fix in zip(self.fix_buttons, fixes, strict=True):
            button.clicked.connect(lambda _=False, fix=fix: self._read(fix.options))
            self._fixes.insertWidget(self._fixes.count() - 1, button)

    def _show_lines(self, found: Preview, problem: str = "") -> None:
        """The header is shaded, and so are the lines that a refusal names."""
        colours = theme().colours
        named = {int(n.replace(",", "")) for n in re.findall(r"\b[Ll]ine (\d[\d,]{0,12})", problem)}
        faulty = [row for row, line in enumerate(found.lines) if line in named]
        shades = {
            row: QColor(colours.selected)
            for row, line in enumerate(found.lines)
            if line == found.options.header
        } | dict.fromkeys(faulty, translucent(colours.error, 0.18))
        numbers = list(map(str, found.lines))
        self.lines.fill(Sheet(rows=found.rows, row_names=numbers, shades=shades))
        if faulty:
            middle = self.lines.ScrollHint.PositionAtCenter
            self.lines.scrollTo(self.lines.model().index(faulty[0], 0), middle)

    def _finish(self, result: int) -> None:
        if self._errand:
            self._errand.cancel()
        if result == QDialog.DialogCode.Accepted and self._loaded:
            self._on_loaded(self._loaded)


def _column_sheet(data: Dataset) -> Sheet:
    rows = [
        [c.name, "numbers" if c.is_number else "text", c.role, f"{int(c.missing.sum()):,}"]
        for c in data.columns
    ]
    return Sheet(["Column", "Type", "Role", "Missing"], rows, first_number=3)
