"""The lesson's card: a step to read, or the editor."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from workbench.gui.panels.lesson.commands import LessonCommands, step_names
from workbench.gui.panels.lesson.question import QuestionView
from workbench.gui.panels.lesson.text import Words
from workbench.gui.panels.lesson.writing import LessonForm, fill, line
from workbench.gui.widgets.basic import add_choice, label, push_button, show_texts, tool_button
from workbench.gui.widgets.layouts import STRETCH, card, hbox, holding, vbox
from workbench.gui.widgets.shell import Shell
from workbench.project import steps
from workbench.project.document import Lesson
from workbench.project.viewer import Viewer

# Fields of one line and of several are made to match, and a radio button to show on a dark card.
_STYLE = """
QLineEdit, TextBox { border: 1px solid palette(mid); border-radius: 5px; background: palette(base) }
QLineEdit { padding: 3px 2px }
QLineEdit:focus, TextBox:focus { border-color: palette(highlight) }
QRadioButton { spacing: 0 }
QRadioButton::indicator { width: 12px; height: 12px; border-radius: 7px;
    border: 1px solid palette(placeholder-text) }
QRadioButton::indicator:focus { border-color: palette(text) }
QRadioButton::indicator:checked { background: palette(highlight) }
"""


class LessonCard(QFrame):
    """The card, which is hidden with no lesson, and cannot be edited in presentation mode."""

    def __init__(self, viewer: Viewer, shell: Shell) -> None:
        super().__init__()
        self._editor, self.commands = viewer.editor, LessonCommands(viewer, shell)
        self._is_presenting = self._is_built = False
        self._shown: object = None
        self.toggle = QAction("Lesson", self, checkable=True, checked=True)
        self._editor.opened.connect(self._greet)
        self._editor.changed.connect(self._refresh)
        self.toggle.toggled.connect(self._refresh)
        self.commands.edit.toggled.connect(self._follow_editing)
        self.commands.added.connect(self._await_words)
        self._refresh()

    def _build(self) -> None:
        """Only once there is a lesson, so that launching does not wait for it."""
        self._is_built, commands = True, self.commands
        self.setStyleSheet(_STYLE)
        self.title = label(tone="muted", wrap=True)
        self.title_field = line("Lesson's title", self._rename)
        self.edit = tool_button("drawing", "Edit the lesson", commands.edit.toggle)
        self.done = push_button("Done", commands.edit.toggle, "See the step as its reader does")
        tip = "Hide the lesson. View > Lesson shows it again"
        self.close_button = tool_button("close", tip, self.toggle.toggle)
        self.previous = tool_button("left", "Previous step (Page Up)", commands.previous.trigger)
        self.next = push_button("Next", commands.next.trigger, "Next step (Page Down)")
        self.count, menu = QToolButton(), QMenu(self)
        self.count.setAccessibleName("Go to a step")
        self.count.setMenu(menu)
        self.count.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu.aboutToShow.connect(partial(self._list_steps, menu))
        tip = "You have changed this step. Put it back as it was written"
        self.reset = tool_button("undo", tip, commands.reset.trigger, "Reset")
        self.heading, self.words = label(tone="heading", wrap=True), Words("Lesson")
        self.question, self.form = QuestionView(), LessonForm(self._editor, commands)
        commands.was_reset.connect(self._forget_answers)
        self._editor.opened.connect(self._forget_answers)
        names = (self.title, 1), (self.title_field, 1)
        top = hbox(*names, self.done, self.edit, self.close_button, spacing=2)
        paging = hbox(self.previous, self.count, 4, self.next, STRETCH, self.reset, spacing=0)
        self._page = holding(vbox(paging, self.heading, self.words, self.question, spacing=5))
        vbox(top, self._page, self.form, on=card(self), margins=(8, 5, 6, 8), spacing=3)

    def set_presenting(self, is_presenting: bool) -> None:
        self._is_presenting = is_presenting
        self.commands.set_presenting(is_presenting)
        self._refresh()

    def _greet(self) -> None:
        self.commands.edit.setChecked(False)
        self.toggle.setChecked(True)

    def _follow_editing(self) -> None:
        self.toggle.setChecked(True)
        self._refresh()

    def _await_words(self) -> None:
        self._follow_editing()
        self.form.title.setFocus()

    def _forget_answers(self, keys: list[str] | None = None) -> None:
        self.question.forget(keys)
        self._shown = None
        self._refresh()

    def _rename(self, title: str) -> None:
        self._editor.edit("lesson's title", partial(steps.with_title, title=title), self)

    def _list_steps(self, menu: QMenu) -> None:
        menu.clear()
        if lesson := self._editor.document.lesson:
            for place, name in enumerate(step_names(lesson)):
                add_choice(menu, name, place == lesson.current, partial(self.commands.go_to, place))

    def _refresh(self) -> None:
        document = self._editor.document
        self.toggle.setEnabled(bool(document.lesson))
        if lesson := document.lesson:
            is_editing = self.commands.edit.isChecked() and not self._is_presenting
            # Each move of a drag comes here, and seldom changes the card.
            shown = lesson, is_editing, steps.is_changed(document)
            if (shown, self._is_presenting) != self._shown:
                self._shown = shown, self._is_presenting
                self._display(*shown)
        self.setVisible(bool(lesson) and self.toggle.isChecked())

    def _display(self, lesson: Lesson, is_editing: bool, is_changed: bool) -> None:
        if not self._is_built:
            self._build()
        for part in (self.title_field, self.done, self.form):
            part.setVisible(is_editing)
        self.title.setVisible(not is_editing)
        self._page.setVisible(not is_editing)
        for button in (self.edit, self.close_button):
            button.setVisible(not is_editing and not self._is_presenting)
        if is_editing:
            fill((self.title_field, lesson.title))
            self.form.display(lesson, is_changed)
            return
        self.title.setText(lesson.title)
        self.count.setText(f"{lesson.current + 1} of {len(lesson.steps)}")
        has_more = lesson.current > 0, lesson.current + 1 < len(lesson.steps)
        for arrow, is_enabled in zip((self.previous, self.next), has_more, strict=True):
            # Qt would pass the focus on to the toolbar, where a clicker's Space adds a class.
            if arrow.hasFocus() and not is_enabled:
                self.setFocus()
            arrow.setEnabled(is_enabled)
        self.reset.setVisible(is_changed)
        show_texts((self.heading, lesson.step.title))
        self.words.display(lesson.step.words)
        self.question.display(lesson.step)
