"""Small pictures of rows. They belong to the texts of one column, so they follow its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """A JPEG for each of some texts. Nothing is decoded until it is drawn."""

    jpegs: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers draw none, and are sent the dataset at every move of a drag."""
        return Thumbnails, ()

    def packed(self, texts: Sequence[str | None]) -> bytes:
        """The size of each text's JPEG, or 0, and then the JPEGs end to end."""
        jpegs = [b"" if text is None else self.jpegs.get(text, b"") for text in texts]
        return np.array(list(map(len, jpegs)), "<u4").tobytes() + b"".join(jpegs)

    @classmethod
    def unpacked(cls, texts: Sequence[str], packed: bytes) -> Self:
        sizes = np.frombuffer(packed, "<u4", len(texts))
        edges = np.cumsum([sizes.nbytes, *sizes.tolist()]).tolist()
        if edges[-1] != len(packed):
            raise ValueError("the thumbnails have the wrong sizes")
        spans = zip(texts, edges, edges[1:], strict=False)
        return cls({text: packed[start:end] for text, start, end in spans if end > start})
