"""Checking one fitted model: what it must do, and each optional ability that it has."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.conformance.cases import Case
from workbench.api.conformance.faults import Fault, Faults, labels, numbers, require
from workbench.api.conformance.marks import check_marks
from workbench.api.conformance.summaries import check_summary
from workbench.api.models import Explanation, Kind, Step, Working
from workbench.api.summaries import Focus

_EXPLAINED_POINTS = 6


class ModelCheck:
    def __init__(self, model: Any, kind: Kind, case: Case, faults: Faults) -> None:
        self._model, self._case, self._faults = model, case, faults
        self._queries = case.queries()
        self._classes = case.n_classes if kind == "classifier" else None
        self._answers: dict[str, Any] = {}

    def check_answers(self) -> dict[str, Any]:
        """Labels, predictions and tables, by name, for comparing with a second fit."""
        if self._classes is None:
            with self._faults.during("labels"):
                self._answers["labels"] = labels(self._model.labels, len(self._case.X), None)
        elif not self._can("predict"):
            raise Fault(f"returned a {type(self._model).__name__}, which has no predict")
        shares = "memberships" if self._classes is None else "predict_proba"
        for ability in filter(self._can, ("predict", shares, "scores", "log_densities")):
            with self._faults.during(ability):
                check = self._predictions if ability == "predict" else self._table
                self._answers[ability] = check(ability)
        return self._answers

    def check_all(self) -> dict[str, Any]:
        answers = self.check_answers()
        checks: dict[str, Callable[[], object]] = {
            "marks": lambda: self._marks(self._model.marks()),
            "explain": self._explanations,
            "equations": lambda: _sentences(self._model.equations()),
            "summary": lambda: self._summary(self._model),
            "steps": self._steps,
            "notices": lambda: _sentences(self._model.notices),
            "stats": lambda: numbers(list(dict(self._model.stats).values()), (None,), "values"),
            "in_use": lambda: _values_in_use(self._model.in_use),
            "centres": lambda: numbers(self._model.centres, (None, self._queries.shape[1])),
            "heights": lambda: numbers(self._model.heights, (None,)),
        }
        for ability, check in checks.items():
            with self._faults.during(ability):
                if getattr(self._model, ability, None) is not None:
                    check()
        return answers

    def _can(self, ability: str) -> bool:
        return callable(getattr(self._model, ability, None))

    def _call(self, ability: str, X: Floats) -> Any:
        given = X.copy()
        answer = getattr(self._model, ability)(given)
        require(np.array_equal(given, X), "changed the array that it was given")
        return answer

    def _predictions(self, ability: str) -> Any:
        count = len(self._queries)
        predicted = labels(self._call(ability, self._queries), count, self._classes)
        again = self._call(ability, self._queries)
        require(np.array_equal(predicted, again), "gave two answers for the same rows")
        # The map asks in batches of any size. In degenerate data, rounding may decide a tie.
        for row in range(0, count, 5) if self._case.is_ordinary else ():
            alone = labels(self._call(ability, self._queries[[row]]), 1, self._classes)
            require(alone[0] == predicted[row], "gave a row another answer when it came alone")
        return predicted

    def _table(self, ability: str) -> Floats:
        table = numbers(self._call(ability, self._queries), (len(self._queries), self._classes))
        clusters = self._answers.get("labels", np.array([-1])).max() + 1
        require(table.shape[1] >= clusters, "gave fewer columns than there are clusters")
        if ability in ("predict_proba", "memberships"):
            require(table.min() >= -1e-9, "gave a negative value")
            require(np.allclose(table.sum(axis=1), 1), "gave a row that does not sum to 1")
        if ability != "log_densities" and "predict" in self._answers:
            predicted = self._answers["predict"]
            rows = np.flatnonzero((predicted >= 0) & (predicted < table.shape[1]))
            agrees = np.isclose(table[rows, predicted[rows]], table[rows].max(axis=1), 1e-9, 1e-12)
            require(agrees.all(), "disagrees with predict: another class has a larger value")
        return table

    def _marks(self, marks: Any) -> None:
        check_marks(marks, self._queries, self._classes)

    def _summary(self, model: Any) -> None:
        X, queries = self._case.training_set().X, self._queries
        grid = queries[np.arange(6) % len(queries)].reshape(2, 3, -1)
        focuses = [Focus(), Focus(X[-1], len(X) - 1, grid), Focus(queries[-1])]
        check_summary(model.summary(), focuses, self._classes)

    def _explanations(self) -> None:
        for x in self._queries[:: len(self._queries) // _EXPLAINED_POINTS]:
            explanation = self._call("explain", x)
            require(isinstance(explanation, Explanation), "did not return an Explanation")
            require(explanation.summary, "gave no summary")
            if "predict" in self._answers:
                agrees = explanation.winner == self._model.predict(x[None].copy())[0]
                require(agrees, "names a winner that is not the prediction")
            for step in (*explanation.workings, explanation):
                self._working(step)
            self._marks(explanation.marks)

    def _working(self, step: Working | Explanation) -> None:
        for row in step.rows:
            fits = len(row.cells) == len(step.columns)
            require(fits, "gave a row without one cell for each column")
            figures = [cell for cell in row.cells if not isinstance(cell, str | None)]
            numbers(figures, (None,), "a row")
            if row.group is not None:
                labels([row.group], 1, self._classes, "Row.group")
        if step.points is not None:
            numbers(step.points, (None, self._queries.shape[1]), "points")

    def _steps(self) -> None:
        first = last = at_first = None
        for index, last in enumerate(self._model.steps()):
            require(isinstance(last, Step), "gave something that is not a Step")
            if first is None:
                first, at_first = last, self._decisions(last.model)
            same_names = list(last.objective) == list(first.objective)
            require(same_names, "changed the names in objective between steps")
            numbers(list(last.objective.values()), (None,), "an objective")
            # Steps 0, 1, 2, 4, 8, …, so that a long run stays quick.
            if index & (index - 1) == 0:
                self._decisions(last.model)
                self._marks(last.marks)
                self._marks(last.model.marks() if hasattr(last.model, "marks") else ())
        if first is None or last is None:
            raise Fault("gave no step")
        if hasattr(first.model, "summary"):
            self._summary(first.model)
        unchanged = self._decisions(first.model) == at_first
        require(unchanged, "changed the first step's model afterwards. Give each step a copy")
        arrives = self._decisions(last.model) == self._decisions(self._model)
        require(arrives, "does not end at the fitted model")

    def _decisions(self, model: Any) -> list[int]:
        if self._classes is None:
            return list(labels(model.labels, len(self._case.X), None))
        return list(labels(model.predict(self._queries.copy()), len(self._queries), self._classes))


def _values_in_use(answer: Any) -> None:
    for name, value in dict(answer).items():
        if not isinstance(value, str | None):
            numbers(np.ravel(value), (None,), name)


def _sentences(answer: Any) -> None:
    is_list = not isinstance(answer, str) and all(isinstance(each, str) for each in answer)
    require(is_list, "is not a list of strings")
