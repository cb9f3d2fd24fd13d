"""A question in a lesson, and the checking of its answer."""

from dataclasses import dataclass

from workbench.data.reading.cells import parse_number, split_quantity

# So that 0.1 + 0.2 is within 0.1 of 0.4.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Question:
    """One that asks for one of its `choices`, or else for a number. It may be half written.

    Attributes:
        text, explanation: Markdown.
        answer: The right choice, or a number as its author typed it.
        tolerance: In the answer's own unit. A percentage of a plain number is a share of it.
    """

    text: str = ""
    answer: str = ""
    tolerance: str = ""
    choices: tuple[str, ...] | None = None
    explanation: str = ""

    @property
    def problem(self) -> str:
        """Why it cannot be checked, if it cannot."""
        if self.choices is not None:
            if len(set(self.choices)) < max(2, len(self.choices)):
                return "Give two or more different choices."
            return "" if self.answer in self.choices else "Say which choice is right."
        if not readings(self.answer):
            return "Give the answer as a number, such as 2.5 or 12%."
        if self.tolerance.strip() and not readings(self.tolerance):
            return "Give the tolerance as a number, or leave it empty."
        return ""

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest number that is right, in the answer's own unit."""
        answer, margin = readings(self.answer)[0], abs([*readings(self.tolerance), 0.0][0])
        if "%" in self.tolerance and "%" not in self.answer:
            margin *= abs(answer) / 100
        return answer - margin, answer + margin

    @property
    def solution(self) -> str:
        """Such as "12% ± 1%"."""
        if self.choices is not None or not self.tolerance.strip():
            return self.answer
        sign = "%" if "%" in self.answer and "%" not in self.tolerance else ""
        return f"{self.answer} ± {self.tolerance}{sign}"

    def is_right(self, given: str) -> bool | None:
        """None if there is no telling, as when a number is wanted and this is not one."""
        if self.problem:
            return None
        if self.choices is not None:
            return given == self.answer if given in self.choices else None
        if not (numbers := readings(given)):
            return None
        low, high = self.limits
        slack = _ROUNDING * max(abs(low), abs(high))
        values = (number * factor for number in numbers for factor in self._factors(given))
        return any(low - slack <= value <= high + slack for value in values)

    def _factors(self, given: str) -> tuple[float, ...]:
        """12% may be typed as 12 or as 0.12, and either of those as 12%."""
        if ("%" in given) == ("%" in self.answer):
            return (1,)
        if "%" in self.answer:
            return 1, 100
        return (0.01, 1) if abs(readings(self.answer)[0]) > 1 else (0.01,)


def readings(text: str) -> list[float]:
    """What a typed number may mean, the likeliest first: "2,5", "1,250", "1/3", "170 cm"."""
    if quantity := split_quantity(text.strip()):
        text = text.strip().removesuffix(quantity.unit.strip())
    top, slash, bottom = text.partition("/")
    found = []
    for mark in ".,":
        above, below = parse_number(top, mark), parse_number(bottom if slash else "1", mark)
        if above and below and below[0]:
            found.append(above[0] / below[0])
    return [number for number in found if abs(number) < float("inf")]
