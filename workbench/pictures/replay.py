"""Keeping a bounded selection of an iterative fit's steps."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.models import Step
from workbench.jobs.errors import blamed_on
from workbench.models.fitted import FittedModel

KEPT_AT_START = 150
KEPT_IN_MIDDLE = 200
KEPT_AT_END = 50


@dataclass(frozen=True, eq=False)
class Timeline:
    """The kept steps: where each stood in the whole run, what it did, and the objectives there."""

    numbers: tuple[int, ...]
    notes: tuple[str, ...]
    objectives: dict[str, Floats]

    def caption(self, index: int) -> str:
        """What follows the word "step"."""
        return f"{self.numbers[index] + 1:,} of {self.numbers[-1] + 1:,}. {self.notes[index]}"


class Replay:
    """A fit's steps: all those at the start and the end, and evenly spaced ones between."""

    def __init__(self, model: FittedModel) -> None:
        self._model = model
        self._source: Iterator[tuple[int, Step]] | None = None
        self._start: list[tuple[int, Step]] = []
        self._middle: list[tuple[int, Step]] = []
        self._end: deque[tuple[int, Step]] = deque()
        self._stride = 1

    def advance(self, seconds: float = float("inf")) -> bool:
        """Replay for about this long. True once the run is over."""
        deadline = time.monotonic() + seconds
        with blamed_on(self._model.info.blame, "steps"):
            self._source = self._source or enumerate(self._model.model.steps())
            for numbered in self._source:
                if not isinstance(numbered[1], Step):
                    raise TypeError(f"a {type(numbered[1]).__name__} is not a Step")
                self._keep(numbered)
                if time.monotonic() > deadline:
                    return False
        return True

    def _keep(self, numbered: tuple[int, Step]) -> None:
        if len(self._start) < KEPT_AT_START:
            self._start.append(numbered)
            return
        self._end.append(numbered)
        if len(self._end) > KEPT_AT_END and (oldest := self._end.popleft())[0] % self._stride == 0:
            self._middle.append(oldest)
        if len(self._middle) > KEPT_IN_MIDDLE:
            self._stride *= 2
            self._middle = [each for each in self._middle if each[0] % self._stride == 0]

    def _all(self) -> list[tuple[int, Step]]:
        self.advance()
        return [*self._start, *self._middle, *self._end]

    def step(self, index: int) -> Step | None:
        """None from the last step on, which is the fitted model itself."""
        kept = self._all()
        return kept[index][1] if index < len(kept) - 1 else None

    def timeline(self) -> Timeline:
        kept = self._all()
        with blamed_on(self._model.info.blame, "steps"):
            names = dict.fromkeys(name for _, step in kept for name in step.objective)
            objectives = {
                str(name): np.array([step.objective.get(name, np.nan) for _, step in kept], float)
                for name in names
            }
        numbers = tuple(number for number, _ in kept)
        return Timeline(numbers, tuple(str(step.note) for _, step in kept), objectives)
