"""The pinned parameters of all the models, with large sliders, for presentation mode."""

from PySide6.QtWidgets import QLabel, QWidget

from workbench.gui.panels.form import ParameterForm
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import label
from workbench.gui.widgets.layouts import discard, vbox
from workbench.registry.catalog import AlgorithmInfo


class PinnedParameters(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._column = session, vbox(on=self)
        self._titles: list[QLabel] = []
        self.forms: list[ParameterForm] = []

    def follow(self, is_presenting: bool) -> None:
        """The forms stay for as long as their models do, so that a slider survives its edits."""
        session, wanted = self._session, list[tuple[str, AlgorithmInfo]]()
        for entry in session.editor.document.models if is_presenting else ():
            info = session.plugins.catalog.algorithms.get(entry.spec.algorithm)
            if entry.pinned and info:
                wanted.append((entry.key, info))
        if wanted != [(form.key, form.info) for form in self.forms]:
            discard(*self._titles, *self.forms)
            self.forms = [ParameterForm(session, *each, pinned_only=True) for each in wanted]
            self._titles = [label(tone="heading", wrap=True) for _ in wanted]
            for title, form in zip(self._titles, self.forms, strict=True):
                self._column.addWidget(title)
                self._column.addWidget(form)
        # A title that gave the slider's value would change its height, and move the slider.
        for title, (key, info) in zip(self._titles, wanted, strict=True):
            is_named = any(each.name for each in session.editor.document.models if each.key == key)
            is_ambiguous = sum(other is info for _, other in wanted) > 1
            title.setText(session.titles[key] if is_named or is_ambiguous else info.name)
        self.setVisible(bool(wanted))
