"""Any of the workbench's classifiers as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from workbench.api.arrays import Floats
from workbench.data.errors import InputError
from workbench.data.reading.formats.frames import Frame, is_frame
from workbench.jobs.errors import ModelError
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec
from workbench.scripting.datasets import Dataset, new_rows
from workbench.scripting.functions import fit_kind

_GAPS_ALLOWED: dict[str, Any] = {"ensure_all_finite": "allow-nan", "dtype": np.float64}


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier given by its spec, such as `"knn:k=auto"`, with its imputing and scaling.

    Every column of `X` is a feature. A DataFrame's may hold text, and are matched by name.

    Attributes:
        model_: What `workbench.fit` would return, with its `chosen` and `notices`.
    """

    def __init__(self, spec: str = "lda") -> None:
        self.spec = spec

    def set_params(self, **params: Any) -> Self:
        """Any name but `spec` is a parameter in the spec, so that a grid can be `{"k": [1, 5]}`."""
        self.spec = params.pop("spec", self.spec)
        if params:
            plain = {n: v.item() if isinstance(v, np.generic) else v for n, v in params.items()}
            self.spec = str(ModelSpec.parse(self.spec).with_params(plain))
        return self

    def fit(self, X: Any, y: Any) -> Self:
        if is_frame(X):
            validate_data(self, X, y, skip_check_array=True)
            y, features = column_or_1d(y, warn=True), Frame.of(X).own_titles
            if len(set(features)) < len(features):
                raise InputError("Two columns of X have the same name.")
        else:
            (X, y), features = validate_data(self, X, y, **_GAPS_ALLOWED), None
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        if len(self.classes_) < 2:
            raise InputError("y has only one class, and a classifier needs two.")
        self.model_ = fit_kind(
            self.spec, Dataset.from_arrays(X, y, features=features), "classifier"
        )
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        rows = self._checked(X)
        return self.model_.predict(rows).astype(self.classes_.dtype)

    def _has_probabilities(self) -> bool:
        """Before fitting, only the algorithm's declaration can tell."""
        if hasattr(self, "model_"):
            return self.model_.has_probabilities
        try:
            spec = ModelSpec.parse(self.spec)
            return catalog_for([spec])[spec.algorithm].takes_priors
        except (InputError, ModelError):
            return True  # `fit` will say what is wrong.

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        rows = self._checked(X)
        table = self.model_.predict_proba(rows)
        assert table is not None
        return table[:, np.argsort(self.model_.classes)]

    @available_if(lambda self: not self._has_probabilities())  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """For a model with no probabilities: its scores, or else its votes."""
        rows = self._checked(X)
        matrix = self.model_.encode(new_rows(rows, self.model_.data))
        scores = self.model_.scores(matrix)
        table = self.model_.support(matrix) if scores is None else scores
        table = table[:, np.argsort(self.model_.classes)]
        return table[:, 1] - table[:, 0] if table.shape[1] == 2 else table

    def _checked(self, X: Any) -> Any:
        check_is_fitted(self, "model_")
        if is_frame(X) or len(self.model_.encoding.numeric) < self.n_features_in_:
            return X
        return validate_data(self, X, reset=False, **_GAPS_ALLOWED)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
