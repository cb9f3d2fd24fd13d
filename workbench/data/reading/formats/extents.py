"""The limits on a workbook, which are checked before calamine sees it.

Calamine allocates a sheet's whole rectangle, with a copy of a text for each cell that shows it, and
ends the process if it cannot.
"""

from workbench.data.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_TEXT_BYTES
from workbench.data.reading.options import TableError

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell's row and column


def check_extent(rows: int, columns: int, earlier_cells: int = 0) -> None:
    """The sheets of xls and ods are all loaded at once, so the earlier ones count too."""
    if earlier_cells + rows * columns > MAX_SHEET_CELLS:
        raise TableError(
            f"A sheet reaches row {rows:,} and column {columns:,}, which is past the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells, or save the sheet as CSV."
        )


def check_text(size: int) -> None:
    if size > MAX_WORKBOOK_TEXT_BYTES:
        raise TableError(
            f"The workbook's cells hold more than the limit of {MAX_WORKBOOK_TEXT_BYTES / 1e6:,.0f}"
            " MB of text. Delete any long text that is repeated, or save the sheet as CSV."
        )
