"""The network's settings."""

import re
from typing import Literal

from pydantic import field_validator

from workbench.api import Params, parameter

MOST_LAYERS = 6
MOST_UNITS = 1024


class MlpParams(Params):
    hidden: str = parameter(
        "20",
        "The number of units in each hidden layer: 5 for one layer, or 16x8 for two.",
        label="Hidden units",
        search=("1", "2", "3", "5", "10", "20", "40"),
    )
    activation: Literal["tanh", "sigmoid", "relu"] = parameter(
        "relu", "The function that each hidden unit applies to its weighted sum."
    )
    epochs: int = parameter(
        500, "The most passes through the data.", ge=1, le=100_000, slider=(1, 2000), log=True
    )
    weight_decay: float | None = parameter(
        None,
        "Adds ½ × this × Σw² to the total loss. More gives a smoother boundary. Left unset, it "
        "grows with the features, and with how much the classes overlap.",
        ge=0,
        le=1e6,
        slider=(0.0001, 10),
        log=True,
        search=(10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.001),
    )
    loss: Literal["cross-entropy", "squared"] = parameter(
        "cross-entropy", "How the outputs are compared with the true class.", advanced=True
    )
    optimiser: Literal["lbfgs", "backprop"] = parameter(
        "lbfgs",
        "L-BFGS chooses its own steps and is fast. Plain back-propagation steps down the gradient.",
        advanced=True,
    )
    learning_rate: float = parameter(
        0.3,
        "The size of each step down the gradient.",
        gt=0,
        le=1000,
        slider=(0.001, 10),
        log=True,
        only_if={"optimiser": ["backprop"]},
        advanced=True,
    )
    batch_size: int = parameter(
        32,
        "How many points each step learns from.",
        ge=1,
        slider=(1, 512),
        log=True,
        only_if={"optimiser": ["backprop"]},
        advanced=True,
    )
    early_stopping: bool = parameter(
        False,
        "Stop when the validation loss no longer falls, and keep the weights where it was lowest.",
        advanced=True,
    )
    validation: float | None = parameter(
        None,
        "The share of the points held back to measure validation loss. Left unset, it is 0.2 with "
        "early stopping and 0 without.",
        ge=0,
        le=0.9,
        slider=(0, 0.5),
        advanced=True,
    )

    @field_validator("hidden")
    @classmethod
    def _is_a_list_of_sizes(cls, text: str) -> str:
        text = text.lower().replace("×", "x").replace(" ", "")
        if not re.fullmatch(r"[0-9]+(x[0-9]+)*", text):
            raise ValueError("it should be a number of units, such as 5, or 16x8 for two layers")
        sizes = [float(size) for size in text.split("x")]
        if len(sizes) > MOST_LAYERS or not 1 <= min(sizes) <= max(sizes) <= MOST_UNITS:
            raise ValueError(f"it can have up to {MOST_LAYERS} layers of 1 to {MOST_UNITS} units")
        return text

    @property
    def hidden_sizes(self) -> list[int]:
        return [int(size) for size in self.hidden.split("x")]
