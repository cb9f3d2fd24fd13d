"""The recipe format. Its example is the one in the manual."""

import re
import tomllib
from pathlib import Path

import pytest

from workbench.data.errors import InputError
from workbench.data.simulation.generators import GENERATORS
from workbench.pictures.probe import Probe
from workbench.project.lessons.recipes import build_lesson

PAGE = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]


def steps_of(recipe):
    return build_lesson(tomllib.loads(recipe), GENERATORS, simulate=None).steps


def last_scene(more):
    return steps_of(f"{EXAMPLE}\n[[steps]]\n{more}")[-1].scene


def test_each_step_keeps_what_it_does_not_change():
    first, second, third = steps_of(EXAMPLE)
    specs = [[str(m.spec) for m in s.scene.document.models] for s in (first, second, third)]
    assert specs == [["knn:k=1"], ["knn:k=15"], ["kmeans:k=2"]]
    assert first.scene.document.dataset is third.scene.document.dataset
    assert (second.scene.view.probe, third.scene.view.probe) == (Probe(0.5, 0.2), None)
    assert second.scene.view.choices == {"Curve": "Parameter sweep"}
    assert not third.scene.view.choices and third.scene.view.timeline == {"means": 0}
    assert not third.scene.view.layers.mistakes
    assert second.question.is_right("0") and not third.question


def test_a_step_can_set_the_rest_of_the_state():
    scene = last_scene(
        """
        active = "typed"
        protocol = { kind = "test", test_key = "moons" }
        rule.costs = [{ true = "a", predicted = "b", cost = 5 }]
        axes.typed = { x = "v", y = "u" }
        bounds.typed = [0, 9, 0, 8]
        models.means = { name = "Means", pinned = ["k"], shown = false }
        [steps.datasets.typed]
        table = "u,v,kind\\n1.5,2,a\\n3.5,4,a\\n5.5,7,b"
        target = "kind"
        credit = "Made up."
        erase = [1]
        add = [{ u = 9, v = 8, kind = "b" }]
        """
    )
    document, (model,) = scene.document, scene.document.models
    assert document.dataset.column("u").values.tolist() == [3.5, 5.5, 9]
    assert document.dataset.codes.tolist() == [0, 1, 1]
    assert (document.active_axes.x, document.rule.costs[0].cost) == ("v", 5)
    assert (document.protocol.test_key, scene.view.bounds) == ("moons", {"typed": (0, 9, 0, 8)})
    assert (model.name, model.pinned, model.shown) == ("Means", ("k",), False)


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        ('tabs = "Curves"', "tabs"),
        ("layers.mark = true", "mark"),
        ("models.means.k = 3", "models.0.k"),
        ('current_model = "near"', "near"),
        ('unset = ["models.near"]', "near"),
        ("datasets.moons.rows = 3", "rows"),
        ("datasets.moons.erase = [0]", "erase"),
        ('question = { text = "How many?", answer = "few" }', "number"),
    ],
)
def test_a_slip_is_refused_with_its_step(slip, named):
    with pytest.raises(InputError, match=f"Step 4 .*{named}"):
        last_scene(slip)
