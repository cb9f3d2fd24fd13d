import pytest
from PySide6.QtCore import Qt

from tests.project.test_reloading import month, saved, worked_on, write
from workbench.gui.files import reloading
from workbench.gui.files.import_preview import ImportPreview
from workbench.gui.panels.banner import ReloadBanner

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def _look_often(monkeypatch):
    monkeypatch.setattr(reloading, "INTERVAL_MS", 10)


def test_a_changed_table_and_test_set_reload_at_one_click_and_one_undo(user, tmp_path):
    table, test = write(tmp_path / "t.csv", month()), write(tmp_path / "test.csv", month(20))
    document = worked_on(table, test)
    project = saved(document.remove_model(document.models[0].key), tmp_path / "a.pwb")
    write(table, month(60, age=range(60))), write(test, month(30))
    user.window.open_paths([project])
    banner = user.shown(ReloadBanner)
    user.wait_until(lambda: "test.csv" in banner.text.text() and "t.csv" in banner.title.text())
    assert len(user.editor.dataset) == 40 and not user.editor.is_modified

    user.push(banner.reload_button)
    user.wait_until(lambda: user.editor.is_modified)
    assert (len(user.editor.dataset), len(user.editor.document.test_set)) == (60, 30)
    assert "“age”" in banner.text.text() and not banner.reload_button.isVisible()
    user.key("Z", CTRL)
    assert (len(user.editor.dataset), len(user.editor.document.test_set)) == (40, 20)
    user.wait_until(lambda: len(user.features.reloader.changed_links) == 2)
    user.push(banner.close_button)
    assert not banner.isVisible()


def test_a_file_that_is_gone_gives_way_to_another_which_may_need_a_fix(user, tmp_path, monkeypatch):
    user.window.open_paths([table := write(tmp_path / "march.csv", month())])
    user.wait_until(lambda: len(user.editor.dataset))
    user.choose("Data", "Reload")
    user.wait_until(lambda: "has not changed" in user.window.status.text.text())
    table.unlink()
    user.wait_until(lambda: "no longer there" in user.window.status.text.text())
    april = write(tmp_path / "april.csv", month(50, calls=["oops", *range(49)]))
    monkeypatch.setattr(reloading, "ask_to_open", lambda *_: [april])
    user.push(user.window.status.fix)
    dialog = user.shown(ImportPreview)
    user.wait_until(lambda: dialog.fix_buttons)
    user.push(dialog.fix_buttons[0])
    user.wait_until(dialog.accept_button.isEnabled)
    user.push(dialog.accept_button)
    (source,) = user.editor.inputs.values()
    assert (user.editor.dataset.name, source.place, source.options.missing) == (
        "april",
        april,
        ("oops",),
    )
    user.choose("Data", "Forget the file")
    assert not user.editor.document.links and len(user.editor.dataset) == 50


def test_an_edit_that_is_made_during_the_reading_is_kept(user, tmp_path):
    user.window.open_paths([table := write(tmp_path / "march.csv", month())])
    user.wait_until(lambda: len(user.editor.dataset))
    write(table, month(60))
    user.push(user.shown(ReloadBanner).reload_button)
    user.editor.set_role("zone", "ignored")
    user.wait_until(lambda: len(user.editor.dataset) == 60)
    assert user.editor.dataset.column("zone").role == "ignored"
