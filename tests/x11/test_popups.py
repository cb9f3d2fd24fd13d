import subprocess
import sys
from pathlib import Path


def test_every_menu_popup_and_dialog_can_be_left(display, tmp_path):
    """Grabs of the pointer and the keyboard are real only on a real display."""
    tour = [sys.executable, str(Path(__file__).with_name("tour.py"))]
    done = subprocess.run(tour, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    print(done.stdout)
    assert done.returncode == 0, done.stdout[-500:] + done.stderr[-3000:]
