"""From a click in the real window to the first repainted picture, and to the exact one.

The baseline refits, draws `DecisionBoundaryDisplay` on its default grid with a scatter plot, and
renders a figure of the pane's size. For a clusterer it refits and renders the scatter plot.
"""

import sys
import time
import warnings
from functools import partial
from statistics import geometric_mean, median

import numpy as np
from common import cases, conclude, scaled_like, seconds
from driving import driven_window
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn import cluster, discriminant_analysis, neighbors
from sklearn.base import BaseEstimator, ClassifierMixin, is_classifier
from sklearn.ensemble import VotingClassifier
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import Perceptron
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

import workbench

CLICKS = 9
HELD_S = 0.06  # A quick click. The button is let go sooner if the picture has come.


class MixturePerClass(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.counts_ = np.unique(y, return_counts=True)
        self.mixtures_ = [GaussianMixture(2, random_state=0).fit(X[y == c]) for c in self.classes_]
        return self

    def predict(self, X):
        joint = np.array([each.score_samples(X) for each in self.mixtures_]).T
        return self.classes_[(joint + np.log(self.counts_)).argmax(axis=1)]


LDA = discriminant_analysis.LinearDiscriminantAnalysis()
QDA = discriminant_analysis.QuadraticDiscriminantAnalysis()
KNN = neighbors.KNeighborsClassifier(5)
PEERS = {
    "nearest-mean": neighbors.NearestCentroid(),
    "lda": LDA,
    "qda": QDA,
    "bayes": GaussianNB(),
    "knn": KNN,
    "svm": SVC(C=10),
    "perceptron": Perceptron(random_state=0),
    "mlp": MLPClassifier((10,), "tanh", solver="lbfgs", random_state=0),
    "gmm-bayes": MixturePerClass(),
    "ensemble": VotingClassifier([("lda", LDA), ("qda", QDA), ("knn", KNN)], voting="soft"),
    "kmeans": cluster.KMeans(3, n_init=10, random_state=0),
    "fuzzy": cluster.KMeans(3, n_init=10, random_state=0),
    "gmm": GaussianMixture(3, n_init=10, random_state=0),
    "agglomerative": cluster.AgglomerativeClustering(3),
    "divisive": cluster.AgglomerativeClustering(3, linkage="average"),
}


def click_to_pictures(driver, share):
    area, painted = driver.pane.area, []
    paint = type(area).paint_contents

    def timed_paint(painter):
        paint(area, painter)
        scene = area.contents
        if scene.picture and len(scene.picture.row_groups) > rows:
            painted.append((time.perf_counter(), scene.picture.is_draft))

    rows, area.paint_contents = len(driver.session.editor.dataset), timed_paint
    started = time.perf_counter()
    driver.mouse("press", share)
    if len(driver.session.editor.dataset) > rows:  # On a point, it is the release that adds one.
        driver.wait_until(lambda: painted or time.perf_counter() > started + HELD_S)
    driver.mouse("release", share)
    driver.wait_until(lambda: painted and not painted[-1][1])
    del area.paint_contents
    driver.rest()
    return painted[0][0] - started, painted[-1][0] - started


def redraw(peer, X, y, axes):
    axes.clear()
    if is_classifier(peer):
        DecisionBoundaryDisplay.from_estimator(
            peer.fit(X, y), X, response_method="predict", ax=axes
        )
    axes.scatter(*X.T, c=y if is_classifier(peer) else peer.fit_predict(X), s=12)
    axes.figure.canvas.draw()


warnings.simplefilter("ignore")
rows = []
with driven_window() as driver:
    for name, data in cases():
        for spec in sys.argv[1:] or PEERS:
            driver.start(data, spec)
            places = np.random.default_rng(0).uniform(0.35, 0.65, (CLICKS, 2))
            times = [click_to_pictures(driver, share) for share in places]
            first, final = map(median, zip(*times, strict=True))
            canvas = FigureCanvasAgg(Figure(np.divide(driver.pane.size().toTuple(), 100), dpi=100))
            problem = scaled_like(workbench.fit("lda", data), data)
            other, _ = seconds(partial(redraw, PEERS[spec], *problem, canvas.figure.subplots()), 5)
            rows.append((len(data), other / first, other / final, first, f"{spec}, {name}"))
            print(
                f"{name:12}{spec:14} first {first * 1e3:6.1f} ms  exact {final * 1e3:6.1f} ms  "
                f"baseline {other * 1e3:6.1f} ms {other / first:5.1f}× {other / final:5.1f}×",
                flush=True,
            )
small = [row for row in rows if row[0] == 300]
first, final = geometric_mean(row[1] for row in small), geometric_mean(row[2] for row in rows)
slowest = min(rows, key=lambda row: row[1])
in_a_frame = sum(row[3] <= 1 / 60 for row in small)
conclude("First picture at 300 points", f"{first:.1f}×", "6×", first >= 6)
conclude("Within a 60 Hz frame", f"{in_a_frame} of {len(small)}", "15 of 30", in_a_frame >= 15)
conclude("First picture, least", f"{slowest[1]:.2f}× ({slowest[4]})", "1×", slowest[1] >= 1)
conclude("Exact picture", f"{final:.1f}×", "1.5×", final >= 1.5)
