"""The Output tab: what plugins print, and their tracebacks."""

from itertools import groupby
from operator import itemgetter

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from workbench.gui.state.output import MOST_LINES
from workbench.gui.state.plugins import Plugins
from workbench.gui.widgets.basic import heading_row, label, push_button
from workbench.gui.widgets.layouts import hbox, holding, vbox
from workbench.gui.widgets.shell import Shell

_PAUSE_MS = 200


def _text_box(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, maximumBlockCount=2 * MOST_LINES, tabChangesFocus=True)
    box.setAccessibleName(name)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    return box


class OutputTab(QWidget):
    """A tab that is offered once a plugin has spoken, and comes forward for a first traceback."""

    def __init__(self, plugins: Plugins, shell: Shell) -> None:
        super().__init__()
        self._plugins, self._log, self._shell = plugins, plugins.output, shell
        self.printed, self.traceback = _text_box("Printed output"), _text_box("Tracebacks")
        self.printed.setPlaceholderText("What a plugin prints appears here.")
        self._source = ""
        self.clear = push_button("Clear", self._log.clear)
        self.retry = push_button("Try again", plugins.reload, "Reload the plugins, and fit again")
        heading = heading_row(label("Traceback", "error"), self.retry)
        self._failure = holding(vbox(heading, (self.traceback, 1), spacing=4))
        printed = vbox(heading_row("Printed", self.clear), (self.printed, 1), spacing=4)
        hbox((self._failure, 3), (holding(printed), 2), on=self, margins=(10, 6, 10, 8), spacing=12)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._show_printed)
        shell.add_tab("Output", self)
        for signal in (self._log.changed, plugins.changed):
            signal.connect(self._follow)
        self._log.raised.connect(self._come_forward)
        self._log.cleared.connect(self._start_afresh)
        self._show_tracebacks()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_printed()

    def _follow(self) -> None:
        """Libraries' warnings are no reason for a tab that only authors need."""
        if not self.isVisible():
            self._shell.offer_tab(self, self._log.has_any and self._plugins.has_third_parties)
        elif not self._pause.isActive():
            self._pause.start()

    def _show_printed(self) -> None:
        dropped, lines = self._log.take()
        shown = [f"… {dropped:,} lines left out"] if dropped else []
        for source, own in groupby(lines, itemgetter(0)):
            if source != self._source:
                shown.append(f"── {source}")
            shown += map(itemgetter(1), own)
            self._source = source
        if shown:
            self.printed.appendPlainText("\n".join(shown))

    def _show_tracebacks(self) -> None:
        texts = [f"── {each.source}\n{each.text}" for each in self._log.tracebacks]
        self.traceback.clear()
        self.traceback.appendPlainText("\n".join(texts).rstrip())
        self._failure.setVisible(bool(texts))
        self._follow()

    def _come_forward(self) -> None:
        """Only for a file that is being edited. The tab may move the panes, so never in a drag."""
        self._show_tracebacks()
        is_first = len(self._log.tracebacks) == 1
        if is_first and self._plugins.files and not QApplication.mouseButtons():
            self._shell.tabs.setCurrentWidget(self)

    def _start_afresh(self) -> None:
        self.printed.clear()
        self._source = ""
        self._show_tracebacks()
