import numpy as np
import pytest

from tests.models.kit import painted
from workbench.data.simulation.generators import generate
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
    user.release((0.2, 0.0))
    user.wait_for_pictures()
    for n, (draft, request) in enumerate(zip(drafts, user.session.requests.values(), strict=True)):
        final = user.picture(n)
        pure = painted(pictured(request), user.viewer.scatter.view, final.viewport)
        assert not final.is_draft and np.array_equal(final.regions.pixels, pure.regions.pixels)
        assert np.mean(draft.row_groups == pure.row_groups) == pytest.approx(1, abs=0.1)
    assert user.picture(3) is drafts[3]
