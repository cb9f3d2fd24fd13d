"""Saving and copying the window's ticked panes, at the steps of their timelines."""

from collections.abc import Callable

from workbench.data.errors import InputError
from workbench.gui.files import exporting
from workbench.gui.files.figure import Figure, FigureModel
from workbench.gui.files.formats import Graphic
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.shell import Shell


class Figures:
    def __init__(self, session: Session, shell: Shell, lives: LiveModels) -> None:
        self._session, self._lives = session, lives

        def save() -> None:
            name = session.editor.dataset.name
            exporting.save(session, shell.window, name, self.draw, exporting.PICTURES)

        def copy() -> None:
            exporting.copy(session, self.draw)

        shell.action("File/export Canvas/figure", "Export the &figure…", save, "Ctrl+E", "export")
        shell.action("Edit/clipboard Canvas/figure", "Copy the fi&gure", copy, "Ctrl+Shift+C")

    def draw(self, deliver: Callable[[Graphic], object], only: str | None = None) -> None:
        """Paint the panes, or `only` one model's, afresh. It lasts until `deliver` returns."""
        session, models = self._session, []
        for key, live in self._lives.models.items():
            if only not in (None, key):
                continue
            error = self._lives.test_errors.get(key) if live.step is None else None
            models.append(FigureModel(session.titles[key], session.requests[key], live.step, error))
        try:
            figure = Figure(session.viewer.scatter, session.viewer.state, models)
        except InputError as refusal:
            session.editor.say(str(refusal))
            return
        figure.draw(session.tasks).then(lambda _: deliver(figure.graphic())).on_end(figure.close)
