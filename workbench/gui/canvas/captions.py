"""The words on a picture: its error figures, and what must be said about how to read it."""

import numpy as np

from workbench.data.notices import counted
from workbench.gui.canvas.points import may_crowd
from workbench.gui.canvas.scene import Scene
from workbench.gui.canvas.thumbnails import shows_thumbnails
from workbench.pictures.drawings import Stroke
from workbench.pictures.line import MOST_THRESHOLDS
from workbench.pictures.picture import Picture


def figures(scene: Scene, test_error: float | None) -> str:
    if not (picture := scene.picture):
        return ""
    if picture.is_clusterer:
        count = int(np.count_nonzero(np.bincount(picture.row_groups + 1)[1:]))
        return counted(count, "cluster") + (f", {scene.noise:,} noise" if scene.noise else "")
    if picture.train_error is None:
        return "all rejected"
    training = f"train {picture.train_error:.1%}"
    return training if test_error is None else f"{training} · test {test_error:.1%}"


def findings(scene: Scene) -> list[str]:
    """What one model chose or found."""
    if not (picture := scene.picture):
        return []
    lines = []
    if picture.chosen:
        lines.append("auto chose " + ", ".join(f"{k} = {v}" for k, v in picture.chosen.items()))
    if 0 < len(picture.thresholds) <= MOST_THRESHOLDS:
        noun = "Threshold" if len(picture.thresholds) == 1 else "Thresholds"
        lines.append(f"{noun} at {', '.join(f'{each:.4g}' for each in picture.thresholds)}")
    return lines


def _reading(scene: Scene, picture: Picture) -> str:
    """What the regions are, unless they are simply the model."""
    if picture.kind == "slice" and scene.probe and scene.probe.row is not None:
        is_computed = scene.scatter.axes.is_computed
        moved = "moved along these axes" if is_computed else "changed only in these two"
        return f"Slice: what the model would say if row {scene.probe.row + 1:,} {moved}"
    is_smoothed = picture.kind == "smoothed"
    return "Regions: the model’s answers at nearby rows; faint if mixed" if is_smoothed else ""


def captions(scene: Scene) -> list[str]:
    """How to read the picture. Panes have these in common, so each is said once for all."""
    picture, scatter = scene.picture, scene.scatter
    if not picture or not scatter.view:
        return []
    lines = [line for line in (_reading(scene, picture), scatter.view.note) if line]
    if may_crowd(scatter) and scene.layers.mistakes and not picture.is_clusterer:
        lines.append("Ringed or outlined: misclassified")
    if shows_thumbnails(scene) and scene.layers.mistakes and not picture.is_clusterer:
        lines.append("Frames: the true class; a red badge if misclassified")
    if scene.newcomers and not scatter.view.plane:
        lines.append("New files stand at the rows most like them")
    styles = {each.style for each in picture.drawings if isinstance(each, Stroke)}
    if scatter.is_line and "dashed" in styles:
        lines.append("Dashed curves: posteriors")
    if picture.true_boundary is not None and scene.layers.true_boundary:
        lines.append("Dotted: the true Bayes boundary")
    if picture.excess is not None and scene.layers.excess:
        lines.append("Red: error beyond the Bayes error")
    if scene.disagreement is not None:
        lines.append("Hatched: the classifiers disagree")
    if scene.variance:
        lines.append(scene.variance.key)
    return lines
