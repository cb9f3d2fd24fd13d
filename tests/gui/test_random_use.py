"""Thousands of seeded random actions. pytest-qt fails the test on an exception in any slot."""

import os
import random
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QDialog, QMenu, QSlider

from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.pictures.picture import picture_job
from workbench.registry.spec import ModelSpec

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", 2000))
SEED = int(os.environ.get("RANDOM_SEED", 0))
Key, Mouse, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
KEYS = [*"PPBBESSQGHCRMDTXFK,.[]+-1122339", Key.Key_Delete, Key.Key_Escape, Key.Key_Home]


class Monkey:
    def __init__(self, user):
        self.user, self.window, self.session = user, user.window, user.session
        self.qtbot, self.random = user.qtbot, random.Random(SEED)
        self.data = [generate(name, size=40) for name in ("moons", "heights", "vowels")]
        self.data.append(load_sample("penguins"))

    def spot(self, widget):
        return QPoint(*(self.random.randrange(max(side, 1)) for side in widget.size().toTuple()))

    def visible(self, kind):
        found = [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(found) if found else None

    def drag_on(self, widget, button=Mouse.LeftButton, interrupt=None):
        self.qtbot.mousePress(widget, button, Modifier.NoModifier, self.spot(widget))
        for _ in range(self.random.randrange(3)):
            self.qtbot.mouseMove(widget, self.spot(widget))
            if interrupt:
                interrupt()
        self.qtbot.mouseRelease(widget, button, Modifier.NoModifier, self.spot(widget))

    def stroke(self):
        button = self.random.choice([Mouse.LeftButton] * 9 + [Mouse.MiddleButton])
        interrupt = self.random.choice([None] * 8 + [self.key, self.undo])
        self.drag_on(self.random.choice(self.window.grid.panes).view.viewport(), button, interrupt)

    def key(self):
        self.user.key(self.random.choice(KEYS))

    def undo(self):
        self.random.choice([self.session.undo, self.session.undo, self.session.redo])()

    def model(self):
        models = self.window.models
        if len(self.session.document.models) < 3:
            models.add(ModelSpec(self.random.choice(list(self.session.catalog.algorithms))))
        else:
            models.remove.trigger()

    def dataset(self):
        if len(self.session.document.datasets) > 2 or len(self.session.dataset) > 500:
            self.window.datasets.list.actions()[-1].trigger()
        else:
            self.session.add_dataset("open", self.random.choice(self.data))

    def click_in_a_list(self):
        if view := self.visible(QAbstractItemView):
            self.drag_on(view.viewport())

    def choose(self):
        if box := self.visible(QComboBox):
            self.qtbot.keyClick(box, self.random.choice([Key.Key_Up, Key.Key_Down]))

    def slide(self):
        if slider := self.visible(QSlider):
            self.drag_on(slider)

    def tab(self):
        self.drag_on(self.window.results.tabBar())
        tabs = self.window.results
        self.user.open_tab(tabs.tabText(self.random.randrange(tabs.count())))

    def act(self):
        weights = {
            self.stroke: 10, self.key: 9, self.undo: 3, self.model: 1, self.dataset: 0.7,
            self.click_in_a_list: 3, self.choose: 3, self.slide: 1, self.tab: 1,
        }  # fmt: skip
        self.random.choices(list(weights), list(weights.values()))[0]()
        for popup in self.window.findChildren(QMenu) + self.window.findChildren(QDialog):
            if popup.isVisible():
                popup.close()
        QApplication.processEvents()


def assert_no_picture_is_stale(user):
    session = user.session
    user.window.timeline.last.trigger()
    user.wait_for_pictures()
    for pane in user.window.grid.panes:
        if not pane.live or not (shown := pane.area.contents.picture):
            continue
        assert shown.view == pane.area.screen.viewport and not shown.is_draft
        spec = session.document.find_model(pane.live.key).spec
        subject = replace(session.scatter.subject(session.document, spec), step=pane.live.step)
        setting = session.scatter.plane, shown.view, session.view.layers
        *_, cold = picture_job(session.training_data, session.catalog, subject, *setting)
        assert np.array_equal(shown.row_groups, cold.row_groups), spec
        if cold.regions:
            assert np.array_equal(shown.regions.unpack(), cold.regions.unpack()), spec


def test_random_use_raises_nothing_and_leaves_no_stale_picture(user):
    monkey = Monkey(user)
    user.wait_for_pictures()
    for number in range(1, ACTIONS + 1):
        monkey.act()
        if number % 200 == 0:
            assert_no_picture_is_stale(user)
