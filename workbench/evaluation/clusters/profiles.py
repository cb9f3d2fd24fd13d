"""Each cluster in the data's own units: what is typical of it, and what sets it apart."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.data.describing.contrast import Difference, contrast
from workbench.data.limits import MAX_CATEGORY_LEVELS
from workbench.data.notices import capitalised
from workbench.evaluation.clusters.quality import Clustering
from workbench.evaluation.clusters.stability import stability_word
from workbench.models.clusters.names import cluster_names
from workbench.models.clusters.typical import Typical, typical
from workbench.models.request import FitRequest

MOST_COLUMNS = 30
_MOST_TRAITS_SAID = 3


@dataclass(frozen=True)
class Profile:
    """One cluster, or the noise, or all the rows.

    Attributes:
        typical: By column: the features and then the others, each with the most telling first.
        traits: How its features differ from those of the other rows, the largest difference first.
        stability: Its mean Jaccard index under resampling, once that is measured.
    """

    name: str
    size: int
    share: float
    typical: Mapping[str, Typical]
    traits: tuple[Difference, ...] = ()
    stability: float | None = None

    @property
    def description(self) -> str:
        text = "; ".join(each.phrase for each in self.traits[:_MOST_TRAITS_SAID])
        return f"{capitalised(text)}." if text else "No single feature sets it apart."


@dataclass(frozen=True, eq=False, repr=False)
class ProfiledClustering(Clustering):
    """A clustering with a profile of each cluster. It has the fields of `cluster --json`."""

    profiles: tuple[Profile, ...]
    noise_profile: Profile | None
    overall: Profile

    def with_stability(self, jaccards: Floats) -> Self:
        pairs = zip(self.profiles, jaccards.tolist(), strict=True)
        return replace(self, profiles=tuple(replace(p, stability=value) for p, value in pairs))

    def with_names(self, data: Dataset) -> Self:
        """With the names that are in force in `data`, which has the same rows."""
        pairs = zip(self.profiles, cluster_names(data, self.labels, self.suggested), strict=True)
        return replace(self, profiles=tuple(replace(p, name=name) for p, name in pairs))

    @property
    def verdict(self) -> str:
        count = len(self.profiles)
        if count < 2:
            return "There is only one cluster." if count else "No clusters were found."
        words = [stability_word(p.stability) for p in self.profiles if p.stability is not None]
        if not words:
            return f"There are {count} clusters."
        if (stable := words.count("stable")) == count:
            return f"{'Both' if count == 2 else f'All {count}'} clusters survive resampling."
        if not stable:
            return f"None of the {count} clusters reliably survives resampling."
        verb = "survives" if stable == 1 else "survive"
        return f"{stable} of the {count} clusters reliably {verb} resampling."

    def __repr__(self) -> str:
        lines = [f"{p.name}, {p.share:.0%} of the rows. {p.description}" for p in self.profiles]
        return "\n".join([f"{self.spec}. {self.verdict}", *lines, *self.notices])


def profile(request: FitRequest, found: Clustering) -> ProfiledClustering:
    """Columns that the model did not see are profiled too, but are never said to set it apart."""
    data, count = request.data, len(found.sizes)
    groups = np.where(found.labels < 0, count, found.labels)
    sizes = np.bincount(groups, minlength=count + 1)
    columns = [
        each
        for each in data.columns
        if each.role in ("feature", "class", "leak", "ignored")
        and len(each.levels or ()) <= MAX_CATEGORY_LEVELS
    ]
    values = {each.name: typical(each, groups, count + 1) for each in columns}
    # The share of a column's variance that lies between the clusters.
    weights = sizes / len(data) * (1 - sizes / len(data)) ** 2
    spread = {name: weights @ [each.shift**2 for each in own] for name, own in values.items()}
    columns.sort(key=lambda c: (c.role != "feature", -np.round(spread[c.name], 6), c.name))
    features = [each for each in columns[:MOST_COLUMNS] if each.role == "feature"]

    def of(group: int, name: str) -> Profile:
        size, own = int(sizes[group]), {each.name: values[each.name][group] for each in columns}
        return Profile(name, size, size / len(data), own, (*contrast(features, groups == group),))

    overall = {each.name: typical(each, np.zeros_like(groups), 1)[0] for each in columns}
    return ProfiledClustering(
        **vars(found),
        profiles=tuple(of(*each) for each in enumerate(found.suggested)),
        noise_profile=of(count, "Noise") if found.noise else None,
        overall=Profile("All rows", len(data), 1.0, overall),
    ).with_names(data)
