"""Boxes that are as tall as their text: one that shows Markdown, and one to type it in."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from workbench.reports.markdown import markdown_html

_STYLE = """
p, ul, ol, pre, h4, blockquote { margin-top: 0; margin-bottom: 6px }
ul, ol { margin-left: 20px; -qt-list-indent: 0 } blockquote { margin-left: 12px; margin-right: 0 }
pre { white-space: pre-wrap } th, td { padding: 1px 8px 1px 0 } th { text-align: left }
table { margin-bottom: 6px }
"""


class _FittedText(QTextEdit):
    """A box as tall as its text, which leaves scrolling to the sidebar."""

    def __init__(self, name: str, fewest_lines: int) -> None:
        super().__init__(tabChangesFocus=True, acceptRichText=False)
        self._fewest_lines = fewest_lines
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        document = self.document()
        least = self._fewest_lines * self.fontMetrics().height() + 2 * document.documentMargin()
        self.setFixedHeight(math.ceil(max(document.size().height(), least)) + 2 * self.frameWidth())


class Words(_FittedText):
    """Markdown, as its reader sees it. With none it takes no room."""

    def __init__(self, name: str) -> None:
        super().__init__(name, 0)
        self._shown = ""
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("QTextEdit { border: 0; background: transparent }")
        self.document().setDocumentMargin(0)
        self.document().setDefaultStyleSheet(_STYLE)

    def display(self, markdown: str) -> None:
        if markdown != self._shown:
            self._shown = markdown
            self.setHtml(markdown_html(markdown))
        self.setVisible(bool(markdown.strip()))


class TextBox(_FittedText):
    """A box to type in. `on_typed` hears of each change that the user makes."""

    def __init__(self, name: str, hint: str, lines: int, on_typed: Callable[[str], object]) -> None:
        super().__init__(name, lines)
        self.setPlaceholderText(hint)
        self.textChanged.connect(lambda: on_typed(self.text()))

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        with QSignalBlocker(self):
            self.setPlainText(text)
