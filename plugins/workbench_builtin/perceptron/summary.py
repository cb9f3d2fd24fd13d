"""The perceptron's summary: the arithmetic of an update, the weights, and the lifted points.

Two classes share one w, half the difference of their own. An update adds ηz to one class's weights
and takes it from the other's, so it adds ηz to w, with z negated for the second class.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.api import Floats, Focus, Heading, Part, Row, Section, Table, TrainingSet
from workbench_builtin.perceptron.basis import Basis
from workbench_builtin.perceptron.learning import State
from workbench_builtin.shared import lifting
from workbench_builtin.shared.equations import Writer
from workbench_builtin.shared.scaling import scaling_sentence
from workbench_builtin.shared.wording import counted

MOST_ROWS = 6
MOST_TERMS = 12
MOST_LISTED = 200
MOST_CLASSES = 30
FIGURES = "{:,.4f}"


def one_w(W: Floats, pair: tuple[int, int] = (0, 1)) -> Floats:
    w: Floats = (W[pair[0]] - W[pair[1]]) / 2
    return w


@dataclass(frozen=True, eq=False)
class Summary:
    """That of a linear machine in one `state`, which counts the `given` rows in their order."""

    given: TrainingSet
    training: TrainingSet
    basis: Basis
    state: State
    scores: Callable[[Floats], Floats]

    def sections(self) -> list[Section]:
        lifted = [Section("Lifted", self.lifted)] if self.basis.degree > 1 else []
        return [Section("Update", self.update), Section("Weights", self.weights), *lifted]

    def update(self, focus: Focus) -> list[Part]:
        state, names = self.state, self.training.class_names
        terms = self.basis.names(self.training.feature_names)
        shown = [*range(min(len(terms), MOST_TERMS)), len(terms)]
        headings = [Heading([*terms, "1"][term], format=FIGURES) for term in shown]
        line, order = partial(_line, shown), self.given.order()
        wrong = [focus.row_name(row) for row in order[state.corrected[:MOST_ROWS]]]
        z = f"z is a row's standardised {'terms' if self.basis.degree > 1 else 'features'} and a 1"
        if len(names) == 2:
            rule = f"w ← w + η Σz over wrong rows. {z}, negated for “{names[1]}”."
            rows = self._shared_update(line, wrong)
        else:
            rule = f"A wrong row adds ηz to its class's w, and takes it from the winner's. {z}."
            rows = self._update_by_class(line, wrong)
        words = [rule, f"This w gets {counted(len(state.wrong), 'row')} wrong."]
        if len(terms) > MOST_TERMS:
            words.append(f"The first {MOST_TERMS} of {len(terms):,} terms are shown.")
        title = f"Update {state.number:,}, with η = {state.eta:.4g}"
        table = Table(["", *headings], rows, title if state.number else "Random weights")
        return [" ".join(words), *self._scaling(), table, *self._in_data_units()]

    def _shared_update(self, line: Callable[..., Row], wrong: list[str]) -> list[Row]:
        state, w = self.state, one_w(self.state.W)
        if state.before is None:
            return [line("w", w, is_bold=True)]
        y = self.training.y[state.corrected]
        Z = self.basis(self.training.X[state.corrected]).T * (1 - 2 * y)[:, None]
        rows = [line("w before", one_w(state.before)), *self._wrong_rows(line, wrong, Z)]
        rows += [line("Σz", Z.sum(axis=0))] if len(Z) > 1 else []
        step = line("η Σz" if len(Z) > 1 else "ηz", state.eta * Z.sum(axis=0))
        return [*rows, step, line("w after", w, is_bold=True)]

    def _update_by_class(self, line: Callable[..., Row], wrong: list[str]) -> list[Row]:
        state = self.state
        if state.before is None:
            return [line("w", w, c, True) for c, w in enumerate(state.W[:MOST_CLASSES])]
        y, Z = self.training.y[state.corrected], self.basis(self.training.X[state.corrected]).T
        rows = self._wrong_rows(line, wrong, Z)
        for c in np.union1d(y, state.beaten_by)[:MOST_CLASSES].tolist():
            rows.append(line("w before", state.before[c], c))
            for sign, words, own in (
                (1, "+ η Σz, its own", y),
                (-1, "− η Σz, taken", state.beaten_by),
            ):
                if (own == c).any():
                    rows.append(line(words, sign * state.eta * Z[own == c].sum(axis=0), c))
            rows.append(line("w after", state.W[c], c, True))
        return rows

    def _wrong_rows(self, line: Callable[..., Row], names: list[str], Z: Floats) -> list[Row]:
        training, state = self.training, self.state
        rows = []
        for name, z, row, rival in zip(names, Z, state.corrected, state.beaten_by, strict=False):
            own, classes = int(training.y[row]), training.class_names
            if len(classes) == 2:
                rows.append(line(f"z of row {name} ({classes[own]})", z))
            else:
                rows.append(line(f"z of row {name}, taken for {classes[rival]}", z, own))
        if len(Z) > MOST_ROWS:
            rows.append(line(f"z of {len(Z) - MOST_ROWS:,} more", Z[MOST_ROWS:].sum(axis=0)))
        return rows

    def _scaling(self) -> list[str]:
        features = scaling_sentence(self.training, self.basis.origin, self.basis.unit)
        products = "Their products are standardised again: see Weights."
        return [*filter(None, [features, products if self.basis.degree > 1 else ""])]

    def _vectors(self) -> dict[str, Floats]:
        names, W = self.training.class_names, self.state.W
        own = zip(names[:MOST_CLASSES], W, strict=False)
        return {"w": one_w(W)} if len(W) == 2 else {f"w of {name}": w for name, w in own}

    def _in_data_units(self) -> list[Table]:
        if self.basis.degree > 2:
            return []
        basis, writer, width = self.basis, Writer(self.training), len(self.basis.unit)
        plain = {name: writer.terms(basis.quadratic(w)) for name, w in self._vectors().items()}
        terms = basis.names(writer.names)
        return [_listing("In the data's units", [*terms[width:], *terms[:width], "1"], plain)]

    def weights(self, focus: Focus) -> list[Part]:
        training, basis = self.training, self.basis
        names, units, width = training.class_names, training.units, len(basis.unit)
        words = ["The class with the largest w·z wins."]
        if len(names) == 2:
            words = [f"“{names[0]}” if w·z ≥ 0, and “{names[1]}” if not."]
        words.append("Each term of z is (value − mean) / divisor.")
        if basis.degree > 1:
            words.append("A product's value is that of the standardised features.")
        if basis.size > MOST_LISTED:
            words.append(f"{MOST_LISTED} of {basis.size:,} terms are listed.")
        columns = {
            "Mean": np.append(units.to_data(basis.origin), basis.mean[width:]),
            "Divisor": np.append(units.factor * basis.unit, basis.spread[width:]),
            **self._vectors(),
        }
        table = _listing("Weights of z", [*basis.names(training.feature_names), "1"], columns)
        return [" ".join(words), table, *self._in_data_units()]

    def lifted(self, focus: Focus) -> list[Part]:
        training, basis, pair = self.training, self.basis, lifting.contest(self.scores, focus)
        w = one_w(self.state.W, pair)

        def f(X: Floats) -> Floats:
            return w @ basis(X)

        if len(basis.unit) == 2:
            linear = w[:2] / basis.spread[:2] / basis.unit
            b = w[-1] - linear @ basis.origin - w @ (basis.mean / basis.spread)
            lift = lifting.over_features(training, f, linear, float(b))
        else:
            X, length = training.X[lifting.rows_of(training, pair)], np.linalg.norm(w[:-1])
            lift = lifting.along_weights(
                X, lambda A, B: basis(A)[:-1].T @ basis(B)[:-1], f, w[-1], float(length)
            )
        return lifting.lifted_parts(training, lift, pair, focus, None)


def _line(
    shown: list[int], name: str, values: Floats, group: int | None = None, is_bold: bool = False
) -> Row:
    return Row([name, *values[shown].tolist()], group, is_bold)


def _listing(title: str, terms: list[str], columns: dict[str, Floats]) -> Table:
    """A row for each of the first terms, and for the constant, which is the last."""
    kept = [*range(min(len(terms), MOST_LISTED) - 1), len(terms) - 1]
    rows = [Row([terms[i], *(float(each[i]) for each in columns.values())]) for i in kept]
    return Table(["Term", *columns], rows, title)
