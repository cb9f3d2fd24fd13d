"""A signal that needs no Qt."""

import sys
from collections.abc import Callable
from typing import Any


class Signal:
    """A list of listeners, called in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: dict[Callable[..., object], None] = {}

    def connect(self, listener: Callable[..., object]) -> None:
        """A method of a Qt object stops listening when that object is destroyed."""
        self._listeners[listener] = None
        if destroyed := getattr(getattr(listener, "__self__", None), "destroyed", None):
            destroyed.connect(lambda: self._listeners.pop(listener, None))

    def emit(self, *arguments: Any) -> None:
        """A listener that raises is reported, and the others are still told."""
        for listener in list(self._listeners):
            try:
                listener(*arguments)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)

    def clear(self) -> None:
        self._listeners.clear()
