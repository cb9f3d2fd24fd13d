"""The manual's window: its contents, a search, and the page."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from string import Template
from typing import Any

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QFontDatabase,
    QImage,
    QKeySequence,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QLineEdit,
    QTextBrowser,
    QTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from workbench.gui.widgets.basic import action, tool_button
from workbench.gui.widgets.layouts import PADDED, STRETCH, Dialog, hbox, vbox
from workbench.gui.widgets.theme import theme, translucent
from workbench.reports.manual import Page, folder, search

_STYLE = Template("""
h2, h3 { margin-top: 22px; margin-bottom: 6px; }
img { max-width: 100%; }
p, li { line-height: 125%; }
a { color: $accent; text-decoration: none; }
code, pre { font-family: "$fixed"; }
pre { background: $window; white-space: pre-wrap; }
table { border-collapse: collapse; margin: 8px 0; }
th, td { padding: 4px 8px; border-bottom: 1px solid $border; }
th { color: $muted; text-align: left; }
""")
_MARGIN, _MOST_MATCHES, _MOST_MARKED = 18, 40, 200
_PLACE = Qt.ItemDataRole.UserRole


class PageView(QTextBrowser):
    """A browser of the manual's own pages and pictures, which loads nothing else."""

    def __init__(self, pages: Sequence[Page]) -> None:
        super().__init__(openLinks=False)
        self.pages = {page.name: page for page in pages}
        self.setAccessibleName("Page")
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)
        theme().changed.connect(self._follow_theme)
        self._follow_theme()

    def go_to(self, place: str) -> None:
        """`place` is a page's name, with or without a #heading."""
        self.setSource(QUrl(place), QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        name = QUrl(url).path()
        if name in self.pages:
            # A link to a file of the repository has nowhere to lead.
            html = re.sub(r'<a href="\.\./.*?>(.*?)</a>', r"\1", self.pages[name].html)
            return html.replace("<p><img", '<p style="line-height: 100%"><img')
        if name in {f"images/{each.name}" for each in (folder() / "images").iterdir()}:
            return self._fitted(QImage(folder() / name))
        return ""  # With None, Qt would look for it by itself.

    def _fitted(self, picture: QImage) -> QImage:
        """The document would scale it by dropping pixels, which breaks up its text."""
        ratio = self.devicePixelRatio()
        width = min(self.width() - 3 * _MARGIN, picture.width())
        smoothly = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(round(width * ratio), smoothly)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _follow(self, url: QUrl) -> None:
        if url.scheme() == "https":
            QDesktopServices.openUrl(url)
        elif (name := url.path() or self.source().path()) in self.pages:
            self.go_to(f"{name}#{url.fragment()}" if url.hasFragment() else name)

    def _follow_theme(self) -> None:
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        style = _STYLE.substitute(asdict(theme().colours), fixed=fixed)
        self.document().setDefaultStyleSheet(style)
        place = self.verticalScrollBar().value()
        self.reload()
        self.verticalScrollBar().setValue(place)

    def mark(self, words: Sequence[str]) -> None:
        """Highlight the words wherever the page has them."""
        marks: list[QTextEdit.ExtraSelection] = []
        for word in words:
            cursor = self.document().find(word)
            while not cursor.isNull() and len(marks) < _MOST_MARKED:
                end = cursor.selectionEnd()
                cursor.setPosition(cursor.selectionStart())
                cursor.select(QTextCursor.SelectionType.WordUnderCursor)
                mark: Any = QTextEdit.ExtraSelection()
                mark.cursor = cursor
                mark.format.setBackground(translucent("#f5c518", 0.4))
                marks.append(mark)
                cursor = self.document().find(word, end)
        self.setExtraSelections(marks)


class Manual(Dialog):
    """A dialog that stays open beside the window, so that one can read and try."""

    def __init__(self, parent: QWidget, pages: Sequence[Page]) -> None:
        super().__init__(parent, "Manual")
        self._pages, self.view = pages, PageView(pages)
        self.field = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.field.setAccessibleName("Search the manual")
        self.field.textChanged.connect(self._list)
        self.field.returnPressed.connect(self._open_first)
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setWordWrap(True)
        self.contents.setIndentation(14)
        self.contents.setAccessibleName("Contents")
        self.contents.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.contents.currentItemChanged.connect(self._open)
        self.contents.itemClicked.connect(self._open)
        back = tool_button("left", "Back", self.view.backward)
        forward = tool_button("right", "Forward", self.view.forward)
        self.view.backwardAvailable.connect(back.setEnabled)
        self.view.forwardAvailable.connect(forward.setEnabled)
        self.view.sourceChanged.connect(self._follow_page)
        action(self, "Search", self.field.setFocus, QKeySequence.StandardKey.Find)
        line = self.fontMetrics().height()
        self.contents.setFixedWidth(17 * line)
        foot = hbox(back, forward, STRETCH, self.buttons)
        sides = vbox(self.field, self.contents), (vbox(self.view, foot), 1)
        hbox(*sides, on=self, margins=PADDED, spacing=9)
        self.prefer_size(70 * line, 46 * line)
        self._list("")

    def _list(self, query: str) -> None:
        with QSignalBlocker(self.contents):
            self.contents.clear()
        self.contents.setRootIsDecorated(not query.strip())
        if not query.strip():
            for page in self._pages:
                item = self._item(self.contents, page.title, page.name)
                for section in (each for each in page.sections if each.level == 2):
                    self._item(item, section.heading, f"{page.name}#{section.anchor}")
        elif found := search(self._pages, query)[:_MOST_MATCHES]:
            for each in found:
                title = self.view.pages[each.page].title
                path = title if each.level == 1 else f"{title} › {each.heading}"
                self._item(self.contents, path, f"{each.page}#{each.anchor}")
        else:
            self._item(self.contents, "Nothing matches.", "").setDisabled(True)
        self._follow_page(self.view.source())

    def _open_first(self) -> None:
        if first := self.contents.topLevelItem(0):
            self.contents.setCurrentItem(first)
            self.contents.setFocus()

    def _open(self, item: QTreeWidgetItem | None) -> None:
        if item and (place := item.data(0, _PLACE)):
            self.view.go_to(place)
            item.setExpanded(True)

    def _follow_page(self, url: QUrl) -> None:
        self.view.mark(words := self.field.text().split())
        current, name = self.contents.currentItem(), url.path()
        if words or (current and current.data(0, _PLACE).partition("#")[0] == name):
            return
        for place, page in enumerate(self._pages):
            if item := self.contents.topLevelItem(place):
                item.setExpanded(page.name == name)
                if page.name == name:
                    with QSignalBlocker(self.contents):
                        self.contents.setCurrentItem(item)

    def _item(
        self, parent: QTreeWidget | QTreeWidgetItem, text: str, place: str
    ) -> QTreeWidgetItem:
        """A tree wraps its text only in rows that are made tall enough."""
        item, room = QTreeWidgetItem(parent, [text]), QRect(0, 0, self.contents.width() - 56, 0)
        height = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
        item.setSizeHint(0, QSize(room.width(), height + 6))
        item.setData(0, _PLACE, place)
        return item
