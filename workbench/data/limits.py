"""The stated limits. Input past one of them is refused before any long work starts."""

MAX_FILE_BYTES = 1_000_000_000  # after unpacking
MAX_COLUMNS = 100_000
MAX_CLASSES = 200  # a decision map holds one byte a pixel
MAX_CATEGORY_LEVELS = 200  # a text feature becomes one column per level
MAX_MAGNITUDE = 1e100  # squares and products of values must stay finite
MAX_ROWS = 10_000_000
MAX_CELLS = 100_000_000  # eight bytes each in memory
MAX_SHEET_CELLS = 20_000_000  # a sheet is held whole, empty cells included, while it is read
MAX_WORKBOOK_TEXT_BYTES = 250_000_000  # a text counts once for each cell that shows it
MAX_LINE_BYTES = 5_000_000
MAX_PROJECT_BYTES = 4_000_000_000  # after unpacking
