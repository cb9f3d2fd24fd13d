"""Every state of the window that is photographed, and checked for clipped text.

Lessons, tabs, menus and the commands that ask something are found in the window itself, so a new
one becomes a scene without being listed. All the data here is simulated.
"""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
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
from workbench.pictures.probe import Probe
from workbench.project.document import Document
from workbench.project.lessons import lessons, open_lesson
from workbench.registry.builtins import builtin_catalog
from workbench.registry.extensions.generators import generators_in

Step = Callable[[], object]
Scene = tuple[str, *tuple[Step, ...]]

LONG_COLUMNS = (
    "Months since the customer last changed their contract",
    "Average monthly charge over the past year, in euros",
    "Preferred way of getting in touch with the help desk",
    "What became of the customer by the end of the year",
)
LONG_CLASSES = ("Stayed on the same contract as before", "Moved to a competitor's network", "Left")
LONG_FILE = "Simulated customers of the northern region, second quarter.csv"
USERS_OWN = (*LONG_COLUMNS, *LONG_CLASSES[:2], LONG_FILE)
_MENU_PLACE = QPoint(40, 24)
_PAGES = {
    "Curves": ("Calibration", "Parameter sweep", "Learning curve"),
    "Table": ("Summary", "Differences"),
}
_MANY_MODELS = (
    "kmeans:k=3", "lda", "qda", "knn:k=15,metric=manhattan", "svm:kernel=poly,degree=2,C=10",
    "logreg", "nearest-mean", "bayes", "cart",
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
    """Iterating gives each scene's name, and a function that sets it from any other.

    A scene is listed as its name, the function that opens its project, and then its steps.
    """

    def __init__(self, studio: Studio) -> None:
        self._studio, self._window, self._editor = studio, studio.window, studio.editor
        self._viewer, self._tabs = studio.session.viewer, studio.window.shell.tabs
        self._project: Step | None = None

    def __iter__(self) -> Iterator[tuple[str, Callable[[], None]]]:
        for name, *steps in self._list():
            words = re.findall(r"\w+", name.lower().replace("&", ""))
            yield "-".join(words), partial(self._set, *steps)

    def _list(self) -> Iterator[Scene]:
        yield "launch", self._launch
        for lesson in lessons():
            yield f"lesson {lesson.number:02}", partial(self._lesson, lesson.id)
        yield "lesson presented", partial(self._lesson, lessons()[0].id), self._present
        yield "window", self._fish
        yield "window pane enlarged", self._fish, partial(self._trigger, "Enlarge the pane")
        yield from self._popups("", self._fish)
        yield from self._commands()
        yield from self._tab_views("", self._fish)
        yield "window long presented", self._long, self._present
        yield "window long", self._long
        yield from self._tab_views("long", self._long)
        yield from self._popups("long", self._long)
        yield from self._table_dialogs()
        yield "dialog ten priors", self._vowels, partial(self._trigger, "Simulation settings")
        yield "popup ten costs", self._vowels, partial(self._pop_up, "rule_button")
        yield "tab ten confusion", self._vowels, partial(self._open_tab, "Confusion")
        gallery = partial(self._trigger, "Lessons")
        yield "dialog lessons presented", self._vowels, self._present, gallery
        yield from self._tab_views("", self._search)

    def _tab_views(self, label: str, project: Step) -> Iterator[Scene]:
        """A search is slow, so only the Leaderboard has one."""
        titles = map(self._tabs.tabText, range(self._tabs.count()))
        titles = [each for each in titles if (each == "Leaderboard") == (project == self._search)]
        for title in titles:
            name, opened = f"tab {label} {title}", (project, partial(self._open_tab, title))
            yield name, *opened
            yield f"{name} enlarged", *opened, partial(self._trigger, "Enlarge the results")
            for page in _PAGES.get(title, ()):
                yield f"{name} {page}", *opened, partial(self._turn_to, page)
        for title in titles if project != self._long else ():
            yield f"tab {title} presented", project, self._present, partial(self._open_tab, title)

    def _popups(self, label: str, project: Step) -> Iterator[Scene]:
        yield f"popup {label} protocol", project, partial(self._pop_up, "protocol_button")
        yield f"popup {label} costs", project, partial(self._pop_up, "rule_button")
        ratio = partial(ask_to_derive, self._editor, self._window, "ratio")
        yield f"dialog {label} ratio", project, ratio
        yield f"dialog {label} unsaved", project, self._unsaved

    def _table_dialogs(self) -> Iterator[Scene]:
        yield "popup notices", self._long, self._window.status.all_notices.click
        yield "menu column", self._long, self._column_menu
        yield "dialog rename column", self._long, partial(self._column_menu, "Rename…")
        yield "dialog import", self._long, self._window.features.importer.read_again.trigger
        yield "dialog import refused", self._long, self._open_ragged
        yield "dialog crash", self._long, self._crash

    def _commands(self) -> Iterator[Scene]:
        menus = self._window.shell.menus
        for title, menu in menus.items():
            if title != "Welcome":  # Its items are shown as buttons.
                yield f"menu {title}", self._fish, partial(menu.popup, _MENU_PLACE)
        for item in dict.fromkeys(item for menu in menus.values() for item in menu.actions()):
            if item.text().endswith("…") or item in menus["Help"].actions():
                yield f"dialog {item.text()}", self._fish, item.trigger

    def _set(self, project: Step, *steps: Step) -> None:
        self._studio.close_others()
        if self._present not in steps:
            self._window.presentation.leave()
        self._window.workspace.reset()
        self._viewer.select(np.arange(0))
        self._viewer.set(probe=None)
        if project != self._project:
            self._project = project
            self._tabs.setCurrentIndex(0)
            project()
        # One scene's fault must not leave the window too large for the next.
        self._window.setGeometry(self._window.screen().geometry())
        self._studio.wait_for_all()
        # The system's own file dialogs are not ours to check, and a question must not block.
        with (
            patch.object(QFileDialog, "exec", return_value=0),
            patch.object(QFileDialog, "getOpenFileNames", return_value=([], "")),
            patch.object(QFileDialog, "getExistingDirectory", return_value=""),
            patch.object(QMessageBox, "exec", lambda box: box.show()),
        ):
            for step in steps:
                step()
                self._studio.wait_for_all()

    def _launch(self) -> None:
        self._editor.open(Document.new())

    def _lesson(self, id: str) -> None:
        self._editor.open(*open_lesson(id))

    def _fish(self) -> None:
        document = Document.new(generate("fish", size=80))
        self._editor.open(with_models(document, "kmeans:k=3", "knn:k=5", "qda", panes=2))

    def _vowels(self) -> None:
        vowels = generate("vowels10", among=generators_in(builtin_catalog()))
        self._editor.open(with_models(Document.new(vowels), "lda"))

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
        self._window.shell.show_tab(tab := self._tabs.widget(titles.index(title)))
        if title == "Explain":
            left, right, bottom, top = self._viewer.bounds
            self._viewer.set(probe=Probe((left + right) / 2, (bottom + top) / 2))
        elif title == "Clusters":
            self._studio.wait_for_all()
            tab.table.chosen.emit(0)
        elif title in _PAGES:
            self._turn_to("Rows" if title == "Table" else "ROC and rejection")

    def _turn_to(self, page: str) -> None:
        """A page of the open tab, by its button or from its list."""
        tab = self._tabs.currentWidget()
        if page == "Differences":
            self._viewer.select(np.flatnonzero(self._editor.dataset.codes == 0))
        for button in tab.findChildren(QAbstractButton):
            if button.text() == page:
                button.click()
        for box in tab.findChildren(QComboBox):
            if (row := box.findText(page)) >= 0:
                box.setCurrentIndex(row)
                box.activated.emit(row)

    def _present(self) -> None:
        if not self._window.presentation.is_on:
            self._window.presentation.action.trigger()

    def _pop_up(self, button: str) -> None:
        self._open_tab("Scores")
        self._studio.wait_for_all()
        getattr(self._tabs.currentWidget(), button).click()

    def _trigger(self, command: str) -> None:
        self._window.findChild(QAction, command).trigger()

    def _unsaved(self) -> None:
        self._editor.mark_saved(None, saved=False)
        self._window.projects.may_drop_work()

    def _column_menu(self, choice: str = "") -> None:
        column = self._editor.dataset.column(LONG_COLUMNS[0])
        menu = column_menu(self._viewer, self._window, column)
        if choice:
            next(each for each in menu.actions() if each.text() == choice).trigger()
        else:
            menu.popup(_MENU_PLACE)

    def _open_ragged(self) -> None:
        path = Path("ragged.csv").absolute()
        path.write_text("a,b,class\n1,2,x\n3,4,y\n5,6,7,8,x\n2,1,y\n")
        self._window.open_paths([path])

    def _crash(self) -> None:
        error = FileNotFoundError(2, "No such file", "/".join(["a_folder_with_a_long_name"] * 80))
        CrashReporter(self._window, self._window.projects.autosave)(type(error), error, None)
