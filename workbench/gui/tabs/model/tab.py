"""The Model tab: what the current model learned, one section at a time."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.canvas.scene import group_name, group_style, names_in
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.tabs.model.sheet import Sheet
from workbench.gui.tabs.parts import Fade, Throttle
from workbench.gui.widgets.basic import ComboBox, label, prose, show_texts
from workbench.gui.widgets.layouts import STRETCH, hbox, holding, scrolling, vbox
from workbench.gui.widgets.theme import theme
from workbench.pictures.summary.pages import Page
from workbench.pictures.summary.parts import named_part

_SIDE_LINES, _SIDE_SHARE = 16, 0.25
_WRITE_MS, _LATE_AFTER_MS = 30, 250


class ModelTab(QWidget):
    """The choosers and the section's sentences, beside its tables and figures.

    Attributes:
        title: That of the section last chosen. It is shown for every model that has it.
        page: The one on show.
    """

    def __init__(self, session: Session, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._lives = session, lives
        self.live: LiveModel | None = None
        self.page: Page | None = None
        self.title = ""
        self.models, self.sections = ComboBox("Model"), ComboBox("Section")
        self.models.activated.connect(
            lambda: session.viewer.choose_model(self.models.currentData())
        )
        self.sections.activated.connect(lambda: self.choose(self.sections.currentText()))
        self.words, self.failure = prose(), label(tone="error", wrap=True)
        self.sheet = Sheet(session)
        self.sheet.lit.connect(lambda drawings: self.live and self.live.light(tuple(drawings)))
        sentences = scrolling(vbox(self.failure, self.words, STRETCH, margins=(2, 0, 0, 0)))
        sentences.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side = holding(vbox(self.models, self.sections, (sentences, 1), spacing=4))
        hbox(self._side, (self.sheet, 1), on=self, margins=(0, 6, 0, 4), spacing=12)
        self._fades = Fade(sentences), Fade(self.sheet)
        # Laying out every page that arrives would slow a drag.
        self._soon = Throttle(self, _WRITE_MS, self._write)
        self._lateness = QTimer(self, singleShot=True, interval=_LATE_AFTER_MS)
        self._lateness.timeout.connect(partial(self._fade, True))
        self._drawn: object = None
        for signal in (lives.changed, session.viewer.model_chosen):
            signal.connect(self._follow)
        for signal in (session.editor.changed, theme().changed):
            signal.connect(self._soon.ask)

    def choose(self, title: str) -> None:
        self.title = title
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self._write()

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_side()

    def _size_side(self) -> None:
        usual = _SIDE_LINES * self.fontMetrics().height()
        self._side.setFixedWidth(min(usual, round(_SIDE_SHARE * self.width())))

    def _follow(self) -> None:
        """It shows the current model if that has a pane, or else the first that has."""
        if self.isVisible():
            lives, current = self._lives.models, self._session.viewer.state.current_model
            self._watch(lives.get(current or "") or next(iter(lives.values()), None))
            self._soon.ask()

    def _watch(self, live: LiveModel | None) -> None:
        before, self.live = self.live, live
        if before and before is not live:
            before.summary_changed.disconnect(self._soon.ask)
            before.show_section(None)
        if live and before is not live:
            live.summary_changed.connect(self._soon.ask)
        if live:
            live.show_section(self.title)

    def _fade(self, is_faded: bool) -> None:
        for fade in self._fades:
            fade.setVisible(is_faded)

    def _write(self) -> None:
        live, session = self.live, self._session
        found = live.summary if live else None
        titles = [(session.titles.get(key, ""), key) for key in self._lives.models]
        self.models.offer(list(titles), live and live.key)
        self.models.setVisible(len(titles) > 1)
        is_waiting = bool(live and live.is_summarising)
        if not is_waiting or (found is not self.page and isinstance(found, Page)):
            self._lateness.stop()
            self._fade(False)
        if is_waiting and not self._lateness.isActive():
            self._lateness.start()
        self.page = found if isinstance(found, Page) else None
        self._size_side()
        if live and self.page:
            self._show_page(live, self.page)
            return
        problem = (
            (live.failure or found or "Fitting…") if live else "Tick a model to see inside it."
        )
        self._drawn = None
        # A section that crashes its worker must not bar the way to the others.
        self.sections.setVisible(isinstance(found, Exception) and self.sections.count() > 0)
        self.sheet.display(None, (), partial(group_style, session.viewer.scatter, is_cluster=False))
        show_texts((self.failure, ""), (self.words, str(problem)))

    def _show_page(self, live: LiveModel, page: Page) -> None:
        scatter, is_cluster = self._session.viewer.scatter, page.is_clusterer
        names = names_in(live.picture, (live.picture_scatter or scatter).data)
        drawn = page, names, scatter.data.classes, scatter.data.styles, theme().colours, self.font()
        if drawn == self._drawn:
            return
        self._drawn = drawn
        name = partial(group_name, scatter, is_cluster=is_cluster, names=names)
        style = partial(group_style, scatter, is_cluster=is_cluster)
        parts = [named_part(p, is_cluster, name, lambda g: style(g).colour) for p in page.parts]
        chosen = self.title if self.title in page.titles else page.title
        self.sections.offer([(title, title) for title in page.titles], chosen)
        self.sections.show()
        words = "\n\n".join(part for part in parts if isinstance(part, str))
        show_texts((self.failure, page.failure), (self.words, words))
        figures = [part for part in parts if not isinstance(part, str)]
        self.sheet.display((live.key, page.title, self.font()), figures, style)
