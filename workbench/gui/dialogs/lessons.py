"""The gallery of lessons."""

import math
from functools import partial
from itertools import count

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from workbench.api.extensions.lessons import LessonPack
from workbench.gui.files.projects import Projects
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, label, tooltip_text
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.keys import ARROWS, ENTER
from workbench.gui.widgets.layouts import STRETCH, Dialog, discard, hbox, scrolling, vbox
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import DARK, theme
from workbench.project.lessons import LessonRecipe, lesson_packs, lessons

THUMBNAIL_SIZE = QSize(248, 136)
_PADDING, _GAP, _MARGIN = 8, 10, 16
_PITCH = THUMBNAIL_SIZE.width() + _GAP
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class LessonCard(QAbstractButton):
    """A lesson's picture and title. `stepped` gives the direction of an arrow key."""

    stepped = Signal(int, int)

    def __init__(self, recipe: LessonRecipe) -> None:
        super().__init__()
        self._recipe = recipe
        self.setText(recipe.title)
        self.setAccessibleName(f"Lesson {recipe.number}: {recipe.title}")
        self.setAccessibleDescription(recipe.opening_words)
        self.setToolTip(tooltip_text(recipe.opening_words))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._number = f"{recipe.number}  "
        self._indent = self.fontMetrics().horizontalAdvance(self._number)
        line = QRect(0, 0, THUMBNAIL_SIZE.width() - 2 * _PADDING - self._indent, 0)
        title = self.fontMetrics().boundingRect(line, _WRAPPED, self.text())
        self.setFixedWidth(THUMBNAIL_SIZE.width())
        self.setMinimumHeight(THUMBNAIL_SIZE.height() + title.height() + 2 * _PADDING)
        self.thumbnail = QPixmap()
        theme().changed.connect(self._load_thumbnail)
        self._load_thumbnail()

    def _load_thumbnail(self) -> None:
        """The other theme's picture will do. With neither, it gets the lessons' icon."""
        recipe, is_dark = self._recipe, theme().colours == DARK
        names = (recipe.thumbnail_name(dark=dark) for dark in (is_dark, not is_dark))
        if not any(self.thumbnail.load(str(recipe.path.with_name(name))) for name in names):
            self.thumbnail = QPixmap(THUMBNAIL_SIZE * 2)
            self.thumbnail.fill(QColor(theme().colours.selected))
            with QPainter(self.thumbnail) as painter:
                place = QRect(0, 0, *[THUMBNAIL_SIZE.height() * 2 // 3] * 2)
                place.moveCenter(self.thumbnail.rect().center())
                icon("lesson").paint(painter, place)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        elif event.key() in ARROWS:
            self.stepped.emit(*ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, outline = theme().colours, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        caption = self.rect().adjusted(_PADDING, THUMBNAIL_SIZE.height() + _PADDING, -_PADDING, 0)
        brush, scale = QBrush(self.thumbnail), self.width() / self.thumbnail.width()
        brush.setTransform(brush.transform().scale(scale, scale))
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selected if self.hasFocus() else colours.base))
            painter.drawRoundedRect(outline, 6, 6)
            painter.setClipRect(0, 0, self.width(), THUMBNAIL_SIZE.height())
            painter.setBrush(brush)
            painter.drawRoundedRect(outline, 6, 6)
            painter.setClipping(False)
            is_lit = self.hasFocus() or self.underMouse()
            painter.setPen(QPen(QColor(colours.accent if is_lit else colours.border), 1 + is_lit))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(outline, 6, 6)
            painter.setPen(QColor(colours.muted))
            painter.drawText(caption, _WRAPPED, self._number)
            painter.setPen(QColor(colours.text))
            painter.drawText(caption.adjusted(self._indent, 0, 0, 0), _WRAPPED, self.text())


class LessonGallery(Dialog):
    """A card for each lesson, under its pack's name, in as many columns as there is room for."""

    def __init__(self, session: Session, projects: Projects, parent: QWidget) -> None:
        super().__init__(parent, "Lessons")
        self._plugins, self._projects, self._columns = session.plugins, projects, 0
        self._packs: list[LessonPack] = []
        self.sections: dict[ElidedLabel, list[LessonCard]] = {}
        self._lines: list[list[LessonCard]] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        self._area = scrolling(vbox(hbox(STRETCH, self._grid, STRETCH, spacing=0), STRETCH))
        self._area.setMinimumWidth(_PITCH + _MARGIN)

        about = "Each lesson is an ordinary project, to change and to save."
        foot = hbox((label(about, "muted", wrap=True), 1), self.buttons, margins=(_GAP, 0, _GAP, 0))
        vbox(self._area, foot, on=self, margins=(6, _MARGIN, 6, 12), spacing=_GAP)
        self._plugins.changed.connect(self._fill)
        self._fill()

    @property
    def cards(self) -> list[LessonCard]:
        return [card for cards in self.sections.values() for card in cards]

    def _fill(self) -> None:
        """Packs arrive as their plugins load, perhaps after the gallery has opened."""
        if (packs := lesson_packs(self._plugins.catalog)) == self._packs:
            return
        is_first, self._packs = not self._packs, packs
        discard(*self.sections, *self.cards)
        self.sections = {
            ElidedLabel(pack.name, "heading"): list(map(self._card, lessons(pack.folder)))
            for pack in packs
        }
        for heading, pack in zip(self.sections, packs, strict=True):
            heading.setToolTip(tooltip_text(pack.help or pack.name))
        square, self._columns = math.ceil(math.sqrt(len(self.cards))), 0
        wanted = min(self.room.width(), square * _PITCH + 2 * _MARGIN)
        self._reflow(wanted if is_first else self.width())
        if is_first:
            height = self._grid.sizeHint().height() + self.buttons.sizeHint().height()
            self.prefer_size(self._columns * _PITCH + 2 * _MARGIN, height + 3 * _MARGIN)
        for card in self.cards[:1]:
            card.setFocus()

    def _card(self, recipe: LessonRecipe) -> LessonCard:
        card = LessonCard(recipe)
        card.clicked.connect(partial(self._start, recipe))
        card.stepped.connect(partial(self._step_from, card))
        return card

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reflow(self.width())

    def _reflow(self, width: int) -> None:
        if (columns := max((width - 2 * _MARGIN) // _PITCH, 1)) == self._columns:
            return
        self._columns, self._lines, rows = columns, [], count()
        for heading, cards in self.sections.items():
            self._place(heading, next(rows), 0, min(columns, len(cards)))
            for start in range(0, len(cards), columns):
                self._lines.append(line := cards[start : start + columns])
                row = next(rows)
                for column, card in enumerate(line):
                    self._place(card, row, column)

    def _place(self, widget: QWidget, row: int, column: int, span: int = 1) -> None:
        self._grid.removeWidget(widget)
        self._grid.addWidget(widget, row, column, 1, max(span, 1))
        widget.show()

    def _step_from(self, card: LessonCard, across: int, down: int) -> None:
        row = next(row for row, line in enumerate(self._lines) if card in line)
        if 0 <= row + down < len(self._lines):
            line = self._lines[row + down]
            above = line[min(self._lines[row].index(card), len(line) - 1)]
            if 0 <= (place := self.cards.index(above) + across) < len(self.cards):
                self.cards[place].setFocus()
                # With room for the heading above it.
                room = self.fontMetrics().height() + 2 * _GAP
                self._area.ensureWidgetVisible(self.cards[place], 0, room)

    def _start(self, recipe: LessonRecipe) -> None:
        if self._projects.start_lesson(recipe):
            self.accept()


def register(session: Session, shell: Shell, projects: Projects) -> None:
    def show() -> None:
        LessonGallery(session, projects, shell.window).open()

    shell.action("Lesson/open Welcome", "Less&ons…", show, "Ctrl+L", "lesson")
