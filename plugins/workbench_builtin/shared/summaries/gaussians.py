"""The sections of any model that is made of Gaussians."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.api import (
    Axis,
    Cell,
    Chart,
    Floats,
    Focus,
    Heading,
    Ints,
    Part,
    Row,
    Section,
    Series,
    Table,
    TrainingSet,
)
from workbench_builtin.shared.gaussians import Gaussians
from workbench_builtin.shared.summaries.pieces import (
    MOST_CHARTS,
    MOST_SPECKS,
    around,
    bells,
    first_features,
    foremost,
    has_one_unit,
    outline,
    plane_chart,
    specks,
    target,
    through,
    with_columns,
)
from workbench_builtin.shared.tables import FAR, TINY, softmax, spaced
from workbench_builtin.shared.workings import MOST_COLUMNS, tidied

# With more features than this, a matrix for each Gaussian is too slow to follow an edit.
MOST_FEATURES = 200
MOST_GAUSSIANS = 40


@dataclass(frozen=True, eq=False)
class GaussianSummary:
    """Weighted Gaussians, as the model has them. Its sections convert them to the data's units.

    Attributes:
        weights: They sum to 1.
        groups: Each Gaussian's class or cluster. Several may share one.
        about: A sentence on how they were estimated.
        is_shared: Whether all have the same covariance.
    """

    training: TrainingSet
    gaussians: Gaussians
    weights: Floats
    groups: Ints
    about: str
    is_shared: bool = False
    weight_name: str = "Prior"

    def sections(self) -> list[Section]:
        own = GaussianSummary
        sections = [self.section("Gaussians", own.parameters)]
        if self.has_room and self.width > 1:
            sections += [
                self.section("Eigenvectors", own.axes),
                self.section("Whitened", own.whitened),
                self.section("Marginals", own.marginals),
                self.section("Conditional slice", own.conditional),
            ]
        return sections

    def section(self, title: str, parts: Callable[[Self, Focus], list[Part]]) -> Section:
        """`parts` gets the `foremost` features first, and so draws the plane of the first two."""

        def facing(focus: Focus) -> list[Part]:
            order = foremost(self.training, focus)
            if order == sorted(order):
                return parts(self, focus)
            training, gaussians = with_columns(self.training, order), self.gaussians.over(order)
            seen = Focus(None if focus.x is None else focus.x[order])
            return parts(replace(self, training=training, gaussians=gaussians), seen)

        return Section(title, facing)

    @property
    def names(self) -> tuple[str, ...]:
        return self.training.feature_names

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def has_room(self) -> bool:
        return self.width <= MOST_FEATURES and len(self.weights) <= MOST_GAUSSIANS

    @cached_property
    def means(self) -> Floats:
        means = self.training.units.to_data(self.gaussians.means)
        return tidied(means, np.abs(means).max(axis=0))

    @cached_property
    def covariances(self) -> Floats:
        factor = self.training.units.factor
        own = np.array([self.gaussians.covariance(i) for i in range(len(self.weights))])
        spreads = np.sqrt(np.abs(np.diagonal(own, axis1=1, axis2=2)))
        own = tidied(own, spreads[:, None] * spreads[:, :, None])
        return own * factor * factor[:, None]

    @property
    def variances(self) -> Floats:
        return np.diagonal(self.covariances, axis1=1, axis2=2)

    @cached_property
    def sample(self) -> tuple[Floats, Ints]:
        """Some training rows, and the Gaussian of its own class that best explains each."""
        rows = spaced(len(self.training.X), MOST_SPECKS)
        X = self.training.X[rows]
        terms = self.gaussians.log_densities(X) + np.log(np.maximum(self.weights, TINY))[:, None]
        if len(self.training.y):
            terms[self.groups[:, None] != self.training.y[rows]] = -np.inf
        return self.training.units.to_data(X), terms.argmax(axis=0)

    def probe(self, focus: Focus) -> Floats | None:
        return None if focus.x is None else self.training.units.to_data(focus.x.clip(-FAR, FAR))

    def table(
        self, title: str, columns: list[str | Heading], lines: list[list[list[Cell]]]
    ) -> Table:
        """`lines` has the rows of each Gaussian, or of the one covariance that they share."""
        if len(lines) < len(self.groups):
            return Table(columns, [Row(cells) for cells in lines[0]], title)
        is_numbered = len(set(self.groups.tolist())) < len(self.groups)
        rows = []
        for i, (group, own) in enumerate(zip(self.groups.tolist(), lines, strict=True)):
            number: list[Cell] = [int(np.count_nonzero(self.groups[: i + 1] == group))]
            rows += [Row(number + cells if is_numbered else cells, group) for cells in own]
        return Table(["Gaussian", *columns] if is_numbered else columns, rows, title)

    def by_group(self, heights: Floats, x: Floats, name: str = "") -> list[Series]:
        """A curve for each group: the sum of its Gaussians' `heights`."""
        return [
            Series(name, x, heights[self.groups == group].sum(axis=0), group=group)
            for group in np.unique(self.groups).tolist()
        ]

    def ellipses(self, means: Floats, covariances: Floats) -> list[Series]:
        each = zip(means, covariances, self.groups.tolist(), strict=True)
        return [through(outline(mu, sigma), group=group) for mu, sigma, group in each]

    def plane(self, title: str, series: list[Series]) -> Chart:
        return plane_chart(title, self.names, series, has_one_unit(self.training))

    def as_measured(self) -> list[Series]:
        X, owners = self.sample
        return [*specks(X, self.groups[owners]), *self.ellipses(self.means, self.covariances)]

    def parameters(self, focus: Focus) -> list[Part]:
        names = self.names[:MOST_COLUMNS]
        figures = np.column_stack([self.weights, self.means[:, : len(names)]])
        columns: list[str | Heading] = [Heading(self.weight_name, format="{:.3f}"), *names]
        means = self.table(f"{self.weight_name} and mean μ", columns, figures[:, None].tolist())
        if not self.has_room:
            return [self.about, "The covariances are too many to show.", means]
        matrices = self.covariances[: 1 if self.is_shared else None, : len(names), : len(names)]
        lines = [
            [[name, *row] for name, row in zip(names, sigma, strict=True)]
            for sigma in matrices.tolist()
        ]
        title = "Covariance Σ, shared" if self.is_shared else "Covariance Σ"
        covariances = self.table(title, ["Feature", *names], lines)
        parts: list[Part] = [self.about, *first_features(self.training, len(names))]
        parts += [means, covariances]
        if self.width == 1:
            parts.append(self.marginal(0, focus))
        elif self.width == 2:
            parts.append(self.plane("Two standard deviations", self.as_measured()))
        return parts

    def axes(self, focus: Focus) -> list[Part]:
        values, vectors = np.linalg.eigh(self.covariances)
        values, vectors = np.maximum(values[:, ::-1], 0), vectors.swapaxes(1, 2)[:, ::-1]
        # An eigenvector's sign is arbitrary. Fixing it keeps the table still.
        largest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=2)[..., None], axis=2)
        vectors = vectors * np.sign(largest) + 0.0
        names = self.names[:MOST_COLUMNS]
        figures = np.dstack([values, np.sqrt(values), vectors[..., : len(names)]])
        columns: list[str | Heading] = [
            Heading("λ", "The eigenvalue: the variance along the eigenvector."),
            Heading("√λ", "The standard deviation along the eigenvector."),
            *(Heading(name, "The eigenvector's component.", "{:.3f}") for name in names),
        ]
        lines = figures[: 1 if self.is_shared else None, : len(names)].tolist()
        words = (
            "The eigenvectors of Σ are the axes of its ellipse, and each eigenvalue λ is the "
            "variance along one."
        )
        table = self.table("Eigenvalues and eigenvectors", columns, lines)
        if self.width > 2:
            return [words, *first_features(self.training, len(names)), table, self._scree(values)]
        reach = 2 * np.sqrt(values)[..., None] * vectors
        arms = [
            through(np.vstack([mu + major, mu, mu + minor]), group=group)
            for mu, (major, minor), group in zip(
                self.means, reach, self.groups.tolist(), strict=True
            )
        ]
        series = [*self.ellipses(self.means, self.covariances), *arms]
        return [words, table, plane_chart("Axes of length 2√λ", self.names, series, True)]

    def _scree(self, values: Floats) -> Chart:
        rank = np.arange(1.0, self.width + 1)
        groups = [None] if self.is_shared else self.groups.tolist()
        series = [
            Series("", rank, np.sqrt(own), "text", marker="dot", group=group)
            for own, group in zip(values, groups, strict=False)
        ]
        ticks = [(place, f"{place:g}") for place in rank[:: 1 + (len(rank) - 1) // MOST_COLUMNS]]
        return Chart("Spread", Axis("Eigenvector", ticks=ticks), Axis("√λ", includes=[0]), series)

    @cached_property
    def whitening(self) -> Floats:
        """Each W with W Σ Wᵀ = I. Of them all, this turns the points least, and never flips."""
        spread = np.sqrt(self.variances)[:, None]
        values, vectors = np.linalg.eigh(self.covariances / spread / spread.swapaxes(1, 2))
        roots = np.sqrt(np.maximum(values, 1e-15))[:, None]
        W: Floats = vectors / roots @ vectors.swapaxes(1, 2) / spread
        return W

    def whitened(self, focus: Focus) -> list[Part]:
        (X, owners), x, W = self.sample, self.probe(focus), self.whitening
        # One shared map keeps the means apart. With a map each, every mean goes to 0.
        origins = self.means * 0 + self.weights @ self.means if self.is_shared else self.means
        centres = np.einsum("kij,kj->ki", W, self.means - origins)
        Z = np.empty_like(X)
        for i in range(len(W)):
            Z[owners == i] = (X[owners == i] - origins[i]) @ W[i].T
        before, after = self.as_measured(), specks(Z, self.groups[owners])
        if self.is_shared:
            after += self.ellipses(centres, np.tile(np.eye(2), (len(W), 1, 1)))
        else:
            after.append(through(outline(np.zeros(2), np.eye(2)), colour="muted"))
        distances: list[list[list[Cell]]] = [[[None]]] * len(W)
        if x is not None:
            z = np.einsum("kij,kj->ki", W, x - origins)
            before += [*self._spokes(self.means, np.tile(x, (len(W), 1))), target(x)]
            probes = zip(z, [None] if self.is_shared else self.groups.tolist(), strict=False)
            after += [*self._spokes(centres, z), *(target(*each) for each in probes)]
            distances = np.linalg.norm(z - centres, axis=1)[:, None, None].tolist()
        how = "" if self.is_shared else " Each Gaussian has a map of its own, centred on its mean."
        words = f"Whitening makes Σ = I, so Mahalanobis distance becomes plain distance.{how}"
        return [
            words + (" Probe a point to measure it." if x is None else ""),
            *first_features(self.training, 2),
            self.plane("As measured", before),
            plane_chart("Whitened", ("z₁", "z₂"), after, equal_scales=True),
            self.table("The probe's distance", ["Mahalanobis"], distances),
        ]

    def _spokes(self, starts: Floats, ends: Floats) -> list[Series]:
        return [
            through(np.array([start, end]), line="dashed", group=group)
            for start, end, group in zip(starts, ends, self.groups.tolist(), strict=True)
        ]

    def marginals(self, focus: Focus) -> list[Part]:
        words = (
            "A marginal is the density of one feature with the others integrated out. A "
            "Gaussian's is again Gaussian, with its variance from the diagonal of Σ."
        )
        charts = [self.marginal(f, focus) for f in range(min(self.width, MOST_CHARTS))]
        return [words, *first_features(self.training, MOST_CHARTS), *charts]

    def marginal(self, feature: int, focus: Focus) -> Chart:
        moments, name = (self.means[:, feature], self.variances[:, feature]), self.names[feature]
        x, probe = around(*moments), self.probe(focus)
        heights = self.weights[:, None] * bells(x, *moments)
        series = [*self.by_group(heights, x), Series("Sum", x, heights.sum(0), "text", "dashed")]
        at = probe[feature] if probe is not None and x[0] < probe[feature] < x[-1] else None
        return Chart(f"p({name})", Axis(name), Axis(f"{self.weight_name} × density"), series, at)

    def conditional(self, focus: Focus) -> list[Part]:
        """The second feature, given all the others: its variance is 1 / (Σ⁻¹)₂₂."""
        probe, (across, name) = self.probe(focus), self.names[:2]
        x = self.weights @ self.means if probe is None else probe
        W, offsets = self.whitening, x - self.means
        offsets[:, 1] = 0
        precisions = np.einsum("ki,kij->kj", W[:, :, 1], W)
        variances = 1 / precisions[:, 1]
        means = self.means[:, 1] - variances * np.vecdot(precisions, offsets)
        y = around(np.append(means, self.means[:, 1]), np.append(variances, self.variances[:, 1]))
        sliced = self._shares(x, means, variances)[:, None] * bells(y, means, variances)
        shares = self.weights / np.bincount(self.groups, self.weights + TINY)[self.groups]
        whole = shares[:, None] * bells(y, self.means[:, 1], self.variances[:, 1])
        faint = [replace(each, line="dashed") for each in self.by_group(whole, y, "Marginal")]
        given = f"{across} = {x[0]:.4g}" + (" and the rest" if self.width > 2 else "")
        where = "the mean. Probe a point to move it." if probe is None else "the probe."
        scene = self.plane("The slice", self.as_measured())
        series = [*self.by_group(sliced, y, "Slice"), *faint]
        figures = np.column_stack([means, np.sqrt(variances)])[:, None].tolist()
        return [
            f"Knowing {across} moves and narrows the density of {name}, where they are "
            f"correlated. The slice goes through {where}",
            replace(scene, x=Axis(across, includes=[x[0]]), marked=x[0]),
            Chart(f"p({name} | {given})", Axis(name), Axis("Density"), series),
            self.table("In the slice", ["Mean", "SD"], figures),
        ]

    def _shares(self, x: Floats, means: Floats, variances: Floats) -> Floats:
        """Each Gaussian's share of its group's slice: its weight × the area under its own."""
        peaks = np.tile(x, (len(means), 1))
        peaks[:, 1] = means
        heights = self.gaussians.log_densities(self.training.units.to_model(peaks).clip(-FAR, FAR))
        logs = np.diag(heights) + np.log(np.maximum(self.weights, TINY)) + np.log(variances) / 2
        shares = np.empty(len(logs))
        for group in np.unique(self.groups):
            shares[self.groups == group] = softmax(logs[self.groups == group, None])[:, 0]
        return shares
