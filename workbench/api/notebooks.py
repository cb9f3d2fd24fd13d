"""The two forms that a table takes in a notebook: HTML, and a DataFrame."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

_MOST_ROWS = 60


@cache
def macros() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader(__package__, "")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return pages.get_template("tables.html.in").module


def notebook_html(parts: Sequence[object]) -> str:
    """A cell's output. Each part is a `Table`, a paragraph, or a list of notices."""
    return str(macros().notebook(parts, _MOST_ROWS))


def data_frame(
    columns: Iterable[tuple[str, Any]], library: str | None = None, index: Any = None
) -> Any:
    """Each column is an array, or a list with None in its gaps. Only pandas has an index."""
    import narwhals as nw

    backend: Any = library or next(filter(find_spec, ("pandas", "polars")), None)
    if backend is None or not find_spec(backend):
        raise ImportError(f"A DataFrame needs {library or 'pandas or polars'}: install it first.")
    named: dict[str, Any] = {}
    for title, cells in columns:
        name, number = title, 1
        while name in named:
            name = f"{title} {(number := number + 1)}"
        series = nw.new_series(name, cells.copy(), backend=backend)
        # polars tells NaN from missing, and here it always means missing.
        named[name] = series.fill_nan(None) if series.dtype == nw.Float64 else series
    # Handed narwhals' own series, polars would need pyarrow.
    natives = {name: series.to_native() for name, series in named.items()}
    frame = nw.from_dict(natives, backend=backend).to_native()
    return frame.set_axis(index) if index is not None and backend == "pandas" else frame
