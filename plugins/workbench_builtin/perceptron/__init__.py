"""The perceptron: the class with the largest w·z wins, where z is the expanded point.

It learns until no point is wrong. When that cannot happen, it keeps the best weights that it saw.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Arrow,
    Explanation,
    Floats,
    Hyperplane,
    Linear,
    Mark,
    Points,
    Section,
    Step,
    Tensor,
    TrainingSet,
    hookimpl,
)
from workbench_builtin.perceptron.basis import Basis
from workbench_builtin.perceptron.learning import PerceptronParams, State, inseparable, learn
from workbench_builtin.perceptron.summary import Summary
from workbench_builtin.perceptron.working import terms_working
from workbench_builtin.shared.equations import boundary_equations
from workbench_builtin.shared.rules import Scored
from workbench_builtin.shared.tables import blockwise
from workbench_builtin.shared.wording import counted, unconverged

MOST_UPDATES = 100_000
MOST_STEPS = 2000
# The default limit on updates allows about this many multiplications.
WORK = 5 * 10**9
# It first asks whether a separator exists after this many updates, then after twice as many.
FIRST_REVIEW = {"batch": 200, "single": 400}


class LinearMachine(Scored):
    def __init__(
        self, given: TrainingSet, training: TrainingSet, basis: Basis, state: State
    ) -> None:
        """`training` holds the `given` rows, in order."""
        super().__init__(training)
        self.given, self.basis, self.state, self.W = given, basis, state, state.W

    def discriminants(self, X: Floats) -> Floats:
        return blockwise(lambda rows: self.W @ self.basis(rows), X, self.basis.size)

    def linear(self) -> Linear | None:
        if self.basis.degree > 1:
            return None
        sums = [self.basis.quadratic(w) for w in self.W]
        weights, bias = np.transpose([g.w for g in sums]), np.array([g.b for g in sums])
        return Linear(self.basis.origin, weights, bias)

    def graph(self, X: Tensor) -> Tensor:
        return self.basis.graph(X) @ self.W[:, :-1].T + self.W[:, -1]

    def marks(self) -> list[Mark]:
        """Any other separator is the edge of the regions, which is drawn already."""
        if not (line := self._line(self.W, "solid")):
            return []
        return [line, Arrow(line.normal, line.offset, "w")]

    def _line(self, W: Floats | None, style: Literal["solid", "dashed"]) -> Hyperplane | None:
        if W is None or self.basis.degree > 1 or len(W) > 2:
            return None
        g = self.basis.quadratic(W[0] - W[1])
        return Hyperplane(g.w, g.b - float(g.w @ g.origin), style=style)

    def summary(self) -> list[Section]:
        return Summary(self.given, self.training, self.basis, self.state, self.scores).sections()

    def equations(self) -> list[str]:
        if self.basis.degree > 2:
            return []
        return boundary_equations(self.training, lambda c: self.basis.quadratic(self.W[c]))

    def explain(self, x: Floats) -> Explanation:
        z, width = blockwise(self.basis, x[None], 1)[:, 0], len(x)
        products = self.W * z
        terms = {"From the features": products[:, :width].sum(axis=1)}
        if self.basis.degree > 1:
            terms["From their products"] = products[:, width:-1].sum(axis=1)
        summary = "A class adds its bias to each z times its own weight w. The largest w·z wins."
        table = {**terms, "Bias": products[:, -1], "w·z": products.sum(axis=1)}
        workings = [terms_working(self.training, self.basis, self.W, z)]
        return self.explain_by_class(x, summary, table, workings=workings, reason="largest w·z")


class Perceptron(LinearMachine):
    def __init__(self, given: TrainingSet, params: PerceptronParams) -> None:
        training = given.in_order()
        basis, y, self.params = Basis(training.X, params.degree), training.y, params
        Z = basis(training.X)
        work = training.n_classes * len(y) * (basis.size + 10)
        limit = params.max_updates or min(max(WORK // work, 300), MOST_UPDATES)
        self.in_use = {"max_updates": limit}
        review, effort = FIRST_REVIEW[params.rule], 1
        offences = np.zeros((training.n_classes, len(y)), np.intp)
        self.fewest, reason = len(y) + 1, ""
        for t, state in enumerate(learn(Z, y, params, training.seed)):
            if len(state.wrong) < self.fewest:
                best, self.fewest, self.best = state, len(state.wrong), t
            if 4 * t > 3 * review:
                offences[state.rivals, state.wrong] += 1
            if state.length < params.threshold:
                reason = " An update was shorter than the threshold."
            elif t == review and len(state.wrong) and params.max_updates is None:
                review, effort = 2 * review, 2 * effort
                if inseparable(Z, y, best.W, offences, effort):
                    reason = f" No boundary of degree {params.degree} separates the classes."
            if reason or t == limit:
                break
        super().__init__(given, training, basis, best)
        self.stats, self.notices = {"iterations": t}, []
        if self.fewest:
            self.notices.append(
                f"{unconverged('The perceptron', t, 'update')}{reason} It keeps its best weights, "
                f"with {counted(self.fewest, 'mistake')}."
            )

    def steps(self) -> Iterator[Step]:
        training, updates = self.training, self.stats["iterations"]
        states = learn(self.basis(training.X), training.y, self.params, training.seed)
        for t, state in enumerate(itertools.islice(states, updates + 1)):
            if t % (updates // MOST_STEPS + 1) and t not in (self.best, updates):
                continue
            model = (
                self if t == self.best else LinearMachine(self.given, training, self.basis, state)
            )
            used = state.corrected
            did = (
                f"Update {t:,} corrects for {counted(len(used), 'point')}"
                if t
                else "Random weights"
            )
            halos = Points(training.X[used], training.y[used], "halo")
            marks: list[Mark] = [halos] if t else []
            if previous := self._line(state.before, "dashed"):
                marks.append(previous)
            note = f"{did}: {len(state.wrong):,} wrong."
            yield Step(model, note, {"Mistakes": len(state.wrong)}, marks)
        if self.best < updates:
            note = f"Back to the best weights, those after {counted(self.best, 'update')}."
            yield Step(self, note, {"Mistakes": self.fewest})


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="perceptron",
            name="Perceptron",
            family="Linear and kernel",
            summary="A linear rule that learns from its mistakes.",
            kind="classifier",
            fit=Perceptron,
            params=PerceptronParams,
            priors="none",
            help="Each class has weights w, and the largest w·z wins. A point that is classified "
            "wrongly is added to its own class's weights and taken from the winner's, until none "
            "is wrong. A degree above 1 adds products of the features to z, so the boundary can "
            "curve. If no boundary separates the classes, it keeps the best that it saw.",
        )
    ]
