"""The words on a picture: its error figures, and what must be said about how to read it."""

from workbench.data.notices import counted
from workbench.gui.canvas.scene import Scene


def percent(fraction: float) -> str:
    return f"{fraction:.1%}"


def figures(scene: Scene, test_error: float | None) -> str:
    picture, stage = scene.picture, scene.picture_stage
    if not picture or not stage:
        return ""
    if picture.is_clusterer:
        return counted(len(set(picture.row_groups[:100_000].tolist()) - {-1}), "cluster")
    answers = picture.row_groups[picture.trained_rows]
    classes = stage.data.codes[picture.trained_rows]
    answered = answers >= 0
    if not answered.any():
        return "all rejected"
    training = f"train {percent((answers != classes)[answered].mean())}"
    return training if test_error is None else f"{training} · test {percent(test_error)}"


def captions(scene: Scene, brief: bool) -> list[str]:
    picture, stage = scene.picture, scene.stage
    if not picture or not stage.plane:
        return []
    lines = []
    if picture.agreement is not None and not stage.axes.only:
        count, share = len(stage.training_data.features), f"{int(picture.agreement * 100)}%"
        lines.append(
            f"Slice, true to {share} of points"
            if brief
            else f"A slice of {count} features, true to the full model at {share} of the points"
        )
    if picture.chosen:
        lines.append("auto chose " + ", ".join(f"{k} = {v}" for k, v in picture.chosen.items()))
    if 0 < len(picture.thresholds) <= 4:
        noun = "Threshold" if len(picture.thresholds) == 1 else "Thresholds"
        lines.append(f"{noun} at {', '.join(f'{each:.4g}' for each in picture.thresholds)}")
    if not scene.has_key:
        return lines
    if picture.true_boundary is not None and scene.layers.true_boundary:
        lines.append("Dotted: the true Bayes boundary")
    if picture.excess is not None and scene.layers.excess:
        lines.append("Red: error beyond the Bayes error")
    if scene.disagreement is not None:
        lines.append("Hatched: the classifiers disagree")
    return lines
