"""Any classifier, clusterer or pipeline in scikit-learn's style as an `Algorithm`."""

import dis
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats, Ints
from workbench.api.constructors.arguments import REQUIRED, Argument, arguments_of, parameters_of
from workbench.api.constructors.exposing import (
    argument_value,
    constructor_params,
    exposed_params,
    field_name,
    final_step,
    first_sentence,
)
from workbench.api.constructors.familiar import (
    SEEDS,
    THREADS,
    is_plumbing,
    one_thread,
    silence,
    unset_if_retiring,
)
from workbench.api.models import Kind
from workbench.api.params import Params
from workbench.api.training import CannotFit, TrainingSet

_TRIAL_ROWS = 5
# The methods of a `Model` that a class of the user's own may have too.
_ABILITIES = ("marks", "explain", "summary", "equations", "steps", "log_densities", "memberships")


def from_class(
    id: str,
    cls: type,
    *,
    name: str | None = None,
    help: str = "",
    family: str = "",
    max_rows: int | None = None,
    defaults: Mapping[str, Any] | None = None,
    library: bool = False,
) -> Algorithm:
    """Wrap a class that has `fit`, and `predict` or `fit_predict`. Each fit makes an instance.

    Its constructor's arguments become the form. The other arguments are as for `from_sklearn`.

    Args:
        defaults: Values for its arguments, in place of its own defaults.
        library: Whether it is someone else's. It is then kept quiet, its `ValueError`s are
            refusals, and its form takes no free text and nothing that concerns files.
    """
    kind, name, arguments = kind_of_class(cls), name or cls.__name__, arguments_of(cls)
    defaults = dict(defaults or {})
    if unknown := defaults.keys() - arguments.keys():
        raise ValueError(f"{cls.__name__} has no argument {min(unknown)}")
    arguments |= {name: replace(arguments[name], default=each) for name, each in defaults.items()}
    offered = {
        each.name: each
        for each in map(unset_if_retiring, arguments.values())
        if each.name not in (*SEEDS, *THREADS) and not (library and is_plumbing(each))
    }
    params = constructor_params(offered, kind == "clusterer", not library)
    fixed = one_thread(cls, arguments) | (silence(cls, arguments) if library else {}) | defaults
    seed = next((each for each in SEEDS if each in arguments), None)
    for each in arguments.values():
        is_given = each.name in (*fixed, seed) or field_name(each.name) in params.model_fields
        if each.default is REQUIRED and not is_given:
            raise TypeError(f"{cls.__name__} needs a default for its argument {each.name}")
    return Algorithm(
        id=id,
        name=name,
        kind=kind,
        fit=_Recipe(cls, name, kind, offered, fixed, seed, library),
        help=help or first_sentence(vars(cls).get("__doc__") or ""),
        family=family,
        params=params,
        priors="reweight" if hasattr(cls, "predict_proba") else "none",
        max_rows=max_rows,
    )


def kind_of_class(cls: type) -> Kind:
    """What it says that it is, or else whether its `fit` takes the classes. Raises `TypeError`."""
    if not inspect.isclass(cls) or not callable(getattr(cls, "fit", None)):
        raise TypeError(f"{getattr(cls, '__name__', cls)} is not a class with a method fit")
    if not hasattr(cls, "predict") and not hasattr(cls, "fit_predict"):
        raise TypeError(f"{cls.__name__} has neither predict nor fit_predict")
    said = {base.__name__ for base in cls.__mro__} | {str(getattr(cls, "_estimator_type", ""))}
    if said & {"ClassifierMixin", "classifier"}:
        return "classifier"
    if said & {"RegressorMixin", "regressor", "OutlierMixin", "outlier_detector", "ranker"}:
        raise TypeError(f"{cls.__name__} is not a classifier or a clusterer")
    after_X = parameters_of(cls.fit)[1:]  # type: ignore[attr-defined]
    if after_X and after_X[0].default is REQUIRED and after_X[0].name not in ("kwargs", "_"):
        return "classifier"
    fit = cls.fit  # type: ignore[attr-defined]
    takes_y = any(each.name in ("y", "Y", "labels") and _reads(fit, each.name) for each in after_X)
    says_clusters = hasattr(cls, "fit_predict") or "n_clusters" in arguments_of(cls)
    return "classifier" if takes_y and not says_clusters else "clusterer"


def _reads(function: Any, name: str) -> bool:
    """Clusterers often take `y=None`, as scikit-learn's do, and never look at it."""
    if not (code := getattr(inspect.unwrap(function), "__code__", None)):
        return True
    # Some instructions name two variables at once.
    used = (each.argval for each in dis.get_instructions(code))
    return any(each == name or (isinstance(each, tuple) and name in each) for each in used)


@dataclass(frozen=True)
class _Recipe:
    """The `fit` of a wrapped class."""

    cls: type
    name: str
    kind: Kind
    arguments: Mapping[str, Argument]
    fixed: Mapping[str, Any]
    seed: str | None
    is_library: bool

    def __call__(self, data: TrainingSet, params: Params) -> Any:
        values, given = params.model_dump(), dict(self.fixed)
        for name, argument in self.arguments.items():
            if field_name(name) in values:
                value = argument_value(argument, values[field_name(name)])
                # Some libraries tell an argument that is given from one that is left out.
                if value != argument.default or type(value) is not type(argument.default):
                    given[name] = value
        estimator = self.cls(**given, **({self.seed: data.seed} if self.seed else {}))
        if self.is_library:
            return fit_estimator(estimator, self.name, self.kind, data)
        model = _Wrapped(estimator, self.kind, data)
        for ability in (each for each in _ABILITIES if callable(getattr(self.cls, each, None))):
            setattr(model, ability, getattr(estimator, ability))
        return model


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
        params=exposed_params(estimator, hints, kind == "clusterer"),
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


def _clusters(estimator: Any, X: Floats) -> Any:
    if hasattr(estimator, "fit_predict"):
        return estimator.fit_predict(X.copy())
    estimator.fit(X.copy())
    return estimator.predict(X.copy())


class _Wrapped:
    """A model with just the abilities of its estimator. Steps that work in place get copies."""

    def __init__(self, estimator: Any, kind: Kind, data: TrainingSet) -> None:
        self.estimator = estimator
        if kind == "classifier":
            estimator.fit(data.X.copy(), data.y.copy())
        else:
            # HDBSCAN has more kinds of noise than -1.
            self.labels = np.maximum(_clusters(estimator, data.X), -1)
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
