"""The status bar: notices with their fixes, and progress with Cancel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStatusBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.data import edits
from workbench.data.notices import counted, notices
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import ElidedLabel, label, menu_text, tool_button
from workbench.gui.widgets.icons import icon

Fix = tuple[str, Callable[[], object]]
Line = tuple[str, Fix | None]
_SAID_MS = 9000
_PROGRESS_AFTER_MS = 250


class StatusBar(QStatusBar):
    """What was just said comes first. Then come the standing notices about plugins and the data."""

    def __init__(self, session: Session, show_plugins: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._show_plugins = session, show_plugins
        self._said: list[Line] = []
        self._lasting: set[str] = set()
        self._standing: list[Line] = []
        self.setSizeGripEnabled(False)
        self._sign, self.text, self.fix = QLabel(), ElidedLabel(), QToolButton()
        self._sign.setPixmap(icon("info").pixmap(15))
        self.fix.setStyleSheet("color: palette(link)")
        self.fix.clicked.connect(lambda: self._apply(self.lines[0]))
        self.all_notices = tool_button("up", "Show every notice", self._list_notices, "Notices")
        self._task, self._bar = ElidedLabel(tone="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self._task.setMaximumWidth(260)
        self.cancel = tool_button("close", "Stop the work", session.activity.cancel_all, "Cancel")
        self.setFixedHeight(self.cancel.sizeHint().height() + 4)
        self.setContentsMargins(6, 0, 4, 0)
        for widget in (self._sign, self.text, self.fix, self.all_notices):
            self.addWidget(widget)
        for part in (self._task, self._bar, self.cancel):
            self.addPermanentWidget(part)
            part.hide()
        self._fading = QTimer(self, singleShot=True, interval=_SAID_MS)
        self._fading.timeout.connect(self._forget)
        # Work that ends at once should not make the bar flicker.
        self._progress_soon = QTimer(self, singleShot=True, interval=_PROGRESS_AFTER_MS)
        self._progress_soon.timeout.connect(self._show_progress)
        session.said.connect(self._say)
        session.changed.connect(self._withdraw_offers)
        session.settled.connect(self._gather)
        session.activity.changed.connect(self._follow_activity)
        self._show_notices()

    @property
    def lines(self) -> list[Line]:
        return [*self._said, *self._standing]

    def _say(self, text: str, fix: Fix | None, lasting: bool) -> None:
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
        session = self._session
        self._standing = [
            (f"Plugin {failure.distribution}: {failure.error}", ("Plugins…", self._show_plugins))
            for failure in session.catalog.failures
        ]
        for notice in notices(session.training_data):
            use = partial(edits.set_role, name=notice.left_out or "", role="feature")
            fix = "Use it as a feature", partial(session.edit_data, "role change", use)
            self._standing.append((notice.text, fix if notice.left_out else None))
        self._show_notices()

    def _apply(self, line: Line) -> None:
        self._said = [each for each in self._said if each is not line]
        self._show_notices()
        if line[1]:
            line[1][1]()

    def _show_notices(self) -> None:
        lines = self.lines
        text, fix = lines[0] if lines else ("", None)
        self.text.setText(text)
        self._sign.setVisible(bool(text))
        self.fix.setVisible(bool(fix))
        self.fix.setText(menu_text(fix[0]) if fix else "")
        self.all_notices.setVisible(len(lines) > 1)
        self.all_notices.setText(counted(len(lines), "notice"))

    def _list_notices(self) -> None:
        # A scroll area that is itself the popup swallows Esc and the click outside, for good.
        popup, content = QFrame(self, Qt.WindowType.Popup), QWidget()
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.setProperty("card", True)
        grid = QGridLayout(content)
        grid.setColumnStretch(0, 1)
        for row, line in enumerate(self.lines):
            grid.addWidget(label(line[0], wrap=True), row, 0)
            if line[1]:
                button = QPushButton(menu_text(line[1][0]))
                button.clicked.connect(partial(self._apply_from, popup, line))
                grid.addWidget(button, row, 1)
        scroll, frame = QScrollArea(widgetResizable=True), QVBoxLayout(popup)
        scroll.setWidget(content)
        scroll.viewport().setAutoFillBackground(False)
        content.setAutoFillBackground(False)
        frame.setContentsMargins(0, 0, 0, 0)
        frame.addWidget(scroll)
        width = min(720, self.width() - 20)
        popup.resize(width, min(content.heightForWidth(width - 2) + 2, 420))
        popup.move(self.mapToGlobal(QPoint(6, -popup.height())))
        popup.show()

    def _apply_from(self, popup: QWidget, line: Line) -> None:
        popup.close()
        self._apply(line)

    def _follow_activity(self) -> None:
        if self.cancel.isVisible() or not self._session.activity.tasks:
            self._show_progress()
        elif not self._progress_soon.isActive():
            self._progress_soon.start()

    def _show_progress(self) -> None:
        tasks = list(self._session.activity.tasks.values())
        for part in (self._task, self._bar, self.cancel):
            part.setVisible(bool(tasks))
        if tasks:
            task = tasks[0]
            self._task.setText(task.text + (f" and {len(tasks) - 1} more" if tasks[1:] else ""))
            self._bar.setMaximum(0 if task.fraction is None else 100)
            self._bar.setValue(round(100 * (task.fraction or 0)))
