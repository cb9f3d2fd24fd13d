"""The commands, and what becomes of their errors."""

import errno
import io
import os
import sys
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

import typer

from workbench.cli.commands import plugins
from workbench.cli.commands.algorithms import algorithms
from workbench.cli.commands.best import best
from workbench.cli.commands.cluster import cluster
from workbench.cli.commands.compare import compare
from workbench.cli.commands.desktop import desktop
from workbench.cli.commands.export import export
from workbench.cli.commands.importance import importance
from workbench.cli.commands.inspect import inspect
from workbench.cli.commands.plot import plot
from workbench.cli.commands.predict import predict
from workbench.cli.options import NoPlugins
from workbench.cli.output import complain
from workbench.data.errors import InputError
from workbench.data.reading.options import TableError
from workbench.jobs.errors import ModelError, TooManyRows
from workbench.jobs.output import Once, listening, to_stderr
from workbench.registry.catalog import OWN_DISTRIBUTION

MODEL_FAILED, BAD_INPUT, CLOSED_PIPE = 1, 2, 141

# Without rich's markup mode, usage errors show the user's words as typed.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_ANALYSES = inspect, compare, best, importance, predict, export, cluster, plot
for command in (*_ANALYSES, algorithms, desktop):
    app.command()(command)
app.add_typer(plugins.app, name="plugins")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(OWN_DISTRIBUTION, version(OWN_DISTRIBUTION))
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _root(
    no_plugins: NoPlugins = False,
    show_version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Classify and cluster tables. With no command, `pattern-workbench [FILE ...]` opens the
    window."""


def run_command(arguments: list[str]) -> int:
    streams = sys.stdout, sys.stderr
    for stream in streams:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with listening(Once(to_stderr)):
            return _run(arguments)
    except OSError as error:
        # On Windows, writing to a closed pipe is an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:
            return CLOSED_PIPE
        what = f"“{error.filename}”" if error.filename else "The output cannot be written"
        with suppress(OSError):
            complain(f"{what}: {error.strerror or error}.")
        return BAD_INPUT
    finally:
        for stream in streams:
            try:
                stream.flush()
            except OSError:
                # Python would complain again when it flushes on the way out.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(arguments: list[str]) -> int:
    try:
        try:
            app(arguments, prog_name=OWN_DISTRIBUTION)
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        # Typer turns a closed pipe into status 1.
        closed = isinstance(ending.__context__, BrokenPipeError)
        return CLOSED_PIPE if closed else int(ending.code or 0)
    except InputError as error:
        fixes = error.fixes if isinstance(error, TableError) else ()
        complain(str(error), [f"{fix.label}: {fix.flags}".removesuffix(": ") for fix in fixes])
        return BAD_INPUT
    except ModelError as error:
        hints = [f"Use a sample: --sample {error.limit}"] if isinstance(error, TooManyRows) else []
        complain(str(error), hints)
        return MODEL_FAILED
    return 0
