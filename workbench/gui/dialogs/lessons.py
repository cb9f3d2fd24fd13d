"""The gallery of lessons."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QLayout,
    QWidget,
)

from workbench.gui.files.projects import Projects
from workbench.gui.widgets.basic import label, tooltip_text
from workbench.gui.widgets.layouts import Dialog, hbox, vbox
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import DARK, theme
from workbench.project.lessons import FOLDER, LessonRecipe, lessons, open_lesson

THUMBNAIL_SIZE = QSize(248, 136)
_COLUMNS = 4
_PADDING = 8
_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: -_COLUMNS,
    Qt.Key.Key_Down: _COLUMNS,
}


class LessonCard(QAbstractButton):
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
        self.setFixedSize(THUMBNAIL_SIZE + QSize(0, self.fontMetrics().height() + 2 * _PADDING))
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
            event.ignore()  # The gallery knows which card lies that way.
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, outline = theme().colours, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        caption = outline.adjusted(_PADDING, THUMBNAIL_SIZE.height() - 1, -_PADDING, 0)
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
            self._paint_caption(painter, caption)

    def _paint_caption(self, painter: QPainter, place: QRectF) -> None:
        colours, metrics, number = theme().colours, self.fontMetrics(), f"{self._recipe.number}  "
        painter.setPen(QColor(colours.muted))
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, number)
        place = place.adjusted(metrics.horizontalAdvance(number), 0, 0, 0)
        title = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, int(place.width()))
        painter.setPen(QColor(colours.text))
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, title)


class LessonGallery(Dialog):
    def __init__(self, projects: Projects, parent: QWidget) -> None:
        super().__init__(parent, "Lessons")
        self._projects = projects
        self.cards = [LessonCard(recipe) for recipe in lessons()]
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, (card, recipe) in enumerate(zip(self.cards, lessons(), strict=True)):
            card.clicked.connect(partial(self._start, recipe.id))
            grid.addWidget(card, *divmod(place, _COLUMNS))

        about = "Each lesson is an ordinary project on simulated data, to change and to save."
        foot = hbox((label(about, "muted"), 1), self.buttons)
        layout = vbox(grid, foot, on=self, margins=(16, 16, 16, 12), spacing=10)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.cards[0].setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() in _STEPS and isinstance(focused, LessonCard):
            place = self.cards.index(focused) + _STEPS[event.key()]
            if 0 <= place < len(self.cards):
                self.cards[place].setFocus()
        else:
            super().keyPressEvent(event)

    def _start(self, id: str) -> None:
        if self._projects.start(*open_lesson(id)):
            self.accept()


def register(shell: Shell, projects: Projects) -> None:
    def show() -> None:
        LessonGallery(projects, shell.window).open()

    shell.action("Lesson/open Welcome", "Less&ons…", show, "Ctrl+L", "lesson")
