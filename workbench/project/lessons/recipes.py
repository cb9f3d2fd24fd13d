"""A lesson from its recipe, in which each step gives only what differs from the one before.

A step's keys are the fields of `Document` and `ViewState`, so a new field needs no code here.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from pydantic import ConfigDict, ValidationError

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.simulation.generators import Generator
from workbench.project.document import Document, Lesson, LessonStep, Snapshot, ViewState
from workbench.project.format import Record, StepDocumentRecord
from workbench.project.lessons.datasets import Section, Simulate, build_dataset
from workbench.project.questions import Question
from workbench.project.storage import checked_document, checked_view, first_problem

_VIEW_KEYS = {each.name for each in fields(ViewState)}


class _Words(Record):
    """What a step has for itself, and does not hand on to the next."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: str = ""
    words: str = ""
    question: Question | None = None
    unset: tuple[str, ...] = ()


class _Recipe(Record):
    title: str
    steps: tuple[dict[str, Any], ...]
    thumbnail: int = 1


def build_lesson(contents: Section, generators: Sequence[Generator], simulate: Simulate) -> Lesson:
    """A mistake in the recipe is an `InputError` that names its step."""
    with _blaming("The recipe"):
        recipe = _Recipe.model_validate(contents)
    state: dict[str, Any] = {}
    built: dict[str, Dataset] = {}
    steps = []

    def dataset(key: str, section: Section) -> Dataset:
        """Steps that describe it alike have the same object."""
        if (described := repr((key, section))) not in built:
            data = build_dataset(generators, simulate, **{"name": key, **section})
            built[described] = replace(data, key=key)
        return built[described]

    for number, section in enumerate(recipe.steps, 1):
        with _blaming(f"Step {number} of “{recipe.title}”"):
            own = _Words(**{k: v for k, v in section.items() if k in _Words.model_fields})
            if own.question and own.question.problem:
                raise InputError(own.question.problem)
            for path in own.unset:
                state = _without(state, path)
            if section.get("tab", state.get("tab")) != state.get("tab"):
                state = {k: v for k, v in state.items() if k not in ("choices", "chart")}
            changes = {k: v for k, v in section.items() if k not in _Words.model_fields}
            state = _merged(state, changes)
            steps.append(LessonStep(_scene(state, dataset), own.title, own.words, own.question))
    return Lesson(recipe.title, tuple(steps))


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{place} is wrong ({first_problem(error)}).") from None
    except KeyError as error:
        raise InputError(f"{place} has no {error}.") from None
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"{place} is wrong ({str(error).rstrip('.')}).") from None


def _merged(old: Section, changes: Section) -> dict[str, Any]:
    """Tables are merged, key by key. Any other value is replaced."""
    merged = dict(old)
    for key, value in changes.items():
        are_tables = isinstance(value, dict) and isinstance(old.get(key), dict)
        merged[key] = _merged(old[key], value) if are_tables else value
    return merged


def _without(state: Section, path: str) -> dict[str, Any]:
    key, _, rest = path.partition(".")
    kept = dict(state)
    if rest:
        kept[key] = _without(kept[key], rest)
    else:
        del kept[key]
    return kept


def _scene(state: Section, dataset: Callable[[str, Section], Dataset]) -> Snapshot:
    datasets = tuple(dataset(*each) for each in state["datasets"].items())
    models = [_model(key, **each) for key, each in state.get("models", {}).items()]
    record = StepDocumentRecord.model_validate(
        {"active": datasets[0].key, "axes": {}, "protocol": {}, "rule": {}}
        | {key: value for key, value in state.items() if key not in _VIEW_KEYS}
        | {"datasets": range(len(datasets)), "models": models}
    )
    if record.links:
        raise InputError("a recipe cannot name a file")
    looks = {key: value for key, value in state.items() if key in _VIEW_KEYS}
    first = {"current_model": models[0]["key"] if models else None}
    view = checked_view(_Looks.model_validate({"view": first | looks}).view)
    document = checked_document(record, datasets, {})
    _check_keys(document, view)
    return Snapshot(document, view)


class _Looks(Record):
    view: ViewState


def _model(key: str, algorithm: str, params: Section | None = None, **others: Any) -> Section:
    return {"key": key, "spec": {"algorithm": algorithm, "params": params or {}}, **others}


def _check_keys(document: Document, view: ViewState) -> None:
    """A project puts up with a key that names nothing, but in a recipe it is a slip."""
    for key in filter(None, (view.current_model, *view.timeline)):
        if not document.find_model(key):
            raise InputError(f"there is no model “{key}”")
    for key in filter(None, (document.protocol.test_key, *document.axes, *view.bounds)):
        if not document.find_dataset(key):
            raise InputError(f"there is no dataset “{key}”")
