import pickle
import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.gui.dialogs.lessons import THUMBNAIL_SIZE, LessonGallery
from workbench.gui.widgets.layouts import best_columns
from workbench.gui.widgets.theme import theme
from workbench.project.lessons import FOLDER, lessons, open_lesson
from workbench.registry.builtins import builtin_catalog


def open_gallery(user):
    user.key(Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    (gallery,) = (each for each in user.window.findChildren(LessonGallery) if each.isVisible())
    gallery.activateWindow()
    user.wait_until(gallery.isActiveWindow)
    return gallery


def test_the_gallery_reflows_scrolls_and_follows_the_theme(user):
    gallery = open_gallery(user)
    assert gallery.screen().availableGeometry().contains(gallery.geometry())
    for width, columns in ((1100, 4), (600, 2)):
        gallery.resize(width, 400)
        user.wait_until(lambda n=columns: len({card.x() for card in gallery.cards}) == n)
    for _ in range(5):
        user.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Down)
    assert gallery.cards[10].hasFocus() and gallery.cards[0].visibleRegion().isEmpty()
    assert gallery.cards[10].visibleRegion().boundingRect() == gallery.cards[10].rect()
    try:
        for choice in ("dark", "light"):
            theme().choose(choice)
            for card in gallery.cards:
                assert card.thumbnail.size() == THUMBNAIL_SIZE * 2
                corner = card.grab().toImage().pixelColor(8, 12)
                assert (corner.lightness() < 128) == (choice == "dark"), card.text()
    finally:
        theme().choose("system")
    assert max(len(file.read_bytes()) for file in FOLDER.iterdir()) < 60_000


def test_a_lesson_opens_by_keyboard_or_mouse_and_never_drops_work_unasked(user, monkeypatch):
    gallery, key = open_gallery(user), Qt.Key
    gallery.resize(1100, 600)
    user.wait_until(lambda: gallery.cards[3].y() == gallery.cards[0].y())
    for each in (key.Key_Up, key.Key_Down, key.Key_Right, key.Key_Right, key.Key_Return):
        user.qtbot.keyClick(QApplication.focusWidget(), each)
    assert not gallery.isVisible()
    user.wait_for_pictures()
    banner = user.window.lesson
    assert banner.isVisible() and banner.title.text() == lessons()[6].title
    assert [pane.live.info.name for pane in user.window.grid.panes] == ["QDA"]
    user.push(banner.close_button)
    assert not banner.isVisible() and user.editor.document.lesson
    banner.toggle.trigger()
    assert banner.isVisible() and not user.editor.is_modified

    rows = len(user.editor.dataset)
    user.click((4, -3))
    assert len(user.editor.dataset) == rows + 1
    gallery = open_gallery(user)
    with monkeypatch.context() as patch:
        patch.setattr(user.window.projects, "may_drop_work", lambda: False)
        user.push(gallery.cards[6])
    assert gallery.isVisible() and len(user.editor.dataset) == rows + 1

    user.editor.mark_saved(None)
    user.push(gallery.cards[6])
    assert len(user.editor.dataset) == rows


def test_the_tightest_steps_leave_every_plot_250_pixels_and_the_card_whole(user):
    """Of the steps with one row of panes, it takes the wordiest that has the results open."""
    window, tightest = user.window, {}
    window.resize(1362, 741)
    for recipe in lessons():
        for place, step in enumerate(open_lesson(recipe.id)[0].lesson.steps):
            document, view = step.scene.document, step.scene.view
            models = [each.spec.algorithm for each in document.models if each.shown]
            trees = [each for each in models if each in ("agglomerative", "divisive")]
            cells = len(models) + len(trees) if view.layers.marks else len(models)
            x0, x1, y0, y1 = (
                view.bounds.get(document.active) or document.scatter().completed().fitted_bounds()
            )
            is_stacked = best_columns(cells, 1030, 560, (x1 - x0) / (y1 - y0), 25) < cells
            is_stacked = is_stacked and len(document.dataset.features) > 1
            words = len(step.words + str(step.question or ""))
            # Panes in two rows have little to spare, so each such step is looked at.
            kind = step.key if is_stacked else "one row"
            if view.results == "open" or (view.results == "closed" and is_stacked):
                tightest[kind] = max(tightest.get(kind, ()), (words, recipe.id, place))
    for _, id, place in tightest.values():
        user.editor.open(*open_lesson(id, place))
        user.wait_for_pictures()
        assert min(pane.area.box.height() for pane in window.grid.panes) >= 250, (id, place)
        assert window.lesson.visibleRegion().boundingRect() == window.lesson.rect(), (id, place)


def test_the_catalog_arrives_and_lessons_open_without_the_slow_imports():
    code = (
        "import pickle, sys\n"
        "catalog = pickle.load(sys.stdin.buffer)\n"
        "assert not {'pluggy', 'pydantic'} & set(sys.modules)\n"
        "import workbench.gui.dialogs.lessons as gallery\n"
        "for recipe in gallery.lessons(): recipe.open(catalog)\n"
        "print({'sklearn', 'scipy', 'workbench_builtin'} & set(sys.modules))"
    )
    catalog = pickle.dumps(builtin_catalog())
    assert subprocess.check_output([sys.executable, "-c", code], input=catalog).strip() == b"set()"
