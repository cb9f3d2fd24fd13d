"""One contest of a support vector machine at one point, as a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api import Floats, Ints, Path, Row, Working
from workbench_builtin.shared.wording import MOST_ROWS

MOST_LINES = 10


@dataclass(frozen=True, eq=False)
class Pull:
    """f = Σ signed × K + b, over the support `vectors`, which are of the classes in `owners`."""

    vectors: Floats
    owners: Ints
    signed: Floats
    K: Floats
    b: float
    f: float

    @cached_property
    def order(self) -> Ints:
        """The vectors that take part, the weightiest first."""
        used = np.flatnonzero(self.signed)
        return used[np.argsort(-np.abs(self.signed * self.K)[used], kind="stable")]

    def marks(self, x: Floats) -> list[Path]:
        shown = self.order[:MOST_LINES]
        return [Path(np.array([x, self.vectors[s]]), int(self.owners[s])) for s in shown]

    def working(self, kernel: str, first: str, second: str) -> Working:
        shown, rest = np.split(self.order, [MOST_ROWS])
        figures = np.c_[self.K, self.signed, self.signed * self.K]
        rows = [Row(figures[s].tolist(), int(self.owners[s])) for s in shown]
        if len(rest):
            rows.append(Row(["", f"{len(rest):,} others", float(figures[rest, 2].sum())]))
        rows += [Row(["", "bias b", self.b]), Row(["", "sum f", self.f], is_bold=True)]
        text = (
            f"The kernel is {kernel}, on the scaled "
            f"values of a support vector s and of the point x. “{first}” beats “{second}” if "
            "f > 0, and f is ±1 on the margins."
        )
        columns = ["Kernel", "±α", "±α × kernel"]
        return Working("Support vectors", text, columns, rows, self.vectors[shown])
