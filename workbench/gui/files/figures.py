"""Saving and copying the window's ticked panes: at the steps of their timelines, or moving."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from PySide6.QtCore import QSize

from workbench.gui.files import exporting
from workbench.gui.files.animation import Animation
from workbench.gui.files.figure import Figure, FigureModel
from workbench.gui.files.figure_dialog import Choice, FigureDialog
from workbench.gui.files.formats import Graphic
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import tell
from workbench.gui.widgets.shell import Shell
from workbench.jobs.task import Task, chained


class Figures:
    """The commands that save and copy the panes. The size last chosen holds for copies too."""

    def __init__(self, session: Session, shell: Shell, lives: LiveModels) -> None:
        self._session, self._window, self._lives = session, shell.window, lives
        self._size: QSize | None = None

        def copy() -> None:
            exporting.copy(session, lambda deliver: self._make(Choice(size=self._size), deliver))

        places = "File/export Canvas/figure"
        shell.action(places, "Export the &figure…", self._ask, "Ctrl+E", "export")
        shell.action("Edit/clipboard Canvas/figure", "Copy the fi&gure", copy, "Ctrl+Shift+C")

    def draw(self, deliver: Callable[[Graphic], object], only: str | None = None) -> None:
        """Paint the panes, or `only` one model's, afresh. It lasts until `deliver` returns."""
        self._make(Choice((only,) if only else None), deliver)

    def _models(self) -> dict[str, FigureModel]:
        session, models = self._session, {}
        for entry in (each for each in session.editor.document.models if each.shown):
            key, live = entry.key, self._lives.models.get(entry.key)
            step = live.step if live else None
            error = self._lives.test_errors.get(key) if step is None else None
            request = session.requests.get(key)
            models[key] = FigureModel(session.titles[key], request, step, error, bool(entry.name))
        return models

    def _ask(self) -> None:
        lives = self._lives.models.items()
        iterative = {key for key, live in lives if live.picture and live.picture.has_steps}
        dialog = FigureDialog(self._window, self._models(), iterative, self._size, self._make)
        dialog.accepted.connect(lambda: self._save(dialog.choice))
        dialog.open()

    def _save(self, choice: Choice) -> None:
        session, self._size = self._session, choice.size
        kinds = exporting.ANIMATIONS if choice.moves else exporting.PICTURES

        def make(deliver: exporting.Deliver) -> None:
            self._make(choice, deliver, lambda why: tell(self._window, "Cannot export", str(why)))

        exporting.save(session, self._window, session.editor.dataset.name, make, kinds)

    def _make(
        self,
        choice: Choice,
        deliver: Callable[[Any], object],
        refuse: Callable[[Exception], object] | None = None,
    ) -> Task[None]:
        """`deliver` gets a `Graphic`, or for one that moves, a function that gives its bytes."""
        session = self._session
        models = [
            m for key, m in self._models().items() if choice.keys is None or key in choice.keys
        ]
        given = session.viewer.scatter, session.viewer.state, models, choice.size

        def steps() -> Generator[Task[Any], None, None]:
            figure = Animation(*given, choice.sweep) if choice.moves else Figure(*given)
            try:
                yield figure.draw(session.tasks)
                if isinstance(figure, Animation):
                    yield (gif := figure.gif(session.tasks))
                    deliver(partial(bytes, gif.result))
                else:
                    deliver(figure.graphic())
            finally:
                figure.close()

        say = refuse or (lambda error: session.editor.say(str(error)))
        return chained(steps()).then(lambda _: None, say)
