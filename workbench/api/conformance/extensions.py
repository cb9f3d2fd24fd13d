"""The conformance cases of everything but algorithms."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.conformance.cases import Case, cases
from workbench.api.conformance.faults import Fault, numbers, require
from workbench.api.extensions.base import Extension
from workbench.api.extensions.lessons import LessonPack, lesson_files, lesson_outline
from workbench.api.extensions.readers import Contents, Reader
from workbench.api.extensions.scores import Score
from workbench.api.extensions.steps import PipelineStep
from workbench.api.extensions.views import View
from workbench.api.training import CannotFit

# A name, what is tried, whether `CannotFit` is a proper answer, and the trial.
Trial = tuple[str, str, bool, Callable[[], object]]
Opener = Callable[[Path], object]


def trials(extension: Extension, open_lesson: Opener = lesson_outline) -> Iterator[Trial]:
    """Listing them runs none of the plugin's code."""
    yield "its fields", "the declaration", False, extension.check
    match extension:
        case Reader():
            if extension.example:
                yield "its example", "read", False, partial(_read_example, extension)
            yield "an empty file", "read", True, partial(_read_damaged, extension, b"")
            yield "a damaged file", "read", True, partial(_read_damaged, extension, b"\xff\0?" * 99)
        case PipelineStep():
            for case in cases("classifier"):
                yield case.name, "the step", not case.is_ordinary, partial(_step, extension, case)
        case View():
            # With fewer features, the canvas shows the features themselves.
            for case in (c for c in cases("clusterer") if c.training_set().X.shape[1] > 2):
                yield case.name, "place", not case.is_ordinary, partial(_view, extension, case)
        case LessonPack():
            for path in lesson_files(extension.folder):
                yield path.name, "opening it", False, partial(open_lesson, path)
        case Score():
            yield "good and bad answers", "compute", False, partial(_score, extension)
            yield "one class", "compute", True, partial(_score_one_class, extension)


def _finite(answer: object, shape: tuple[int | None, ...]) -> Floats:
    require(np.isfinite(found := numbers(answer, shape)).all(), "gave an infinite number")
    return found


def _step(step: PipelineStep, case: Case) -> None:
    for value in (1, 2) if step.setting == "columns" else step.setting or [True]:
        X = (data := case.training_set()).X
        fitted, again = step.fit(data, value), step.fit(case.training_set(), value)
        first = _finite(fitted.transform(X.copy()), (len(X), None))
        require(first.shape[1], "gave no columns")
        require(len(getattr(fitted, "names", ())) in (0, first.shape[1]), "has wrong names")
        require(np.allclose(first, again.transform(X.copy())), "is not repeatable: use data.seed")
        alone = _finite(fitted.transform(X[:1].copy()), (1, first.shape[1]))
        require(np.allclose(alone, first[:1]), "learns from the rows that it transforms")
        _finite(fitted.transform(X + 100), first.shape)


def _view(view: View, case: Case) -> None:
    X = case.training_set().X
    X = np.unique(X, axis=0)[: view.max_rows] if view.max_rows else X
    first = _finite(view.place(X.copy()), (len(X), 2))
    require(np.allclose(first, view.place(X.copy())), "is not repeatable: seed all randomness")


def _figure(score: Score, y: Ints, predicted: Ints, classes: int) -> float:
    probabilities = 0.7 * np.eye(classes)[predicted] + 0.3 / classes
    return float(score.compute(y, probabilities if score.needs_probabilities else predicted))


def _score(score: Score) -> None:
    y, order = np.arange(30) % 2, np.random.default_rng(0).permutation(30)
    poor = np.where(np.arange(30) < 14, 1 - y, y)
    best, worse = _figure(score, y, y, 2), _figure(score, y, poor, 2)
    require(np.isfinite([best, worse]).all(), "gave NaN for ordinary answers")
    is_right = best > worse if score.higher_is_better else best < worse
    require(is_right, f"gave {best:g} for right answers and {worse:g} for poor ones")
    shuffled = _figure(score, y[order], poor[order], 2)
    require(np.isclose(shuffled, worse), "depends on the order of the rows")


def _score_one_class(score: Score) -> None:
    _figure(score, np.zeros(4, np.intp), np.zeros(4, np.intp), 2)


def _read(reader: Reader, path: Path) -> Contents:
    shares: list[float] = []
    contents = reader.read(reader.files_at(path, shares.append))
    require(isinstance(contents, Contents), "gave no Contents")
    require(all(0 <= share <= 1 for share in shares), "gave a progress outside 0 to 1")
    try:
        return contents.plain()
    except ValueError as error:
        raise Fault(f"gave ill-formed Contents: {error}") from None


def _read_example(reader: Reader) -> None:
    assert reader.example
    with tempfile.TemporaryDirectory() as folder:
        path = Path(reader.example(Path(folder)))
        is_own = reader.folders if path.is_dir() else reader.takes(path.name)
        require(is_own, f"would never be given its own example, {path.name}")
        first, again = _read(reader, path).columns, _read(reader, path).columns
    require(any(map(len, first.values())), "gave no rows")
    try:
        np.testing.assert_equal(dict(first), dict(again))
    except AssertionError:
        raise Fault("is not repeatable: the same files gave other cells") from None


def _read_damaged(reader: Reader, content: bytes) -> None:
    """A library's own complaint is as good a refusal as `CannotFit`, since the user is shown it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"damaged.{reader.suffixes[0].lstrip('.')}")
        path.write_bytes(content)
        try:
            _read(reader, path)
        except (OSError, ValueError) as error:
            raise CannotFit(str(error).replace(str(path), path.name)) from None
