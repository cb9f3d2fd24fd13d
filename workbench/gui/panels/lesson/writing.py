"""The lesson's editor. Every key that is typed is an edit, so there is nothing to apply."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from workbench.gui.panels.lesson.commands import LessonCommands, step_names
from workbench.gui.panels.lesson.text import TextBox
from workbench.gui.widgets.basic import ComboBox, label, set_text, tool_button
from workbench.gui.widgets.layouts import STRETCH, hbox, holding, vbox
from workbench.gui.widgets.lists import Entry, KeyedList
from workbench.project import steps
from workbench.project.document import Lesson
from workbench.project.editor import Editor
from workbench.project.questions import Question

_KINDS: list[tuple[str, object]] = [
    ("No question", "none"),
    ("Ask for a number", "number"),
    ("Ask for a choice", "choice"),
]
_MOST_ROWS = 5


def line(name: str, on_typed: Callable[[str], object]) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setAccessibleName(name)
    field.textEdited.connect(on_typed)
    return field


def fill(*pairs: tuple[QLineEdit | TextBox, str]) -> None:
    """A field that is up to date is left alone, and so keeps its caret."""
    for field, text in pairs:
        if field.text() != text:
            field.setText(text)
            if isinstance(field, QLineEdit):
                field.home(False)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


class QuestionForm(QWidget):
    """A question's editor. `on_change` gets the question, and the name of the part typed into."""

    def __init__(self, on_change: Callable[[Question | None, str | None], object]) -> None:
        super().__init__()
        self._on_change, self._question = on_change, Question()
        self.kind, self.right = ComboBox("Kind of question"), ComboBox("Right choice")
        self.kind.activated.connect(self._choose_kind)
        self.right.setPlaceholderText("The right choice")
        self.right.activated.connect(lambda: self._set("answer", self.right.currentData()))
        self.text = TextBox("Question", "Question", 1, partial(self._set, "text"))
        self.choices = TextBox("Choices", "Choices, one to a line", 2, self._list)
        self.answer = line("Answer", partial(self._set, "answer"))
        self.tolerance = line("Tolerance", partial(self._set, "tolerance"))
        explain = partial(self._set, "explanation")
        self.explanation = TextBox("Explanation", "Explanation, if any", 1, explain)
        self.note = label(wrap=True)
        self._numbers = holding(hbox(self.answer, label("±"), self.tolerance, spacing=4))
        parts = self.text, self._numbers, self.choices, self.right, self.note, self.explanation
        self._body = holding(vbox(*parts, spacing=4))
        vbox(self.kind, self._body, on=self, spacing=4)

    def display(self, question: Question | None) -> None:
        self._question = shown = question or Question()
        kind = "none" if not question else "number" if shown.choices is None else "choice"
        self.kind.offer(_KINDS, kind)
        self._body.setVisible(bool(question))
        self._numbers.setVisible(kind == "number")
        for each in (self.choices, self.right):
            each.setVisible(kind == "choice")
        fill((self.text, shown.text), (self.explanation, shown.explanation))
        fill((self.answer, shown.answer), (self.tolerance, shown.tolerance))
        if _listed(self.choices.text()) != (choices := shown.choices or ()):
            self.choices.setText("\n".join(choices))
        self.right.offer([(f"Right: {each}", each) for each in choices], shown.answer)
        if shown.problem or choices:
            set_text(self.note, shown.problem, "warning")
        else:
            low, high = (f"{n:.10g}{'%' if '%' in shown.answer else ''}" for n in shown.limits)
            accepted = f"only {low}" if low == high else f"{low} to {high}"
            set_text(self.note, f"It accepts {accepted}.", "muted")
        self.note.setVisible(bool(self.note.text()))

    def _choose_kind(self) -> None:
        kind, old = self.kind.currentData(), self._question
        choices = (old.choices or ()) if kind == "choice" else None
        self._on_change(None if kind == "none" else replace(old, choices=choices), None)

    def _set(self, part: str, value: Any) -> None:
        self._on_change(replace(self._question, **{part: value}), part)

    def _list(self, text: str) -> None:
        """The right choice stays right while it is reworded."""
        old, new, answer = self._question.choices or (), _listed(text), self._question.answer
        if answer in old and answer not in new and len(old) == len(new):
            answer = new[old.index(answer)]
        self._on_change(replace(self._question, choices=new, answer=answer), "choices")


class LessonForm(QWidget):
    """The list of steps, above the current one's words and question."""

    def __init__(self, editor: Editor, commands: LessonCommands) -> None:
        super().__init__()
        self._editor, self._commands = editor, commands
        self.steps = KeyedList("Steps", _MOST_ROWS, Qt.ItemFlag.NoItemFlags)
        self.steps.setWordWrap(True)
        self.steps.currentRowChanged.connect(commands.go_to)
        self.steps.dragged.connect(self._drag)
        tip = "Add a step after this one, with the scene that is on screen"
        self.add = tool_button("add", tip, commands.add.trigger, "Add step")
        tip = "Update this step with the scene that is on screen"
        self.update_scene = tool_button("reload", tip, commands.update.trigger, "Update")
        self.menu = QMenu(self)
        self.menu.addActions([commands.earlier, commands.later, commands.duplicate])
        self.menu.addActions([commands.reset, commands.delete])
        more = tool_button("more", "Move, duplicate, reset or delete this step", self.menu)
        self.title = line("Step's title", partial(self._set, "title"))
        hint = "Step's words, with **bold** and *italic*"
        self.words = TextBox("Step's words", hint, 3, partial(self._set, "words"))
        self.question = QuestionForm(self._set_question)
        buttons = hbox(self.add, self.update_scene, STRETCH, more, spacing=0)
        parts = self.steps, buttons, self.title, self.words, self.question
        vbox(*parts, on=self, spacing=4)

    def display(self, lesson: Lesson, is_changed: bool) -> None:
        self._lesson, step = lesson, lesson.step
        names = zip(lesson.steps, step_names(lesson), strict=True)
        self.steps.fill([Entry(each.key, name) for each, name in names], step.key)
        # A sentence would make the card taller, and move a slider that is being dragged.
        self.update_scene.setText("Update •" if is_changed else "Update")
        fill((self.title, step.title), (self.words, step.words))
        self.question.display(step.question)

    def _drag(self, _: str, row: int, drag: object) -> None:
        self._commands.move(row - self._lesson.current, drag)

    def _set(self, field: str, value: str) -> None:
        self._edit(f"step's {field}", field, **{field: value})

    def _set_question(self, question: Question | None, part: str | None) -> None:
        self._edit("question", part, question=question)

    def _edit(self, label: str, typed_into: str | None, **changes: Any) -> None:
        gesture = typed_into and (self._lesson.step.key, typed_into)
        self._editor.edit(label, partial(steps.with_step, **changes), gesture)
