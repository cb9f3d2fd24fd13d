"""Arguments whose names mean much the same in every library."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from workbench.api.constructors.arguments import Argument


@dataclass(frozen=True)
class Familiar:
    """A number's usual range. `search` runs from the simplest model to the most complex.

    `least` and `most` are bounds that hold wherever the name is used.
    """

    number: type
    slider: tuple[float, float]
    search: tuple[float, ...] = ()
    least: float | None = None
    most: float | None = None

    @property
    def is_log(self) -> bool:
        low, high = self.slider
        return low > 0 and high / low >= 100

    def bounds_around(self, default: Any) -> dict[str, float]:
        """A default outside them, such as -1 for "no limit", shows that they do not hold here."""
        ends = {"ge": self.least, "le": self.most}
        bounds = {side: end for side, end in ends.items() if end is not None}
        if not isinstance(default, int | float):
            return bounds
        return bounds if bounds.get("ge", default) <= default <= bounds.get("le", default) else {}


_CLUSTERS = Familiar(int, (1, 12), (2, 3, 4, 5, 6, 7, 8), 1)
_SHARE = Familiar(float, (0.1, 1), least=0, most=1)
_PENALTY = Familiar(float, (0.001, 100), (100, 10, 1, 0.1, 0.01), 0)

# Those that matter most come first. None is for a choice of words, which has no range.
_NAMES: dict[str, Familiar | None] = {
    "n_clusters": _CLUSTERS,
    "n_neighbors n_neighbours k": Familiar(int, (1, 50), (31, 21, 15, 9, 5, 3, 1), 1),
    "hidden_layer_sizes kernel linkage covariance_type strategy": None,
    "C": Familiar(float, (0.001, 1000), (0.01, 0.1, 1, 10, 100), 0),
    "nu": Familiar(float, (0.01, 0.99), (0.7, 0.5, 0.3, 0.1, 0.05), 0, 1),
    "n_estimators iterations n_trees": Familiar(int, (1, 500), (10, 30, 100, 300), 1),
    "learning_rate lr": Familiar(float, (0.001, 1), (0.01, 0.03, 0.1, 0.3, 1), 0),
    "max_depth depth": Familiar(int, (1, 16), (1, 2, 3, 4, 6, 8, 12)),
    "num_leaves max_leaf_nodes": Familiar(int, (2, 128), (2, 4, 8, 16, 32, 64), 2),
    "gamma": Familiar(float, (0.001, 100), (0.01, 0.1, 1, 10), 0),
    "alpha": Familiar(float, (1e-5, 100), (10, 1, 0.1, 0.01, 0.001, 0.0001)),
    "eps radius bandwidth threshold": Familiar(float, (0.01, 10), least=0),
    "min_cluster_size": Familiar(int, (2, 100), least=2),
    "min_samples": Familiar(int, (1, 50)),
    "min_samples_leaf min_child_samples": Familiar(int, (1, 50), (50, 20, 10, 5, 2, 1), 0),
    "weights activation loss": None,
    "damping": Familiar(float, (0.5, 0.99)),
    "reg_param": Familiar(float, (0, 1), (0.5, 0.1, 0.01, 0.001), 0, 1),
    "var_smoothing": Familiar(float, (1e-9, 1), (1, 0.1, 0.01, 1e-4, 1e-9), 0),
    "degree": Familiar(int, (1, 8), (1, 2, 3, 4), 0),
}
_MINOR: dict[str, Familiar | None] = {
    "reg_lambda reg_alpha l2_leaf_reg l2_regularization": _PENALTY,
    "subsample colsample_bytree colsample_bylevel colsample_bynode": _SHARE,
    "l1_ratio": Familiar(float, (0, 1), least=0, most=1),
    "max_iter epochs n_epochs": Familiar(int, (1, 2000)),
    "learning_rate_init": Familiar(float, (1e-4, 1), least=0),
}
_FAMILIAR = {name: each for names, each in (_NAMES | _MINOR).items() for name in names.split()}
_RANKS = {name: place for place, names in enumerate(_NAMES) for name in names.split()}
UNRANKED = len(_NAMES)
# The kernels for which an argument counts.
KERNELS = {"degree": ["poly"], "coef0": ["poly", "sigmoid"], "gamma": ["rbf", "poly", "sigmoid"]}

# Choices that libraries list only in prose.
_WORDS = {
    "boosting_type": ("gbdt", "dart"),
    "booster": ("gbtree", "dart", "gblinear"),
    "grow_policy": ("depthwise", "lossguide"),
    "class_weight": ("balanced",),
}


def familiar(name: str, is_clusterer: bool, others: Mapping[str, Any]) -> Familiar | None:
    if is_clusterer and name in ("k", "n_components") and "n_clusters" not in others:
        return _CLUSTERS
    # Among trees, gamma is the least gain for a split, and no kernel's width.
    if name == "gamma" and "max_depth" in others:
        return Familiar(float, (0, 10), (10, 3, 1, 0.3, 0), 0)
    return _FAMILIAR.get(name)


def familiar_words(argument: Argument) -> tuple[str, ...]:
    """Only if its documentation has them, since another library may mean something else."""
    words = _WORDS.get(argument.name, ())
    return words if all(word in argument.documentation for word in words) else ()


def rank(argument: Argument, known: Familiar | None) -> int:
    """Its place in a form. A name that is usually a number's counts for little as a word's."""
    if known and argument.values and not argument.values.numbers:
        return UNRANKED
    return 0 if known is _CLUSTERS else _RANKS.get(argument.name, UNRANKED)


SEEDS = ("random_state", "seed", "random_seed")
THREADS = ("n_jobs", "thread_count", "nthread", "n_threads", "num_threads")
_VOICES = {"verbose": 0, "verbosity": 0, "silent": True}
_PLUMBING = re.compile(
    r"warm_start|copy(_.*)?|compute_.*|store_.*|.*verbos.*|logging_level|metric_period|priors"
    r"|decision_function_shape|missing|importance_type|enable_categorical|validate_parameters"
)
# A project sets parameters, so none may reach beyond the fit: even a switch can save a snapshot.
_OUTSIDE = re.compile(
    r"(.*_)?(file(name)?s?|dir(ectory)?|folder|path|save|snapshot|checkpoints?|cache|memory|logs?"
    r"|output|dump|export|write|plot|url|host|port|download|devices?|gpu)(_.*)?"
)


def unset_if_retiring(argument: Argument) -> Argument:
    """A familiar number stays in the form while it is deprecated, so that saved models fit."""
    is_retiring = isinstance(argument.default, str) and argument.default == "deprecated"
    return (
        replace(argument, default=None)
        if is_retiring and _FAMILIAR.get(argument.name)
        else argument
    )


def is_plumbing(argument: Argument) -> bool:
    """Whether a library's argument is kept out of the form, and so out of specs and projects."""
    name = argument.name
    is_retired = isinstance(argument.default, str) and argument.default in ("deprecated", "warn")
    return is_retired or name in _VOICES or any(p.fullmatch(name) for p in (_PLUMBING, _OUTSIDE))


def one_thread(cls: type, arguments: Mapping[str, Argument]) -> dict[str, Any]:
    """Workers already use every core, and libraries that count the cores would too."""
    name = next((each for each in THREADS if each in arguments), None)
    # In scikit-learn, None is one thread, and some estimators warn of any other value.
    if name is None or (cls.__module__.startswith("sklearn.") and arguments[name].default is None):
        return {}
    return {name: 1}


def silence(cls: type, arguments: Mapping[str, Argument]) -> dict[str, Any]:
    """What keeps a library from printing and from writing logs. CatBoost refuses synonyms."""
    name = next((each for each in _VOICES if each in arguments), None)
    settings: dict[str, Any] = (
        {name: _VOICES[name]} if name and arguments[name].default != 0 else {}
    )
    if any(base.__module__.partition(".")[0] == "lightgbm" for base in cls.__mro__):
        settings["verbose"] = -1
    if "allow_writing_files" in arguments:
        settings["allow_writing_files"] = False
    return settings
