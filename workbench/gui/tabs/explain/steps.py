"""One model's conclusion, and the steps of its calculation under it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QLabel, QScrollArea, QWidget

from workbench.api.tables import Table
from workbench.data.styles import ClassStyle
from workbench.gui.files.exporting import offer_export
from workbench.gui.state.session import Session
from workbench.gui.tabs.explain.flow import Flow
from workbench.gui.widgets.basic import action, prose, set_text, show_texts
from workbench.gui.widgets.icons import style_icon
from workbench.gui.widgets.layouts import STRETCH, card, hbox, scrolling, vbox
from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.table import TableView
from workbench.gui.widgets.theme import theme
from workbench.pictures.calculation import Section

_LEAST_LETTERS, _MOST_LETTERS = 34, 60
_MARGIN = 9


@dataclass(frozen=True)
class Page:
    """All that is shown of one model.

    Attributes:
        heading, reason: The conclusion, and a few words in support.
        note: What is being explained, or why nothing is.
        styles: Gives each group its marker.
        waiting: The title of a section that is still being worked out. Its last is kept, greyed.
        clusters: The names of a clusterer's clusters.
    """

    heading: str
    reason: str = ""
    note: str = ""
    sections: Sequence[Section] = ()
    winner: int | None = None
    styles: Styles | None = None
    waiting: str = ""
    clusters: Sequence[str] = ()

    @property
    def marker(self) -> ClassStyle | None:
        return self.styles(self.winner) if self.styles and self.winner is not None else None

    @property
    def conclusion(self) -> str:
        return f"{self.heading}  ·  {self.reason}" if self.reason else self.heading


class StepView(QWidget):
    """A section. A table that is too wide is continued below, after its first columns again."""

    row_chosen = Signal(int)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._widest, self._room = session, 0, 0
        self.title, self.text = prose("heading"), prose("muted")
        self.section = Section("", "")
        self.tables: list[TableView] = []
        self._layout = vbox(self.title, self.text, STRETCH, on=self, spacing=2)

    def sizeHint(self) -> QSize:
        return QSize(self._widest, 0)

    def forget_width(self) -> None:
        self._widest = 0

    def display(self, section: Section, page: Page, room: int) -> None:
        self.section, metrics = section, self.fontMetrics()
        self.title.setText(section.title)
        set_text(self.text, section.text, "muted" if section.table.rows else "plain")
        shown = self._show_tables(section.table, page, room) if section.table.rows else 0
        for place, view in enumerate(self.tables):
            view.setVisible(place < shown)
        # Large text leaves room for few lines, and an audience wants the figures.
        after = len(self.tables) + 1 if theme().is_enlarged else 1
        if after != self._layout.indexOf(self.text):
            self._layout.removeWidget(self.text)
            self._layout.insertWidget(after, self.text)
        widths = [view.width() for view in self.tables[:shown]]
        if not shown:
            longest = max(map(metrics.horizontalAdvance, section.text.splitlines()), default=0)
            widths.append(min(longest + 4, _MOST_LETTERS * metrics.averageCharWidth()))
        # It only widens, so that the steps hold still while the probe is dragged.
        self._widest = max(self._widest, _LEAST_LETTERS * metrics.averageCharWidth(), *widths)

    def _show_tables(self, table: Table, page: Page, room: int) -> int:
        """Returns how many parts the table took."""
        self._room = room
        header = self._show_part(0, table, page).horizontalHeader()
        if header.length() <= room:
            return 1
        widths = list(map(header.sectionSize, range(len(table.columns))))
        repeated = 2 if table.rows[-1].group is not None or table.holds_text[1:2] == [True] else 1
        parts: list[list[int]] = []
        for column in range(repeated, len(widths)):
            if not parts or sum(widths[each] for each in (*parts[-1], column)) > room:
                parts.append(list(range(repeated)))
            parts[-1].append(column)
        for place, part in enumerate(parts):
            rows = [replace(row, cells=[row.cells[each] for each in part]) for row in table.rows]
            self._show_part(place, Table([table.columns[c] for c in part], rows, table.title), page)
        return max(len(parts), 1)

    def _show_part(self, place: int, table: Table, page: Page) -> TableView:
        view = self.tables[place] if place < len(self.tables) else self._add_table()
        view.setAccessibleName(table.title)
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        has_groups = any(row.group is not None for row in table.rows)
        view.widest_column = self._room // 2  # Only a name from the data can be so long.
        view.show_table(table, page.styles if has_groups else None)
        groups = [row.group for row in table.rows]
        is_result = (
            page.winner is not None
            and groups.count(page.winner) == 1
            and len(set(groups)) == len(groups)
        )
        view.highlight(groups.index(page.winner) if is_result else None)
        names_rows = max(self.section.rows, default=-1) >= 0
        view.setCursor(
            Qt.CursorShape.PointingHandCursor if names_rows else Qt.CursorShape.ArrowCursor
        )
        whole = view.horizontalHeader().length()
        bar = view.horizontalScrollBar().sizeHint().height() if whole > self._room else 0
        view.setFixedSize(min(whole, self._room), view.sizeHint().height() - 3 + bar)
        return view

    def _add_table(self) -> TableView:
        view = TableView("")
        view.heading_letters = 12
        view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        view.setStyleSheet(view.styleSheet() + "QTableView { border: 0 }")
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.chosen.connect(self._choose)
        offer_export(self._session, view)
        self._layout.insertWidget(self._layout.count() - 1, view)
        self.tables.append(view)
        view.ensurePolished()
        return view

    def _choose(self, line: int) -> None:
        if line < len(self.section.rows) and self.section.rows[line] >= 0:
            self.row_chosen.emit(self.section.rows[line])


class PageView(QScrollArea):
    """A `Page`. `row_chosen` tells of a click on a line that names one of the dataset's rows."""

    row_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.page, self._shown_room = session, Page(""), 0
        self.marker, self.heading, self.note = QLabel(), prose("heading"), prose("muted")
        self._flow, self._views = Flow(QSize(20, 10), fills=True), list[StepView]()
        self._top = hbox(hbox(self.marker, (self.heading, 1), spacing=4), (self.note, 1))
        inside = vbox(self._top, self._flow, STRETCH, margins=(_MARGIN, 5, _MARGIN, 5), spacing=4)
        card(scrolling(inside, self))
        # A long word must not widen the page past its frame.
        for text in (self.heading, self.note):
            text.setMinimumWidth(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Explanation")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        copy = action(self, "Copy the explanation", self._copy, QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._room() != self._shown_room:
            self.display(self.page, afresh=True)

    def _room(self) -> int:
        """With or without a scroll bar, so that its coming and going changes no table."""
        return self.width() - 2 * (_MARGIN + 1) - self.verticalScrollBar().sizeHint().width()

    def display(self, page: Page, afresh: bool = False) -> None:
        afresh = afresh or [s.title for s in page.sections] != [s.title for s in self.page.sections]
        self.page, self._shown_room = page, self._room()
        self._show_conclusion(page)
        while len(self._views) < len(page.sections):
            self._views.append(view := StepView(self._session, self._flow))
            view.row_chosen.connect(self.row_chosen)
        for place, view in enumerate(self._views):
            view.setVisible(place < len(page.sections))
            if afresh:
                view.forget_width()
        for view, section in zip(self._views, page.sections, strict=False):
            view.setEnabled(section.title != page.waiting)
            view.display(section, page, self._shown_room)
        self._flow.parts = self._views
        self._flow.arrange()

    def _show_conclusion(self, page: Page) -> None:
        """The note goes beside it if there is room, since height is what the drawer lacks."""
        side, way = self.fontMetrics().height(), QBoxLayout.Direction
        self.marker.setVisible(bool(page.marker))
        if page.marker:
            self.marker.setPixmap(style_icon(page.marker).pixmap(side))
        show_texts((self.heading, page.conclusion), (self.note, page.note))
        width = sum(
            each.fontMetrics().horizontalAdvance(each.text()) for each in (self.heading, self.note)
        )
        fits = width + 3 * side < self._shown_room
        self.heading.setWordWrap(not fits)
        self._top.setDirection(way.LeftToRight if fits else way.TopToBottom)
        self._top.setSpacing(side if fits else 1)

    def _copy(self) -> None:
        page = self.page
        steps = (
            f"{s.title}\n{s.text}\n{s.table}".strip()
            for s in page.sections
            if s.title != page.waiting
        )
        QApplication.clipboard().setText("\n\n".join([f"{page.conclusion}\n{page.note}", *steps]))
