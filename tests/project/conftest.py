from dataclasses import replace

import pytest


@pytest.fixture(scope="session")
def contents():
    """Everything that a document holds, in a form that compares by value."""

    def scene(snapshot):
        return snapshot and (of(snapshot.document), snapshot.view)

    def steps(lesson):
        each = (replace(s, scene=scene(s.scene), draft=scene(s.draft)) for s in lesson.steps)
        return replace(lesson, steps=tuple(each))

    def of(document):
        datasets = [
            (
                (
                    data.key,
                    data.name,
                    data.origin,
                    data.styles,
                    data.notes,
                    data.credit,
                    data.truth,
                ),
                [(c.name, c.role, c.levels, c.values.tobytes()) for c in data.columns],
            )
            for data in document.datasets
        ]
        rest = document.models, document.axes, document.protocol, document.rule
        return datasets, document.active, *rest, document.lesson and steps(document.lesson)

    return of
