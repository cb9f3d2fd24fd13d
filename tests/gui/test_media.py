import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from tests.media.kit import ellipse, painted, picture_file, write_shapes
from workbench.gui.canvas.thumbnails import decoded
from workbench.gui.files.folder_options import FolderOptions


def drop(window, *paths):
    (content := QMimeData()).setUrls([QUrl.fromLocalFile(path) for path in paths])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, *keys))


def hover(view, position):
    pixel = view.pixel_of(position)
    QApplication.sendEvent(view.viewport(), QHelpEvent(QEvent.Type.ToolTip, pixel, pixel))
    return QToolTip.text()


def test_only_a_small_jpeg_is_decoded(qapp):
    image = painted(ellipse())
    assert decoded(picture_file(image, "JPEG").getvalue()).width() == 160
    assert decoded(picture_file(image).getvalue()).isNull()
    assert decoded(picture_file(image.resize((600, 20)), "JPEG").getvalue()).isNull()


def test_a_folder_is_opened_with_options_seen_and_asked_about_new_files(user, tmp_path):
    user.open(None, "lda")
    user.wait_until(lambda: user.session.plugins.is_complete)
    user.choose("Data", "Open a folder with options…")
    dialog = user.shown(FolderOptions)
    assert not dialog.accept_button.isEnabled()
    user.qtbot.keyClicks(dialog.folder, str(write_shapes(tmp_path / "shapes")))
    user.qtbot.keyClicks(dialog.fields["pictures", "names"], "label")
    user.push(dialog.accept_button)
    user.wait_until(lambda: user.editor.dataset.name == "shapes")
    user.wait_for_pictures()
    data, view = user.editor.dataset, user.pane().view
    tip = hover(view, user.viewer.scatter.positions[7])
    assert "<img" in tip and "thin/thin3.png" in tip and "label: thin3" in tip

    def blackness():
        image = user.pane().view.grab().toImage()
        return np.count_nonzero(np.frombuffer(image.constBits(), np.uint8) < 20)

    before = blackness()
    user.key(Qt.Key.Key_I)
    user.wait_until(lambda: blackness() > before + 3000)

    for name, width in (("a.png", 17), ("b.png", 54)):
        painted(ellipse(68, width)).save(tmp_path / name)
    drop(user.window, tmp_path / "a.png", tmp_path / "b.png")
    user.wait_until(lambda: "a.png: LDA says thin." in user.window.status.text.text())
    new = user.pane().scene().newcomers
    assert [data.classes[group] for group in new.groups] == ["thin", "round"]
    assert "file: b.png" in hover(view, new.positions[1])
    assert user.editor.document.datasets[-1] is data is user.editor.dataset

    user.editor.set_role("elongation", "ignored")
    assert not user.session.new_files.answers
    user.wait_until(lambda: user.session.new_files.answers)
    user.choose("Models", "Clear the new files")
    assert not user.pane().scene().newcomers
    QToolTip.hideText()


def test_a_typed_folder_sets_the_kind_of_files(user, tmp_path):
    (tmp_path / "ah").mkdir()
    (tmp_path / "ah" / "one.wav").touch()
    user.open(None, "lda")
    user.wait_until(lambda: user.session.plugins.is_complete)
    user.choose("Data", "Open a folder with options…")
    dialog = user.shown(FolderOptions)
    assert dialog.kind.currentData() == "pictures"
    dialog.activateWindow()
    dialog.folder.setFocus()
    user.wait_until(dialog.folder.hasFocus)
    user.qtbot.keyClicks(dialog.folder, str(tmp_path / "ah"))
    user.qtbot.keyClick(dialog.folder, Qt.Key.Key_Tab)
    assert dialog.kind.currentData() == "recordings"
    dialog.reject()
