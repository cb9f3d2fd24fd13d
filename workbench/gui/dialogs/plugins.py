"""Listing, installing, upgrading, disabling and removing plugins."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QAction, QColor, QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from workbench.data.notices import counted
from workbench.data.progress import Progress
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import (
    Tone,
    label,
    prose,
    push_button,
    set_text,
    tell,
    tooltip_text,
)
from workbench.gui.widgets.file_dialogs import ask_for_folder, ask_to_open
from workbench.gui.widgets.layouts import Dialog, hbox, vbox
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import theme
from workbench.jobs.task import Task
from workbench.registry import installer
from workbench.registry.inventory import PluginStatus, plugin_statuses, set_enabled
from workbench.registry.requirements import Requirement
from workbench.registry.spec import file_of

_WARNING = (
    "A plugin is code that runs with your rights. It can read and change your files, so install "
    "only what you trust."
)
_LOG_LINES = 5000
_LONGEST_LIST = 48


def _about(status: PluginStatus) -> str:
    if status.failures:
        return " ".join(failure.error for failure in status.failures)
    if status.state == "built-in":
        return "Part of the program."
    if file_of(status.distribution):
        return f"{status.source}, which reloads each time that you save it."
    if not status.managed:
        return "In the program's own environment, where only pip can upgrade or remove it."
    return f"{'Editable, from' if status.editable else 'From'} {status.source or 'a package index'}"


class PluginsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Plugins")
        self._session = session
        self._statuses: list[PluginStatus] = []
        self._task: Task[Any] | None = None
        self._closing, self._newcomer = False, ""

        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName("Installed plugins")
        self.table.setHeaderLabels(["Distribution", "Version", "State", "Offers"])
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.about, self.message = prose("muted"), prose()
        self.details = push_button("De&tails…", self._show_details)
        self.upgrade = push_button("&Upgrade", self._upgrade)
        self.toggle = push_button("&Disable", self._toggle)
        self.remove = push_button("&Remove", self._remove)
        self.source = QLineEdit(placeholderText="Package name, wheel, folder or git URL")
        self.source.setAccessibleName("Plugin to install")
        self.editable = QCheckBox("&Editable")
        self.editable.setToolTip("Use a folder's files where they are, so that Reload sees edits")
        self.browse = (
            push_button("&Wheel…", self._pick_wheel),
            push_button("&Folder…", self._pick_folder),
        )
        self.install = push_button("&Install", self._install)
        self.install.setDefault(True)
        self.log = QPlainTextEdit(readOnly=True, maximumBlockCount=_LOG_LINES)
        self.log.setPlaceholderText("The installer's output appears here.")
        self.log.setAccessibleName("Installer's output")
        self.log.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._bar.setMaximumWidth(110)
        self.cancel = push_button("Cancel", self._cancel)
        self._lay_out()

        self.table.currentItemChanged.connect(self._show_choices)
        self.source.textChanged.connect(self._show_choices)
        session.plugins.changed.connect(self._fill)
        self._fill()
        if not session.plugins.third_party:
            self._say("This window was started with --no-plugins, so it loads none.", "warning")
        self.source.setFocus()

    def _lay_out(self) -> None:
        vbox(
            label("Installed", "heading"),
            (self.table, 1),
            hbox((self.about, 1), self.details, self.upgrade, self.toggle, self.remove),
            10,
            label("Install a plugin or a library", "heading"),
            label(_WARNING, "warning", wrap=True),
            hbox((self.source, 1), *self.browse, self.editable, self.install),
            (self.log, 1),
            hbox((self.message, 1), self._bar, self.cancel, self.buttons),
            on=self,
            margins=(14, 12, 14, 12),
        )
        for text in (self.about, self.message):
            # A long path has no place to wrap, and must not widen the dialog.
            text.setMinimumWidth(1)
        self.prefer_size(800, 480)

    @property
    def chosen(self) -> PluginStatus:
        return self._statuses[max(self.table.currentIndex().row(), 0)]

    def _fill(self) -> None:
        session, colours = self._session, theme().colours
        wanted = self._newcomer or (self.chosen.distribution if self._statuses else "")
        self.table.clear()
        files = {name: file.path for name, file in session.plugins.files.items()}
        self._statuses = plugin_statuses(session.plugins.catalog, files)
        for status in self._statuses:
            is_loading = status.state == "not loaded" and not session.plugins.is_complete
            state, ids = "loading…" if is_loading else status.state, ", ".join(status.offers)
            some = (
                ids if len(ids) <= _LONGEST_LIST else counted(len(status.algorithms), "algorithm")
            )
            item = QTreeWidgetItem(self.table, [status.distribution, status.version, state, some])
            item.setToolTip(3, tooltip_text(ids))
            if status.failures:
                item.setForeground(2, QColor(colours.error))
            if status.distribution == wanted or not self.table.currentItem():
                self.table.setCurrentItem(item)
        if self._newcomer == self.chosen.distribution and session.plugins.is_complete:
            self._say(self.chosen.news, "error" if self.chosen.failures else "plain")
            self._newcomer = ""
        self._show_choices()

    def _show_choices(self) -> None:
        status, is_idle = self.chosen, self._task is None
        self.about.setText(_about(status))
        self.details.setVisible(any(failure.details for failure in status.failures))
        self.toggle.setText("En&able" if status.state == "disabled" else "&Disable")
        is_file = status.distribution in self._session.plugins.files
        self.toggle.setEnabled(is_idle and status.state != "built-in" and not is_file)
        self.upgrade.setEnabled(is_idle and status.managed)
        self.remove.setText("Un&load" if is_file else "&Remove")
        self.remove.setEnabled(is_idle and (status.managed or is_file))
        for control in (*self.browse, self.editable):
            control.setEnabled(is_idle)
        self.source.setReadOnly(not is_idle)
        self.install.setEnabled(is_idle and bool(self.source.text().strip()))
        self._bar.setVisible(not is_idle)
        self.cancel.setVisible(not is_idle)

    def suggest(self, need: Requirement) -> None:
        """Turn to a project's plugin, or else fill in its source. The user still has to install."""
        names = [status.distribution for status in self._statuses]
        if need.distribution in names and (
            item := self.table.topLevelItem(names.index(need.distribution))
        ):
            self.table.setCurrentItem(item)
        elif need.to_install:
            self.source.setText(need.to_install)
            self._say("This name comes from the project. Check it before you install.", "warning")

    def _say(self, text: str, tone: Tone = "plain") -> None:
        set_text(self.message, text, tone)

    def _show_details(self) -> None:
        details = "\n".join(failure.details for failure in self.chosen.failures)
        tell(self, self.chosen.distribution, _about(self.chosen), details)

    def _pick_wheel(self) -> None:
        if paths := ask_to_open(self, "Choose a plugin's wheel", "Wheels (*.whl)"):
            self.source.setText(str(paths[0]))

    def _pick_folder(self) -> None:
        for folder in ask_for_folder(self, "Choose a plugin's folder"):
            self.source.setText(str(folder))

    def _install(self) -> None:
        work = partial(installer.install, self.source.text(), editable=self.editable.isChecked())
        self._run_pip("Installing…", work)

    def _upgrade(self) -> None:
        name = self.chosen.distribution
        self._run_pip(f"Upgrading {name}…", partial(installer.upgrade, name))

    def _run_pip(self, doing: str, work: Callable[..., str]) -> None:
        def show_line(line: str) -> None:
            self._session.tasks.post(lambda: self.log.appendPlainText(line))

        def installed(name: str) -> None:
            self._newcomer = name
            self._say(f"Loading {name}…")
            self.source.clear()

        self.log.clear()
        self._change(doing, lambda progress: work(show_line, progress=progress), installed)

    def _remove(self) -> None:
        if (name := self.chosen.distribution) in self._session.plugins.files:
            self._session.plugins.close_file(name)
            return
        self._change(
            f"Removing {name}…",
            lambda _: installer.remove(name),
            lambda _: self._say(f"Removed {name}."),
        )

    def _toggle(self) -> None:
        name, enable = self.chosen.distribution, self.chosen.state == "disabled"
        done = f"{'Enabled' if enable else 'Disabled'} {name}."
        self._change("", lambda _: set_enabled(name, enable), lambda _: self._say(done))

    def _change(
        self, doing: str, work: Callable[[Progress], Any], on_done: Callable[[Any], None]
    ) -> None:
        """Do `work` on a thread, and reload the plugins if it succeeds."""

        def ended() -> None:
            self._task = None
            if task.state == "done":
                self._session.plugins.reload()
            elif task.state == "cancelled":
                self._say("The install was cancelled. Nothing was changed.")
            self._show_choices()
            if self._closing:
                self.reject()

        self._newcomer = ""
        self._task = task = self._session.tasks.in_thread(work, doing)
        task.then(on_done, lambda error: self._say(str(error), "error")).on_end(ended)
        self._say(doing)
        self._show_choices()

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def reject(self) -> None:
        """Closing cancels the work, and waits for it, since it may be too far on to be undone."""
        self._closing = True
        self._cancel()
        if not self._task:
            super().reject()


def offer_install(session: Session, shell: Shell, source: str) -> None:
    """Open the dialog with `source` filled in. Nothing is installed until the user says so."""
    dialog = PluginsDialog(session, shell.window)
    dialog.source.setText(source)
    dialog.open()


def register(session: Session, shell: Shell) -> QAction:
    """Returns the action that opens the dialog."""

    def suggest(need: Requirement) -> None:
        if not need.is_file:
            (dialog := PluginsDialog(session, shell.window)).suggest(need)
            dialog.open()

    session.plugins.wanted.connect(suggest)
    manage = shell.action(
        "Plugins", "&Manage plugins…", lambda: PluginsDialog(session, shell.window).open()
    )
    shell.action("Plugins", "&Reload plugins", session.plugins.reload, "Ctrl+R")
    return manage
