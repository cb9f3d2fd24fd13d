"""Logistic regression: P(class | x) = softmax(W (x − origin) + b).

W and b minimise C × the log loss of the training rows + a penalty on W. The penalty is on the
weights of standardised numbers, and of a 0 or 1 for each category, so units change nothing.
"""

import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Heading,
    Linear,
    Params,
    Row,
    Section,
    TrainingSet,
    Working,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.equations import Quadratic, Writer, boundary_equations
from workbench_builtin.shared.rules import Probabilistic
from workbench_builtin.shared.summaries.weights import weights_section
from workbench_builtin.shared.tables import FAR, middle, variances
from workbench_builtin.shared.wording import leading, unconverged

MOST_ITERATIONS = 2_000
WEIGHTIEST = 12


class LogregParams(Params):
    C: float = parameter(
        1.0,
        "How much the fit counts against the penalty. Less keeps the weights smaller.",
        label="C",
        ge=1e-9,
        le=1e9,
        slider=(0.001, 1000),
        log=True,
        search=(0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1000),
    )
    penalty: Literal["ridge", "lasso"] = parameter(
        "ridge", "ridge shrinks every weight; lasso sets the least useful ones to zero."
    )


class Logreg(Probabilistic):
    """A logistic regression. `W` has a line for each class; of two, the first is all zeros."""

    def __init__(self, training: TrainingSet, params: LogregParams) -> None:
        super().__init__(training := training.in_order())
        self.origin, spread = middle(training.X), np.sqrt(variances(training.X))
        for span in training.categories:
            # A lone column does the work of two.
            spread[span] = (1 if len(span) > 1 else 0.5**0.5) / training.units.factor[span]
        spread[spread == 0] = 1
        solved = _solve((training.X - self.origin) / spread, training, params)
        self.W: Floats = solved.coef_ / spread
        self.b: Floats = solved.intercept_
        if training.n_classes == 2:
            self.W, self.b = np.vstack([0 * self.W, self.W]), np.append(0.0, self.b)
        iterations = int(solved.n_iter_.max())
        self.stats = {"iterations": iterations, "features_used": int(self.W.any(axis=0).sum())}
        self.notices = []
        if iterations >= MOST_ITERATIONS:
            self.notices.append(f"{unconverged('The solver', iterations)} Lower C.")

    def discriminants(self, X: Floats) -> Floats:
        return self.W @ (X - self.origin).T + self.b[:, None]

    def summary(self) -> list[Section]:
        return [weights_section(self.training, self.W, self.b, self.origin)]

    def linear(self) -> Linear:
        return Linear(self.origin, self.W.T, self.b, "softmax")

    def equations(self) -> list[str]:
        def g(c: int) -> Quadratic:
            return Quadratic(self.origin, self.W[c], self.b[c])

        lines = boundary_equations(self.training, g)
        if self.training.n_classes > 2:
            return lines
        writer, name = Writer(self.training), self.training.class_names[1]
        return [*lines, f"log odds of {name} = {writer.text(writer.terms(g(1)))}"]

    def explain(self, x: Floats) -> Explanation:
        training, x = self.training, x.clip(-FAR, FAR)
        scores = self.tabulate(x[None])[:, 0]
        i, j = leading(self.ranking(x), 2).tolist()
        w, bias = self.W[j] - self.W[i], float(self.b[j] - self.b[i])
        terms, units = w * (x - self.origin), training.units
        figures = np.c_[units.to_data(x), units.to_data(self.origin), w / units.factor, terms]
        shown, rest = np.split(np.argsort(-np.abs(terms), kind="stable"), [WEIGHTIEST])
        rows = [Row([training.feature_names[f], *figures[f].tolist()]) for f in np.sort(shown)]
        if len(rest):
            rows.append(Row([f"{len(rest):,} others", "", "", "", float(terms[rest].sum())]))
        total = Row(["log odds", "", "", "", bias + float(terms.sum())], is_bold=True)
        rows += [Row(["constant", "", "", "", bias]), total]
        base, other = (training.class_names[c] for c in (i, j))
        text = (
            "Each term is weight × (value − mean), in the data's units. With the constant, they "
            f"add up to the log odds of “{other}” against “{base}”."
        )
        headings = "Feature", Heading("Value"), Heading("Mean"), "Weight", "Term"
        return self.explain_by_class(
            x,
            f"A probability is exp(log odds against “{base}”), as a share of the total.",
            {"Log odds": scores - scores[i], "Probability": self.predict_proba(x[None])[0]},
            workings=[Working("Log odds", text, headings, rows)],
        )


def _solve(Z: Floats, training: TrainingSet, params: LogregParams) -> Any:
    from sklearn.linear_model import LogisticRegression

    is_lasso = params.penalty == "lasso"
    # From 1.10 on, scikit-learn takes alpha = 1 / C, and deprecates C.
    has_alpha = "alpha" in LogisticRegression().get_params()
    solver = LogisticRegression(
        **({"alpha": 1 / params.C} if has_alpha else {"C": params.C}),
        l1_ratio=float(is_lasso),
        solver="saga" if is_lasso else "lbfgs",
        tol=1e-4 if is_lasso else 1e-5,
        max_iter=MOST_ITERATIONS,
        random_state=training.seed,
    )
    with warnings.catch_warnings(action="ignore"):  # A notice reports on convergence.
        return solver.fit(Z, training.y, training.weights)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="logreg",
            name="Logistic regression",
            family="Linear and kernel",
            summary="Probabilities from a weighted sum of the features.",
            kind="classifier",
            fit=Logreg,
            params=LogregParams,
            takes_weights=True,
            help="Logistic regression takes the log odds of a class to be a weighted sum of the "
            "features, so its boundaries are straight. It finds the weights that make the training "
            "classes likeliest, with a penalty that keeps them small.",
        )
    ]
