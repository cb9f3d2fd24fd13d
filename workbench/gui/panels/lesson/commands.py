"""The Lesson menu: paging, and the edits that write a lesson."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from workbench.gui.widgets.basic import finish_typing
from workbench.gui.widgets.shell import Shell
from workbench.project import steps
from workbench.project.document import Document, Lesson
from workbench.project.viewer import Viewer

Key = Qt.Key


def step_names(lesson: Lesson) -> list[str]:
    """Such as "2. The prior". A step without a title goes by its first words."""
    names = (step.title or step.words[:30] or "Untitled" for step in lesson.steps)
    return [f"{number}. {' '.join(name.split())}" for number, name in enumerate(names, 1)]


class _ArrowKeys(QObject):
    """A filter that keeps Left and Right from the widget in focus, unless they move its caret."""

    def __init__(self, paging: QAction) -> None:
        super().__init__(paging)
        self._paging = paging
        QApplication.instance().focusChanged.connect(self._follow)  # type: ignore[union-attr]
        self._follow(None, QApplication.focusWidget())

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if event.key() not in (Key.Key_Left, Key.Key_Right) or not self._paging.isEnabled():
            return False
        field = watched if isinstance(watched, QLineEdit) else watched.findChild(QLineEdit)
        if not field or not field.hasFocus():
            return True
        return field.cursorPosition() == (0 if event.key() == Key.Key_Left else len(field.text()))


class LessonCommands(QObject):
    """The actions. Their keys belong to the window, so they work wherever the focus is.

    Attributes:
        added: A new step is waiting for its words.
        was_reset: The keys of the steps that are now as they were written.
    """

    added = Signal()
    was_reset = Signal(list)

    def __init__(self, viewer: Viewer, shell: Shell) -> None:
        super().__init__(shell.window)
        self._viewer, self._editor, self._window = viewer, viewer.editor, shell.window
        go, write = partial(shell.action, "Lesson/go"), partial(shell.action, "Lesson/write")
        self.next = go("&Next step", partial(self._page, 1), "PgDown", "right")
        self.previous = go("&Previous step", partial(self._page, -1), "PgUp", "left")
        self.reset = go("&Reset the step", self._reset)
        self.restart = go("&Start again", self._restart)
        self.add = write("&Add a step", self._add, "Ctrl+Shift+N", "add")
        self.edit = QAction("&Edit the lesson", self, checkable=True)
        shell.add("Lesson/write", self.edit)
        self.update = write("&Update the step from the scene", self._update)
        self.earlier = write("Move the step earlier", partial(self.move, -1))
        self.later = write("Move the step later", partial(self.move, 1))
        self.duplicate = write("&Duplicate the step", self._duplicate)
        self.delete = write("De&lete the step", self._delete)
        self._arrows: _ArrowKeys | None = None
        self._editor.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        """Paging stays on at either end, or else a clicker would move the slider in focus."""
        lesson = self._editor.document.lesson
        reading = self.next, self.previous, self.reset, self.restart
        for each in (*reading, self.edit, self.update, self.duplicate, self.delete):
            each.setEnabled(bool(lesson))
        self.earlier.setEnabled(bool(lesson and lesson.current))
        self.later.setEnabled(bool(lesson and lesson.step is not lesson.steps[-1]))

    def set_presenting(self, is_presenting: bool) -> None:
        """Some clickers send the arrow keys."""
        if self._arrows:
            self._arrows.deleteLater()
        self._arrows = _ArrowKeys(self.next) if is_presenting else None
        keys = {self.next: (Key.Key_PageDown, Key.Key_Right)}
        keys[self.previous] = Key.Key_PageUp, Key.Key_Left
        for each, both in keys.items():
            each.setShortcuts([QKeySequence(key) for key in (both if is_presenting else both[:1])])

    @property
    def _lesson(self) -> Lesson:
        assert self._editor.document.lesson
        return self._editor.document.lesson

    def go_to(self, place: int) -> None:
        if place != self._lesson.current and 0 <= place < len(self._lesson.steps):
            finish_typing(self._window)
            viewer = self._viewer
            viewer.show(steps.turned(self._editor.document, viewer.whole_state, place))

    def _page(self, by: int) -> None:
        self.go_to(self._lesson.current + by)

    def _reset(self) -> None:
        label = "reset of the step" if steps.is_changed(self._editor.document) else ""
        self._viewer.show(steps.as_written(self._lesson, self._lesson.current), label)
        self.was_reset.emit([self._lesson.step.key])

    def _restart(self) -> None:
        label = "reset of the lesson" if steps.has_work(self._editor.document) else ""
        self._viewer.show(steps.restarted(self._editor.document), label)
        self.was_reset.emit([step.key for step in self._lesson.steps])

    def _edit(self, label: str, change: Callable[[Document], Document]) -> bool:
        finish_typing(self._window)
        return self._editor.edit(label, change)

    def _add(self) -> None:
        if self._edit("new step", partial(steps.add_step, view=self._viewer.whole_state)):
            self.edit.setChecked(True)
            self.added.emit()

    def _update(self) -> None:
        self._edit("update of the step", partial(steps.update_step, view=self._viewer.whole_state))
        self._editor.say(f"Step {self._lesson.current + 1} now shows this scene.")

    def move(self, by: int, drag: object = None) -> None:
        self._editor.edit("move of the step", partial(steps.move_step, by=by), drag)

    def _duplicate(self) -> None:
        self._edit("copy of the step", steps.duplicate_step)

    def _delete(self) -> None:
        left = steps.without_step(self._editor.document, self._viewer.whole_state)
        self._viewer.show(left, "deletion of the step")
