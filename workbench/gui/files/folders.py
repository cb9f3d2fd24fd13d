"""Opening folders, and classifying single files of the kind that a folder held."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.api.extensions.readers import Reader
from workbench.data.dataset import Dataset
from workbench.data.notices import counted
from workbench.evaluation.predictions import Predictions
from workbench.gui.files.folder_options import FolderOptions
from workbench.gui.state.session import Session
from workbench.gui.widgets.file_dialogs import ask_for_folder, ask_to_open
from workbench.gui.widgets.shell import Shell
from workbench.project.inputs import Loaded, TableInput

Read = Callable[[TableInput, Callable[[Loaded], object]], None]
_MOST_ANSWERS_SAID = 6


class Folders:
    """The commands for folders and for new files. `add` makes a dataset of what `read` loads."""

    def __init__(
        self, session: Session, shell: Shell, read: Read, add: Callable[[Loaded], None]
    ) -> None:
        self._session, self._editor, self._window = session, session.editor, shell.window
        self._read, self._add = read, add
        self._last: TableInput | None = None
        shell.action("File/open Data/add Add", "Open &folder…", self._open)
        shell.action("Data/add Add", "Open a folder wit&h options…", self.ask)
        self._classify = shell.action("Models/use", "Classif&y new files…", self._choose_files)
        self._clear = shell.action("Models/use", "Clear the new files", session.new_files.clear)
        session.new_files.answered.connect(self._tell_answers)
        for signal in (session.editor.changed, session.plugins.changed, session.new_files.changed):
            signal.connect(self._enable_actions)
        self._enable_actions()

    def _enable_actions(self) -> None:
        self._classify.setEnabled(self._own_reader() is not None)
        self._clear.setEnabled(self._session.new_files.data is not None)

    def _readers(self) -> dict[str, Reader]:
        found = self._session.plugins.catalog.of(Reader)
        return {id: info.declared for id, info in found.items() if info.declared.folders}

    def _own_reader(self) -> Reader | None:
        """The one that measured the present dataset, if each of its rows stands for a file."""
        data = self._editor.dataset
        if data.read_by and data.pictured and not data.answered_by:
            return self._readers().get(data.read_by.reader)
        return None

    def _open(self) -> None:
        self.take(ask_for_folder(self._window, "Open a folder as a dataset"))

    def ask(self, source: TableInput | None = None) -> None:
        if readers := list(self._readers().values()):
            FolderOptions(self._window, readers, source or self._last, self._read_folder).open()
        else:
            self._editor.say("No reader of folders has loaded yet.")

    def take(self, paths: Sequence[Path]) -> list[Path]:
        """Open the folders among them, and classify the new files. It returns the others."""
        reader = self._own_reader()
        folders = [path for path in paths if path.is_dir()]
        new = [path for path in paths if reader and reader.takes(path.name) and path not in folders]
        if new:
            first, *others = (path.absolute() for path in new)
            data = self._editor.dataset
            source = TableInput(first, like=self._editor.document.training_data)
            self._read(replace(source, others=tuple(others)), lambda got: self._show(got, data.key))
        for folder in folders:
            self._read_folder(TableInput(folder.absolute()))
        return [path for path in paths if path not in (*folders, *new)]

    def _read_folder(self, source: TableInput) -> None:
        def add(loaded: Loaded) -> None:
            self._add(loaded)
            self._last = last = replace(source, way=loaded.data.read_by)
            if loaded.data.pictured and loaded.data.target:
                text = f"Measured {counted(len(loaded.data), 'file')}."
                said = " ".join([text, *loaded.data.notes[:1]])
                hint = "" if loaded.data.notes else " Hover to see one, or drop in a new one."
                self._editor.say(said + hint, ("Options…", lambda: self.ask(last)))

        self._read(source, add)

    def _choose_files(self) -> None:
        if reader := self._own_reader():
            ends = " ".join(f"*.{end.lstrip('.')}" for end in reader.suffixes)
            self.take(ask_to_open(self._window, "Classify new files", f"{reader.name} ({ends})"))

    def _show(self, loaded: Loaded, owner: str) -> None:
        if owner == self._editor.dataset.key:
            self._session.new_files.show(loaded.data)

    def _tell_answers(self) -> None:
        new = self._session.new_files
        assert new.data
        titles, answers = self._session.titles, new.answers
        said = [_answers(new.data, row, answers, titles) for row in range(len(new.data))]
        said = said[: max(_MOST_ANSWERS_SAID // max(len(answers), 1), 1)]
        if rest := len(new.data) - len(said):
            said.append(f"The canvas shows {rest:,} more.")
        text = " ".join([*said, *new.data.notes, "New files are not learnt from."])
        self._editor.say(text, ("Clear", new.clear))


def _answers(
    data: Dataset, row: int, answers: dict[str, Predictions], titles: dict[str, str]
) -> str:
    def answer(found: Predictions) -> str:
        if (group := int(found.decisions[row])) < 0:
            return "nothing"
        return (found.names or found.classes)[group]

    name = data.pictured.text(row) if data.pictured else f"Row {row + 1}"
    told = ", ".join(f"{titles[key]} says {answer(found)}" for key, found in answers.items())
    odd = next(filter(None, (f.unusual and f.unusual.text(row) for f in answers.values())), "")
    doubt = f" It is unlike the training rows: {odd}." if odd else ""
    return f"{name}: {told or 'no model has an answer'}.{doubt}"
