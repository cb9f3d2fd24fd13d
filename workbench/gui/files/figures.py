"""A figure of the window's ticked panes, at the steps of their timelines."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from workbench.data.errors import InputError
from workbench.gui.files.figure import Figure, FigureModel
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import tell
from workbench.gui.widgets.file_dialogs import ask_to_save

Steps = Mapping[str, int | None]
_KINDS = [("Picture", "png"), ("Vector drawing", "svg"), ("Document", "pdf")]


def with_figure(
    session: Session, on_ready: Callable[[Figure], None], steps: Steps | None = None
) -> None:
    """Paint the panes afresh in workers. The figure lasts until `on_ready` returns."""
    document, scatter, titles = session.document, session.scatter, session.titles()
    models = []
    for entry in (each for each in document.models if each.shown):
        step = (steps or {}).get(entry.key)
        error = session.test_errors.get(entry.key) if step is None else None
        models.append(
            FigureModel(titles[entry.key], scatter.subject(document, entry.spec, step), error)
        )
    try:
        figure = Figure(scatter, session.view, models, session.catalog)
    except InputError as refusal:
        session.say(str(refusal))
        return
    jobs = figure.jobs()
    waiting = set(range(len(jobs)))

    def cancel() -> None:
        session.jobs.cancel(jobs)
        figure.close()

    def advance() -> None:
        if waiting:
            session.activity.show(
                figure, "Drawing the figure", 1 - len(waiting) / len(jobs), cancel
            )
            return
        session.activity.clear(figure)
        on_ready(figure)
        figure.close()

    def ended(index: int, error: Exception | None) -> None:
        if error:
            figure.take(index, error)
        waiting.remove(index)
        advance()

    for index, job in enumerate(jobs):
        job.on_result, job.on_end = partial(figure.take, index), partial(ended, index)
        job.priority = -1
        session.jobs.submit(job)
    advance()


def export_figure(window: QWidget, session: Session, steps: Steps) -> None:
    path = ask_to_save(window, "Export the figure", session.dataset.name, _KINDS)

    def save(figure: Figure) -> None:
        assert path
        try:
            figure.save(path)
            session.say(f"Saved {path.name}.")
        except InputError as error:
            tell(window, "Cannot export the figure", str(error))

    if path:
        with_figure(session, save, steps)


def copy_figure(session: Session, steps: Steps) -> None:
    def copy(figure: Figure) -> None:
        QApplication.clipboard().setImage(QImage.fromData(figure.png()))
        session.say("The figure is on the clipboard.")

    with_figure(session, copy, steps)
