"""Version 3 of `project.json`, the description inside a `.pwb` file.

A class that is plain data is stored as it is, and the rest through a record. The tests hold a file
of each version, and fail if the format changes. A change needs a new version and a migration.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from workbench.data.column import Role
from workbench.data.dataset import Origin
from workbench.data.formulas import Formula
from workbench.data.reading.options import ReadOptions
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling
from workbench.pictures.views import Axes
from workbench.project.document import ModelEntry, ViewState
from workbench.project.linking.links import Content
from workbench.project.questions import Question
from workbench.registry.requirements import Requirement

FORMAT = "pattern-workbench-project"
VERSION = 3


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, from_attributes=True)


class ColumnRecord(Record):
    name: str
    role: Role
    levels: tuple[str, ...] | None
    formula: Formula | None = None
    answered_by: str = ""
    unit: str = ""
    has_thumbnails: bool = False


class StyleRecord(Record):
    colour: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
    marker: str


class SourceRecord(Record):
    class_name: str
    mean: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    weight: Annotated[float, Field(gt=0)]


class TruthRecord(Record):
    features: tuple[str, ...]
    sources: Annotated[tuple[SourceRecord, ...], Field(min_length=1)]
    size: Annotated[int, Field(ge=0, le=10_000_000)]
    seed: Annotated[int, Field(ge=0)]


class NamedRowsRecord(Record):
    """Its rows are a member of the archive, with a bit for each row of the dataset."""

    name: Annotated[str, Field(min_length=1)]


class AnswerSourceRecord(Record):
    spec: str
    trained_on: str


class ReadByRecord(Record):
    reader: str
    options: dict[str, str]


class DatasetRecord(Record):
    key: str
    name: str
    origin: Origin
    columns: Annotated[tuple[ColumnRecord, ...], Field(min_length=1)]
    styles: tuple[StyleRecord, ...]
    notes: tuple[str, ...]
    credit: str
    truth: TruthRecord | None
    class_candidates: tuple[str, ...] = ()
    split_copies: bool = False
    named_rows: tuple[NamedRowsRecord, ...] = ()
    read_by: ReadByRecord | None = None
    answer_source: AnswerSourceRecord | None = None


class LinkRecord(Record):
    """A link without its path, which never leaves this computer."""

    place: str
    options: ReadOptions
    content: Content
    titles: dict[str, str]
    cells: str
    labels: dict[str, dict[str, str]]
    sample: Annotated[int, Field(ge=1)] | None
    key: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class DocumentRecord(Record):
    """What the project's own document has in common with those of a lesson's steps."""

    active: str
    models: tuple[ModelEntry, ...]
    axes: dict[str, Axes]
    protocol: Resampling
    rule: DecisionRule
    links: dict[str, LinkRecord] = {}
    needs: dict[str, Requirement] = {}


class StepDocumentRecord(DocumentRecord):
    """Its datasets are numbers, which count through the project's own and then the lesson's."""

    datasets: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Field(min_length=1)]


class SnapshotRecord(Record):
    document: StepDocumentRecord
    view: ViewState


class StepRecord(Record):
    key: str
    title: str
    words: str
    question: Question | None = None
    scene: SnapshotRecord
    draft: SnapshotRecord | None = None


class LessonRecord(Record):
    title: str
    current: int = 0
    datasets: tuple[DatasetRecord, ...] = ()
    steps: tuple[StepRecord, ...]


class OwnDocumentRecord(DocumentRecord):
    datasets: Annotated[tuple[DatasetRecord, ...], Field(min_length=1)]
    lesson: LessonRecord | None


class Header(BaseModel):
    """The keys that every version starts with."""

    format: Literal["pattern-workbench-project"]
    version: Annotated[int, Field(ge=1)]


class ProjectRecord(Header, Record):
    document: OwnDocumentRecord
    view: ViewState
