import os
import subprocess

import pytest


@pytest.fixture
def display(monkeypatch):
    """An X server of the test's own, with a window manager. The test's programs appear there."""
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1600x1000x24", "-noreset"]
    programs = [subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)]
    try:
        os.close(writer)
        with os.fdopen(reader) as number:
            monkeypatch.setenv("DISPLAY", f":{number.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        manager = ["openbox", "--startup", "echo ready"]
        programs.append(subprocess.Popen(manager, stdout=subprocess.PIPE))
        programs[-1].stdout.readline()
        yield
    finally:
        for program in reversed(programs):
            program.terminate()
            program.communicate()
