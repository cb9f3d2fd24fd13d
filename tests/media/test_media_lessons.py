"""What each lesson says is checked through the engine."""

import numpy as np

import workbench
from workbench.data.edits import set_features
from workbench.evaluation.predictions import predict
from workbench.project.lessons import LessonRecipe
from workbench.registry.builtins import builtin_catalog
from workbench_media import LESSONS


def steps_of(name):
    recipe = LessonRecipe(LESSONS / f"{name}.toml")
    steps = recipe.open(builtin_catalog())[0].lesson.steps
    assert recipe.is_slow and all("Simulated" in s.scene.document.dataset.credit for s in steps)
    return steps


def error(step, features=None):
    document = step.scene.document
    data = document.training_data
    data = set_features(data, features) if features else data
    return workbench.compare([document.models[0].spec], data).models[0].error


def answers(step):
    (request,) = step.scene.document.requests(builtin_catalog()).values()
    return predict(request).decisions


def test_fish():
    pixels, length, lightness, both, costs = steps_of("fish")
    assert len(pixels.scene.document.dataset.features) == 256 and error(pixels) > 1 / 3
    assert 0.28 < error(length) < 0.39 and error(lightness) < error(length) / 2
    assert error(both) < min(error(lightness), error(both, ["width"]))
    data, plain, wary = both.scene.document.dataset, answers(both), answers(costs)
    is_bass = data.codes == data.classes.index("sea bass")
    cells = np.column_stack([data.column(n).values for n in ("length", "lightness", "width")])
    assert (cells[is_bass].mean(axis=0) > cells[~is_bass].mean(axis=0)).all()
    for kind, sign in ((is_bass, -1), (~is_bass, 1)):
        excess = sign * (cells[kind & (plain != data.codes)] - cells[kind].mean(axis=0))
        assert len(excess) and (excess[:, 1:] > 0).any(axis=1).all()
        assert sign * ((wary != data.codes)[kind].sum() - len(excess)) > 0


def test_vowels():
    wave, pitch, formants, three, cepstra, decision = steps_of("vowels")
    assert len(wave.scene.document.dataset.features) == 160 and error(wave) > 1 / 2
    assert error(pitch) >= 2 / 3 and max(error(formants), error(cepstra)) < 1 / 6
    assert error(three) < error(formants) / 2
    data, probe = decision.scene.document.dataset, decision.scene.view.probe
    assert len(data.group.levels) == 30
    f0, f1, f2 = (data.column(name).values for name in ("F0", "F1", "F2"))
    is_man, is_child = data.group.values % 3 == 0, data.group.values % 3 == 2
    assert f0[is_man].max() < f0[~is_man].min()
    for formant in (f1, f2):
        childs_aw = formant[is_child & (data.codes == data.classes.index("aw"))].mean()
        mans_ah = formant[is_man & (data.codes == data.classes.index("ah"))].mean()
        assert abs(childs_aw / mans_ah - 1) < 0.08
    model = workbench.fit("lda", data)
    assert list(model.predict([[probe.x, probe.y], [probe.x, 900]])) == ["aw", "ah"]
