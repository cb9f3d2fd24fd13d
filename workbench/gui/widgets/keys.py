"""Enter and the arrows, which a drawing with the focus takes ahead of the window's shortcuts."""

from collections.abc import Container

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


def claim(event: QEvent, others: Container[int] = ()) -> bool:
    """Whether this is a shortcut's bid for an arrow or one of the `others`, which is refused."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    event.setAccepted(is_plain and (event.key() in ARROWS or event.key() in others))
    return event.isAccepted()
