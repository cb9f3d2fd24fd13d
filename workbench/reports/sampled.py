"""A large table's ranking, while some of its figures are only a sample's."""

from dataclasses import replace

from workbench.api.tables import Heading, Row, Table
from workbench.data.notices import counted
from workbench.evaluation.measures import PERCENT
from workbench.evaluation.results import Results

_MOST_NAMED = 3
_ERRORS = Heading("", "Compare it only within this column.", PERCENT)


def other_errors(results: Results) -> Table | None:
    """A column to go beside the ranking: the test errors on the rows that it is not of.

    Beside the whole table's, it is needed only if some model has no figure but the sample's.
    """
    if not (first := results.first):
        return None
    if results.ranked is first:
        other, name = results, "Test error, all rows"
    elif _sample_only(results):
        other, name = first, "Test error, sample"
    else:
        return None
    rows = [Row([score.name, score.error]) for score in other.scores.values()]
    return Table(["Model", replace(_ERRORS, name=name)], rows)


def sample_notices(results: Results) -> list[str]:
    """Which figures are a sample's, and why the whole table's are not there in their place."""
    if not results.first or not (sample := results.first.sample):
        return []
    if results.ranked is results:
        # In the table, a model's failure takes the place of all its cells.
        left = (results.first.scores[key] for key in _sample_only(results))
        return [
            f"{each.name} is not in this ranking. On {sample.words}, "
            f"its test error is {_ERRORS.text(each.error)}."
            for each in left
        ]
    found = [f"This is a first ranking, from {sample.words}."]
    if results.first.pending:
        return found
    if waiting := [key for key in results.unfinished if key in results.pending]:
        found.append(f"Still being scored on all rows: {_named(results, waiting)}.")
    elif results.unfinished:
        found.append(f"Cancelled on all rows: {_named(results, results.unfinished)}.")
    if 0 < len(results.unfinished) <= _MOST_NAMED and any(
        s.pooled for s in results.scores.values()
    ):
        them = "them" if results.unfinished[1:] else "it"
        found.append(f"Remove {them} to rank the others on all rows.")
    failed = [key for key in _sample_only(results) if key not in results.unfinished]
    failures = [f"{results.names[key]}: {results.scores[key].failure}" for key in failed]
    return [" ".join(found), *failures]


def _sample_only(results: Results) -> list[str]:
    sampled = results.first.scores if results.first else {}
    lacking = (key for key, score in results.scores.items() if not score.pooled)
    return [key for key in lacking if key in sampled and sampled[key].pooled]


def _named(results: Results, keys: list[str]) -> str:
    if len(keys) > _MOST_NAMED:
        return counted(len(keys), "model")
    return ", ".join(results.names[key] for key in keys)
