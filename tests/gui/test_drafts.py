import numpy as np
import pytest

from tests.gui.conftest import PATIENCE_MS
from tests.models.kit import painted
from workbench.data.simulation.generators import generate
from workbench.gui.state import live
from workbench.pictures.shown import pictured


def test_a_drag_shows_drafts_and_ends_on_the_pure_fit(user):
    user.start(generate("moons", noise=0.2), "mlp", "gmm-bayes", "gmm", "qda")
    user.window.toolbox.choose("brush")
    user.press((0.0, 0.0))
    for x in (0.1, 0.2):
        user.move((x, 0.0))
        user.wait_for_pictures()
    drafts = [user.picture(n) for n in range(4)]
    assert [each.is_draft for each in drafts] == [True, True, True, False]
    headings = [user.pane(n).heading.figures.text() for n in range(4)]
    assert [each.startswith("draft") for each in headings] == [True, True, True, False]
    user.release((0.2, 0.0))
    user.wait_for_pictures()
    for n, (draft, request) in enumerate(zip(drafts, user.session.requests.values(), strict=True)):
        final = user.picture(n)
        pure = painted(pictured(request), user.viewer.scatter.view, final.viewport)
        assert not final.is_draft and np.array_equal(final.regions.pixels, pure.regions.pixels)
        assert np.mean(draft.row_groups == pure.row_groups) == pytest.approx(1, abs=0.1)
    assert user.picture(3) is drafts[3]
    assert "draft" not in user.pane().heading.figures.text()


def test_a_pane_that_waits_its_turn_fades_only_once_the_drag_is_over(user, monkeypatch):
    user.start(generate("moons", size=30), "qda")
    monkeypatch.setattr(live, "_LATE_AFTER_MS", 0)
    monkeypatch.setattr(live, "_LATE_IN_DRAG_MS", 10 * PATIENCE_MS)
    model = user.pane().live
    monkeypatch.setattr(model.client, "submit", lambda job: None)
    user.window.toolbox.choose("brush")
    user.press((0.0, 0.0))
    user.wait_until(lambda: model.is_busy and user.session.is_settled)
    assert not model.is_late
    user.release((0.0, 0.0))
    user.wait_until(lambda: model.is_late)
