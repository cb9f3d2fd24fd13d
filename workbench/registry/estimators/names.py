"""Which estimators a spec may name. Plain data, so that listing them imports no library."""

import difflib
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.api.models import Kind

SKLEARN, PREFIX = "scikit-learn", "sklearn."


@dataclass(frozen=True)
class Estimator:
    """One of scikit-learn's. `defaults` replace its own where those would fail on most data.

    `minor` names arguments that look important, but seldom are here.
    """

    name: str
    module: str
    family: str
    summary: str
    kind: Kind = "classifier"
    max_rows: int | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    takes_counts: bool = False
    minor: str = ""

    @property
    def id(self) -> str:
        return PREFIX + self.name


_TREES, _LINEAR, _KERNEL = "Trees and ensembles", "Linear", "Kernels and networks"
_BAYES, _NEAR = "Bayesian", "Neighbours"
_CENTRES, _DENSITY, _LINKS = "Centres and mixtures", "Density", "Trees and graphs"
_C: Kind = "clusterer"
# Their usual kernel vanishes away from the rows, where the probabilities are then 0 / 0.
_BY_NEIGHBOURS = {"kernel": "knn"}
E = Estimator

# fmt: off
ESTIMATORS = {each.id: each for each in (
    E("RandomForestClassifier", "ensemble", _TREES, "A vote of trees, each grown on a resample."),
    E("ExtraTreesClassifier", "ensemble", _TREES, "A vote of trees with random thresholds."),
    E("HistGradientBoostingClassifier", "ensemble", _TREES,
      "Boosted trees on binned features: fast on large tables."),
    E("GradientBoostingClassifier", "ensemble", _TREES, "Boosted trees with exact thresholds."),
    E("AdaBoostClassifier", "ensemble", _TREES, "Stumps that attend to earlier mistakes."),
    E("BaggingClassifier", "ensemble", _TREES, "A vote of full trees on resampled rows."),
    E("DecisionTreeClassifier", "tree", _TREES, "One tree of yes-or-no questions."),
    E("ExtraTreeClassifier", "tree", _TREES, "One tree with random thresholds."),
    E("LogisticRegression", "linear_model", _LINEAR, "Log odds as a weighted sum."),
    E("LogisticRegressionCV", "linear_model", _LINEAR, "Log odds, with a cross-validated penalty."),
    E("RidgeClassifier", "linear_model", _LINEAR, "Penalised least squares on targets of ±1."),
    E("RidgeClassifierCV", "linear_model", _LINEAR, "Least squares that picks its own penalty."),
    E("SGDClassifier", "linear_model", _LINEAR, "Any of several losses, learned row by row."),
    E("Perceptron", "linear_model", _LINEAR, "A line that moves after each mistake.",
      minor="alpha"),
    E("LinearSVC", "svm", _LINEAR, "The widest straight margin, for many rows."),
    E("CalibratedClassifierCV", "calibration", _LINEAR, "A linear SVM with probabilities."),
    E("SVC", "svm", _KERNEL, "The widest margin, bent by a kernel."),
    E("NuSVC", "svm", _KERNEL, "An SVM set by its share of support vectors."),
    E("GaussianProcessClassifier", "gaussian_process", _KERNEL,
      "Smooth probabilities, for small tables.", max_rows=2_000),
    E("MLPClassifier", "neural_network", _KERNEL, "A neural network with hidden layers."),
    E("LinearDiscriminantAnalysis", "discriminant_analysis", _BAYES,
      "A Gaussian for each class, all of one shape."),
    E("QuadraticDiscriminantAnalysis", "discriminant_analysis", _BAYES,
      "A Gaussian for each class, each of its own shape."),
    E("GaussianNB", "naive_bayes", _BAYES, "Independent, normally distributed features."),
    E("BernoulliNB", "naive_bayes", _BAYES, "Independent features that are on or off."),
    E("MultinomialNB", "naive_bayes", _BAYES, "For counts, such as of words.", takes_counts=True),
    E("ComplementNB", "naive_bayes", _BAYES, "For counts, with rare classes.", takes_counts=True),
    E("DummyClassifier", "dummy", _BAYES, "Ignores the features: a baseline to beat."),
    E("KNeighborsClassifier", "neighbors", _NEAR, "A vote of the nearest rows."),
    E("RadiusNeighborsClassifier", "neighbors", _NEAR, "A vote of the rows within a distance.",
      defaults={"outlier_label": "most_frequent"}),
    E("NearestCentroid", "neighbors", _NEAR, "The class with the nearest mean."),
    E("LabelPropagation", "semi_supervised", _NEAR, "Classes flow along a graph of similar rows.",
      max_rows=3_000, defaults=_BY_NEIGHBOURS),
    E("LabelSpreading", "semi_supervised", _NEAR, "Classes flow, and may overrule noisy labels.",
      max_rows=3_000, defaults=_BY_NEIGHBOURS),
    E("KMeans", "cluster", _CENTRES, "Each row joins the nearest of k means.", _C),
    E("MiniBatchKMeans", "cluster", _CENTRES, "k-means on small batches, for many rows.", _C),
    E("BisectingKMeans", "cluster", _CENTRES, "Splits one cluster in two at a time.", _C),
    E("AffinityPropagation", "cluster", _CENTRES, "Rows elect others as their centres.", _C, 3_000),
    E("GaussianMixture", "mixture", _CENTRES, "Overlapping Gaussians, fitted by EM.", _C),
    E("BayesianGaussianMixture", "mixture", _CENTRES, "A mixture that drops spare Gaussians.", _C),
    E("DBSCAN", "cluster", _DENSITY, "Dense regions of any shape, and noise.", _C),
    E("HDBSCAN", "cluster", _DENSITY, "Dense regions whose densities differ.", _C, minor="alpha"),
    E("OPTICS", "cluster", _DENSITY, "Valleys in a walk through the densest rows.", _C, 20_000,
      minor="eps"),
    E("MeanShift", "cluster", _DENSITY, "Each row climbs to a peak of the density.", _C, 10_000),
    E("AgglomerativeClustering", "cluster", _LINKS, "Merges the closest clusters.", _C, 10_000),
    E("Birch", "cluster", _LINKS, "Sums rows up in a tree, then merges its leaves.", _C),
    E("SpectralClustering", "cluster", _LINKS, "Cuts a graph of similar rows.", _C, 5_000,
      minor="n_neighbors degree"),
)}
# fmt: on

_WRAPS = "It wraps other estimators, which a spec cannot give it. In Python, pass an instance."
_VOTES = "It combines other estimators. The built-in “ensemble” does that in a spec."
LEFT_OUT = {
    **dict.fromkeys(("VotingClassifier", "StackingClassifier"), _VOTES),
    **dict.fromkeys(("OneVsOneClassifier", "OneVsRestClassifier", "OutputCodeClassifier"), _WRAPS),
    **dict.fromkeys(("FixedThresholdClassifier", "TunedThresholdClassifierCV"), _WRAPS),
    **dict.fromkeys(("ClassifierChain", "MultiOutputClassifier", "SelfTrainingClassifier"), _WRAPS),
    "CategoricalNB": "It takes only numbered categories. The built-in “bayes” takes any column.",
    "FeatureAgglomeration": "It clusters columns, not rows.",
    "PassiveAggressiveClassifier": "scikit-learn is replacing it with sklearn.SGDClassifier.",
}

# Libraries that "More models" offers to install: a title and a line, by package name.
SUGGESTED = {
    "lightgbm": ("LightGBM", "Boosted trees that grow leaf by leaf. A small download."),
    "xgboost": ("XGBoost", "Boosted trees with penalties, without the GPU code."),
    "catboost": ("CatBoost", "Boosted symmetric trees. A large download."),
}


def build_for_this_system(key: str) -> str:
    """XGBoost's usual build brings hundreds of megabytes for GPUs, except on macOS."""
    if key not in ("xgboost", "xgboost-cpu"):
        return key
    return "xgboost" if sys.platform == "darwin" else "xgboost-cpu"


def sklearn_ids(specs: Iterable[object]) -> frozenset[str]:
    """Those that these specs name, at any depth."""
    named = re.findall(r"\bsklearn\.\w+", " ".join(map(str, specs)))
    return frozenset(ESTIMATORS.keys() & named)


def why_unknown(id: str, known: Collection[str]) -> str:
    """What to say of an unknown id that looks like an estimator's, or else "".

    `known` has the ids in use, and the distributions that are installed but not in use.
    """
    library, name = id.partition(".")[0], id.rpartition(".")[2]
    if id.startswith(PREFIX) and id not in ESTIMATORS:
        if name in LEFT_OUT:
            return f"{id} cannot be used. {LEFT_OUT[name]}"
        names = {each.name.lower(): each.id for each in ESTIMATORS.values()}
        close = difflib.get_close_matches(name.lower(), names, 1)
        hint = f" Did you mean {names[close[0]]}?" if close else ""
        listing = "“pattern-workbench algorithms sklearn” lists them."
        return f"“{id}” is not one of scikit-learn's classifiers and clusterers.{hint} {listing}"
    if library in SUGGESTED and not any(each.startswith(library) for each in known):
        how = f"pattern-workbench plugins install {library}"
        return f"“{id}” needs {SUGGESTED[library][0]}, which is not loaded. To install it: {how}"
    if PREFIX + id in ESTIMATORS:
        return f"There is no algorithm “{id}”. Did you mean {PREFIX}{id}?"
    return ""
