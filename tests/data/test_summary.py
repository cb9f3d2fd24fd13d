from workbench.data.column import Column
from workbench.data.describing.summary import Summary, summarise


def test_summaries_leave_out_missing_cells():
    assert summarise(Column.of_numbers("a", [1, 3, 5, None])) == Summary("number", 1, 3, 3, 2, 1, 5)
    assert summarise(Column.of_numbers("a", [None])) == Summary("number", 1, 0)
    assert summarise(Column.of_texts("a", ["u", None, "u"])) == Summary("category", 1, 1)
