"""`pattern-workbench inspect`."""

from dataclasses import replace
from typing import Any

from workbench.cli.options import AsJson, NoPlugins, OutputFile, TableFile, with_option_groups
from workbench.cli.output import give_csv, give_json, say, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.data.column import Column
from workbench.data.describing.summary import summarise
from workbench.data.edits import choose_class
from workbench.data.notices import cautions, class_question, counted, notices
from workbench.data.reading.files import STANDARD
from workbench.reports.tables import class_table, column_table, headline

_END_COLUMNS = 250


@with_option_groups
def inspect(
    file: TableFile,
    reading: Reading,
    as_json: AsJson = False,
    output: OutputFile = None,
    no_plugins: NoPlugins = False,
) -> None:
    """Show how a table is read: its columns, roles and classes."""
    data = reading.open(file)[0].training_data
    candidates, question = data.class_candidates, class_question(data)
    if candidates:
        data = choose_class(data, candidates[0])
    sentences = [question] if question else []
    sentences += [notice.text for notice in (*notices(data), *cautions(data))]
    if as_json:
        summary = {
            "rows": len(data),
            "target": data.target and data.target.name,
            "target_candidates": candidates or ([data.target.name] if data.target else []),
            "group": data.group and data.group.name,
            "classes": dict(zip(data.classes, data.class_counts.tolist(), strict=True)),
            "features": [_describe(column) for column in data.features],
            "roles": {column.name: column.role for column in data.columns},
            "notices": sentences,
        }
        give_json(summary, output)
        return
    if output:
        give_csv(data.columns, output)
    if output == STANDARD:
        show_notices(sentences, stderr=True)
        return
    say(headline(data), "bold")
    say()
    shown = data.columns
    if (left_out := len(shown) - 2 * _END_COLUMNS) > 0:
        shown = shown[:_END_COLUMNS] + shown[-_END_COLUMNS:]
        sentences.append(f"{counted(left_out, 'column')} in the middle: listed only by --json.")
    show_table(column_table(replace(data, columns=shown)))
    if data.classes:
        show_table(class_table(data))
    show_notices(sentences)


def _describe(column: Column) -> dict[str, Any]:
    return {"name": column.name, **vars(summarise(column)), "levels": column.levels}
