"""A later version of a table, read so that its columns are what they were."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.data.column import Column, Role, plain_numbers
from workbench.data.dataset import Dataset
from workbench.data.progress import Progress
from workbench.data.reading.assembly import Assembly
from workbench.data.reading.files import File
from workbench.data.reading.layout import Layout, find_layout
from workbench.data.reading.options import ReadOptions, TableError, quoted
from workbench.data.reading.sources import open_file


def read_again(
    path: File, known: Mapping[str, Column], options: ReadOptions, progress: Progress
) -> tuple[Dataset, dict[str, str]]:
    """The table under its own titles, and the title of each known column that it has, by name.

    Args:
        known: The columns as they were, by the title that each had in the file. They lend their
            roles, spellings and missing codes. Other columns are ignored.
    """
    source = open_file(path, options, progress)
    layout = find_layout(source)
    models = _namesakes(layout.names, known)
    _check_match(path, layout, known, models)
    words = {title: m.levels or () for title, m in models.items() if not plain_numbers(m)}
    numeric = frozenset(index for index in layout.numeric if layout.names[index] not in words)
    layout = replace(layout, numeric=numeric, texts={**layout.texts, **words})
    texts = tuple(title for title in options.text_columns if title in layout.names)
    table = Assembly(source, layout, replace(options, text_columns=texts), progress)
    table.read()
    table.drop_blank_columns(list(models))
    table.find_measurements()
    table.as_text([title for title, builder in table.numbers().items() if builder.holds_text()])
    roles: dict[str, Role] = dict.fromkeys(table.columns, "ignored")
    roles |= {title: model.role for title, model in models.items()}
    _settle_types(table, models)
    return table.dataset(path.name, roles, []), {m.name: title for title, m in models.items()}


def _namesakes(titles: Sequence[str], known: Mapping[str, Column]) -> dict[str, Column]:
    """By its old title, or else by that in another case, or by the name that the user gave it."""
    found = {title: known[title] for title in titles if title in known}
    free = {title.casefold(): title for title in titles if title not in known}
    for old, column in known.items():
        if old not in found and (
            title := free.get(old.casefold(), free.get(column.name.casefold()))
        ):
            found[free.pop(title.casefold())] = column
    return found


def _check_match(
    path: File, layout: Layout, known: Mapping[str, Column], models: Mapping[str, Column]
) -> None:
    name, found = quoted(path.name), set(models.values())
    features = {column for column in known.values() if column.role == "feature"}
    if not found or (features and found.isdisjoint(features)):
        raise TableError(f"{name} has none of the dataset's features. Open it as a new dataset.")
    if not layout.header and not len(layout.names) == len(found) == len(known):
        raise TableError(
            f"{name} has no column names, and {len(layout.names)} columns in place of "
            f"{len(known)}, so they cannot be matched. Open it as a new dataset."
        )
    for title, column in known.items():
        if column.role == "class" and column not in found:
            raise TableError(
                f"{name} lacks the class column {quoted(title)}. To label its rows, apply a model "
                "to it."
            )


def _settle_types(table: Assembly, models: Mapping[str, Column]) -> None:
    """A stray word among a feature's numbers is refused, as it is in a first reading."""
    measured = {t: m for t, m in models.items() if m.role not in ("id", "group")}
    refusals = {
        t: refusal for t, builder in table.numbers().items() if (refusal := builder.refusal())
    }
    for title, refusal in refusals.items():
        if (model := measured.get(title)) and model.role == "feature" and model.is_number:
            raise refusal
    table.keep_text(title for title in table.columns if title in refusals or title not in measured)
    numbers = {title: found for title, m in measured.items() if (found := plain_numbers(m))}
    table.blank_codes(numbers, numbers)
