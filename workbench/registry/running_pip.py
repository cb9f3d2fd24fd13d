"""Running pip so that it sees the program's packages and can change none of them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import time
import venv
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from packaging.version import InvalidVersion, Version

from workbench.data.progress import Progress
from workbench.jobs.errors import ModelError
from workbench.jobs.process import NO_WINDOW
from workbench.registry.environment import UserEnvironment
from workbench.registry.packages import Package, key_of

Log = Callable[[str], None]

# These would send the install somewhere else. The user's index and proxy settings stay.
_REDIRECTIONS = ("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON")
_SETTINGS = {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1", "GIT_TERMINAL_PROMPT": "0"}
_OPTIONS = (
    *("--no-input", "--no-user", "--no-color", "--progress-bar=off"),
    *("--disable-pip-version-check", "--no-warn-script-location", "--no-warn-conflicts"),
)
_POLL_S = 0.05


def pip_install(
    arguments: Sequence[str],
    prefix: Path,
    program: Mapping[str, Package],
    output: Log,
    progress: Progress,
) -> list[str]:
    """Install under `prefix`, and return the keys of what was both asked for and installed.

    `prefix` is a virtual environment only while pip runs. What remains has no link to this
    program's folder or interpreter, so either can be moved or replaced.
    """
    venv.create(prefix, symlinks=os.name != "nt")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(prefix)}))
    link = UserEnvironment().site_under(prefix) / "pattern_workbench_program.pth"
    folders = dict.fromkeys(str(package.folder.parent) for package in program.values())
    # Python may read the file in a code page that lacks some of the folders' letters.
    link.write_text(f"import sys; sys.path += {list(folders)!a}", encoding="ascii")
    pins, report = prefix.with_name("pins.txt"), prefix.with_name("report.json")
    pins.write_text("".join(map(_pin, program.values())), encoding="utf-8")

    python = scripts / ("python.exe" if os.name == "nt" else "python")
    files = f"--constraint={pins.as_uri()}", f"--report={report}"
    _run(
        [str(python), "-P", "-m", "pip", "install", *_OPTIONS, *files, *arguments], output, progress
    )

    link.unlink()
    (prefix / "pyvenv.cfg").unlink()
    shutil.rmtree(scripts)
    installed = json.loads(report.read_bytes())["install"]
    return [key_of(each["metadata"]["name"]) for each in installed if each["requested"]]


def _pin(package: Package) -> str:
    try:
        return f"{package.key}=={Version(package.version)}\n"
    except InvalidVersion:
        return ""


def _run(command: Sequence[str], output: Log, progress: Progress) -> None:
    inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=inherited | _SETTINGS,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        creationflags=NO_WINDOW,
    )
    last_lines: deque[str] = deque(maxlen=200)

    def relay() -> None:
        assert process.stdout
        with process.stdout:
            for line in process.stdout:
                last_lines.append(line.rstrip())
                output(line.rstrip())

    reader = threading.Thread(target=relay, daemon=True)
    reader.start()
    try:
        while process.poll() is None:
            progress(0)
            time.sleep(_POLL_S)
    finally:
        if process.poll() is None:
            _kill_with_children(process)
        reader.join(timeout=2)
    if process.returncode:
        message = f"The install failed, and nothing was changed. {_reason(last_lines)}"
        raise ModelError(message, "\n".join(last_lines))


def _kill_with_children(process: "subprocess.Popen[str]") -> None:
    """pip may be waiting for git or a compiler."""
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(command, input=b"", capture_output=True, creationflags=NO_WINDOW)
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _reason(lines: Sequence[str]) -> str:
    if pins := [line.partition("(constraint) ")[2] for line in lines if "(constraint) " in line]:
        return f"It needs another version of a package that the program holds fixed: {pins[-1]}."
    errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
    return f"pip says: {errors[-1]}" if errors else "pip's output gives the cause."
