"""An algorithm's parameters. The form, the command line and saved projects all derive from them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Params(BaseModel):
    """The base class of parameters. A subclass has an annotated field and a default for each.

    `int`, `float`, `bool`, `str` and `Literal[...]` fields each get a fitting control, and so do
    `int | None` and `float | None`, where `None` means "work it out from the data", and the
    model's `in_use` tells the form what that came to. The names `scale`, `project`, `seed` and
    `priors` belong to the workbench.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


def parameter(
    default: Any,
    help: str,
    *,
    label: str | None = None,
    ge: float | None = None,
    gt: float | None = None,
    le: float | None = None,
    slider: tuple[float, float] | None = None,
    log: bool = False,
    search: Sequence[float | str] = (),
    only_if: Mapping[str, Sequence[Any]] | None = None,
    editor: Literal["models", "canvas", "lines"] | None = None,
    advanced: bool = False,
) -> Any:
    """Declare a field of a `Params` class.

    Args:
        default: The value used when none is given.
        help: One sentence, shown as the tooltip.
        label: The name in the form, when the field's own name will not do.
        ge, gt, le: Bounds. A value outside them is refused.
        slider: The range that a slider covers. Typing can go beyond it.
        log: Whether the slider and sweeps use a logarithmic scale.
        search: The values that a sweep and `auto` try, from the simplest model to the most complex.
        only_if: Show the field only while other fields have these values: `{"kernel": ["poly"]}`.
        editor: `"models"` for a list of model specs, `"canvas"` for points set through `Handles`,
            `"lines"` for lines that the user draws on the model's pane: a list that has, for each,
            its corners' values by feature name, in the data's own units.
        advanced: Whether the form keeps the field under "More".
    """
    hints: dict[str, Any] = {
        "slider": slider and list(slider),
        "log": log,
        "search": list(search),
        "only_if": {name: list(values) for name, values in (only_if or {}).items()},
        "editor": editor,
        "advanced": advanced,
    }
    return Field(
        default, title=label, description=help, ge=ge, gt=gt, le=le, json_schema_extra=hints
    )
