"""Exporting a lesson's handout. The window pages through the steps, so any tab can be in it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QListWidget,
    QProgressDialog,
    QWidget,
)

from workbench.api.charts import Chart
from workbench.api.tables import Table
from workbench.gui.app.tab_state import TabState
from workbench.gui.files import exporting
from workbench.gui.files.figures import Figures
from workbench.gui.files.formats import png
from workbench.gui.panels.timeline import TimelineBar
from workbench.gui.state.session import Session
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import finish_typing
from workbench.gui.widgets.layouts import discard
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import LIGHT, theme
from workbench.project import steps
from workbench.project.document import Lesson, LessonStep, Snapshot
from workbench.reports.handout import Asked, HandoutStep, Part, Photo, Shown, handout_html

_LOOK_MS = 30
_CONTROLS = QAbstractButton, QComboBox, QAbstractSlider, QAbstractSpinBox


def _photo(widget: QWidget) -> Photo:
    def paint(painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), widget.size()), QColor(LIGHT.canvas))
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

    return Photo(png(widget.size(), paint), widget.accessibleName(), widget.width())


def _parts(widget: QWidget, with_muted: bool) -> Iterator[Part]:
    """A tab's sentences, tables and charts as they are, and a picture of anything else."""
    content = getattr(widget, "content", None)
    if widget.isHidden() or widget.isWindow() or not widget.width():
        return
    if isinstance(content, Table | Chart):
        yield Shown(content, getattr(widget, "styles", None))
    elif isinstance(widget, QLabel):
        # A lone word names a control, and controls are left out.
        if " " in widget.text() and (with_muted or widget.property("tone") != "muted"):
            yield widget.text()
    elif isinstance(widget, QLineEdit):
        if widget.text():
            yield f"{widget.accessibleName()} = {widget.text()}"
    elif isinstance(widget, QListWidget):
        yield "\n".join(widget.item(row).text() for row in range(widget.count()))
    elif isinstance(widget, QAbstractItemView | QGraphicsView) or content is not None:
        yield _photo(widget)
    elif not isinstance(widget, _CONTROLS):
        children = [each for each in widget.children() if isinstance(each, QWidget)]
        if not children and type(widget).paintEvent is not QWidget.paintEvent:
            yield _photo(widget)
        for child in sorted(children, key=lambda each: (each.y(), each.x())):
            yield from _parts(child, with_muted)


def _asked(step: LessonStep) -> Asked | None:
    if not (question := step.question):
        return None
    answer = "" if question.problem else question.solution
    return Asked(question.text, question.choices or (), answer, question.explanation)


class Handout(QObject):
    """The command. Its `progress` dialog keeps the user from editing while the steps go by."""

    def __init__(
        self, session: Session, shell: Shell, figures: Figures, tab: TabState, timeline: TimelineBar
    ) -> None:
        super().__init__(shell.window)
        self._session, self._shell, self._figures, self._tab = session, shell, figures, tab
        self._timeline = timeline
        self.action = shell.action(
            "Lesson/export", "Export a &handout…", self._save, None, "export"
        )
        session.editor.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.action.setEnabled(bool(self._session.editor.document.lesson))

    def _save(self) -> None:
        finish_typing(window := self._shell.window)
        if lesson := self._session.editor.document.lesson:
            name = f"{lesson.title} handout".strip()
            exporting.save(self._session, window, name, self._start, [("HTML", "html")])

    def _start(self, deliver: exporting.Deliver) -> None:
        editor, viewer = self._session.editor, self._session.viewer
        before, look = Snapshot(editor.document, viewer.whole_state), theme().choice
        history, serial = editor.history, editor.history.serial
        lesson = steps.put_by(before.document, before.view)
        self.progress = progress = QProgressDialog(self._shell.window, autoReset=False)
        progress.setWindowTitle("Export a handout")
        progress.setRange(0, len(lesson.steps))
        progress.setWindowModality(Qt.WindowModality.WindowModal)
        progress.show()
        theme().choose("light")
        work = self._gather(lesson, deliver)

        def advance() -> None:
            # A file that was being read may have arrived meanwhile, and must not be paged away.
            is_untouched = editor.history is history and history.serial == serial
            goes_on = False
            try:
                goes_on = is_untouched and not progress.wasCanceled() and next(work, False)
            finally:
                if goes_on:
                    QTimer.singleShot(_LOOK_MS, self, advance)
                else:
                    discard(progress)
                    theme().choose(look)
                    if is_untouched:
                        viewer.show(before)
                    else:
                        editor.say("The project changed, so the handout was not written.")

        advance()

    def _gather(self, lesson: Lesson, deliver: exporting.Deliver) -> Iterator[bool]:
        """It yields whenever it has to wait."""
        session, pages = self._session, []
        for place, step in enumerate(lesson.steps):
            self.progress.setLabelText(f"Drawing step {place + 1} of {len(lesson.steps)}…")
            self.progress.setValue(place)
            session.viewer.show(steps.as_written(lesson, place))
            while not self._tab.is_restored:
                yield True
            panes = self._draw_panes()
            while not session.is_idle:
                yield True
            live = self._timeline.live
            caption = self._timeline.note.text() if live and live.step is not None else ""
            shown = next(iter(panes), None), caption, *self._read_tab()
            pages.append(HandoutStep(step.title, step.words, _asked(step), *shown))
        deliver(partial(handout_html, lesson.title, pages))

    def _draw_panes(self) -> list[Photo]:
        """The list gets the picture once it is drawn, unless there are no points to draw."""
        session, viewer = self._session, self._session.viewer
        entry = session.editor.document.find_model(viewer.state.enlarged)
        drawn: list[Photo] = []
        about = f"The points of {session.editor.dataset.name}, and each model's regions"
        if viewer.scatter.view and len(viewer.scatter.data):
            self._figures.draw(
                lambda panes: drawn.append(Photo(panes.encode("png"), about, panes.size.width())),
                only=entry.key if entry and entry.shown else None,
            )
        return drawn

    def _read_tab(self) -> tuple[str, list[Part]]:
        """Any tab but the first was chosen for a reason, and so was one that is enlarged."""
        tabs, size = self._shell.tabs, self._session.viewer.state.results
        tab, place = tabs.currentWidget(), tabs.currentIndex()
        if not tab or size == "closed" or (not place and size != "enlarged"):
            return "", []
        # In the tabs of scores, the muted lines tell what to click on.
        return tabs.tabText(place), list(_parts(tab, not isinstance(tab, ResultsTab)))
