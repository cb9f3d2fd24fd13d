"""The list of models, and the chosen one's parameters and help."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from workbench.data.notices import counted
from workbench.gui.panels.additions import algorithm_commands, more_commands
from workbench.gui.panels.form import ParameterForm
from workbench.gui.panels.pinned import PinnedParameters
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import (
    action,
    action_button,
    heading_row,
    label,
    tool_button,
)
from workbench.gui.widgets.layouts import discard, holding, vbox
from workbench.gui.widgets.lists import Entry, KeyedList
from workbench.gui.widgets.search import Command, SearchPopup
from workbench.gui.widgets.shell import Shell
from workbench.project import changes
from workbench.project.document import ModelEntry
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.spec import ModelSpec

BEST = "best"
_MORE = "scikit-learn's own, LightGBM, XGBoost and other libraries."
_SEARCH = "Try and tune the usual methods, and combine the leaders"


class ModelsPanel(QWidget):
    searching = Signal()
    library_wanted = Signal(str)

    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._editor = session, session.editor
        self.form: ParameterForm | None = None
        self.pinned, self._is_presenting = PinnedParameters(session), False
        flags = Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEditable
        self.list = KeyedList("Models. Ticked ones have a pane", 7, flags)
        self.list.setWordWrap(True)
        self.list.dragged.connect(self._move)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemChanged.connect(self._changed)
        self.add_all = action(self, "Add every classifier", self._add_every_classifier)
        self.find_best = action(self, "Find the best", self._find_best, glyph="best", tip=_SEARCH)
        self.best_button = action_button(self.find_best)
        self.best_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        action(self.list, "Rename model", lambda: self.list.editItem(self.list.currentItem()))
        action(self.list, "Move model up", partial(self._shift, -1), "Alt+Up")
        action(self.list, "Move model down", partial(self._shift, 1), "Alt+Down")
        action(self.list, "Duplicate model", self._duplicate)
        self.remove = action(self.list, "Remove model", self._remove)
        action(self.list, "Show only this model", self._show_only)
        self.add_button = tool_button("add", "Add a model", self._open_add_menu, "Add")
        self._name, self._help = label(tone="heading", wrap=True), label(tone="muted", wrap=True)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        shell.action("Models/list", "&Add a model…", self._open_add_menu, "A")
        self.more = action(self, "&More models…", self._open_more_models)
        shell.add("Models/list", self.find_best, self.add_all, *self.list.actions())
        self._lay_out()
        for signal in (
            session.editor.changed,
            session.viewer.model_chosen,
            session.plugins.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:

        copy = tool_button("copy", "Duplicate the model", self._duplicate)
        remove = tool_button("remove", "Remove the model", self._remove)
        heading = heading_row(self._name, copy, remove)
        self._column = vbox(heading, self._help)
        self._details = holding(self._column)
        self._buttons = self.best_button, self.add_button, copy, remove
        heading = heading_row("Models", self.best_button, self.add_button)
        vbox(heading, self.list, 6, self._details, self.pinned, on=self, spacing=2)

    def set_presenting(self, is_presenting: bool) -> None:
        """If anything is pinned, that stands in for the chosen model's form."""
        self._is_presenting = is_presenting
        for part in (*self._buttons, self._help):
            part.setVisible(not is_presenting)
        self._refresh()

    def additions(self) -> list[Command]:
        return algorithm_commands(self._session.plugins.catalog, self.add)

    def _open_add_menu(self) -> None:
        commands = [
            Command(self.find_best.text(), self.find_best.trigger, detail=f"{_SEARCH}."),
            Command(self.add_all.text(), self.add_all.trigger, detail="Score them side by side."),
            Command("More models…", self.more.trigger, detail=_MORE, keywords="sklearn"),
            *self.additions(),
        ]
        SearchPopup(self, "Search the methods", commands).open_under(self.add_button)

    def _open_more_models(self) -> None:
        plugins = self._session.plugins
        plugins.sklearn.load()

        def add_when_loaded(spec: ModelSpec) -> None:
            plugins.sklearn.load(partial(self.add, spec))

        commands = more_commands(
            plugins.catalog, self.add, add_when_loaded, self.library_wanted.emit
        )
        SearchPopup(self, "Search more models", commands).open_under(self.add_button)

    def _refresh(self) -> None:
        session, catalog = self._session, self._session.plugins.catalog
        entries = [
            Entry(each.key, session.titles[each.key], str(each.resolved(catalog)), None, each.shown)
            for each in self._editor.document.models
        ]
        self.list.fill(entries, session.viewer.state.current_model)
        entry = session.viewer.current_model
        info = catalog.algorithms.get(entry.spec.algorithm) if entry else None
        self.pinned.follow(self._is_presenting)
        self._details.setVisible(bool(entry) and not self.pinned.forms)
        if not (entry and self.form and (self.form.key, self.form.info) == (entry.key, info)):
            self._show_form(entry, info)

    def _show_form(self, entry: ModelEntry | None, info: AlgorithmInfo | None) -> None:
        discard(self.form)
        self.form = ParameterForm(self._session, entry.key, info) if entry and info else None
        if self.form:
            self._column.insertWidget(1, self.form)
        name = info.name if info else entry.spec.algorithm if entry else ""
        # A class's long name may wrap between its words, and so does not widen the sidebar.
        self._name.setText(re.sub(r"(?<=\S{8}[a-z.])(?=[A-Z])", "\N{ZERO WIDTH SPACE}", name))
        absent = "Its plugin is absent, disabled or broken. The model is kept, with its parameters."
        self._help.setText(
            info.help if info else absent if self._session.plugins.is_complete else ""
        )

    def add(self, spec: ModelSpec) -> None:
        entry = ModelEntry(spec)
        document, catalog = self._editor.document.add_models(entry), self._session.plugins.catalog
        self._editor.edit("new model", changes.ready_for_clusterers(document, catalog))
        self._session.viewer.choose_model(entry.key)

    def _find_best(self) -> None:
        """A project that has the search already gains no second one."""
        models = self._editor.document.models
        if entry := next((each for each in models if each.spec.algorithm == BEST), None):
            self._session.viewer.choose_model(entry.key)
        else:
            self.add(ModelSpec(BEST))
        self.searching.emit()

    def _add_every_classifier(self) -> None:
        editor = self._editor
        fuller = changes.add_every_classifier(editor.document, self._session.plugins.catalog)
        count = len(fuller.models) - len(editor.document.models)
        editor.edit("adding every classifier", fuller)
        added = f"Added {counted(count, 'classifier')}. Tick one to see its regions."
        editor.say(added if count else "Every classifier is already here.")

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            self._session.viewer.choose_model(self.list.key(item))

    def _changed(self, item: QListWidgetItem) -> None:
        document, key = self._editor.document, self.list.key(item)
        if item.text() != self._session.titles[key]:
            self._editor.edit(
                "model rename", partial(changes.rename_model, key=key, name=item.text())
            )
            self._refresh()
        elif entry := document.find_model(key):
            shown = item.checkState() == Qt.CheckState.Checked
            self._editor.edit("change of panes", document.with_model(replace(entry, shown=shown)))

    def _move(self, key: str, place: int, gesture: object = None) -> None:
        self._editor.edit("change of order", self._editor.document.move_model(key, place), gesture)

    def _shift(self, places: int) -> None:
        if entry := self._session.viewer.current_model:
            self._move(entry.key, self.list.currentRow() + places)

    def _show_only(self) -> None:
        editor, current = self._editor, self._session.viewer.current_model
        editor.edit("change of panes", changes.show_only(editor.document, lambda e: e is current))

    def _duplicate(self) -> None:
        if entry := self._session.viewer.current_model:
            self.add(entry.resolved(self._session.plugins.catalog))

    def _remove(self) -> None:
        if entry := self._session.viewer.current_model:
            self._editor.edit("model removal", self._editor.document.remove_model(entry.key))
