"""Printing. Users' text is never read as markup, and cannot send codes to the terminal."""

import errno
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table as RichTable
from rich.text import Text

from workbench.api.tables import Table
from workbench.data.column import Column
from workbench.data.reading.files import STANDARD
from workbench.data.saving import replacing
from workbench.data.writing import save_csv, write_csv
from workbench.reports.plain import as_plain

# Control codes, and the marks that reorder the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNLIMITED = 100_000


def harmless(text: str) -> str:
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", text)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def _console(stderr: bool = False) -> Console:
    console = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _UNLIMITED
    return console


def say(text: str = "", style: str = "", stderr: bool = False) -> None:
    _console(stderr).print(Text(harmless(text), style))


def show_notices(notices: Iterable[str], stderr: bool = False) -> None:
    for notice in notices:
        say(f"Note: {notice}", "yellow", stderr)


def complain(message: str, hints: Iterable[str] = ()) -> None:
    console = _console(stderr=True)
    console.print(Text.assemble(("Error: ", "bold red"), harmless(message)), soft_wrap=True)
    for hint in hints:
        console.print(Text(f"  {harmless(hint)}"), soft_wrap=True)


def show_table(table: Table, titled: bool = False, stderr: bool = False) -> None:
    shown = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    names, lines = [heading.name for heading in table.headings], list(map(table.texts, table.rows))
    for name, is_text in zip(names, table.holds_text, strict=True):
        shown.add_column(
            Text(harmless(name)), justify="left" if is_text else "right", overflow="fold"
        )
    for row, line in zip(table.rows, lines, strict=True):
        shown.add_row(*(Text(harmless(cell)) for cell in line), style="bold" if row.is_bold else "")
    if titled:
        say(table.title, "bold", stderr)
    console = _console(stderr)
    # Squeezed into too few columns, figures would break into digits. Long lines are better.
    longest_words = (
        max(len(word) for cell in column for word in ["", *cell.split()])
        for column in zip(names, *lines, strict=True)
    )
    if sum(min(length, 24) + 3 for length in longest_words) > console.width:
        console.width = _UNLIMITED
    console.print(shown, "", sep="")


def give_json(value: object, output: Path | None) -> None:
    text = json.dumps(as_plain(value), ensure_ascii=False, allow_nan=False)
    text = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    give_bytes(f"{text}\n".encode(errors="replace"), output)


def give_bytes(content: bytes, output: Path | None) -> None:
    if output and output != STANDARD:
        with replacing(output) as file:
            file.write(content)
    else:
        # Under `python -u` the stream is raw, and one write may take only a part.
        rest = memoryview(content)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]


def give_csv(columns: Sequence[Column], output: Path | None) -> None:
    if output and output != STANDARD:
        save_csv(columns, output)
    elif sys.stdout.isatty():
        text = io.StringIO()
        write_csv(columns, text)
        print(*map(harmless, text.getvalue().splitlines()), sep="\n")
    else:
        write_csv(columns, sys.stdout)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float | None], None]]:
    """A bar on a terminal, and nothing elsewhere. What it gives takes the share done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    title = TextColumn("{task.description}", markup=False)
    columns = title, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(harmless(label), total=None)
        yield lambda share: bar.update(task, total=1 if share else None, completed=share)
