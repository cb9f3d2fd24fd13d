import subprocess
import sys

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMessageBox

from tests.gui.plugins.test_plugins import DATA, MARKS
from tests.registry.kit import source
from workbench.gui.files import python_files
from workbench.project.saved import SavedFile
from workbench.registry import suspects

SLOW_RENDERER = """
@hookimpl
def workbench_renderers():
    while not os.path.exists(__file__ + ".go"):
        time.sleep(0.02)
    return [MarkRenderer("own", lambda *_: print("drawn") or [])]
"""


def save(path, code):
    """As many editors do: by replacing the file."""
    path.with_suffix(".tmp").write_text(code)
    path.with_suffix(".tmp").replace(path)


def test_from_new_to_a_boundary_and_through_edits_and_a_project(user, tmp_path, monkeypatch):
    path, tab = tmp_path / "my_knn.py", user.features.output
    monkeypatch.setattr(python_files, "ask_to_save", lambda *_: path)
    user.open(None, "lda", shown=False)
    user.choose("Plugins", "New…")  # Two clicks, and a third to accept the file's name.
    user.wait_until(lambda: user.window.lives.models)
    assert user.picture().train_error < 0.1 and user.pane().heading.name.text() == "MyKnn"
    assert [each.name for each in user.window.models.form.info.parameters] == ["k"]

    starter = path.read_text()
    flood = "[print(n) for n in range(100_000)]; 1 / 0"
    save(path, starter.replace("return self", flood))
    user.wait_until(lambda: tab.isVisible() and "99999" in tab.printed.toPlainText())
    assert tab.traceback.toPlainText().splitlines()[2] == f'  File "{path}", line 16, in fit'
    assert tab.printed.blockCount() <= 2000
    user.wait_until(
        lambda: user.pane().heading.button.text() == "Try again" and user.session.is_idle
    )
    save(path, starter)
    user.wait_until(lambda: user.pane().live.picture)
    assert not tab.traceback.isVisible()

    user.editor.mark_saved(SavedFile.at(project := tmp_path / "p.pwb"))
    assert user.window.projects.save()
    user.session.plugins.close_file("my_knn.py")
    save(path, source("artist", model=MARKS, top="open(__file__ + '.ran', 'w')") + SLOW_RENDERER)
    user.window.open_paths([project])
    user.wait_for_pictures()
    assert "needs the Python file my_knn.py" in user.pane().heading.words.text()
    user.push(user.pane().heading.button)
    box = user.shown(QMessageBox)
    assert str(path) in box.text() and not path.with_suffix(".py.ran").exists()
    user.push(next(each for each in box.buttons() if each.text() == "&Run it"))

    user.wait_until(lambda: "still loading" in "".join(user.pane().notices))
    path.with_suffix(".py.go").touch()
    user.wait_until(lambda: "drawn" in tab.printed.toPlainText() and not user.pane().notices)


def test_a_file_that_has_gone_is_asked_for_and_not_offered(user, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(python_files, "ask_to_open", lambda _, title, __: asked.append(title))
    (path := tmp_path / "gone.py").write_text(source("gone"))
    user.open(DATA, "lda", shown=False)
    user.window.open_paths([path])
    user.wait_until(lambda: user.window.lives.models and user.pane().live.picture)
    user.editor.mark_saved(SavedFile.at(project := tmp_path / "p.pwb"))
    assert user.window.projects.save()
    user.session.plugins.close_file("gone.py")
    path.unlink()
    user.window.open_paths([project])
    user.wait_for_pictures()
    user.push(user.pane().heading.button)
    assert asked == ["Find gone.py, and run it"]


def test_a_renderer_that_crashed_is_named_and_stays_off(new_user, tmp_path):
    crash = f"from {suspects.__name__} import *; import os; s = Suspicion('art.py'); os._exit(1)"
    subprocess.run([sys.executable, "-c", crash], check=False)
    running = suspects.Suspicion("in another window")
    user = new_user()
    running.lift()
    ((text, _),) = (line for line in user.window.status.lines if "renderer" in line[0])
    assert "art.py hung or crashed" in text

    (path := tmp_path / "art.py").write_text(source("artist", model=MARKS) + SLOW_RENDERER)
    path.with_suffix(".py.go").touch()
    user.open(DATA, "lda", shown=False)
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *plain))
    user.wait_until(lambda: user.pane().heading.button.text() == "Turn it on")
    assert user.pane().live.picture and suspects.is_off("art.py")
    user.push(user.pane().heading.button)
    user.wait_until(lambda: user.session.plugins.output.has_any)
    assert not suspects.is_off("art.py")
