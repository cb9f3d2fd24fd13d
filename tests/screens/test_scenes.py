import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "photograph.py"


@pytest.mark.parametrize("scale", ["100", "200"])
def test_every_scene_fits_the_screen_and_can_be_read(scale):
    command = [sys.executable, str(SCRIPT), "--scale", scale]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    print(done.stdout)
    assert done.returncode == 0, done.stderr[-3000:]
    for scene in ("launch", "lesson-01", "tab-leaderboard", "dialog-lessons", "popup-costs"):
        assert f"% {scene}\n" in done.stdout
