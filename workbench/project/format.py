"""Version 2 of `project.json`, the description inside a `.pwb` file.

These records are the file format, and so are kept apart from the classes that the program works
with. A change here needs a new version and a migration from this one.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

FORMAT = "pattern-workbench-project"
VERSION = 2


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, from_attributes=True)


class FormulaRecord(Record):
    operation: Literal["log", "square", "product", "ratio"]
    operands: tuple[str, ...]


class ColumnRecord(Record):
    name: str
    role: Literal["feature", "class", "group", "id", "ignored"]
    levels: tuple[str, ...] | None
    formula: FormulaRecord | None = None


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


class DatasetRecord(Record):
    key: str
    name: str
    origin: Literal["drawn", "generated", "table"]
    columns: Annotated[tuple[ColumnRecord, ...], Field(min_length=1)]
    styles: tuple[StyleRecord, ...]
    notes: tuple[str, ...]
    credit: str
    truth: TruthRecord | None


class SpecRecord(Record):
    algorithm: str
    params: dict[str, JsonValue]


class ModelRecord(Record):
    key: str
    spec: SpecRecord
    shown: bool
    defaults: dict[str, dict[str, JsonValue]]


class AxesRecord(Record):
    kind: Literal["features", "principal", "discriminant"]
    x: str | None
    y: str | None
    only: bool


class ProtocolRecord(Record):
    kind: Literal["folds", "loo", "holdout", "test"]
    folds: int
    repeats: int
    holdout: float
    test_key: str | None
    seed: Annotated[int, Field(ge=0)]


class CostRecord(Record):
    true: str
    predicted: str
    cost: float


class RuleRecord(Record):
    costs: tuple[CostRecord, ...]
    reject: Annotated[float, Field(ge=0, le=1)]


class LessonRecord(Record):
    title: str
    look: str
    try_this: str


class LayersRecord(Record):
    marks: bool
    mistakes: bool
    confidence: bool
    true_boundary: bool
    excess: bool
    disagreement: bool


class ProbeRecord(Record):
    x: float
    y: float
    row: Annotated[int, Field(ge=0)] | None


class ViewRecord(Record):
    layers: LayersRecord
    bounds: dict[str, tuple[float, float, float, float]]
    current_model: str | None
    probe: ProbeRecord | None


class DocumentRecord(Record):
    datasets: Annotated[tuple[DatasetRecord, ...], Field(min_length=1)]
    active: str
    models: tuple[ModelRecord, ...]
    axes: dict[str, AxesRecord]
    protocol: ProtocolRecord
    rule: RuleRecord
    lesson: LessonRecord | None


class Header(BaseModel):
    """The keys that every version starts with."""

    format: Literal["pattern-workbench-project"]
    version: Annotated[int, Field(ge=1)]


class ProjectRecord(Header):
    document: DocumentRecord
    view: ViewRecord
