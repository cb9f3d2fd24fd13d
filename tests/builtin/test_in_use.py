import numpy as np
import pytest

import workbench
from workbench.registry.builtins import builtin_catalog

ROWS = np.random.default_rng(0).normal(size=(24, 9))
DATA = workbench.Dataset.from_arrays(ROWS, list("ab" * 12))
SPECS = "svm", "lda", "bayes:density=parzen", "mlp:epochs=5", "perceptron", "forest:trees=3"


@pytest.mark.parametrize("spec", [*SPECS, "boosting:rounds=2", "hdbscan"])
def test_setting_the_values_in_use_gives_the_same_model(spec):
    model = workbench.fit(spec, DATA)
    parameters = builtin_catalog()[model.spec.algorithm].parameters
    assert set(model.in_use) == {each.name for each in parameters if each.default is None}
    again = workbench.fit(str(model.spec.with_params(model.in_use)), DATA)
    new = ROWS[::-1] * 0.9
    assert (again.predict(new) == model.predict(new)).all()
    if model.has_probabilities:
        # An SVM learns its probabilities on folds, each of which has a default gamma of its own.
        assert again.predict_proba(new) == pytest.approx(model.predict_proba(new), abs=0.002)
