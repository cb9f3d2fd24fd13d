"""A step's question, as its reader answers it."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QRadioButton, QWidget

from workbench.gui.panels.lesson.text import Words
from workbench.gui.widgets.basic import Tone, label, push_button, set_text
from workbench.gui.widgets.layouts import STRETCH, discard, hbox, vbox
from workbench.project.document import LessonStep
from workbench.project.questions import Question


@dataclass
class _Attempt:
    question: Question
    given: str = ""
    is_checked: bool = False
    is_revealed: bool = False


class _Choice(QWidget):
    """A radio button whose text wraps."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.button = QRadioButton()
        self.button.setAccessibleName(text)
        self.words = label(text, wrap=True)
        self.words.installEventFilter(self)
        hbox(self.button, (self.words, 1), on=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self.button.click()
        return False


class QuestionView(QWidget):
    """A question to answer. Each step's attempt is kept for as long as its question stands."""

    def __init__(self) -> None:
        super().__init__()
        self._attempts: dict[str, _Attempt] = {}
        self._attempt = _Attempt(Question())
        self.text, self.explanation = Words("Question"), Words("Explanation")
        self.number = QLineEdit(placeholderText="Your answer")
        self.number.setAccessibleName("Your answer")
        self.number.textEdited.connect(self._give)
        self.number.returnPressed.connect(self._check)
        self.choices: list[_Choice] = []
        self._group, self._column = QButtonGroup(self), vbox(spacing=3)
        self._group.buttonClicked.connect(lambda button: self._give(button.accessibleName()))
        self.check = push_button("Check", self._check)
        self.reveal = push_button("Show the answer", self._reveal)
        self.verdict = label(wrap=True)
        rule = QFrame(frameShape=QFrame.Shape.HLine)
        rule.setStyleSheet("color: palette(mid)")
        answer = hbox((self.number, 1), self.check, STRETCH)
        outcome = self.verdict, hbox(self.reveal, STRETCH), self.explanation
        vbox(rule, self.text, self._column, answer, *outcome, on=self, spacing=5)

    def forget(self, keys: list[str] | None = None) -> None:
        """The attempts at these steps, or at all."""
        for key in list(self._attempts) if keys is None else keys:
            self._attempts.pop(key, None)

    def display(self, step: LessonStep) -> None:
        self.setVisible(bool(question := step.question))
        if not question:
            return
        if step.key not in self._attempts or self._attempts[step.key].question != question:
            self._attempts[step.key] = _Attempt(question)
        if (attempt := self._attempts[step.key]) is not self._attempt:
            self._attempt = attempt
            self._ask()

    def _ask(self) -> None:
        question, given = self._attempt.question, self._attempt.given
        self.text.display(question.text)
        self.number.setText(given)
        self.number.setVisible(question.choices is None)
        discard(*self.choices)
        self.choices = [_Choice(text) for text in question.choices or ()]
        for each in self.choices:
            self._column.addWidget(each)
            self.setTabOrder(self.check.previousInFocusChain() or self.text, each.button)
            self._group.addButton(each.button)
            each.button.setChecked(each.button.accessibleName() == given)
        self._judge()

    def _give(self, given: str) -> None:
        self._attempt.given, self._attempt.is_checked = given, False
        self._judge()

    def _check(self) -> None:
        self._attempt.is_checked, self._attempt.is_revealed = True, False
        self._judge()
        # In the box, the keys that a step names would be typed into the answer.
        if self.number.hasFocus() and self._attempt.question.is_right(self._attempt.given):
            self.check.setFocus()

    def _reveal(self) -> None:
        self._attempt.is_revealed = True
        self._judge()

    def _judge(self) -> None:
        attempt, question = self._attempt, self._attempt.question
        is_right = question.is_right(attempt.given) if attempt.is_checked else None
        set_text(self.verdict, *self._verdict(is_right))
        self.verdict.setVisible(bool(self.verdict.text()))
        self.check.setEnabled(not question.problem)
        self.reveal.setVisible(is_right is False and not attempt.is_revealed)
        self.explanation.display(question.explanation if is_right or attempt.is_revealed else "")

    def _verdict(self, is_right: bool | None) -> tuple[str, Tone]:
        attempt, question = self._attempt, self._attempt.question
        if question.problem:
            return "This question has no answer yet.", "muted"
        if is_right:
            return "✓ Right.", "heading"
        if attempt.is_revealed:
            return f"The answer: {question.solution}", "heading"
        if not attempt.is_checked:
            return "", "plain"
        if is_right is None:
            return "Choose one." if question.choices else "Type a number, such as 2.5.", "warning"
        return "Not that. Try again.", "warning"
