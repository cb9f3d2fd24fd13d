"""Seeded random actions. pytest-qt fails the test on an exception in any slot."""

import os
import random
from collections import Counter
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QDialog, QMenu, QSlider

import workbench
from workbench.data.edits import sample_rows
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.resampling import Resampling
from workbench.pictures.picture import draw_picture
from workbench.registry.spec import ModelSpec

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", 800))
SEED = int(os.environ.get("RANDOM_SEED", 0))
Key, Mouse, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
KEYS = [*"PPBBESSQGHCRMDTXFK,.[]+-1122339", Key.Key_Delete, Key.Key_Escape, Key.Key_Home]


class Monkey:
    def __init__(self, user):
        self.user, self.window, self.editor = user, user.window, user.editor
        self.qtbot, self.random = user.qtbot, random.Random(SEED)
        self.data = [generate(name, size=40) for name in ("moons", "heights", "vowels")]
        self.data.append(sample_rows(load_sample("penguins"), 60))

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
        self.random.choice([self.editor.undo, self.editor.undo, self.editor.redo])()

    def model(self):
        models = self.window.models
        if len(self.editor.document.models) < 3:
            infos = self.user.session.plugins.catalog.algorithms.values()
            models.add(ModelSpec(self.random.choice([i.id for i in infos if not i.searches])))
        else:
            models.remove.trigger()

    def dataset(self):
        if len(self.editor.document.datasets) > 2 or len(self.editor.dataset) > 500:
            self.window.datasets.list.actions()[-1].trigger()
        else:
            self.editor.add_dataset("open", self.random.choice(self.data))

    def settings(self):
        document, pick = self.editor.document, self.random.choice
        classes = document.dataset.classes or ("",)
        rule = document.rule.with_cost(Cost(pick(classes), pick(classes), pick([0, 1, 5])))
        rule = pick([DecisionRule(), replace(rule, reject=pick([0, 0.6]))])
        protocol = Resampling(folds=pick([2, 3]), seed=pick([0, 1]))
        self.editor.edit("settings", replace(document, rule=rule, protocol=protocol))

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
        self.drag_on(self.window.shell.tabs.tabBar())
        tabs = self.window.shell.tabs
        self.user.open_tab(tabs.tabText(self.random.randrange(tabs.count())))

    def act(self):
        # A column of measurements is tried as the classes, but not for long, as all is slow then.
        if len(self.editor.dataset.classes) > 12 and self.random.random() < 0.1:
            self.window.datasets.list.actions()[-1].trigger()
        weights = {
            self.stroke: 10, self.key: 9, self.undo: 3, self.model: 1, self.dataset: 0.7,
            self.click_in_a_list: 3, self.choose: 3, self.slide: 1, self.tab: 1, self.settings: 0.3,
        }  # fmt: skip
        self.random.choices(list(weights), list(weights.values()))[0]()
        for popup in QApplication.topLevelWidgets():
            if isinstance(popup, QMenu | QDialog) and popup.isVisible():
                popup.close()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def cold(function, *arguments, **options):
    """The result, or the words of the failure."""
    try:
        return function(*arguments, **options)
    except (workbench.InputError, workbench.ModelError) as error:
        return str(error)


def spec_of(user, key):
    """As it is in force: priors that were typed for another dataset's classes are left out."""
    return user.editor.document.requests(user.session.plugins.catalog)[key].spec


def check_pane(user, pane):
    document, scatter, live = user.editor.document, user.viewer.scatter, pane.live
    spec, shown = spec_of(user, live.key), pane.area.contents.picture
    if not scatter.view:
        assert cold(scatter.axes.view, document.training_data) == pane.heading.words.text()
        return "failure"
    model = cold(workbench.fit, str(spec), document.training_data)
    if isinstance(model, str):
        assert not shown and str(live.failure) == model, spec
        return "failure"
    if (sketch := pane.view.sketch) and not sketch.lines:
        assert not shown, "a guess gives nothing away until a line is drawn"
        return "blank"
    assert shown, (spec, live.failure)
    assert shown.viewport == pane.area.screen.viewport and not shown.is_draft and live.step is None
    if model.is_clusterer:
        assert np.array_equal(shown.row_groups, model.labels), spec
    else:
        answers, rule = model.decide(model.encode(model.data)), document.active_rule
        if model.has_probabilities and not rule.is_plain:
            names = [model.data.classes[code] for code in model.codes]
            answers = rule.decide(model.predict_proba(model.data), names)
        assert np.array_equal(shown.row_groups, np.append(model.codes, -1)[answers]), spec
    request = document.request(spec, user.session.plugins.catalog).without_tests()
    layers, row = user.viewer.state.layers, scatter.sliced_row(user.viewer.state.probe)
    *_, drawn = draw_picture(request, None, scatter.view, shown.viewport, layers, row)
    assert (shown.kind, bool(shown.regions)) == (drawn.kind, bool(drawn.regions)), spec
    if drawn.regions:
        assert np.array_equal(shown.regions.unpack(), drawn.regions.unpack()), spec
    return "result"


def check_score(user, key):
    document, results = user.editor.document, user.results()
    spec, data, rule = str(spec_of(user, key)), document.training_data, document.active_rule
    if key in results.clusterings:
        found, model = results.clusterings[key], cold(workbench.fit, spec, data)
        if isinstance(model, str):
            assert str(found) == model, spec
            return "failure"
        assert np.array_equal(found.labels, model.labels), spec
        return "result"
    costs = {(each.true, each.predicted): each.cost for each in rule.costs}
    splits = {"folds": document.protocol.folds, "seed": document.protocol.seed}
    expected = cold(workbench.compare, spec, data, costs=costs, reject=rule.reject, **splits)
    found = results.scores.get(key)
    if failure := expected if isinstance(expected, str) else expected.models[0].failure:
        assert (found.failure if found else results.problem) == failure, spec
        return "failure"
    for figure in ("failure", "train_error", "error", "weighted_error", "confusion"):
        assert getattr(found, figure) == getattr(expected.models[0], figure), (spec, figure)
    row = user.open_tab("Scores").classifiers.content.rows[list(results.scores).index(key)]
    assert row.cells[:3] == [results.names[key], found.train_error, found.error]
    return "result"


def check_everything(user):
    user.window.timeline.last.trigger()
    user.wait_for_pictures()
    panes = [check_pane(user, pane) for pane in user.window.grid.panes if pane.live]
    return panes, [check_score(user, entry.key) for entry in user.editor.document.models]


def test_random_use_raises_nothing_and_always_rests_on_cold_fits(user):
    monkey, checked = Monkey(user), (Counter(), Counter())
    user.window.resize(1100, 620)
    user.start(monkey.data[0], "qda", "knn")
    monkey.settings()
    for number in range(1, ACTIONS + 1):
        # Timing decides which controls are on offer, and must not shift all the later choices.
        monkey.random.seed(f"{SEED} {number}")
        monkey.act()
        if number % 100 == 0 or number == ACTIONS:
            for counts, outcomes in zip(checked, check_everything(user), strict=True):
                counts.update(outcomes)
            if "result" not in outcomes:
                user.editor.add_dataset("open", monkey.random.choice(monkey.data))
    print("Panes and scores:", *checked)
    assert all(counts["result"] > ACTIONS / 400 for counts in checked)
