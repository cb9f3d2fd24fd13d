"""The models that the search tries: families, each with a usual form and some variants."""

from dataclasses import dataclass

from workbench.api import TrainingSet
from workbench_builtin.shared.tables import variances

# Above this many rows, a method whose time grows with their square is not worth its wait.
MOST_ROWS_FOR_PAIRS = 20_000


@dataclass(frozen=True)
class Family:
    usual: str
    variants: tuple[str, ...] = ()

    @property
    def specs(self) -> tuple[str, ...]:
        return self.usual, *self.variants

    def setting(self, text: str) -> "Family":
        """The family with one more parameter set in each spec that does not set it."""
        name = text.partition("=")[0]
        usual, *variants = (
            spec if f"{name}=" in spec else f"{spec}{',' if ':' in spec else ':'}{text}"
            for spec in self.specs
        )
        return Family(usual, tuple(variants))


def families(training: TrainingSet) -> list[Family]:
    """The quick and simple come first: they fill the leaderboard soonest, and they win ties."""
    gamma = 1 / (float(variances(training.X).sum()) or 1.0)
    forest, extra = "forest:trees=100", "forest:thresholds=random,trees=100"
    neighbours = Family("knn:k=11", ("knn:k=31", "knn:k=3", "knn:k=5,metric=manhattan"))
    kernels = (
        "svm:C=1",
        f"svm:gamma={gamma / 4:.2g},C=100",
        f"svm:gamma={gamma * 3:.2g},C=3",
        "svm:kernel=poly,degree=2",
    )
    by_pairs = [neighbours, Family("svm", kernels)]
    return [
        Family("lda"),
        Family("bayes"),
        Family("qda"),
        Family("logreg", ("logreg:C=0.1", "logreg:C=30")),
        Family("cart", ("cart:depth=3", "cart:depth=10")),
        Family("mlp", ("mlp:hidden=5", "mlp:hidden=50")),
        *(by_pairs if len(training.X) <= MOST_ROWS_FOR_PAIRS else []),
        Family("boosting", ("boosting:leaves=4", "boosting:leaves=32,learning_rate=0.2")),
        Family(forest, ("forest:leaf_size=5,trees=100", "forest:feature_share=0.5,trees=100")),
        Family(extra, (f"{extra},leaf_size=3", f"{extra},feature_share=0.6")),
    ]
