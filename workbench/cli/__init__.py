"""The `pattern-workbench` command."""

import sys
from pathlib import Path

COMMANDS = (
    "inspect",
    "compare",
    "best",
    "importance",
    "predict",
    "export",
    "cluster",
    "plot",
    "algorithms",
    "plugins",
    "desktop",
)


def main(arguments: list[str] | None = None) -> int:
    """The window opens without typer, rich or any command being imported, since they are slow."""
    arguments = sys.argv[1:] if arguments is None else arguments
    files = [each for each in arguments if each != "--no-plugins"]
    if _are_files(files):
        from workbench.gui.app.launch import run

        return run([Path(file) for file in files], plugins=files == arguments)
    from workbench.cli.app import run_command

    return run_command(arguments)


def _are_files(words: list[str]) -> bool:
    """A bare word that names no file is a mistyped command, and gets a suggestion."""
    if not words:
        return True
    if words[0] in COMMANDS or any(word.startswith("-") and word != "-" for word in words):
        return False
    return not words[0].isalpha() or Path(words[0]).exists()
