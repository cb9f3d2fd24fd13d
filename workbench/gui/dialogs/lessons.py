"""The gallery of lessons."""

import math
from functools import partial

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

from workbench.gui.files.projects import Projects
from workbench.gui.widgets.basic import label, tooltip_text
from workbench.gui.widgets.layouts import STRETCH, Dialog, hbox, scrolling, vbox
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import DARK, theme
from workbench.project.lessons import FOLDER, LessonRecipe, lessons, open_lesson

THUMBNAIL_SIZE = QSize(248, 136)
_PADDING, _GAP, _MARGIN = 8, 10, 16
_PITCH = THUMBNAIL_SIZE.width() + _GAP
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
# Across, and down.
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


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
        name = self._recipe.thumbnail_name(dark=theme().colours == DARK)
        self.thumbnail.loadFromData((FOLDER / name).read_bytes())
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() in _STEPS:
            self.stepped.emit(*_STEPS[event.key()])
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
    """A card for each lesson, in as many columns as there is room for."""

    def __init__(self, projects: Projects, parent: QWidget) -> None:
        super().__init__(parent, "Lessons")
        self._projects, self._columns = projects, 0
        self.cards = [LessonCard(recipe) for recipe in lessons()]
        for card, recipe in zip(self.cards, lessons(), strict=True):
            card.clicked.connect(partial(self._start, recipe.id))
            card.stepped.connect(partial(self._step_from, card))
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        self._area = scrolling(vbox(hbox(STRETCH, self._grid, STRETCH, spacing=0), STRETCH))
        self._area.setMinimumWidth(_PITCH + _MARGIN)

        about = "Each lesson is an ordinary project on simulated data, to change and to save."
        foot = hbox((label(about, "muted", wrap=True), 1), self.buttons, margins=(_GAP, 0, _GAP, 0))
        vbox(self._area, foot, on=self, margins=(6, _MARGIN, 6, 12), spacing=_GAP)
        square = math.ceil(math.sqrt(len(self.cards)))
        self._reflow(min(self.room.width(), square * _PITCH + 2 * _MARGIN))
        height = self._grid.sizeHint().height() + self.buttons.sizeHint().height() + 3 * _MARGIN
        self.prefer_size(self._columns * _PITCH + 2 * _MARGIN, height)
        self.cards[0].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reflow(self.width())

    def _reflow(self, width: int) -> None:
        if (columns := max((width - 2 * _MARGIN) // _PITCH, 1)) != self._columns:
            self._columns = columns
            for place, card in enumerate(self.cards):
                self._grid.removeWidget(card)
                self._grid.addWidget(card, *divmod(place, columns))

    def _step_from(self, card: LessonCard, across: int, down: int) -> None:
        if 0 <= (place := self.cards.index(card) + across + down * self._columns) < len(self.cards):
            self.cards[place].setFocus()
            self._area.ensureWidgetVisible(self.cards[place], 0, _GAP)

    def _start(self, id: str) -> None:
        if self._projects.start(*open_lesson(id)):
            self.accept()


def register(shell: Shell, projects: Projects) -> None:
    def show() -> None:
        LessonGallery(projects, shell.window).open()

    shell.action("Lesson/open Welcome", "Less&ons…", show, "Ctrl+L", "lesson")
