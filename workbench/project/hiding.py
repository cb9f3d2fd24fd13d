"""Keeping a model's answers back, and revealing them."""

from dataclasses import replace

from workbench.project.editor import Editor


def set_hidden(editor: Editor, keys: list[str], is_hidden: bool) -> None:
    """In a lesson it is only a way of looking at the step, and leaves nothing to save."""
    document = editor.document
    models = (replace(e, hidden=is_hidden) if e.key in keys else e for e in document.models)
    document = replace(document, models=tuple(models))
    if document.lesson:
        editor.turn(document)
    else:
        editor.edit("hiding" if is_hidden else "revealing", document)


def next_hidden(editor: Editor, enlarged: str | None) -> list[str]:
    """The key of the enlarged pane, if that is hidden, or else of the first that is."""
    hidden = [entry for entry in editor.document.models if entry.hidden]
    hidden.sort(key=lambda entry: (entry.key != enlarged, not entry.shown))
    return [entry.key for entry in hidden[:1]]
