"""What calamine does not tell of an ods workbook: its size beforehand, and its merged cells."""

import zipfile
from collections import defaultdict
from collections.abc import Callable
from xml.parsers import expat

from workbench.data.reading.formats.extents import Merge, check_extent, check_text

_CELLS = ("table:table-cell", "table:covered-table-cell")


def survey_ods(archive: zipfile.ZipFile, tick: Callable[[], None]) -> dict[str, list[Merge]]:
    """Check the limits, and give each sheet's merged cells."""
    survey, parser = _Survey(), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = survey.open, survey.count_text
    with archive.open("content.xml") as stream:
        while block := stream.read(1 << 20):
            tick()
            parser.Parse(block)
    parser.Parse(b"", True)
    return survey.merges


class _Survey:
    """A walk through the XML, in which one row or cell can stand for a million equal ones."""

    def __init__(self) -> None:
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        self._sheet = ""
        self._rows = self._columns = range(0)  # those that the present cell stands for
        self._height = self._width = self._earlier_cells = self._text = 0

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return max(1, int(attributes.get(f"table:number-{name}", 1)))

        if tag in _CELLS:
            self._columns = range(
                self._columns.stop, self._columns.stop + number("columns-repeated")
            )
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._height, self._width = self._rows.stop, max(self._width, self._columns.stop)
                check_extent(self._height, self._width, self._earlier_cells)
                self.count_text(attributes.get("office:string-value", ""))
                top, left = self._rows.start, self._columns.start
                end = top + number("rows-spanned") - 1, left + number("columns-spanned") - 1
                if end != (top, left):
                    self.merges[self._sheet].append(((top, left), end))
        elif tag == "table:table-row":
            self._rows = range(self._rows.stop, self._rows.stop + number("rows-repeated"))
            self._columns = range(0)
        elif tag == "text:s":
            self._add_text(abs(int(attributes.get("text:c", 1))))
        elif tag == "table:table":
            self._earlier_cells += self._height * self._width
            self._sheet, self._rows = attributes.get("table:name", ""), range(0)
            self._height = self._width = 0

    def count_text(self, text: str) -> None:
        self._add_text(len(text.strip()))

    def _add_text(self, size: int) -> None:
        self._text += size * len(self._rows) * len(self._columns)
        check_text(self._text)
