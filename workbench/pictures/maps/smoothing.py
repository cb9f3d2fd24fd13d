"""A model's answers at the data's rows, smoothed over a view by a vote of the nearest rows."""

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.pictures.maps.decision_map import AdaptiveMap
from workbench.pictures.viewport import Viewport

_MOST_ROWS = 10_000
# Categories have no order, so their bands are set too far apart for one to vote in another.
_BAND_GAP = 1e6
_BAND_EDGE, _BAND_FADE = 0.5, 0.1
_MARGINS = np.array([0.0, 0.8, 1.6, 2.4])  # in standard errors
_TRIED_ROWS = 2_000
_MIXED_STRENGTH = 0.12


class Vote:
    """The weighted vote of the √n rows nearest to a position, each axis counting by its spread.

    Rows at one position vote together, so their order settles nothing. To displace the commonest
    answer, another must lead it by as wide a margin as left-out rows allow, so that chance paints
    little of a view that tells nothing.
    """

    def __init__(
        self, positions: Floats, answers: Ints, is_banded: tuple[bool, bool], sureness: Floats
    ) -> None:
        """`is_banded` marks the axes of categories. `sureness` is the model's, from 0 to 1."""
        from scipy.spatial import KDTree

        rows = np.flatnonzero(np.isfinite(positions).all(axis=1))
        if len(rows) > _MOST_ROWS:
            rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
        self._is_banded, spread = np.array(is_banded), np.sort(positions[rows], axis=0).std(axis=0)
        self._unit = np.where(spread > 0, spread, 1.0)
        sites, site = np.unique(self._scaled(positions[rows]), axis=0, return_inverse=True)
        self._answers, answer = np.unique(answers[rows], return_inverse=True)
        # For each site: its count of each answer, and then its rows' total sureness.
        self._tallies = np.zeros((len(sites), len(self._answers) + 1))
        np.add.at(self._tallies, (site, answer), 1)
        self._tallies[:, -1] = np.bincount(site, sureness[rows])
        self._sizes, self._commonest = np.bincount(site), np.bincount(answer).argmax()
        self._tree, self._voters = KDTree(sites), round(len(rows) ** 0.5)
        self._reach = 0.2 + 1.5 / self._voters
        tried = np.lexsort((answer, site))[:: 1 + len(rows) // _TRIED_ROWS]
        self._margin = self._best_margin(positions[rows[tried]], answer[tried])

    def _best_margin(self, positions: Floats, answers: Ints) -> float:
        """The widest that answers these rows, each left out, within chance of the best."""
        tallies, _, own_weight = self._count(positions)
        votes = tallies[:, :-1] - own_weight[:, None] * np.eye(len(self._answers))[answers]
        is_right = np.array([self._winners(votes.clip(0), each) == answers for each in _MARGINS])
        behind = is_right[is_right.sum(axis=1).argmax()].astype(int) - is_right
        return float(_MARGINS[behind.sum(axis=1) <= 2 * np.sqrt(np.abs(behind).sum(axis=1))][-1])

    def _winners(self, votes: Floats, margin: float) -> Ints:
        most, usual = votes.max(axis=1), votes[:, self._commonest]
        is_clear = most - usual > margin * np.sqrt(most + usual) + 1e-6
        return np.where(is_clear, votes.argmax(axis=1), self._commonest)

    def _scaled(self, positions: Floats) -> Floats:
        return np.where(self._is_banded, positions.round() * _BAND_GAP, positions / self._unit)

    def _count(self, positions: Floats) -> tuple[Floats, Floats, Floats]:
        """The tallies at each position, and the distance and weight of its nearest row."""
        from scipy.sparse import csr_array

        points, back = np.unique(self._scaled(positions), axis=0, return_inverse=True)
        distances, sites = self._tree.query(points, self._voters + 1, distance_upper_bound=1e5)
        is_found = np.isfinite(distances)
        sites, distances = np.where(is_found, sites, 0), np.where(is_found, distances, _BAND_GAP)
        sizes = self._sizes[sites] * is_found
        votes = is_found & (sizes.cumsum(axis=1) - sizes < self._voters)
        # Weights fall to nothing at the first row without a vote, which keeps boundaries smooth.
        radius = np.where(votes, _BAND_GAP, distances).min(axis=1, keepdims=True)
        weights = votes * (1 + 1e-9 - (distances / np.maximum(radius, 1e-300)) ** 2)
        total = np.maximum((weights * sizes).sum(axis=1), 1e-12)
        weights *= ((votes * sizes).sum(axis=1) / total)[:, None]
        starts = np.arange(len(points) + 1) * sites.shape[1]
        spread = csr_array((weights.ravel(), sites.ravel(), starts), (len(points), self._tree.n))
        return (spread @ self._tallies)[back], distances[back, 0], weights[back, 0]

    def decide(self, positions: Floats) -> Ints:
        votes = self._count(positions)[0][:, :-1]
        answers: Ints = self._answers[self._winners(votes, self._margin)]
        return answers

    def map(self, viewport: Viewport) -> AdaptiveMap:
        return AdaptiveMap(self.decide, viewport, np.empty((0, 2)), np.empty(0, np.intp))

    def strength(self, positions: Floats) -> Floats:
        """1 among rows that agree, little where they are mixed, and 0 far from any."""
        tallies, distance, _ = self._count(positions)
        votes, total = tallies[:, :-1], np.maximum(tallies[:, :-1].sum(axis=1), 1e-12)
        wins = np.arange(len(self._answers)) == self._winners(votes, self._margin)[:, None]
        ahead = (votes[wins] - np.where(wins, 0, votes).max(axis=1)).clip(0)
        lead = ahead / total * tallies[:, -1] / total
        off_centre = np.abs(positions - positions.round())[:, self._is_banded]
        in_band = ((_BAND_EDGE - off_centre) / _BAND_FADE).clip(0, 1).prod(axis=1)
        nearness = np.exp(-((distance / self._reach) ** 3)) * in_band
        strength: Floats = nearness * (_MIXED_STRENGTH + (1 - _MIXED_STRENGTH) * lead)
        return strength
