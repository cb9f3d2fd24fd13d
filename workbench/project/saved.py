"""A project's file as a window last saw it, so that a save never replaces work unseen."""

import hashlib
import zipfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class SavedFile:
    path: Path
    digest: str

    @classmethod
    def at(cls, path: Path) -> Self:
        """The digest is of the archive's checksums, since sync programs change a file's times."""
        try:
            with zipfile.ZipFile(path) as archive:
                members = [(each.filename, each.CRC) for each in archive.infolist()]
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
            members = []
        return cls(path.absolute(), hashlib.sha256(repr(members).encode()).hexdigest())

    @property
    def has_changed(self) -> bool:
        """A file that is gone holds no work to lose."""
        return self.path.exists() and self.at(self.path) != self

    def free_path(self) -> Path:
        """Beside it, such as "fish 2.pwb"."""
        names = (self.path.with_stem(f"{self.path.stem} {number}") for number in count(2))
        return next(path for path in names if not path.exists())
