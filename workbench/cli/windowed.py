"""`pattern-workbench-window`: the launcher for menus and icons, which have no console."""

import ctypes
import io
import sys
import tempfile
import traceback
from pathlib import Path


def main() -> int:
    """Open the window. If that fails, show what a console would have."""
    said = sys.stdout = sys.stderr = io.StringIO()
    try:
        from workbench import cli
        from workbench.gui.app.application import before_abort

        before_abort.append(lambda: _show(said.getvalue()))
        status = cli.main()
    except Exception:
        traceback.print_exc()
        status = 1
    if status:
        _show(said.getvalue())
    return status


def _show(text: str) -> None:
    """Show it without Qt, which may be what failed."""
    text = f"Pattern Workbench could not start.\n\n{text}"
    if sys.platform == "win32":
        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, text, "Pattern Workbench", error_icon)
    else:
        import webbrowser

        note = Path(tempfile.mkdtemp(), "pattern-workbench-error.txt")
        note.write_text(text, encoding="utf-8", errors="replace")
        webbrowser.open(note.as_uri())
