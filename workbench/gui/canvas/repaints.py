"""A queue in which panes take turns to refit and repaint, with the pointer served between them."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer


class RepaintQueue(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Callable[[], None], None] = {}
        self._pause = QTimer(self, singleShot=True, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._pause.timeout.connect(self._next)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def take(self, work: Callable[[], None]) -> None:
        """Call `work` now if nothing was just done, or else once, after those ahead of it."""
        self._waiting[work] = None
        if not self._pause.isActive():
            self._next()

    def forget(self, work: Callable[[], None]) -> None:
        self._waiting.pop(work, None)

    def _next(self) -> None:
        if self._waiting:
            work = next(iter(self._waiting))
            del self._waiting[work]
            self._pause.start()
            work()
