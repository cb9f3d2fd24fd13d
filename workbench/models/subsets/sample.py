"""The sample of a large table on which its classifiers are first ranked."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset, new_key
from workbench.data.edits import take_rows, unique_name
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling, split_groups

LARGE = 50_000
USUAL_SIZE, LARGEST_SIZE = 5_000, 20_000
_ROWS_OF_THE_RAREST = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """Some labelled rows of a table and of its test set, which every model shares.

    Attributes:
        rows: How many labelled rows the whole table has.
        source: The tables and the protocol that it was drawn for.
    """

    data: Dataset
    test: Dataset | None
    rows: int
    source: tuple[Dataset, Dataset | None, Resampling]

    @property
    def words(self) -> str:
        return f"a sample of {len(self.data):,} of the {self.rows:,} rows"

    def stands_for(self, request: FitRequest) -> bool:
        return self.source == (request.data, request.test, request.protocol)

    def request(self, whole: FitRequest) -> FitRequest:
        return replace(whole, data=self.data, test=self.test)


def sample_for(request: FitRequest) -> Sample | None:
    """None unless the table is large. The protocol's seed decides the rows."""
    data, test, seed = request.data, request.test, request.protocol.seed
    if (labelled := int(data.class_counts.sum())) < LARGE:
        return None
    rows = _stratified(data, seed)
    # A test set's groups are compared with the table's by name, so both keep their own.
    part = _part(data, rows, None if test else split_groups(data))
    if test and test.class_counts.sum() > LARGEST_SIZE:
        test = _part(test, _stratified(test, seed), None)
    return Sample(part, test, labelled, (data, request.test, request.protocol))


def _stratified(data: Dataset, seed: int) -> Ints:
    """Each class has its share, and at least a row. A rare class makes the sample larger."""
    counts = data.class_counts[data.class_counts > 0]
    total = int(counts.sum())
    size = int(np.clip(_ROWS_OF_THE_RAREST * total // counts.min(), USUAL_SIZE, LARGEST_SIZE))
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(data.codes >= 0))
    rows = rows[np.argsort(data.codes[rows], kind="stable")]
    spaced, ends = np.arange(size) * total // size, np.cumsum(counts)
    is_missed = np.searchsorted(spaced, ends) == np.searchsorted(spaced, ends - counts)
    return np.sort(rows[np.append(spaced, ends[is_missed] - 1)])


def _part(data: Dataset, rows: Ints, groups: Ints | None) -> Dataset:
    """The whole table's `groups` are written in, as a sample may show no sign of copies."""
    part = take_rows(data, rows)
    columns = part.columns
    if groups is not None:
        names = [column.name for column in columns]
        name = data.group.name if data.group else unique_name("copied rows", names)
        others = (column for column in columns if column.name != name)
        columns = (*others, Column.of_numbers(name, groups[rows], "group"))
    return replace(part, name=f"{data.name} (sample)", columns=columns, key=new_key())
