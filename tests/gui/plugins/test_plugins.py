import pytest
from PySide6.QtCore import Qt

from tests.registry.kit import offline_pip, place, project, source, wheel
from workbench.data.dataset import Dataset
from workbench.gui.dialogs.plugins import PluginsDialog
from workbench.jobs.clock import LOAD_LIMIT_VARIABLE

DATA = Dataset.from_arrays([[-2, 0], [-1, 1], [1, 0], [2, 1]], ["a", "a", "b", "b"])
MARKS = "def marks(self):\n    return [Custom('own', np.zeros((1, 2)), {})]"
RENDERER = """
@hookimpl
def workbench_renderers():
    def draw(positions, data, host):
        raise ValueError({message!r})
    return [MarkRenderer("own", draw)]
"""


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    return offline_pip(monkeypatch, tmp_path)


def open_dialog(user):
    user.choose("Plugins", "Manage plugins…")
    return user.window.findChild(PluginsDialog)


def rows(dialog):
    items = map(dialog.table.topLevelItem, range(1, dialog.table.topLevelItemCount()))
    return {item.text(0): (item.text(1), item.text(2), item.text(3)) for item in items}


def choose(user, dialog, name):
    (item,) = dialog.table.findItems(name, Qt.MatchFlag.MatchExactly)
    centre = dialog.table.visualItemRect(item).center()
    user.qtbot.mouseClick(dialog.table.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def enter(user, dialog, text):
    dialog.source.selectAll()
    user.qtbot.keyClicks(dialog.source, str(text))
    user.qtbot.keyClick(dialog.source, Qt.Key.Key_Return)


def offered(user):
    return {each.title: each for each in user.window.models.additions()}


def test_a_plugin_is_installed_used_upgraded_disabled_and_removed_without_a_restart(
    user, index, own_workers
):
    user.start(DATA, "lda")
    dialog = open_dialog(user)
    assert not dialog.remove.isEnabled() and not dialog.install.isEnabled()
    enter(user, dialog, "--upgrade")
    user.wait_until(lambda: "is not a package name" in dialog.message.text())

    wheel(index, "mine", source("sign"))
    enter(user, dialog, "mine")
    user.wait_until(lambda: dialog.message.text() == "Installed mine 1.0, with sign.")
    assert "Successfully installed" in dialog.log.toPlainText()
    assert rows(dialog) == {"mine": ("1.0", "working", "sign")}
    offered(user)["Sign"].run()
    assert list(user.picture(1).row_groups) == [0, 0, 1, 1]

    wheel(index, "mine", source("sign", predict="return X[:, 0] < 0"), version="2.0")
    user.push(dialog.upgrade)
    user.wait_until(lambda: "Installed mine 2.0" in dialog.message.text())
    assert list(user.picture(1).row_groups) == [1, 1, 0, 0]

    user.push(dialog.toggle)
    user.wait_until(lambda: rows(dialog)["mine"][1] == "disabled")
    user.wait_until(lambda: "“sign”" in user.pane(1).heading.words.text())
    assert "Sign" not in offered(user)
    user.push(dialog.toggle)
    user.wait_until(lambda: "Sign" in offered(user))

    user.push(dialog.remove)
    user.wait_until(lambda: dialog.message.text() == "Removed mine.")
    assert rows(dialog) == {} and "Sign" not in offered(user)


def test_cancel_and_escape_stop_an_install(user, index):
    dialog, closed = open_dialog(user), []
    dialog.finished.connect(closed.append)
    slow = project(index, "slow", before_build="time.sleep(600)")
    enter(user, dialog, slow)
    user.wait_until(lambda: "Getting requirements" in dialog.log.toPlainText())
    user.push(dialog.cancel)
    user.wait_until(lambda: "cancelled" in dialog.message.text())
    assert rows(dialog) == {}
    enter(user, dialog, slow)
    assert dialog.cancel.isVisible()
    user.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    user.wait_until(lambda: closed)
    assert not any(task.label for task in user.session.tasks.running.values())


def test_broken_plugins_are_named_and_the_other_models_go_on(new_user, own_workers):
    place("dies", source("dies", top="os._exit(4)"))
    place("crashes", source("crashes", fit="ctypes.string_at(0)"))
    place("hangs", source("hangs", predict="time.sleep(600)"))
    place("artist", source("artist", model=MARKS) + RENDERER.format(message="<b>first</b>"))
    user = new_user()
    user.start(DATA, "lda", "crashes", "artist")
    assert user.pane(0).live.picture and user.pane(2).live.picture
    assert "(plugin crashes)" in user.pane(1).heading.words.text()
    (notice,) = user.pane(2).notices
    assert "(plugin artist) failed in its renderer" in notice and "<b>first</b>" in notice
    assert any("dies exited with status 4" in text for text, _ in user.window.status.lines)

    place("artist", source("artist", model=MARKS) + RENDERER.format(message="edited"))
    user.key(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    user.wait_until(lambda: "edited" in "".join(user.pane(2).notices))
    user.wait_for_pictures()

    offered(user)["Hangs"].run()
    user.wait_until(lambda: user.pane(3).live.is_late and user.window.status.cancel.isVisible())
    user.key("P")
    user.click((0.5, 0.5))
    user.wait_until(lambda: len(user.pane(0).live.picture.row_groups) == 5)
    user.wait_until(lambda: user.pane(3).live.is_late and user.window.status.cancel.isVisible())
    user.push(user.window.status.cancel)
    assert user.pane(3).heading.words.text() == "Cancelled."

    dialog = open_dialog(user)
    choose(user, dialog, "dies")
    assert rows(dialog)["dies"] == ("1.0", "failed", "")
    assert "exited with status 4" in dialog.about.text()


def test_the_pane_of_a_plugin_that_hangs_on_import_says_so(new_user, monkeypatch):
    monkeypatch.setenv(LOAD_LIMIT_VARIABLE, "0.5")
    place("sleeper", source("sleepy", top="time.sleep(600)"))
    user = new_user()
    user.start(DATA, "lda", "sleepy")
    assert user.pane(0).live.picture
    assert "sleeper gave no answer in 0.5 s" in user.pane(1).heading.words.text()


def test_reloading_replays_an_edited_plugins_steps(new_user, own_workers):
    def write(note):
        steps = f"def steps(self):\n    return [Step(self, 'Start'), Step(self, {note!r})]"
        place("stepper", source("stepper", model=steps))

    write("Before")
    user = new_user()
    user.start(DATA, "stepper")
    user.wait_until(lambda: "Before" in repr(user.pane().live.timeline))
    write("After the edit")
    user.key(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    user.wait_until(lambda: "After the edit" in repr(user.pane().live.timeline))
