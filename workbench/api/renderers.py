"""A plugin's own pyqtgraph drawing. Renderers run in the window's process, and models never do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from workbench.api.arrays import Floats


class Host(Protocol):
    """What the window offers a renderer. Colours are `#rrggbb`."""

    @property
    def foreground(self) -> str: ...

    @property
    def background(self) -> str: ...

    def colour(self, group: int) -> str:
        """The colour of a class or cluster, as the model numbers them."""

    def set_parameter(self, name: str, value: Any) -> None:
        """Change one of the model's parameters. It is refitted, and the change can be undone."""

    def row_names(self, rows: Sequence[int]) -> list[str]:
        """The ids or numbers by which the user knows these rows of `TrainingSet.X`."""

    def select_rows(self, rows: Sequence[int]) -> None:
        """Select points on the canvas, by their positions in `TrainingSet.X`."""


class PanelView(Protocol):
    @property
    def widget(self) -> Any:
        """The `QWidget` to show."""

    def display(self, data: Mapping[str, Any]) -> None:
        """Show a `Panel` mark's data. Called again after every refit and change of theme."""


@dataclass(frozen=True)
class PanelRenderer:
    """A renderer that shows `Panel` marks of one kind beside the model's picture."""

    kind: str
    create: Callable[[Host], PanelView]


@dataclass(frozen=True)
class MarkRenderer:
    """A maker of pyqtgraph items for one kind of `Custom` mark: `draw(positions, data, host)`."""

    kind: str
    draw: Callable[[Floats, Mapping[str, Any], Host], Sequence[Any]]


Renderer = PanelRenderer | MarkRenderer
