import pytest


@pytest.fixture(scope="session")
def contents():
    """Everything that a document holds, in a form that compares by value."""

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
        rest = document.models, document.axes, document.protocol, document.rule, document.lesson
        return datasets, document.active, *rest

    return of
