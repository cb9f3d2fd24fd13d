"""A lesson as one HTML file that needs no other file, network or script."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workbench.api.charts import Chart
from workbench.api.tables import Table
from workbench.data.styles import ClassStyle
from workbench.reports.html import page_html
from workbench.reports.markdown import markdown_html

_MOST_ROWS = 30


@dataclass(frozen=True)
class Photo:
    """A PNG, what it shows, and its width on the page in pixels."""

    png: bytes
    about: str
    width: int

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{b64encode(self.png).decode()}"


@dataclass(frozen=True)
class Shown:
    """A chart, or a table with the styles of its rows' groups."""

    content: Table | Chart
    styles: Callable[[int], ClassStyle] | None = None

    @property
    def colours(self) -> Callable[[int], str] | None:
        styles = self.styles
        return (lambda group: styles(group).colour) if styles else None


Part = str | Shown | Photo


@dataclass(frozen=True)
class Asked:
    text: str
    choices: Sequence[str]
    answer: str
    explanation: str


@dataclass(frozen=True)
class HandoutStep:
    """`parts` are those of the results tab that is named `tab`."""

    title: str
    words: str
    question: Asked | None
    panes: Photo | None
    caption: str
    tab: str
    parts: Sequence[Part]


def handout_html(title: str, steps: Sequence[HandoutStep]) -> bytes:
    return page_html("handout", title, steps=steps, markdown=markdown_html, most_rows=_MOST_ROWS)
