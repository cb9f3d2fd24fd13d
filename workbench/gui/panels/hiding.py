"""The commands that hide a model until it is revealed."""

from workbench.gui.state.session import Session
from workbench.gui.widgets.shell import Shell
from workbench.project.hiding import next_hidden, set_hidden


def register(session: Session, shell: Shell) -> None:
    editor, viewer = session.editor, session.viewer

    def toggle() -> None:
        if entry := viewer.current_model:
            set_hidden(editor, [entry.key], not entry.hidden)

    def reveal_next() -> None:
        set_hidden(editor, next_hidden(editor, viewer.state.enlarged), False)

    def follow() -> None:
        entry = viewer.current_model
        hide.setEnabled(bool(entry))
        hide.setChecked(bool(entry and entry.hidden))
        reveal.setEnabled(bool(next_hidden(editor, None)))

    hide = shell.action("Models/use Canvas/panes", "&Hide until revealed", toggle, "Shift+U")
    hide.setCheckable(True)
    reveal = shell.action("Models/use", "Re&veal the next", reveal_next, "U")
    for signal in (editor.changed, viewer.model_chosen):
        signal.connect(follow)
    follow()
