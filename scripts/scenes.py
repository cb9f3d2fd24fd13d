"""Every state of the window that is photographed, and checked for clipped text.

Lessons, tabs, menus and the commands that ask something are found in the window itself, so a new
one becomes a scene without being listed. All the data here is simulated.
"""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QMessageBox
from studio import Studio, with_models

from workbench.data.simulation.generators import generate
from workbench.gui.app.crashes import CrashReporter
from workbench.gui.dialogs.column_menu import column_menu
from workbench.gui.dialogs.derive import ask_to_derive
from workbench.gui.tabs.popups import ProtocolPopup, RulePopup
from workbench.project.document import Document
from workbench.project.lessons import lessons, open_lesson

LONG_COLUMNS = (
    "Months since the customer last changed their contract",
    "Average monthly charge over the past year, in euros",
    "Preferred way of getting in touch with the help desk",
    "What became of the customer by the end of the year",
)
LONG_CLASSES = ("Stayed on the same contract as before", "Moved to a competitor's network", "Left")
LONG_FILE = "Simulated customers of the northern region, second quarter.csv"
USERS_OWN = (*LONG_COLUMNS, *LONG_CLASSES[:2], LONG_FILE)
_MANY_MODELS = (
    "lda", "qda", "knn:k=15,metric=manhattan", "svm:kernel=poly,degree=2,C=10", "logreg",
    "nearest-mean", "bayes", "cart", "kmeans:k=3",
)  # fmt: skip


def _write_long_table() -> Path:
    random, path = np.random.default_rng(0), Path(LONG_FILE).absolute()
    with path.open("w", newline="") as file:
        write = csv.writer(file).writerow
        write(["id", *LONG_COLUMNS[:3], "age", "empty", LONG_COLUMNS[3]])
        for row in range(120):
            months, charge, age = random.normal([20 + 7 * (row % 3), 50 + 9 * (row % 2), 45], 5)
            way = random.choice(["telephone", "letter", "shop"])
            answer = LONG_CLASSES[row % 3] if row < 112 else ""
            write([row, f"{months:.1f}", f"{charge:.2f}", way, round(age), "", answer])
    return path


class Scenes:
    """Iterating gives each scene's name, and a function that sets it from any other."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._window, self._editor = studio, studio.window, studio.editor
        self._tabs, self._project = studio.window.shell.tabs, None

    def __iter__(self) -> Iterator[tuple[str, Callable[[], None]]]:
        for name, *steps in self._list():
            yield (
                re.sub(r"\W+", "-", name.lower().replace("&", "")).strip("-"),
                partial(self._set, *steps),
            )

    def _list(self):
        yield "launch", self._launch
        for lesson in lessons():
            yield f"lesson {lesson.number:02}", self._lesson(lesson.id)
        for label, project in ("", self._fish), ("long", self._long):
            yield f"window {label}", project
            for title in map(self._tabs.tabText, range(self._tabs.count())):
                if title != "Leaderboard":
                    yield from self._views_of_tab(f"tab {label} {title}", project, title)
            yield from self._popups(label, project)
        yield from self._asking_commands()
        yield "dialog ten priors", self._vowels, partial(self._trigger, "Simulation settings")
        yield (
            "dialog lessons presented",
            self._vowels,
            self._present,
            partial(self._trigger, "Lessons"),
        )
        yield (
            "popup ten costs",
            self._vowels,
            partial(self._open_tab, "Scores"),
            partial(self._pop_up, RulePopup),
        )
        yield from self._views_of_tab("tab leaderboard", self._search, "Leaderboard")

    def _views_of_tab(self, name, project, title):
        opened = project, partial(self._open_tab, title)
        yield name, *opened
        yield f"{name} enlarged", *opened, self._enlarge
        if project != self._long:
            yield f"{name} presented", project, self._present, opened[1]
        for choice in {
            "Curves": ("Calibration", "Parameter sweep", "Learning curve"),
            "Table": ("Summary", "Differences"),
        }.get(title, ()):
            yield f"{name} {choice}", *opened, partial(self._turn_to, choice)

    def _popups(self, label, project):
        scores = project, partial(self._open_tab, "Scores")
        for name, kind in ("protocol", ProtocolPopup), ("costs", RulePopup):
            yield f"popup {label} {name}", *scores, partial(self._pop_up, kind)
        yield (
            f"dialog {label} ratio",
            project,
            partial(ask_to_derive, self._editor, self._window, "ratio"),
        )
        yield f"dialog {label} unsaved", project, self._unsaved
        if project == self._long:
            yield "popup notices", project, self._window.status.all_notices.click
            yield "menu column", project, self._column_menu
            yield "dialog rename column", project, partial(self._column_menu, "Rename…")
            yield "dialog import", project, self._window.features.importer.read_again.trigger
            yield "dialog import refused", project, self._open_ragged
            yield "dialog crash", project, self._crash

    def _asking_commands(self):
        menus = self._window.shell.menus
        for title, menu in menus.items():
            if title != "Welcome":
                yield f"menu {title}", self._fish, partial(menu.popup, QPoint(40, 24))
        for item in dict.fromkeys(item for menu in menus.values() for item in menu.actions()):
            if item.text().endswith("…") or item in menus["Help"].actions():
                yield f"dialog {item.text()}", self._fish, item.trigger

    def _set(self, project, *steps) -> None:
        self._studio.close_others()
        self._window.presentation.leave()
        self._enlarge(False)
        if project != self._project:
            self._project = project
            self._tabs.setCurrentIndex(0)
            self._window.toolbox.choose("point")
            project()
        # The system's own file dialogs are not ours to check, and a question must not block.
        with (
            patch.object(QFileDialog, "exec", return_value=0),
            patch.object(QFileDialog, "getOpenFileNames", return_value=([], "")),
            patch.object(QMessageBox, "exec", lambda box: box.show()),
        ):
            for step in steps:
                self._studio.wait_for_all()
                step()
            self._studio.wait_for_all()

    def _launch(self) -> None:
        self._editor.open(Document.new())

    @cache  # noqa: B019
    def _lesson(self, id: str):
        return lambda: self._editor.open(*open_lesson(id))

    def _fish(self) -> None:
        document = Document.new(generate("fish", size=80))
        self._editor.open(with_models(document, "knn:k=5", "qda", "kmeans:k=3", panes=2))

    def _vowels(self) -> None:
        self._editor.open(with_models(Document.new(generate("vowels10")), "lda"))

    def _search(self) -> None:
        document = Document.new(generate("fish", size=24))
        document = replace(document, protocol=replace(document.protocol, kind="holdout"))
        self._editor.open(with_models(document, "best:effort=quick"))

    def _long(self) -> None:
        self._launch()
        self._window.open_paths([_write_long_table()])
        self._studio.wait_until(lambda: self._editor.inputs)
        self._editor.edit("models", with_models(self._editor.document, *_MANY_MODELS, panes=6))

    def _open_tab(self, title: str) -> None:
        titles = [self._tabs.tabText(each) for each in range(self._tabs.count())]
        self._window.shell.show_tab(self._tabs.widget(titles.index(title))) if hasattr(
            self._window.shell, "show_tab"
        ) else self._tabs.setCurrentIndex(titles.index(title))

    def _turn_to(self, choice: str) -> None:
        """A page of the open tab, by its button or from its list."""
        tab = self._tabs.currentWidget()
        self._studio.session.viewer.select(np.arange(0, 60, 3))
        for button in tab.findChildren(QAbstractButton):
            if button.text() == choice:
                button.click()
        for box in tab.findChildren(QComboBox):
            if (row := box.findText(choice)) >= 0:
                box.setCurrentIndex(row)
                box.activated.emit(row)

    def _enlarge(self, wanted: bool = True) -> None:
        pass

    def _present(self) -> None:
        self._window.presentation.action.trigger()

    def _pop_up(self, kind) -> None:
        scores = self._tabs.currentWidget()
        (scores.rule_button if kind is RulePopup else scores.protocol_button).click()

    def _trigger(self, command: str) -> None:
        self._window.findChild(QAction, command).trigger()

    def _unsaved(self) -> None:
        self._editor.mark_saved(None, saved=False)
        self._window.projects.may_drop_work()

    def _column_menu(self, choice: str = "") -> None:
        column = self._editor.dataset.column(LONG_COLUMNS[0])
        menu = column_menu(self._studio.session.viewer, self._window, column)
        if choice:
            next(each for each in menu.actions() if each.text() == choice).trigger()
        else:
            menu.popup(QPoint(40, 24))

    def _open_ragged(self) -> None:
        path = Path("ragged.csv").absolute()
        path.write_text("a,b,class\n1,2,x\n3,4,y\n5,6,7,8,x\n2,1,y\n")
        self._window.open_paths([path])

    def _crash(self) -> None:
        error = FileNotFoundError(2, "No such file", "/".join(["a_folder_with_a_long_name"] * 80))
        CrashReporter(self._window, self._window.projects.autosave)(type(error), error, None)
