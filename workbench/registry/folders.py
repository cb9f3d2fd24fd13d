"""Where the program keeps what belongs to one user: plugins, autosaves and settings."""

import os
from pathlib import Path

from platformdirs import user_data_path

HOME_VARIABLE = "PATTERN_WORKBENCH_HOME"


def user_folder() -> Path:
    """It may not exist yet."""
    chosen = os.environ.get(HOME_VARIABLE)
    return Path(chosen).absolute() if chosen else user_data_path("pattern-workbench", False)
