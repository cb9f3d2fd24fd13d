import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.models.kit import document_of, painted, pane
from workbench.data.dataset import Dataset
from workbench.pictures.maps.boundary import trace_boundary
from workbench.pictures.maps.decision_map import AdaptiveMap
from workbench.pictures.viewport import Viewport

NODES = np.argwhere(np.ones((90, 120)))


def traced(decide):
    return trace_boundary(decide(NODES).reshape(90, 120), decide)


def length(line):
    return np.nansum(np.hypot(*np.diff(line, axis=0).T))


@pytest.mark.parametrize("slope", [0, 0.02, 0.3, -0.33])
def test_a_line_has_no_steps_however_shallow(slope):
    line = traced(lambda at: (at[:, 0] > 44.3 + slope * at[:, 1]).astype(int))
    assert np.nanmax(np.abs(line[:, 0] - 44.3 - slope * line[:, 1])) < 0.063
    assert np.isnan(line[:, 0]).sum() == 1
    assert length(line) == pytest.approx(119 * np.hypot(1, slope), rel=0.002)


def test_a_circle_is_one_closed_line_and_a_box_keeps_its_corners():
    circle = traced(lambda at: -(np.hypot(*(at - 40.2).T) < 30).astype(int))[:-1]
    assert np.abs(np.hypot(*(circle - 40.2).T) - 30).max() < 0.063
    assert (circle[0] == circle[-1]).all()
    assert length(circle) == pytest.approx(60 * np.pi, rel=0.003)
    box = traced(lambda at: (np.abs(at - 40).max(axis=1) < 20.5).astype(int))
    assert length(box) == pytest.approx(4 * 41, abs=2.5)


def test_where_regions_meet_each_stretch_is_traced_once():
    quarters = traced(lambda at: (at > (30.5, 70.5)) @ (1, 2))
    assert length(quarters) == pytest.approx(89 + 119, abs=0.2)
    assert not len(traced(lambda at: np.zeros(len(at), int)))


def test_no_edge_of_a_noisy_map_is_left_out():
    labels = np.random.default_rng(0).integers(3, size=(12, 15)).repeat(2, 0).repeat(2, 1)
    line = trace_boundary(labels, lambda at: labels[tuple(at.round().astype(int).T)])
    dense = np.linspace(line[:-1], line[1:], 20).reshape(-1, 2)
    tree = KDTree(dense[np.isfinite(dense[:, 0])])
    for axis, offset in enumerate([(0.5, 0), (0, 0.5)]):
        assert tree.query(np.argwhere(np.diff(labels, axis=axis)) + offset)[0].max() < 0.8


def test_a_drafts_boundary_is_already_within_a_pixel():
    view, nothing = Viewport(-2, 2, -2, 2, 400, 400), np.empty((0, 2))
    regions = AdaptiveMap(lambda at: np.hypot(*at.T) < 1, view, nothing, np.empty(0, int))
    assert regions.step == 8
    assert np.nanmax(np.abs(np.hypot(*regions.boundary().T) - 1)) < 4 / 400


@pytest.mark.parametrize("width", [1, 2])
def test_a_picture_has_the_bisector_of_two_means(width):
    X = np.array([[0, 0], [2, 0], [5, 1], [7, 1]])[:, :width]
    picture = painted(
        *pane(document_of(Dataset.from_arrays(X, list("aabb"))), "nearest-mean:scale=none")
    )
    distances = [
        np.linalg.norm(picture.boundary[:-1, :width] - X[n : n + 2].mean(0), axis=1) for n in (0, 2)
    ]
    assert len(distances[0]) > 2 and distances[0] == pytest.approx(distances[1], abs=0.005)
