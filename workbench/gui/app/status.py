"""The status bar: notices with their fixes, and progress with Cancel."""

import time
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLabel,
    QProgressBar,
    QSizePolicy,
    QStatusBar,
    QToolButton,
    QWidget,
)

from workbench.data.notices import Remedy, cautions, counted, notices
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import (
    label,
    menu_text,
    push_button,
    set_text,
    tool_button,
)
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import card, scrolling, transient, vbox
from workbench.jobs.task import Task
from workbench.project.editor import Offer

Message = tuple[str, Offer | None]
_SAID_MS = 9000
_MOST_LINES = 5
# Work that ends sooner should not make the bar flicker.
_PROGRESS_AFTER_S = 0.3


class StatusBar(QStatusBar):
    """What was just said, or else a standing notice about plugins or the data, or else a hint."""

    plugins_wanted = Signal()
    rereading_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._said: list[Message] = []
        self._lasting: set[str] = set()
        self._standing: list[Message] = []
        self._hint = ""
        self.setSizeGripEnabled(False)
        self._sign, self.text, self.fix = QLabel(), label(wrap=True), QToolButton()
        self._sign.setPixmap(icon("info").pixmap(15))
        self.fix.setStyleSheet("color: palette(link)")
        self.fix.clicked.connect(lambda: self._apply(self.lines[0]))
        self.all_notices = tool_button("up", "Show every notice", self._list_notices, "Notices")
        self._task, self._bar = label(tone="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self.cancel = tool_button("close", "Stop the work", session.tasks.cancel_all, "Cancel")
        self.setStyleSheet("QToolButton { padding: 0 }")
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.text.installEventFilter(self)
        self.setContentsMargins(6, 0, 4, 0)
        for widget in (self._sign, self.text, self.fix, self.all_notices):
            self.addWidget(widget, widget is self.text)
        for part in (self._task, self._bar, self.cancel):
            self.addPermanentWidget(part)
            part.hide()
        self._fading = QTimer(self, singleShot=True, interval=_SAID_MS)
        self._fading.timeout.connect(self._forget)
        self._watching = QTimer(self, interval=100)
        self._watching.timeout.connect(self._show_progress)
        session.editor.said.connect(self._say)
        session.editor.changed.connect(self._withdraw_offers)
        session.settled.connect(self._gather)
        session.tasks.started.connect(self._watch)
        self._show_notices()

    @property
    def lines(self) -> list[Message]:
        return [*self._said, *self._standing]

    def set_hint(self, hint: str) -> None:
        if hint != self._hint:
            self._hint = hint
            self._show_notices()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._fit_text()
        return False

    def _fit_text(self) -> None:
        """A status bar does not ask its labels how tall they need to be."""
        line = self.fontMetrics().height()
        needed = self.text.heightForWidth(max(self.text.width(), 20 * line))
        self.setFixedHeight(min(max(needed, line + 3), _MOST_LINES * line) + 6)

    def _say(self, text: str, fix: Offer | None, lasting: bool) -> None:
        """An offer stays until the next edit, and anything else for a few seconds."""
        self._said = [(text, fix), *(line for line in self._said if line[1] and line[0] != text)]
        if lasting:
            self._lasting.add(text)
        self._fading.start()
        self._show_notices()

    def _forget(self) -> None:
        self._said = [line for line in self._said if line[1]]
        self._show_notices()

    def _withdraw_offers(self) -> None:
        kept = [line for line in self._said if not line[1] or line[0] in self._lasting]
        if kept != self._said:
            self._said = kept
            self._show_notices()

    def _gather(self) -> None:
        editor, failures = self._session.editor, self._session.plugins.catalog.failures
        manage = "Plugins…", self.plugins_wanted.emit
        self._standing = [(f"Plugin {f.distribution}: {f.error}", manage) for f in failures]
        if (plugins := self._session.plugins).is_complete and editor.document.needs:
            from workbench.project.needs import missing_extensions

            for sentence, need in missing_extensions(editor.document, plugins.catalog).items():
                get = "Open it…" if need.is_file else "Plugins…", partial(plugins.wanted.emit, need)
                self._standing.append((sentence, get))
        data = editor.document.training_data
        for notice in (*cautions(data), *notices(data)):
            fix: Offer | None = None
            if isinstance(remedy := notice.remedy, Remedy):
                fix = remedy.label, partial(editor.edit_data, "notice's fix", remedy.edit)
            elif remedy and editor.dataset.key in editor.inputs:
                fix = f"{remedy.label}…", partial(self.rereading_wanted.emit, remedy)
            self._standing.append((notice.sentence, fix))
        self._show_notices()

    def _apply(self, line: Message) -> None:
        self._said = [each for each in self._said if each is not line]
        self._show_notices()
        if line[1]:
            line[1][1]()

    def _show_notices(self) -> None:
        lines = self.lines
        text, fix = lines[0] if lines else ("", None)
        set_text(self.text, text or self._hint, "plain" if text else "muted")
        self._sign.setVisible(bool(text))
        self.fix.setVisible(bool(fix))
        self.fix.setText(menu_text(fix[0]) if fix else "")
        self.all_notices.setVisible(len(lines) > 1)
        self.all_notices.setText(counted(len(lines), "notice"))
        self._fit_text()

    def _list_notices(self) -> None:
        # A scroll area that is itself the popup swallows Esc and the click outside, for good.
        popup, grid = card(transient(QFrame(self, Qt.WindowType.Popup))), QGridLayout()
        grid.setColumnStretch(0, 1)
        for row, line in enumerate(self.lines):
            grid.addWidget(label(line[0], wrap=True), row, 0)
            if line[1]:
                button = push_button(menu_text(line[1][0]), partial(self._apply_from, popup, line))
                grid.addWidget(button, row, 1)
        vbox(scrolling(grid), on=popup)
        width = min(720, self.width() - 20)
        popup.resize(width, min(grid.totalHeightForWidth(width - 2) + 2, 420))
        popup.move(self.mapToGlobal(QPoint(6, -popup.height())))
        popup.show()

    def _apply_from(self, popup: QWidget, line: Message) -> None:
        popup.close()
        self._apply(line)

    def _watch(self, task: Task[Any]) -> None:
        if task.label and not self._watching.isActive():
            self._watching.start()

    def _show_progress(self) -> None:
        tasks = [task for task in self._session.tasks.running.values() if task.label]
        if not tasks:
            self._watching.stop()
        tasks = [task for task in tasks if time.monotonic() > task.started + _PROGRESS_AFTER_S]
        for part in (self._task, self._bar, self.cancel):
            part.setVisible(bool(tasks))
        if tasks:
            task = tasks[0]
            self._task.setText(task.label + (f" and {len(tasks) - 1} more" if tasks[1:] else ""))
            self._bar.setMaximum(0 if task.progress is None else 100)
            self._bar.setValue(round(100 * (task.progress or 0)))
