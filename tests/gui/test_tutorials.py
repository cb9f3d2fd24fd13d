"""The tutorials are followed as they are written: each page supplies its steps and its results."""

import re
import shlex
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from tests.gui.conftest import PATIENCE_MS
from workbench.cli import main, running
from workbench.gui.files import exporting, projects, python_files
from workbench.registry import checking

DOCS = Path(__file__).parents[2] / "docs"
# The phrases that a tutorial may use, by the method of `Reader` that carries each out.
PHRASES = {
    "write": r"`(\S+\.py)`[^`]*:\s+```python\n(.*?)```",
    "run_python": r"```python\n(.*?)```\s+```text\n(.*?)```",
    "run_commands": r"```sh\n(.*?)```\s+```text\n(.*?)```",
    "choose": r"[Cc]hoose\s+\*\*(.*?)\*\*",
    "click": r"[Cc]lick\s+\*\*(.*?)\*\*",
    "pick": r"[Pp]ick\s+\*\*(.*?)\*\*",
    "press": r"[Pp]ress\s+\*\*(.*?)\*\*",
    "type": r"[Tt]ype\s+`(.*?)`(?:\s+in\s+\*\*(.*?)\*\*)?",
    "save": r"[Ss]ave\s+it\s+as\s+`(.*?)`",
    "see": r"“(.*?)”",
}


def steps_of(page):
    """Anything in bold, and any block of code, must be part of a step."""
    for found in re.finditer("|".join([*PHRASES.values(), r"\*\*|```"]), page, re.DOTALL):
        matches = {name: re.fullmatch(each, found[0], re.DOTALL) for name, each in PHRASES.items()}
        steps = [(name, match.groups()) for name, match in matches.items() if match]
        assert steps, page[found.start() :][:60]
        name, words = steps[0]
        yield name, words if "```" in found[0] else [plain(each or "") for each in words]


def plain(text):
    return " ".join(text.split())


class Reader:
    """Does what the page says, and finds each control by the name that the page gives it."""

    def __init__(self, user):
        self.user, self.window, self.qtbot = user, user.window, user.qtbot

    def visible(self, kind):
        return [each for each in self.window.findChildren(kind) if each.isVisible()]

    def find(self, kind, test):
        self.user.wait_until(lambda: any(map(test, self.visible(kind))))
        return next(filter(test, self.visible(kind)))

    def focus(self):
        if popup := QApplication.activePopupWidget():
            return popup.focusWidget()
        self.window.activateWindow()
        self.user.wait_until(self.window.isActiveWindow)
        return QApplication.focusWidget() or self.window

    def choose(self, path):
        first, *rest = path.split(" > ")
        if first not in self.window.shell.menus:
            first = self.find(QAbstractButton, lambda each: each.text() == first).menu()
        self.user.choose(first, *rest)

    def click(self, text):
        tabs = self.window.shell.tabs
        if text in map(tabs.tabText, range(tabs.count())):
            self.user.open_tab(text)
        else:
            self.user.push(self.find(QAbstractButton, lambda each: each.text() == text))

    def pick(self, text):
        self.user.pick(self.find(QComboBox, lambda each: each.findText(text) >= 0), text)

    def press(self, name):
        keys = QKeySequence(name.replace("Enter", "Return"))[0]
        self.qtbot.keyClick(self.focus(), keys.key(), keys.keyboardModifiers())

    def type(self, text, field):
        if field:
            self.focus()
            self.user.push(self.find(QWidget, lambda each: each.accessibleName() == field))
            QApplication.processEvents()
        self.qtbot.keyClicks(self.focus(), text)

    def save(self, name):
        self.user.wait_until(Path(name).exists)

    def see(self, words):
        """Quotes within a page's quote are single."""

        def check():
            texts = [each.text() for each in self.visible(QLabel)]
            for kind in (QTextEdit, QPlainTextEdit):
                texts += [each.toPlainText() for each in self.visible(kind)]
            shown = plain(" ".join(texts)).replace("“", "‘").replace("”", "’")
            assert words in shown, shown

        self.qtbot.waitUntil(check, timeout=PATIENCE_MS)

    def write(self, name, code):
        Path(name).write_text(code, "utf-8")

    def run_python(self, code, expected):
        with redirect_stdout(printed := StringIO()):
            exec(code, {})
        assert printed.getvalue() == expected

    def run_commands(self, lines, expected):
        """A page may leave out whole lines of what they print."""
        with redirect_stdout(printed := StringIO()):
            for program, *words in map(shlex.split, lines.splitlines()):
                assert (program, main(words)) == ("pattern-workbench", 0)
        shown = set(map(plain, printed.getvalue().splitlines()))
        assert set(map(plain, expected.splitlines())) - {"…"} <= shown, printed.getvalue()


@pytest.mark.parametrize("page", ["for-lecturers", "for-analysts", "for-plugin-authors"])
def test_a_tutorial_can_be_followed(page, user, tmp_path, monkeypatch):
    steps = list(steps_of((DOCS / f"{page}.md").read_text("utf-8")))
    names = [words[0] for step, words in steps if step == "save"]

    def ask_to_save(parent, title, name, kinds):
        path = tmp_path / names.pop(0)
        assert path.suffix[1:] in dict(kinds).values()
        return path

    monkeypatch.chdir(tmp_path)
    for module in (exporting, projects, python_files):
        monkeypatch.setattr(module, "ask_to_save", ask_to_save)
    # The commands' workers have tests of their own, and take longer to start than these to run.
    for module in (running, checking):
        monkeypatch.setattr(module, "WorkerPool", lambda size: None)
    reader = Reader(user)
    for step, words in steps:
        print(step, *words)  # Shown on a failure.
        getattr(reader, step)(*words)
    assert len(steps) > 10 and not names
