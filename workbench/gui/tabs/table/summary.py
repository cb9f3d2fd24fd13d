"""What each column holds, and how many rows each class has."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from workbench.data.dataset import Dataset
from workbench.data.summary import summarise
from workbench.gui.state.session import Session
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.table import PlainTable, Sheet, short_number

_HEADINGS = ["Column", "Role", "Type", "Missing", "Distinct", "Mean", "SD", "Min", "Max"]


class SummaryPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._revision, self._is_busy = "", False
        self.columns, self.classes = PlainTable("Column summaries"), PlainTable("Class counts")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.columns, 5)
        row.addWidget(self.classes, 2)

    def refresh(self) -> None:
        """The figures are greyed until those of the present rows arrive."""
        data = self._session.dataset
        self.setEnabled(data.revision == self._revision)
        if self.isEnabled() or self._is_busy or not self._session.is_settled:
            return
        self._is_busy = True

        def show(sheet: Sheet | Exception) -> None:
            if isinstance(sheet, Exception):
                raise sheet
            self._revision, self._is_busy = data.revision, False
            self.columns.fill(sheet)
            self.classes.fill(_class_sheet(data))
            self.classes.setVisible(bool(data.target))
            if self.isVisible():
                self.refresh()

        self._session.courier.in_background(lambda: _column_sheet(data), show)


def _column_sheet(data: Dataset) -> Sheet:
    rows = []
    for column in data.columns:
        found = summarise(column)
        figures = (found.mean, found.sd, found.min, found.max)
        rows.append(
            [
                column.name,
                column.role,
                "numbers" if column.is_number else "text",
                f"{found.missing:,}",
                f"{found.distinct:,}",
                *("" if figure is None else short_number(figure) for figure in figures),
            ]
        )
    return Sheet(_HEADINGS, rows, first_number=3)


def _class_sheet(data: Dataset) -> Sheet:
    counts = list(zip(data.classes, data.class_counts.tolist(), strict=True))
    if unlabelled := len(data) - sum(count for _, count in counts):
        counts.append(("(no class)", unlabelled))
    rows = [[name, f"{count:,}", f"{count / max(len(data), 1):.1%}"] for name, count in counts]
    return Sheet(["Class", "Rows", "Share"], rows, 1, icons=list(map(style_icon, data.styles)))
