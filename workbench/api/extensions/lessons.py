"""Packs of lessons for the gallery."""

import json
import tomllib
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.api.extensions.base import Extension


@dataclass(frozen=True, kw_only=True)
class LessonPack(Extension):
    """Lessons, which the gallery lists under the pack's name. They are data, and run nothing.

    Attributes:
        folder: Holds recipes (`.toml`) and lessons saved by the window (`.pwb`), in the order of
            their names. `NAME-light.png` and `NAME-dark.png` are a lesson's pictures.
    """

    noun = "lesson pack"

    folder: Path

    def check(self) -> None:
        if not (self.folder.is_absolute() and lesson_files(self.folder)):
            raise ValueError(f"“{self.folder}” is not the whole path of a folder of lessons")


def lesson_files(folder: Path) -> list[Path]:
    files = (*folder.glob("[!.]*.toml"), *folder.glob("[!.]*.pwb"))
    return sorted(files, key=lambda each: each.name)


def lesson_outline(path: Path) -> Mapping[str, Any]:
    """Its `title` and `steps`, as its file has them. Raises `ValueError` if it is no lesson."""
    try:
        if path.suffix == ".toml":
            found = tomllib.loads(path.read_text("utf-8"))
        else:
            with zipfile.ZipFile(path) as archive:
                found = json.loads(archive.read("project.json"))["document"]["lesson"]
        if isinstance(found["title"], str) and isinstance(found["steps"][0], dict):
            return found
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path.name} cannot be read: {error}") from None
    except (LookupError, TypeError):
        pass
    raise ValueError(f"{path.name} is not a lesson, with a title and steps")
