"""Cards: a question or news. On an empty canvas: other ways to begin."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy, QWidget

from workbench.gui.widgets.basic import (
    label,
    menu_text,
    push_button,
    show_texts,
    tool_button,
    tooltip_text,
)
from workbench.gui.widgets.layouts import STRETCH, card, discard, hbox, vbox
from workbench.project.changes import set_class
from workbench.project.editor import Editor

if TYPE_CHECKING:
    from workbench.gui.files.reloading import Reloader

_INVITATION = "Click to add a point. Press 2 and click again for a second class."
_MOST_ANSWERS = 3


class ClassQuestion(QFrame):
    """The question of which column is the class, for as long as that is in doubt."""

    answered = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._shown: tuple[str, ...] = ()
        self.answers: list[QPushButton] = []
        self.others = QPushButton("Other")
        self.others.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._list_others, menu))
        self.none = push_button(
            "None", partial(self._answer, None), "The table has no class column"
        )
        self._row = hbox()
        question = label("Which column is the class?", "heading")
        self._whole = hbox(
            question,
            self._row,
            self.others,
            self.none,
            STRETCH,
            on=card(self),
            margins=(10, 4, 4, 4),
        )
        # A long name is cut off here, and never widens the window.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        editor.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        candidates = self._editor.dataset.class_candidates
        if candidates == self._shown:
            return
        self._shown = candidates
        discard(*self.answers)
        self.answers = [self._button(name) for name in candidates[:_MOST_ANSWERS]]
        for button in self.answers:
            self._row.addWidget(button)
        if self.answers:
            self.answers[0].setDefault(True)
        self.others.setVisible(len(candidates) > _MOST_ANSWERS)
        self.setVisible(bool(candidates))
        self._fit_names()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_names()

    def _fit_names(self) -> None:
        """Short names stay whole, and long ones share the room that those leave."""
        metrics, names = self.fontMetrics(), [" ".join(name.split()) for name in self._shown]
        pairs = list(zip(names, self.answers, strict=False))
        for name, button in pairs:
            button.setText(menu_text(name))
            button.show()
        self._row.invalidate()
        self._whole.invalidate()
        room = self.contentsRect().width() - self._whole.sizeHint().width()
        room += sum(metrics.horizontalAdvance(name) for name, _ in pairs)
        pairs.sort(key=lambda pair: metrics.horizontalAdvance(pair[0]))
        for done, (name, button) in enumerate(pairs):
            share = room // (len(pairs) - done)
            if metrics.horizontalAdvance(name) > share:
                name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, share)
            button.setText(menu_text(name))
            room -= metrics.horizontalAdvance(name)

    def _button(self, name: str) -> QPushButton:
        tip = f"{name}\nThe likeliest, which is shown meanwhile" if name == self._shown[0] else name
        return push_button("", partial(self._answer, name), tooltip_text(tip))

    def _list_others(self, menu: QMenu) -> None:
        menu.clear()
        for name in self._shown[_MOST_ANSWERS:]:
            menu.addAction(menu_text(name), partial(self._answer, name))

    def _answer(self, name: str | None) -> None:
        self._editor.edit("choice of class", partial(set_class, name=name))
        self.answered.emit()


class ReloadBanner(QFrame):
    """The news that a table's file has changed, and then of how its columns and classes did."""

    def __init__(self, reloader: "Reloader") -> None:
        super().__init__()
        self._reloader = reloader
        self.title, self.text = label(tone="heading", wrap=True), label(wrap=True)
        tip = "Read the file again, keeping roles, names, derived features, models and costs"
        self.reload_button = push_button("Reload", reloader.reload_changed, tip)
        self.close_button = tool_button("close", "Hide this message", reloader.dismiss)
        row = hbox((self.title, 1), self.reload_button, self.close_button, spacing=10)
        vbox(row, self.text, on=card(self), margins=(10, 4, 4, 4), spacing=0)
        self.text.setContentsMargins(0, 0, 6, 3)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        reloader.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        changed, outcome = self._reloader.changed_links.values(), self._reloader.outcome
        title, *rest = [link.change_sentence for link in changed] or outcome or [""]
        show_texts((self.title, title), (self.text, " ".join(rest)))
        self.reload_button.setVisible(bool(changed))
        self.reload_button.setDefault(True)
        self.setVisible(bool(title))


class Welcome(QWidget):
    """An invitation and a row of buttons on `canvas`, until there is a point to look at."""

    def __init__(self, editor: Editor, canvas: QWidget, offers: Sequence[QAction]) -> None:
        super().__init__(canvas)
        self._editor, self._canvas = editor, canvas
        self.invitation = label(_INVITATION, "muted")
        self.invitation.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.invitation.setParent(canvas)
        row = hbox(on=self)
        for offer in offers:
            button = QPushButton(offer.icon(), offer.iconText())
            if offer.menu():
                button.setMenu(offer.menu())  # type: ignore[arg-type]
            else:
                button.clicked.connect(offer.trigger)
            row.addWidget(button)
        canvas.installEventFilter(self)
        editor.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.ChildAdded):
            QTimer.singleShot(0, self, self._refresh)
        return False

    def _refresh(self) -> None:
        is_empty, canvas = not len(self._editor.dataset), self._canvas.rect()
        for part, top in (
            (self.invitation, canvas.center().y() - 30),
            (self, canvas.height() - 90),
        ):
            part.setVisible(is_empty)
            if is_empty:
                part.adjustSize()
                part.move((canvas.width() - part.width()) // 2 + 20, top)
                part.raise_()
