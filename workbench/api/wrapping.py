"""Any scikit-learn classifier, clusterer or pipeline as an `Algorithm`."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats, Ints
from workbench.api.exposing import exposed_params, final_step, first_sentence
from workbench.api.models import Kind
from workbench.api.params import Params
from workbench.api.training import CannotFit, TrainingSet

_TRIAL_ROWS = 5


def from_sklearn(
    id: str,
    estimator: Any,
    *,
    name: str | None = None,
    help: str = "",
    family: str = "",
    expose: Sequence[str] | Mapping[str, Any] = (),
    max_rows: int | None = None,
) -> Algorithm:
    """Wrap an estimator. Each fit uses a clone, with every `random_state` set from the seed.

    Args:
        id: Its name in specs.
        name: Its name on screen; by default, its class's.
        help: By default, the first sentence of its documentation.
        family: Its heading in the Add menu.
        expose: The parameters to show in the form, named as for `set_params`. Their types, bounds
            and help come from the estimator. To add a slider, a search range or your own words,
            map each name to a `parameter(...)`, or to None.
        max_rows: The most rows that it can take.
    """
    from sklearn.base import clone

    estimator = clone(estimator)
    name = name or type(final_step(estimator)).__name__
    kind = _kind_of(estimator)
    hints = expose if isinstance(expose, Mapping) else dict.fromkeys(expose)
    return Algorithm(
        id=id,
        name=name,
        kind=kind,
        fit=partial(_fit, estimator, name, kind),
        help=help or first_sentence(type(final_step(estimator)).__doc__ or ""),
        family=family,
        params=exposed_params(estimator, hints),
        priors="reweight" if hasattr(estimator, "predict_proba") else "none",
        max_rows=max_rows,
    )


def _kind_of(estimator: Any) -> Kind:
    from sklearn.base import is_classifier, is_outlier_detector

    if is_classifier(estimator):
        return "classifier"
    # Mixtures call themselves density estimators, but they cluster as well.
    if hasattr(estimator, "fit_predict") and not is_outlier_detector(estimator):
        return "clusterer"
    raise TypeError(f"{type(final_step(estimator)).__name__} is not a classifier or a clusterer")


def _fit(template: Any, name: str, kind: Kind, data: TrainingSet, params: Params) -> Any:
    estimator = seeded_clone(template, data.seed).set_params(**params.model_dump())
    return fit_estimator(estimator, name, kind, data)


def params_named(estimator: Any, name: str) -> dict[str, Any]:
    """The parameters of this name, its own and its steps', by the paths that `set_params` takes."""
    return {p: value for p, value in estimator.get_params().items() if p.split("__")[-1] == name}


def seeded_clone(template: Any, seed: int) -> Any:
    from sklearn.base import clone

    estimator = clone(template)
    # One score for each class, where SVC could give one for each pair.
    for name, value in {"random_state": seed, "decision_function_shape": "ovr"}.items():
        estimator.set_params(**dict.fromkeys(params_named(estimator, name), value))
    # A splitter is no estimator, so `set_params` does not reach into it.
    for splitter in params_named(estimator, "cv").values():
        if getattr(splitter, "random_state", seed) is None:
            splitter.random_state = seed
    return estimator


def fit_estimator(estimator: Any, name: str, kind: Kind, data: TrainingSet) -> Any:
    """Fit this very estimator, and give it the methods of a `Model`."""
    try:
        model = _Wrapped(estimator, kind, data)
        model.try_out(data.X[:_TRIAL_ROWS])
    except (ValueError, IndexError, np.linalg.LinAlgError) as error:
        # This is how scikit-learn says that there are too few points, or too little spread.
        raise CannotFit(f"{name} cannot fit this data: {error}") from error
    return model


class _Wrapped:
    """A model with just the abilities of its estimator. Steps that work in place get copies."""

    def __init__(self, estimator: Any, kind: Kind, data: TrainingSet) -> None:
        self.estimator = estimator
        if kind == "classifier":
            estimator.fit(data.X.copy(), data.y.copy())
        else:
            # HDBSCAN has more kinds of noise than -1.
            self.labels = np.maximum(estimator.fit_predict(data.X.copy()), -1)
        if not hasattr(estimator, "predict"):
            return
        self.predict = self._predict
        if hasattr(estimator, "predict_proba"):
            ability = "predict_proba" if kind == "classifier" else "memberships"
            setattr(self, ability, self._probabilities)
        if kind == "classifier" and hasattr(estimator, "decision_function"):
            self.scores = self._scores

    def try_out(self, X: Floats) -> None:
        """Some estimators, such as k-NN with too few points, fail only when they are asked."""
        for ability in ("predict", "predict_proba", "memberships", "scores"):
            if hasattr(self, ability) and np.isnan(getattr(self, ability)(X)).any():
                raise ValueError("its answers are NaN.")

    def _predict(self, X: Floats) -> Ints:
        return np.asarray(self.estimator.predict(X.copy())).ravel()

    def _probabilities(self, X: Floats) -> Floats:
        table = self._led_by_prediction(self.estimator.predict_proba(X.copy()), X)
        shares: Floats = table / table.sum(axis=1, keepdims=True)
        return shares

    def _scores(self, X: Floats) -> Floats:
        table = self.estimator.decision_function(X.copy())
        return self._led_by_prediction(np.c_[-table, table] if table.ndim == 1 else table, X)

    def _led_by_prediction(self, answer: Any, X: Floats) -> Floats:
        """Where the table contradicts `predict`, lift the predicted class just above the rest.

        Going by the table instead would make it another classifier than the author's: one that
        ignores a tuned threshold, for instance.
        """
        table, predicted = np.array(answer, np.float64), self._predict(X).astype(np.intp)
        rows = np.flatnonzero((table.argmax(axis=1) != predicted) & (predicted >= 0))
        best = table[rows].max(axis=1)
        table[rows, predicted[rows]] = best + 1e-9 * (1 + np.abs(best))
        return table
