"""A lecturer writes a lesson, saves it, reopens it, presents it and hands it out."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from workbench.data.simulation.generators import generate
from workbench.gui.files import projects
from workbench.project.document import Document, ModelEntry
from workbench.registry.spec import ModelSpec

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def describe(user, title, words=""):
    """A new step leaves the focus in its title."""
    user.qtbot.keyClicks(QApplication.focusWidget(), title)
    user.qtbot.keyClicks(user.window.lesson.form.words, words)


def add_step(user, *texts):
    user.push(user.window.lesson.form.add)
    describe(user, *texts)


def write(user):
    card, keys = user.window.lesson, user.qtbot.keyClicks
    user.choose("Lesson", "Add a step")
    describe(user, "Fish", "Two **kinds** <img src=a.png>")
    user.type_into(card.title_field, "Fish & <chips>")
    form, asking = card.form, card.form.question

    user.key(Key.Key_Q)
    user.click((60, 45))
    add_step(user, "Probe", "**Look**")
    user.pick(asking.kind, "Ask for a number")
    for field, text in ((asking.text, "Share?"), (asking.answer, "2.5%"), (asking.tolerance, "1")):
        keys(field, text)
    keys(asking.explanation, "By *Bayes*.")
    assert asking.note.text() == "It accepts 1.5% to 3.5%."

    user.key(Key.Key_Escape)
    user.pick(user.open_tab("Curves").kind, "Calibration")
    add_step(user, "Curve")

    user.window.models.add(ModelSpec("kmeans", {"k": 2}))
    user.wait_until(lambda: user.window.timeline.timeline)
    user.key(Key.Key_Home)
    user.open_tab("Training")
    add_step(user, "Start")

    user.key(Key.Key_End)
    user.push(user.open_tab("Confusion").shares)
    add_step(user, "End")
    user.key(Key.Key_Z, Qt.KeyboardModifier.ShiftModifier)
    user.push(form.update_scene)
    user.pick(asking.kind, "Ask for a choice")
    keys(asking.choices, "Yes")
    user.qtbot.keyClick(asking.choices, Key.Key_Return)
    keys(asking.choices, "No")
    user.pick(asking.right, "Right: No")
    keys(asking.choices, "pe")

    user.choose(form.menu, "Move the step earlier")
    assert form.steps.item(3).text() == "4. End"
    user.key(Key.Key_Z, CONTROL)
    user.push(card.done)


def present(user):
    window, card, tabs = user.window, user.window.lesson, user.window.shell.tabs
    question = card.question

    def press(key, heading, tab):
        user.qtbot.keyClick(QApplication.focusWidget(), key)
        assert card.heading.text() == heading
        user.wait_until(lambda: tabs.tabText(tabs.currentIndex()) == tab)
        return tabs.currentWidget()

    assert card.count.text() == "1 of 5"
    assert card.words.toPlainText() == "Two kinds <img src=a.png>"
    user.key(Key.Key_Right)
    assert card.heading.text() == "Fish"
    user.key(Key.Key_F5)
    assert not card.edit.isVisible()
    pane = user.pane()

    press(Key.Key_Right, "Probe", "Explain")
    assert abs(user.viewer.state.probe.x - 60) < 3
    question.number.setFocus()
    user.type_into(question.number, "4")
    assert question.reveal.isVisible() and not question.explanation.isVisible()
    press(Key.Key_Home, "Probe", "Explain")
    press(Key.Key_Right, "Probe", "Explain")
    assert question.number.cursorPosition() == 1
    user.type_into(question.number, "3,2")
    assert "Right" in question.verdict.text() and question.explanation.toPlainText() == "By Bayes."

    press(Key.Key_Period, "Probe", "Explain")
    assert question.number.text() == "3,2" and "Right" in question.verdict.text()
    curves = press(Key.Key_Right, "Curve", "Curves")
    assert curves.kind.currentText() == "Calibration" and not user.viewer.state.probe
    press(Key.Key_PageDown, "Start", "Training")
    assert window.timeline.live.step == 0 and user.pane() is pane
    window.timeline.slider.setFocus()
    confusion = press(Key.Key_PageDown, "End", "Confusion")
    user.wait_until(confusion.shares.isChecked)
    assert window.timeline.live.step is None and not window.grid.isVisible()
    user.push(question.choices[1].words)
    user.push(question.check)
    assert question.choices[1].button.accessibleName() == "Nope"
    assert "Right" in question.verdict.text()
    press(Key.Key_PageDown, "End", "Confusion")
    tabs.currentWidget().shares.setFocus()
    press(Key.Key_Left, "Start", "Training")
    assert window.timeline.live.step == 0 and window.grid.isVisible()
    user.key(Key.Key_F5)
    assert not user.editor.is_modified


def hand_out(user, path):
    """With an edit in the step on screen, which must be neither printed nor lost."""
    card, editor = user.window.lesson, user.editor
    for place in (2, 0):
        user.choose(card.count.menu(), f"{place + 1}. {editor.document.lesson.steps[place].title}")
        user.choose("Lesson", "Delete the step")
    user.window.models.add(ModelSpec("nearest-mean"))
    before = editor.document
    user.choose("Lesson", "Export a handout…")
    user.push(user.window.handout.progress.findChild(QPushButton))
    user.wait_until(lambda: editor.document is before)
    assert not path.exists()

    user.choose("Lesson", "Export a handout…")
    user.wait_until(path.exists)
    assert editor.document is before and card.reset.isVisible()
    page = path.read_text("utf-8")
    *sections, answers = page.split("<section")[1:]
    assert "<h1>Fish &amp; &lt;chips&gt;</h1>" in page and "k-means (k=2), step 1 of" in sections[1]
    assert re.findall(r'<img [^>]*src="(.{14})', page) == ["data:image/png"] * 3
    assert re.findall("<h3>(.*)</h3>", "".join(sections)) == ["Explain", "Training", "Confusion"]
    assert "<svg" in sections[1] and "<table" in sections[2] and "Nearest mean" not in page
    assert "<strong>Look</strong>" in sections[0] and "Share?" in sections[0]
    assert "<em>Bayes</em>" not in sections[0]
    assert all(text in answers for text in ("2.5% ± 1%", "<em>Bayes</em>", "Step 3: Nope"))
    user.push(card.reset)
    assert len(editor.document.models) == 1 and not card.reset.isVisible()


def test_five_steps_are_written_saved_reopened_presented_and_handed_out(
    user, tmp_path, monkeypatch, export_to
):
    models = (ModelEntry(ModelSpec("lda")),)
    user.editor.open(replace(Document.new(generate("fish", size=40)), models=models))
    user.wait_for_pictures()
    user.key(Key.Key_S)
    write(user)
    monkeypatch.setattr(projects, "ask_to_save", lambda *_: tmp_path / "fish.pwb")
    user.key(Key.Key_S, CONTROL)
    user.key(Key.Key_N, CONTROL)
    assert not user.window.lesson.isVisible()
    user.pick(user.open_tab("Curves").kind, "ROC and rejection")
    user.push(user.open_tab("Confusion").shares)

    user.window.open_paths([tmp_path / "fish.pwb"])
    try:
        present(user)
    finally:
        user.window.presentation.leave()
    hand_out(user, export_to(tmp_path / "fish.html"))
