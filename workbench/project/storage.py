"""Saving and loading `.pwb` files: a zip of `project.json` and the raw values of each column."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Hashable, Sequence
from dataclasses import fields, replace
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from workbench.api.extensions.readers import check_thumbnails
from workbench.data.column import MISSING, Column
from workbench.data.dataset import AnswerSource, Dataset, NamedRows, ReadBy, new_row_ids
from workbench.data.errors import InputError
from workbench.data.formulas import FUNCTIONS
from workbench.data.limits import MAX_PROJECT_BYTES
from workbench.data.reading.files import why_refused
from workbench.data.saving import replacing
from workbench.data.styles import MARKERS, ClassStyle
from workbench.data.thumbnails import Thumbnails
from workbench.data.truth import Source, Truth
from workbench.project import format as records
from workbench.project.document import Document, Lesson, LessonStep, Snapshot, ViewState
from workbench.project.linking.links import Link
from workbench.project.linking.places import located, stored
from workbench.project.migrations import MIGRATIONS
from workbench.project.needs import extension_needs, with_needs
from workbench.registry.catalog import Catalog

_DESCRIPTION = "project.json"
# What zipfile raises for a damaged, encrypted or oddly compressed archive, and our own checks.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError, ValueError,
    TypeError, AttributeError,
)  # fmt: skip


def _member(dataset: int, column: int | str) -> str:
    return f"datasets/{dataset}/{column}.bin"


def _stored_type(levels: tuple[str, ...] | None) -> str:
    return "<f8" if levels is None else "<i4"


def _fields(value: Any) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value)}


class _Writer:
    """The description of a document. `datasets` gathers its own and its steps', each once."""

    def __init__(self, document: Document, path: Path, catalog: Catalog) -> None:
        self._document, self._path, self._catalog = document, path, catalog
        self.datasets = list(document.datasets)
        shared = document.datasets if document.lesson else ()
        self._numbers: dict[Hashable, int] = {data.contents: n for n, data in enumerate(shared)}

    def own_document(self) -> dict[str, Any]:
        own, lesson = self._common(self._document), self._document.lesson
        if not lesson:
            return own | {"lesson": None}
        steps = [
            _fields(step) | {"scene": self._scene(step.scene), "draft": self._scene(step.draft)}
            for step in lesson.steps
        ]
        more = self.datasets[len(self._document.datasets) :]
        return own | {"lesson": _fields(lesson) | {"steps": steps, "datasets": more}}

    def _common(self, document: Document) -> dict[str, Any]:
        described = _fields(document)
        del described["lesson"]
        models = (each.with_defaults(self._catalog) for each in document.models)
        return described | {
            "models": [with_needs(each, self._catalog, self._path) for each in models],
            "needs": extension_needs(document, self._catalog, self._path),
            "links": {key: stored(link, self._path) for key, link in document.links.items()},
        }

    def _scene(self, scene: Snapshot | None) -> dict[str, Any] | None:
        if not scene:
            return None
        numbers = list(map(self._number, scene.document.datasets))
        document = self._common(scene.document) | {"datasets": numbers}
        return {"document": document, "view": scene.view}

    def _number(self, data: Dataset) -> int:
        if data.contents not in self._numbers:
            self._numbers[data.contents] = len(self.datasets)
            self.datasets.append(data)
        return self._numbers[data.contents]


def save_project(
    path: Path, document: Document, view: ViewState, catalog: Catalog, comment: bytes = b""
) -> None:
    """Either the whole new file is there afterwards, or the old one is untouched."""
    writer = _Writer(document, path, catalog)
    own, datasets = writer.own_document(), writer.datasets
    record = records.ProjectRecord.model_validate(
        {"format": records.FORMAT, "version": records.VERSION, "document": own, "view": view},
        from_attributes=True,
    )
    description = record.model_dump_json(indent=1).encode()
    columns = [column for data in datasets for column in data.columns]
    jpegs = (jpeg for c in columns if c.thumbnails for jpeg in c.thumbnails.jpegs.values())
    if (
        len(description) + sum(c.values.nbytes for c in columns) + sum(map(len, jpegs))
        > MAX_PROJECT_BYTES
    ):
        raise InputError(f"A project may hold {MAX_PROJECT_BYTES / 1e9:g} GB. Remove a dataset.")
    # Measurements hardly compress, and trying would make autosaving a large table take seconds.
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.comment = comment
        archive.writestr(_DESCRIPTION, description, zipfile.ZIP_DEFLATED)
        for number, data in enumerate(datasets):
            for index, column in enumerate(data.columns):
                values = column.values.astype(_stored_type(column.levels), copy=False)
                archive.writestr(_member(number, index), values.tobytes())
                if column.thumbnails:
                    archive.writestr(_member(number, f"thumbnails-{index}"), _thumbnails(column))
            for index, named in enumerate(data.named_rows):
                bits = np.packbits(np.isin(data.row_ids, named.ids))
                archive.writestr(_member(number, f"named-{index}"), bits.tobytes())


def _thumbnails(column: Column) -> bytes:
    """Those of rows that have been deleted are left behind."""
    assert column.thumbnails
    used = set(column.values.tolist())
    levels = enumerate(column.levels or ())
    return column.thumbnails.packed([level if code in used else None for code, level in levels])


def _with_thumbnails(column: Column, packed: bytes) -> Column:
    thumbnails = Thumbnails.unpacked(column.levels or (), packed)
    check_thumbnails(thumbnails.jpegs.values())
    return replace(column, thumbnails=thumbnails)


def load_project(path: Path) -> tuple[Document, ViewState]:
    try:
        with zipfile.ZipFile(path) as archive:
            record = _read_description(archive, path)
            return _document(record.document, archive, path), checked_view(record.view)
    except _Refusal:
        raise
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {why_refused(error)}") from None
    except ValidationError as error:
        reason = first_problem(error)
    except _DAMAGE as error:
        reason = str(error).strip("\"'.")
    raise Damaged(f"{path.name} is damaged, or is not a Pattern Workbench project ({reason}).")


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or _DESCRIPTION}: {problem['msg']}"


class Damaged(InputError):
    """A file that no release could open."""


class _Refusal(InputError):
    """A file that may be sound, but that this program cannot open."""


def _read_description(archive: zipfile.ZipFile, path: Path) -> records.ProjectRecord:
    if sum(member.file_size for member in archive.infolist()) > MAX_PROJECT_BYTES:
        raise _Refusal(f"{path.name} unpacks to over the limit of {MAX_PROJECT_BYTES / 1e9:g} GB.")
    description = archive.read(_DESCRIPTION)
    version = records.Header.model_validate_json(description).version
    if version > records.VERSION:
        raise _Refusal(
            f"{path.name} was saved by a newer Pattern Workbench (format {version}; this one reads "
            f"up to {records.VERSION}). Upgrade the program to open it."
        )
    project = json.loads(description)
    for step in range(version, records.VERSION):
        MIGRATIONS[step](project, archive)
    return records.ProjectRecord.model_validate(project)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _distinct(names: list[str] | tuple[str, ...]) -> bool:
    return len(set(names)) == len(names)


def _document(record: records.OwnDocumentRecord, archive: zipfile.ZipFile, path: Path) -> Document:
    described = *record.datasets, *(record.lesson.datasets if record.lesson else ())
    datasets = tuple(_dataset(each, number, archive) for number, each in enumerate(described))
    lesson = _lesson(record.lesson, datasets, path) if record.lesson else None
    own = datasets[: len(record.datasets)]
    return checked_document(record, own, _links(record, path), lesson)


def _lesson(record: records.LessonRecord, datasets: Sequence[Dataset], path: Path) -> Lesson:
    def scene(each: records.SnapshotRecord) -> Snapshot:
        _require(max(each.document.datasets) < len(datasets), "a step's dataset is absent")
        own = tuple(datasets[number] for number in each.document.datasets)
        document = checked_document(each.document, own, _links(each.document, path))
        return Snapshot(document, checked_view(each.view))

    def step(each: records.StepRecord) -> LessonStep:
        draft = scene(each.draft) if each.draft else None
        return LessonStep(scene(each.scene), each.title, each.words, each.question, draft, each.key)

    _require(_distinct([each.key for each in record.steps]), "two steps share a key")
    return Lesson(record.title, tuple(map(step, record.steps)), record.current)


def checked_document(
    record: records.DocumentRecord,
    datasets: tuple[Dataset, ...],
    links: dict[str, Link],
    lesson: Lesson | None = None,
) -> Document:
    keys = [data.key for data in datasets]
    _require(_distinct(keys) and record.active in keys, "its datasets' keys do not match")
    _require(_distinct([model.key for model in record.models]), "two models share a key")
    cut = record.rule.threshold
    replace(record.rule, costs=()).check([cut.answer] if cut else ())
    _require(set(record.links) <= set(keys), "a table's file has no dataset")
    values: dict[str, Any] = dict(record, datasets=datasets, links=links, lesson=lesson)
    return Document(**values)


def _links(record: records.DocumentRecord, path: Path) -> dict[str, Link]:
    for each in record.links.values():
        _require(_distinct(list(each.titles.values())), "two columns share a title")
    return {key: located(Link(path=None, **dict(each)), path) for key, each in record.links.items()}


def linked_tables(path: Path) -> list[Path]:
    """The files that a project's datasets were read from. One that cannot be opened has none."""
    try:
        with zipfile.ZipFile(path) as archive:
            links = _links(_read_description(archive, path).document, path)
    except (OSError, *_DAMAGE):
        return []
    return [link.path for link in links.values() if link.path]


def checked_view(view: ViewState) -> ViewState:
    _require(all(b[0] < b[1] and b[2] < b[3] for b in view.bounds.values()), "a view is empty")
    _require(not view.probe or (view.probe.row or 0) >= 0, "the probe is on no row")
    _require(min(view.timeline.values(), default=0) >= 0, "a timeline is before its start")
    return view


def _dataset(record: records.DatasetRecord, number: int, archive: zipfile.ZipFile) -> Dataset:
    columns = tuple(
        _column(each, archive.read(_member(number, index)))
        for index, each in enumerate(record.columns)
    )
    columns = tuple(
        _with_thumbnails(column, archive.read(_member(number, f"thumbnails-{index}")))
        if record.columns[index].has_thumbnails
        else column
        for index, column in enumerate(columns)
    )
    _require(len({len(column.values) for column in columns}) == 1, "columns differ in length")
    _require(_distinct([column.name for column in columns]), "two columns share a name")
    _check_formulas(columns)
    _require(set(record.class_candidates) <= {c.name for c in columns}, "a candidate is absent")
    single = [column.role for column in columns if column.role in ("class", "group")]
    _require(_distinct(list(single)), "two columns have the same role")
    _require(all(style.marker in MARKERS for style in record.styles), "a marker is unknown")
    classes = next((column.levels or () for column in columns if column.role == "class"), ())
    sources = record.truth.sources if record.truth else ()
    _require(all(source.class_name in classes for source in sources), "a source has no class")
    _require(_distinct([each.name for each in record.named_rows]), "two clusters share a name")
    row_ids = new_row_ids(len(columns[0].values))
    named_rows = tuple(
        NamedRows(each.name, _flagged(row_ids, archive.read(_member(number, f"named-{index}"))))
        for index, each in enumerate(record.named_rows)
    )
    return Dataset(
        record.name,
        columns,
        record.origin,
        tuple(ClassStyle(**dict(style)) for style in record.styles),
        record.notes,
        record.credit,
        _truth(record.truth) if record.truth else None,
        class_candidates=record.class_candidates,
        split_copies=record.split_copies,
        key=record.key,
        row_ids=row_ids,
        named_rows=named_rows,
        read_by=ReadBy(**dict(record.read_by)) if record.read_by else None,
        answer_source=AnswerSource(**dict(record.answer_source)) if record.answer_source else None,
    )


def _flagged(row_ids: NDArray[np.int64], bits: bytes) -> NDArray[np.int64]:
    _require(len(bits) == (len(row_ids) + 7) // 8, "a cluster's name has the wrong rows")
    return row_ids[np.unpackbits(np.frombuffer(bits, np.uint8), count=len(row_ids)) > 0]


def _check_formulas(columns: tuple[Column, ...]) -> None:
    needs = {column.name: column.formula.operands if column.formula else () for column in columns}
    _require(set(TopologicalSorter(needs).static_order()) == set(needs), "an operand is absent")
    for formula in filter(None, (column.formula for column in columns)):
        _require(len(formula.operands) == FUNCTIONS[formula.operation].nin, "a formula is wrong")


def _column(record: records.ColumnRecord, raw: bytes) -> Column:
    values = np.frombuffer(raw, _stored_type(record.levels))
    if record.levels is None:
        _require(record.role != "class", "the class column has no levels")
        column = Column.of_numbers(record.name, values, record.role)
        return replace(
            column, formula=record.formula, answered_by=record.answered_by, unit=record.unit
        )
    known = (values >= MISSING) & (values < len(record.levels))
    _require(known.all() and _distinct(record.levels), f"the levels of “{record.name}” are wrong")
    codes = values.astype(np.int32)
    return Column(record.name, codes, record.levels, record.role, answered_by=record.answered_by)


def _truth(record: records.TruthRecord) -> Truth:
    width = len(record.features)
    for source in record.sources:
        square = np.shape(source.covariance) == (width, width) and len(source.mean) == width
        _require(width and square, "a source has the wrong size")
        np.linalg.cholesky(source.covariance)
    sources = tuple(Source(**dict(source)) for source in record.sources)
    return Truth(record.features, sources, record.size, record.seed)
