"""A file that is ready to be written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Exported:
    """Its bytes. `cautions` say what it gives away, and are told before it is written."""

    content: bytes
    cautions: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
