"""t-SNE, which keeps near neighbours together."""

import numpy as np

from workbench.api import CannotFit, Floats, View

_MOST_COLUMNS, _PERPLEXITY = 30, 30


def embed(X: Floats) -> Floats:
    from sklearn import decomposition, manifold

    if len(X) < 4:
        raise CannotFit("t-SNE needs at least four different rows.")
    if X.shape[1] > _MOST_COLUMNS:
        X = decomposition.PCA(min(_MOST_COLUMNS, len(X)), random_state=0).fit_transform(X)
    perplexity = min(_PERPLEXITY, (len(X) - 1) / 3)
    tsne = manifold.TSNE(perplexity=perplexity, max_iter=500, random_state=0)
    return np.asarray(tsne.fit_transform(X), np.float64)


TSNE = View(
    id="tsne", name="t-SNE", help="Keeps near neighbours together.", place=embed, max_rows=2_000
)
