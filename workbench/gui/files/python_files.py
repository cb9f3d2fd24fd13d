"""Starting and opening plugins of one file. A file runs only once the user has chosen it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox

from workbench.data.errors import InputError
from workbench.data.simulation.generators import generate
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import message_box, tell
from workbench.gui.widgets.file_dialogs import ask_to_open, ask_to_save
from workbench.gui.widgets.preferences import recent_files, remember_file
from workbench.gui.widgets.shell import Shell
from workbench.jobs.signals import Signal
from workbench.project.needs import beside, files_needed, need_met_by
from workbench.registry.requirements import Requirement
from workbench.registry.spec import ModelSpec

_KINDS = "Python files (*.py)"


class PythonFiles:
    """The commands for such files. `model_wanted` carries the spec of a newly opened one."""

    def __init__(self, session: Session, shell: Shell) -> None:
        self._editor, self._plugins, self._window = session.editor, session.plugins, shell.window
        self.model_wanted = Signal()
        self._newcomers: list[str] = []
        shell.action("Plugins", "&New…", self._new)
        shell.action("Plugins", "&Open a Python file…", self._choose)
        self._plugins.changed.connect(self._add_models)
        self._plugins.wanted.connect(self._offer)
        self._editor.opened.connect(lambda: session.tasks.post(self._close_namesakes))

    def _new(self) -> None:
        from workbench.registry.scaffold import new_file

        if not (path := ask_to_save(self._window, "New plugin", "my_knn", [("Python", "py")])):
            return
        try:
            new_file(path, may_replace=True)
        except InputError as error:
            tell(self._window, "Cannot write the plugin", str(error))
            return
        if not len(self._editor.dataset):
            self._editor.add_dataset("simulation", generate("moons"))
        self.open(path)

    def _choose(self) -> None:
        for path in ask_to_open(self._window, "Open a Python file", _KINDS):
            self.open(path)

    def open(self, path: Path, name: str = "") -> None:
        path = path.absolute()
        if not self._plugins.third_party:
            self._editor.say("This window was started with --no-plugins, so it runs no file.")
        elif path.suffix.lower() != ".py" or not path.is_file():
            tell(self._window, "Cannot open the plugin", f"There is no Python file {path}.")
        else:
            self._newcomers.append(name := name or self._name_for(path))
            self._plugins.open_file(name, path)
            remember_file(path)

    def _name_for(self, path: Path) -> str:
        """What specs are to call it: never its whole path, which a project would give away."""
        files, needs = self._plugins.files, files_needed(self._editor.document.models)
        if own := next((name for name, file in files.items() if file.path == path), None):
            return own
        if need := need_met_by(path, (need for name, need in needs.items() if name not in files)):
            return need.distribution
        numbered = (f"{path.stem}-{n}.py" for n in range(2, len(files) + len(needs) + 3))
        return next(name for name in (path.name, *numbered) if name not in (*files, *needs))

    def _add_models(self) -> None:
        """A file that fails gets its pane too, which shows why, and then follows the mending."""
        files, catalog = self._plugins.files, self._plugins.catalog
        ready = [name for name in self._newcomers if name in files and not files[name].is_loading]
        self._newcomers = [name for name in self._newcomers if name not in ready]
        for name in dict.fromkeys(ready):
            has_model = name in catalog.algorithms or files[name].catalog.failures
            if has_model and name not in files_needed(self._editor.document.models):
                self.model_wanted.emit(ModelSpec(name))
            # Opening a .py file itself would run it on Windows.
            folder = QUrl.fromLocalFile(files[name].path.parent)
            self._editor.say(
                f"{files[name].path.name} reloads each time that you save it.",
                ("Show its folder", partial(QDesktopServices.openUrl, folder)),
            )

    def _find(self, need: Requirement) -> Path | None:
        """With the project, or else among the files that the user has opened before."""
        near = beside(self._editor.file.path, need) if self._editor.file else None
        namesakes = (path for path in recent_files() if path.name == need.file_name)
        return near or next(filter(Path.is_file, namesakes), None)

    def _offer(self, need: Requirement) -> None:
        if not need.is_file:
            return
        if not (path := self._find(need)):
            self._ask_for(need)
            return
        text = (
            f"Run {path}?\n\nIt is code that runs with your rights. It can read and change your "
            "files, so run only what you trust."
        )
        box = message_box(self._window, "Run a Python file", text)
        run = box.addButton("&Run it", QMessageBox.ButtonRole.AcceptRole)
        other = box.addButton("&Choose another…", QMessageBox.ButtonRole.ActionRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        run.clicked.connect(lambda: self.open(path, need.distribution))
        other.clicked.connect(lambda: self._ask_for(need))
        box.open()

    def _ask_for(self, need: Requirement) -> None:
        if paths := ask_to_open(self._window, f"Find {need.file_name}, and run it", _KINDS):
            self.open(paths[0], need.distribution)

    def _close_namesakes(self) -> None:
        """Another project's mine.py may be another file."""
        for name, need in files_needed(self._editor.document.models).items():
            if (file := self._plugins.files.get(name)) and self._find(need) != file.path:
                self._plugins.close_file(name)
