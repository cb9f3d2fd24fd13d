"""The window, opened from a script."""

import subprocess
import sys

import pytest

import workbench

SCRIPT = """
import sys, workbench
assert not {"numpy", "narwhals"} & set(sys.modules)
try:
    workbench.show(workbench.Dataset.from_arrays([[0, 1], [1, 0]]))
except workbench.InputError as error:
    print(error)
assert not {"PySide6", "pandas", "polars", "sklearn"} & set(sys.modules)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_it_says_so_and_imports_no_qt(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    said = subprocess.run([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, check=True).stdout
    assert said.startswith(b"There is no display")


def test_it_returns_while_the_window_runs(customers):
    window = workbench.show(customers, target="plan")
    try:
        assert repr(window) == "<DataFrame is open in Pattern Workbench>"
    finally:
        window.process.kill()
    window.process.wait()
    assert "open" not in repr(window)
