"""Choosing a folder, the reader for it, and that reader's options."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.api.extensions.readers import Reader, ReaderOption, files_in
from workbench.data.dataset import ReadBy
from workbench.gui.widgets.basic import ComboBox, label, push_button, tooltip_text
from workbench.gui.widgets.file_dialogs import ask_for_folder
from workbench.gui.widgets.layouts import Dialog, hbox
from workbench.project.inputs import TableInput


class FolderOptions(Dialog):
    """The dialog that opens a folder. `fields` are by a reader's id and its option's name."""

    def __init__(
        self,
        parent: QWidget,
        readers: Sequence[Reader],
        last: TableInput | None,
        on_accepted: Callable[[TableInput], object],
    ) -> None:
        super().__init__(parent, "Open a folder with options", "Open")
        self.setMinimumWidth(36 * self.fontMetrics().height())
        self._readers, way = readers, (last and last.way) or ReadBy()
        self.folder = QLineEdit()
        self.folder.setAccessibleName("Folder")
        self.folder.setPlaceholderText("One with a subfolder for each class")
        self.kind, self._help = ComboBox("Kind of files"), label(tone="muted", wrap=True)
        self.kind.offer([(each.name, each.id) for each in readers], readers[0].id)
        self._form = form = QFormLayout(self)
        form.addRow("Folder", hbox((self.folder, 1), push_button("&Choose…", self._choose)))
        form.addRow("It holds", self.kind)
        self.fields: dict[tuple[str, str], ComboBox | QLineEdit] = {}
        for reader in readers:
            for option in reader.options:
                given = way.options if way.reader == reader.id else {}
                field = self._field(option, given.get(option.name, option.default))
                form.addRow(label(option.label), field)
                self.fields[reader.id, option.name] = field
        form.addRow(self._help)
        form.addRow(self.buttons)
        self.kind.currentIndexChanged.connect(self._refresh)
        self.folder.textChanged.connect(self._refresh)
        self.folder.editingFinished.connect(self._follow_typing)
        self.accepted.connect(lambda: on_accepted(TableInput(self._path, way=self._way)))
        if last and isinstance(last.place, Path):
            self._set_folder(last.place, way.reader)
        self._refresh()

    def _field(self, option: ReaderOption, value: str) -> ComboBox | QLineEdit:
        field: ComboBox | QLineEdit
        if option.choices:
            field = ComboBox(option.label)
            field.offer([(text, key) for key, text in option.choices.items()], value)
            field.currentIndexChanged.connect(self._refresh)
        else:
            field = QLineEdit(value)
            field.setAccessibleName(option.label)
        field.setToolTip(tooltip_text(option.help))
        return field

    def _choose(self) -> None:
        for folder in ask_for_folder(self, "Open a folder as a dataset"):
            self._set_folder(folder)

    def _follow_typing(self) -> None:
        if self.folder.isModified() and self.folder.text().strip() and self._path.is_dir():
            self._set_folder(self._path)

    def _set_folder(self, folder: Path, reader: str = "") -> None:
        self.folder.setText(str(folder))
        names = [] if reader else [each.name for each in files_in(folder)]
        best = max(self._readers, key=lambda r: (r.id == reader, sum(map(r.takes, names))))
        self.kind.setCurrentIndex(self._readers.index(best))

    @property
    def _path(self) -> Path:
        return Path(self.folder.text().strip()).absolute()

    @property
    def _way(self) -> ReadBy:
        chosen = self.kind.currentData()
        values = {
            name: field.currentData() if isinstance(field, ComboBox) else field.text()
            for (reader, name), field in self.fields.items()
            if reader == chosen
        }
        return ReadBy(chosen, values)

    def _refresh(self) -> None:
        way, helps = self._way, []
        for reader in self._readers:
            for option in reader.options:
                applies = reader.id == way.reader and option.only_if.items() <= way.options.items()
                self._form.setRowVisible(self.fields[reader.id, option.name], applies)
                if applies and option.help and not option.choices:
                    helps.append(option.help)
        self._help.setText("\n".join(helps))
        self.accept_button.setEnabled(bool(self.folder.text().strip()))
        self._form.activate()
        self.resize(self.width(), self._form.totalHeightForWidth(self.width()))
