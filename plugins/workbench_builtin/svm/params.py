"""The machine's settings."""

from typing import Literal

from workbench.api import Params, parameter


class SvmParams(Params):
    kernel: Literal["rbf", "linear", "poly"] = parameter(
        "rbf",
        "rbf is exp(−gamma |x − y|²), linear is x·y, and poly is (gamma x·y + constant)^degree.",
    )
    C: float = parameter(
        10.0,
        "The cost of a point inside the margin. More fits the training points more closely.",
        label="C",
        ge=1e-9,
        le=1e9,
        slider=(0.01, 1000),
        log=True,
        search=(0.01, 0.1, 0.3, 1, 3, 10, 100, 1000),
    )
    gamma: float | None = parameter(
        None,
        "More makes each point's reach shorter. Left unset, it is 1 / the total variance.",
        gt=0,
        le=1e30,
        slider=(0.01, 100),
        log=True,
        search=(0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30),
        only_if={"kernel": ["rbf", "poly"]},
    )
    degree: int = parameter(
        3,
        "The degree of the polynomial.",
        ge=1,
        le=10,
        slider=(1, 8),
        search=range(1, 7),
        only_if={"kernel": ["poly"]},
    )
    constant: float = parameter(
        1.0,
        "The constant in the polynomial. With 0, it has only products of exactly that degree.",
        ge=0,
        le=1000,
        slider=(0, 5),
        only_if={"kernel": ["poly"]},
        advanced=True,
    )
    probabilities: bool = parameter(
        True,
        "Learn probabilities from a few more fits, so that costs, priors and thresholds apply.",
        advanced=True,
    )

    def formula(self, gamma: float) -> str:
        """The kernel of a support vector s and a point x, with the gamma in use."""
        return {
            "rbf": f"exp(−{gamma:.5g} |s − x|²)",
            "linear": "s·x",
            "poly": f"({gamma:.5g} s·x + {self.constant:g})^{self.degree}",
        }[self.kernel]
