import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from workbench.data.dataset import Dataset
from workbench.gui.dialogs.plugins import PluginsDialog
from workbench.project.changes import add_every_classifier


def test_more_models_adds_one_of_scikit_learns_and_crowds_nothing(user):
    X, y = np.random.default_rng(0).normal(size=(30, 2)), list("aab" * 10)
    user.open(Dataset.from_arrays(X, y), "lda", shown=False)
    models, plugins = user.window.models, user.session.plugins
    before = [each.title for each in models.additions()]
    assert not plugins.sklearn.is_loading and "sklearn.SVC" not in plugins.catalog.algorithms

    user.add_model("more models")
    user.search("decisiontree")
    user.wait_until(lambda: "max_depth" in models.form.controls)
    user.type_into(models.form.controls["max_depth"].field, "2")
    assert str(user.viewer.current_model.spec) == "sklearn.DecisionTreeClassifier:max_depth=2"
    peer = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)
    assert user.picture().train_error == pytest.approx(1 - peer.score(X, y))

    assert [each.title for each in models.additions()] == before
    fuller = add_every_classifier(user.editor.document, plugins.catalog)
    assert sum("sklearn" in each.spec.algorithm for each in fuller.models) == 1

    user.choose("Plugins", "More models…")
    user.search("xgboost")
    dialog = user.shown(PluginsDialog)
    assert dialog.source.text() == "xgboost" and not dialog.log.toPlainText()
    dialog.reject()
