"""Moving through a lesson, and the edits that write one.

The document is always the scene on screen. What was changed in any other step waits in its `draft`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.data.dataset import new_key
from workbench.project.document import Document, Lesson, LessonStep, Snapshot, ViewState


def _lesson(document: Document) -> Lesson:
    assert document.lesson
    return document.lesson


def _snapshot(document: Document, view: ViewState) -> Snapshot:
    return Snapshot(replace(document, lesson=None), view)


def _with_steps(document: Document, steps: Sequence[LessonStep], current: int) -> Document:
    return replace(document, lesson=replace(_lesson(document), steps=tuple(steps), current=current))


def with_step(document: Document, **changes: Any) -> Document:
    """Change fields of the current step."""
    steps, place = list(_lesson(document).steps), _lesson(document).current
    steps[place] = replace(steps[place], **changes)
    return _with_steps(document, steps, place)


def with_title(document: Document, title: str) -> Document:
    return replace(document, lesson=replace(_lesson(document), title=title))


def _revealed(document: Document) -> Document:
    return replace(document, models=tuple(replace(e, hidden=False) for e in document.models))


def is_changed(document: Document) -> bool:
    """Whether the current step has been edited. Looking at it in another way does not count."""
    own = _lesson(document).step.scene.document
    outline = replace(document, datasets=own.datasets, active=own.active, lesson=None)
    if _revealed(outline) != _revealed(own) or len(own.datasets) != len(document.datasets):
        return True
    # Undo rebuilds a dataset, so one that is another object may still be the same.
    pairs = zip(own.datasets, document.datasets, strict=True)
    return any(a is not b and (len(a) != len(b) or a.contents != b.contents) for a, b in pairs)


def has_work(document: Document) -> bool:
    return is_changed(document) or any(step.draft for step in _lesson(document).steps)


def as_written(lesson: Lesson, place: int) -> Snapshot:
    """The project at that step's own scene."""
    scene = lesson.steps[place].scene
    return Snapshot(replace(scene.document, lesson=replace(lesson, current=place)), scene.view)


def _as_left(lesson: Lesson, place: int) -> Snapshot:
    shown = lesson.steps[place].draft or lesson.steps[place].scene
    document = replace(shown.document, lesson=replace(lesson, current=place))
    return Snapshot(with_step(document, draft=None), shown.view)


def put_by(document: Document, view: ViewState) -> Lesson:
    """The lesson, holding what has been changed in the current step too."""
    if is_changed(document):
        document = with_step(document, draft=_snapshot(document, view))
    return _lesson(document)


def turned(document: Document, view: ViewState, place: int) -> Snapshot:
    """The project at another step, as that was left."""
    return _as_left(put_by(document, view), place)


def restarted(document: Document) -> Snapshot:
    """The project at the first step, with every step as it was written."""
    lesson = _lesson(document)
    steps = tuple(replace(step, draft=None) for step in lesson.steps)
    return as_written(replace(lesson, steps=steps), 0)


def opening(document: Document, view: ViewState) -> Snapshot:
    """A saved lesson opens at its start, unless its reader has work in it to go on with."""
    is_unread = document.lesson and document.lesson.current and not has_work(document)
    return restarted(document) if is_unread else Snapshot(document, view)


def add_step(document: Document, view: ViewState) -> Document:
    """The scene becomes a step after the current one, or else the first of a new lesson."""
    step = LessonStep(_snapshot(document, view))
    if not (lesson := document.lesson):
        return replace(document, lesson=Lesson(document.dataset.name, (step,)))
    place = lesson.current + 1
    return _with_steps(document, (*lesson.steps[:place], step, *lesson.steps[place:]), place)


def update_step(document: Document, view: ViewState) -> Document:
    return with_step(document, scene=_snapshot(document, view))


def duplicate_step(document: Document) -> Document:
    """The copy becomes the current step, and takes over any changes to the scene."""
    lesson = _lesson(document)
    copy, place = replace(lesson.step, key=new_key()), lesson.current + 1
    return _with_steps(document, (*lesson.steps[:place], copy, *lesson.steps[place:]), place)


def move_step(document: Document, by: int) -> Document:
    lesson = _lesson(document)
    steps, place = list(lesson.steps), max(0, min(lesson.current + by, len(lesson.steps) - 1))
    steps.insert(place, steps.pop(lesson.current))
    return _with_steps(document, steps, place)


def without_step(document: Document, view: ViewState) -> Snapshot:
    """The project at the step that takes its place. With the only step, the lesson goes."""
    lesson = _lesson(document)
    if not (steps := tuple(step for step in lesson.steps if step is not lesson.step)):
        return _snapshot(document, view)
    return _as_left(replace(lesson, steps=steps, current=0), min(lesson.current, len(steps) - 1))
