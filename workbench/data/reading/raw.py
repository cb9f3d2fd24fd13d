"""A source of any format as rows of text cells, with what it says about its own columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Role
from workbench.data.dataset import Dataset
from workbench.data.reading.blocks import Block, NumberedRows, Splitter
from workbench.data.reading.options import Note, ReadOptions


@dataclass(frozen=True)
class Declared:
    """What a file states about its columns, which are given by position.

    Attributes:
        start: The first line that can hold data.
        texts: The columns of categories or text, each with the values listed for it, if any.
        likely_class: The class by the format's custom, unless another column is named as one.
        line_word: What messages call a line.
    """

    titles: Sequence[str]
    start: int
    texts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    roles: Mapping[int, Role] = field(default_factory=dict)
    likely_class: int | None = None
    line_word: str = "Line"


@dataclass(frozen=True)
class RawTable:
    """A table that can be gone through any number of times.

    Attributes:
        blocks: Starts a pass over the rows, a few hundred at a time.
        lines: About how many there are.
        options: As given, with the encoding, separator and sheet filled in.
        declared: For a format with a schema. Its first row holds the titles, and all others data.
        column: For a source that is held by column: one whole, as numbers if they are asked for
            and it has them.
        splitter: For delimited text: starts a pass that can also take rows in batches.
        finish: Adds to the dataset what its cells cannot say.
    """

    blocks: Callable[[], Iterator[Block]]
    lines: int
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    declared: Declared | None = None
    notes: tuple[Note, ...] = ()
    column: Callable[[int, bool], list[str] | NDArray[np.float64]] | None = None
    splitter: Callable[[], Splitter] | None = None
    may_have_codes: bool = True  # such as -999 for a gap
    finish: Callable[[Dataset], Dataset] | None = None

    def rows(self) -> NumberedRows:
        return chain.from_iterable(self.blocks())
