"""Every speed and memory target, each beside its baseline in the same run.

    uv run --group benchmark python tests/benchmarks [NAME ...] [--table letter.csv.gz]

Run it on an idle machine with a display. Without one, the window is drawn off screen.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

NAMES = (
    "maps",
    "pictures",
    "response",
    "stall",
    "launch",
    "comparison",
    "ranking",
    "search",
    "loading",
    "million",
    "footprint",
    "memory",
    "growth",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--table", help="for `comparison` or `search`; simulated data otherwise")
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"there is no benchmark called {unknown.pop()}")
if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"

# An installed program has its bytecode, so launching must not pay for compiling it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A process each, so that one's imports and memory are not counted in the next.
for name in options.names or NAMES:
    print(f"\n## {name}", flush=True)
    arguments = [options.table] if name in ("comparison", "search") and options.table else []
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]
        subprocess.run(command, env=os.environ | {"PATTERN_WORKBENCH_HOME": home}, check=True)
