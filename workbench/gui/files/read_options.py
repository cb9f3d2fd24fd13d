"""The overrides of the import preview. Each says what was worked out until it is set."""

import csv
import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from workbench.data.reading import Preview, ReadOptions
from workbench.gui.widgets.basic import ComboBox, label, push_button

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
    "cp850": "DOS Western",
}
_SEPARATORS = {
    ",": "Comma", ";": "Semicolon", "tab": "Tab", "space": "Spaces", "|": "Bar |", ":": "Colon",
}  # fmt: skip
_TITLES = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "header": "Header row",
}


class OptionsForm(QWidget):
    """A control for each override. `choices` are by the name of their field in `ReadOptions`."""

    def __init__(self, on_change: Callable[[ReadOptions], object]) -> None:
        super().__init__()
        self._on_change, self._options = on_change, ReadOptions()
        self.choices = {field: ComboBox(title) for field, title in _TITLES.items()}
        self._labels = {field: label(title, "muted") for field, title in _TITLES.items()}
        self.missing = QLineEdit(placeholderText="such as -999, absent")
        self.missing.setAccessibleName("Words that mean missing")
        self.missing.setToolTip("Besides empty cells, NA, ? and the like. Put commas between them.")
        self.missing.textEdited.connect(self._type_missing)
        self.reset = push_button("Reset", lambda: on_change(ReadOptions(sheet=self._options.sheet)))
        self.reset.setToolTip("Forget every override and fix")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for place, (field, choice) in enumerate(self.choices.items()):
            choice.activated.connect(partial(self._choose, field))
            grid.addWidget(self._labels[field], 0, place)
            grid.addWidget(choice, 1, place)
        grid.addWidget(label("Also missing", "muted"), 0, len(_TITLES))
        grid.addWidget(self.missing, 1, len(_TITLES))
        grid.addWidget(self.reset, 1, len(_TITLES) + 1)

    def show_options(self, options: ReadOptions, found: Preview) -> None:
        self._options = options
        names: dict[str, dict[Any, str]] = {
            "sheet": {name: name for name in found.sheets},
            "encoding": _ENCODINGS,
            "separator": _SEPARATORS,
            "decimal": {".": "Point", ",": "Comma"},
            "header": {0: "None"} | {line: f"Line {line}" for line in found.lines},
        }
        for field, choice in self.choices.items():
            given, detected = getattr(options, field), getattr(found.options, field)
            items: list[tuple[str, object]] = [(text, key) for key, text in names[field].items()]
            if field == "sheet":
                choice.offer(items, detected)
            else:
                guess = names[field].get({"\t": "tab"}.get(detected, detected), detected)
                automatic = f"Auto: {guess}" if guess and given is None else "Auto"
                choice.offer([(automatic, None), *items], given)
            is_for_text = field in ("encoding", "separator")
            applies = bool(found.sheets) if field == "sheet" else not (is_for_text and found.sheets)
            choice.setVisible(applies)
            self._labels[field].setVisible(applies)
        if self._typed_words() != (options.missing or ()):
            line = io.StringIO()
            csv.writer(line, lineterminator="").writerow(options.missing or ())
            with QSignalBlocker(self.missing):
                self.missing.setText(line.getvalue())
        self.reset.setEnabled(options != ReadOptions(sheet=options.sheet))

    def _typed_words(self) -> tuple[str, ...]:
        """As a line of CSV, so that a word with a comma can be quoted."""
        line = " ".join(self.missing.text().splitlines())
        words = next(csv.reader([line], skipinitialspace=True))
        return tuple(word.strip() for word in words if word.strip())

    def _type_missing(self) -> None:
        self._change(missing=self._typed_words() or None)

    def _choose(self, field: str, _: int) -> None:
        if field == "sheet":
            # Its header and its columns have nothing to do with those of the last one.
            self._options = replace(self._options, header=None, text_columns=())
        self._change(**{field: self.choices[field].currentData()})

    def _change(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._on_change(self._options)
