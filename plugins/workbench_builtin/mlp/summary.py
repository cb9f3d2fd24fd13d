"""The network's summary: its drawing, and one row followed forward and back."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api import (
    Contours,
    Diagram,
    Edge,
    Floats,
    Focus,
    Heading,
    Ints,
    Mark,
    Node,
    Part,
    Region,
    Row,
    Section,
    Table,
    TrainingSet,
)
from workbench_builtin.mlp.network import Network, Trace
from workbench_builtin.shared.scaling import scaling_sentence
from workbench_builtin.shared.tables import FAR, columns, spaced

MOST_INPUTS, MOST_HIDDEN, MOST_OUTPUTS = 12, 24, 24
MOST_TRIED = 2000
FIGURES = "{:.4g}"
SLOPES = {"tanh": "1 − F²", "sigmoid": "F (1 − F)", "relu": "1 where the sum is above 0, else 0"}


@dataclass(frozen=True, eq=False)
class Summary:
    """That of a network whose `layers` take (x − origin) / unit, as in training.

    Attributes:
        given: The training set in the order that `Focus.row` counts in.
        fitted: The last layers. They choose what is shown, which so holds still on the timeline.
    """

    given: TrainingSet
    network: Network
    layers: Sequence[Floats]
    origin: Floats
    unit: float
    fitted: Sequence[Floats]

    def sections(self) -> list[Section]:
        return [
            Section("Network", self.drawing),
            Section("Forward and back", self.passes),
            Section("Weights and gradients", self.gradients),
        ]

    @cached_property
    def shown(self) -> list[Ints]:
        """The units in each layer: those with the largest weights onward, and the outputs."""
        limits = [MOST_INPUTS, *[MOST_HIDDEN] * (len(self.fitted) - 1)]
        sizes = (np.linalg.norm(W[:, :-1], axis=0) for W in self.fitted)
        shown = [np.sort(np.argsort(-s)[:most]) for s, most in zip(sizes, limits, strict=True)]
        return [*shown, np.arange(min(self.given.n_classes, MOST_OUTPUTS))]

    def hardest_row(self) -> int:
        """An easy row would have nothing to send back."""
        rows = spaced(len(self.given.X), MOST_TRIED)
        p = self.network.responses(self.fitted, self.inputs(self.given.X[rows]))[-1]
        return int(rows[p[self.given.y[rows], np.arange(len(rows))].argmin()])

    @cached_property
    def names(self) -> list[Sequence[str]]:
        hidden = self.layers[:-1]
        prefixes = ["h"] if len(hidden) == 1 else [f"h{n + 1}." for n in range(len(hidden))]
        units = [
            [f"{p}{i + 1}" for i in range(len(W))] for p, W in zip(prefixes, hidden, strict=True)
        ]
        return [self.given.feature_names, *units, self.given.class_names]

    @cached_property
    def headings(self) -> list[str]:
        count = len(self.layers) - 1
        hidden = ["Hidden"] if count == 1 else [f"Hidden {n + 1}" for n in range(count)]
        return ["Inputs", *hidden, "Outputs"]

    def inputs(self, X: Floats) -> Floats:
        table = columns(X.clip(-FAR, FAR), self.origin)
        table[:-1] /= self.unit
        return table

    def follow(self, focus: Focus) -> tuple[Trace, int, str]:
        """The passes of the probed point or of a hard row, its class, and a sentence on it."""
        X, row = self.given.X, focus.row
        if focus.x is None or row is not None:
            row = self.hardest_row() if row is None else row
            x, words = X[row], f"Following row {focus.row_name(row)}, which is"
        else:
            x, row = focus.x, int(((X - focus.x.clip(-FAR, FAR)) ** 2).sum(axis=1).argmin())
            words = "Following the probe, taken like its nearest row to be"
        target = int(self.given.y[row])
        words += f" “{self.given.class_names[target]}”."
        words += " Probe a point to follow that." if focus.x is None else ""
        return self.network.trace(self.layers, self.inputs(x[None]), target), target, words

    def _left_out(self) -> list[str]:
        counts = [
            f"{heading}: {len(shown)} of {len(names):,}"
            for heading, shown, names in zip(self.headings, self.shown, self.names, strict=True)
            if len(shown) < len(names)
        ]
        return [f"Only the weightiest units are shown. {'; '.join(counts)}."] if counts else []

    def drawing(self, focus: Focus) -> list[Part]:
        trace, _, followed = self.follow(focus)
        maps, nodes = self._maps(focus), []
        for layer, shown in enumerate(self.shown):
            is_output = layer == len(self.layers)
            # A few inputs or outputs spread out, so that their names have room.
            spread = max(map(len, self.shown)) / len(shown)
            for place, unit in enumerate(shown.tolist()):
                node = Node(
                    self.names[layer][unit],
                    layer,
                    (place + 0.5) * spread,
                    self._note(trace, layer, unit),
                    unit if is_output else None,
                    None if maps is None else maps[layer][place],
                    marks=self._marks(layer, unit) if layer and not is_output else (),
                )
                nodes.append(node)
        over = "over the canvas" if focus.grid is not None else "at the rows on the canvas"
        words = f"Each map is a unit's response {over}. Thicker lines are larger weights."
        diagram = Diagram("The network", nodes, self._edges(trace), self.headings)
        return [words, followed, *self._left_out(), diagram]

    def _maps(self, focus: Focus) -> list[Floats] | None:
        """Each is scaled by its own largest size, unless its activation keeps it within ±1."""

        def responses(X: Floats) -> Floats:
            layers = self.network.responses(self.layers, self.inputs(X))
            return np.vstack([h[shown] for h, shown in zip(layers, self.shown, strict=True)])

        if (maps := focus.maps(responses)) is None:
            return None
        layers = np.split(maps, np.cumsum([len(shown) for shown in self.shown])[:-1])
        for h in layers[: -1 if self.network.activation_name == "relu" else 1]:
            # The largest few are passed over, or one outlier would wash a map out.
            sizes = np.nanquantile(np.abs(h), 0.98, axis=(1, 2), keepdims=True)
            h /= np.where(sizes > 0, sizes, 1)
        return layers

    def _note(self, trace: Trace, layer: int, unit: int) -> str:
        value = trace.values[layer][unit]
        if not layer:
            return f"input {value:.4g}"
        total, delta = trace.sums[layer - 1][unit], trace.deltas[layer - 1][unit]
        bias = self.layers[layer - 1][unit, -1]
        return f"bias {bias:.4g}\nsum {total:.4g}\nactivation {value:.4g}\nδ {delta + 0.0:.4g}"

    def _marks(self, layer: int, unit: int) -> list[Mark]:
        """Where a hidden unit's sum is above 0."""
        w = self.layers[layer - 1][unit]
        if layer == 1:
            normal = w[:-1] / self.unit
            return [Region(normal[None], np.array([w[-1] - normal @ self.origin]))]

        def total(X: Floats) -> Floats:
            sums = self.network.forward([*self.layers[: layer - 1], w[None]], self.inputs(X))[1]
            return sums.ravel()

        return [Contours(total, [0.0], style="solid")]

    def _edges(self, trace: Trace) -> list[Edge]:
        firsts, edges = [0, *itertools.accumulate(map(len, self.shown))], []
        for layer, (W, slopes) in enumerate(zip(self.layers, trace.gradients, strict=True)):
            below, above = (
                enumerate(self.shown[n].tolist(), firsts[n]) for n in (layer, layer + 1)
            )
            for (source, i), (target, j) in itertools.product(below, above):
                ends = f"{self.names[layer][i]} → {self.names[layer + 1][j]}"
                note = f"{ends}\nweight {W[j, i]:.4g}\ngradient {slopes[j, i] + 0.0:.4g}"
                edges.append(Edge(source, target, float(W[j, i]), note=note))
        return edges

    def passes(self, focus: Focus) -> list[Part]:
        trace, target, followed = self.follow(focus)
        name, is_squared = self.network.activation_name, self.network.is_squared
        loss = "½ Σ(p − t)²" if is_squared else "−ln p of the true class"
        top = "p (p − t − Σ p (p − t))" if is_squared else "p − t"
        words = [
            followed,
            f"Forward: sum = Σ weight × input + bias. F is {name}, and p is the outputs' softmax. "
            f"The loss is {loss} = {trace.loss:.4g}.",
            f"Back: δ = ∂loss/∂sum. An output's is {top}. A hidden unit's is F′ × Σ weight × δ "
            f"above, and F′ is {SLOPES[name]}.",
            scaling_sentence(self.given, self.origin, self.unit),
        ]
        inputs = trace.values[0]
        values = self.given.units.to_data(inputs * self.unit + self.origin)
        tables = [self._table(0, {"Value": values, "Input": inputs})]
        for layer in range(1, len(self.layers)):
            h, above = trace.values[layer], self.layers[layer][:, :-1].T @ trace.deltas[layer]
            forward = {"Sum": trace.sums[layer - 1], "F": h}
            back = {
                "Σ wδ": above,
                "F′": self.network.activation.slope(h),
                "δ": trace.deltas[layer - 1],
            }
            tables.append(self._table(layer, forward | back))
        p = trace.values[-1]
        outputs = {
            "Sum": trace.sums[-1],
            "p": p,
            "t": np.eye(len(p))[target],
            "δ": trace.deltas[-1],
        }
        tables.append(self._table(len(self.layers), outputs))
        return [*filter(None, words), *self._left_out(), *tables]

    def _table(self, layer: int, figures: dict[str, Floats]) -> Table:
        headings = [Heading(name, format="" if name == "Value" else FIGURES) for name in figures]
        rows = [
            Row([self.names[layer][unit], *(float(each[unit]) + 0.0 for each in figures.values())])
            for unit in self.shown[layer]
        ]
        return Table(["Unit", *headings], rows, self.headings[layer])

    def gradients(self, focus: Focus) -> list[Part]:
        trace, _, followed = self.follow(focus)
        headings = [Heading(name, format=FIGURES) for name in ("Weight", "Input", "δ", "Gradient")]
        tables = []
        for layer, (W, slopes) in enumerate(zip(self.layers, trace.gradients, strict=True)):
            sources, fed = [*self.names[layer], "1 (bias)"], np.append(trace.values[layer], 1)
            rows = []
            for j, i in itertools.product(self.shown[layer + 1], [*self.shown[layer], -1]):
                figures = np.array([W[j, i], fed[i], trace.deltas[layer][j], slopes[j, i]]) + 0.0
                rows.append(Row([sources[i], self.names[layer + 1][j], *figures.tolist()]))
            title = f"{self.headings[layer]} to {self.headings[layer + 1].lower()}"
            tables.append(Table(["From", "To", *headings], rows, title))
        words = (
            "A weight's gradient, ∂loss/∂weight, is its input × the δ of the unit that it feeds. "
            "Training averages these over the rows, adds the weight decay, and moves the other way."
        )
        return [followed, words, *self._left_out(), *tables]
