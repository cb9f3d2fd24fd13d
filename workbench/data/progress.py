"""How long work tells of its progress, and learns that it is cancelled."""

from collections.abc import Callable

# It is called with the share done so far, or 0 if there is no telling, and raises to cancel.
Progress = Callable[[float], None]


def no_progress(share: float) -> None:
    """The progress of callers that show none."""
