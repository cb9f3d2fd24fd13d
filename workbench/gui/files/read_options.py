"""The overrides of the import preview. Each says what was worked out until it is set."""

import csv
import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from workbench.data.reading.options import ENCODINGS, ReadOptions
from workbench.data.reading.previewing import Preview
from workbench.gui.widgets.basic import ComboBox, label, push_button

_SEPARATORS = {
    ",": "Comma", ";": "Semicolon", "tab": "Tab", "space": "Spaces", "|": "Bar |", ":": "Colon",
}  # fmt: skip
_EXAMPLE = "such as -999, absent"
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
        self.missing = QLineEdit()
        self.missing.setAccessibleName("Words that mean missing")
        self.missing.setToolTip("Besides empty cells, NA, ? and the like. Put commas between them.")
        self.missing.setMinimumWidth(self.fontMetrics().horizontalAdvance(_EXAMPLE) + 16)
        self.missing.textEdited.connect(self._type_missing)
        self.missing_in = ComboBox("The column in which they mean missing")
        self.missing_in.setToolTip("In a column with a list of its own, no code is guessed")
        self.missing_in.setMinimumContentsLength(len("Every column") - 3)
        self.missing_in.activated.connect(self._show_missing)
        self.reset = push_button("Reset", lambda: on_change(ReadOptions(sheet=self._options.sheet)))
        self.reset.setToolTip("Forget every override and fix")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for place, (field, choice) in enumerate(self.choices.items()):
            choice.activated.connect(partial(self._choose, field))
            choice.setSizeAdjustPolicy(choice.SizeAdjustPolicy.AdjustToContents)
            grid.addWidget(self._labels[field], 0, place)
            grid.addWidget(choice, 1, place)
        grid.addWidget(label("Also missing", "muted"), 0, len(_TITLES))
        grid.addWidget(self.missing, 1, len(_TITLES))
        grid.addWidget(label("In", "muted"), 0, len(_TITLES) + 1)
        grid.addWidget(self.missing_in, 1, len(_TITLES) + 1)
        grid.addWidget(self.reset, 1, len(_TITLES) + 2)

    def show_options(self, options: ReadOptions, found: Preview) -> None:
        self._options = options
        names: dict[str, dict[Any, str]] = {
            "sheet": {name: name for name in found.sheets},
            "encoding": ENCODINGS,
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
            applies = {
                "sheet": bool(found.sheets),
                "encoding": bool(detected) or not found.rows,
                "separator": not found.sheets and not found.has_schema,
            }.get(field, not found.has_schema)
            choice.setVisible(applies)
            self._labels[field].setVisible(applies)
        chosen = self.missing_in.currentData()
        if not self.missing_in.count():
            chosen = next(reversed(list(options.missing_in or ())), None)
        columns: list[tuple[str, object]] = [(name, name) for name in found.names]
        self.missing_in.offer(
            [("Every column", None), *columns], chosen if chosen in found.names else None
        )
        self._show_missing()
        self.reset.setEnabled(options != ReadOptions(sheet=options.sheet))

    def _show_missing(self) -> None:
        column, own = self.missing_in.currentData(), self._options.missing_in or {}
        words = tuple(own.get(column, ()) if column else self._options.missing or ())
        self.missing.setPlaceholderText("nothing" if column in own else _EXAMPLE)
        if self._typed_words() != words:
            line = io.StringIO()
            csv.writer(line, lineterminator="").writerow(words)
            with QSignalBlocker(self.missing):
                self.missing.setText(line.getvalue())

    def _typed_words(self) -> tuple[str, ...]:
        """As a line of CSV, so that a word with a comma can be quoted."""
        line = " ".join(self.missing.text().splitlines())
        words = next(csv.reader([line], skipinitialspace=True))
        return tuple(word.strip() for word in words if word.strip())

    def _type_missing(self) -> None:
        words = self._typed_words()
        if column := self.missing_in.currentData():
            self._change(missing_in={**(self._options.missing_in or {}), column: words})
        else:
            self._change(missing=words or None)

    def _choose(self, field: str, _: int) -> None:
        if field == "sheet":
            # Its header and its columns have nothing to do with those of the last one.
            self._options = replace(self._options, header=None, text_columns=(), missing_in=None)
        self._change(**{field: self.choices[field].currentData()})

    def _change(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._on_change(self._options)
