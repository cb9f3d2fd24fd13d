import csv
import io

from workbench.api.tables import Heading, Interval, Row, Table
from workbench.data.writing import write_csv
from workbench.reports.csv import as_columns
from workbench.reports.tables import count_table

SCORES = Table(
    ["Model", Heading("Error", format="{:.1%}"), Heading("Range", format="{:.0%}"), "Rows"],
    [
        Row(['a,"b"', 1 / 3, Interval(0.25, 0.5, 1 / 3), 12345]),
        Row(["=other", None, None, 7], failure="It broke."),
    ],
)


def read_back(*tables):
    write_csv(as_columns(*tables), text := io.StringIO())
    return list(csv.reader(io.StringIO(text.getvalue())))


def test_text_has_words_to_the_left_and_rounded_numbers_to_the_right():
    assert str(SCORES).splitlines() == [
        "Model   Error      Range    Rows",
        'a,"b"   33.3%  25% – 50%  12,345',
        "=other      –          –       7",
    ]
    assert (str(Table()), str(Table(["A", ""]))) == ("", "A")


def test_csv_has_every_digit_both_ends_of_an_interval_and_no_formula():
    assert read_back(SCORES) == [
        ["Model", "Error", "Range from", "Range to", "Rows", "Failure"],
        ['a,"b"', repr(1 / 3), "0.25", "0.5", "12345", ""],
        ["'=other", "", "", "", "7", "It broke."],
    ]


def test_tables_in_one_file_share_the_columns_of_the_same_name():
    first, second = Table(["A", "B", "B"], [Row([1, 2, 3])]), Table(["C", "A"], [Row([4, 5])])
    assert read_back(first, second) == [
        ["A", "B", "B", "C"],
        ["1", "2", "3", ""],
        ["5", "", "", "4"],
    ]


def test_a_class_may_be_called_failure():
    classes = ["Failure", "Success"]
    assert read_back(count_table("", classes, classes, [[1, 2], [3, 4]])) == [
        ["True class", *classes],
        ["Failure", "1", "2"],
        ["Success", "3", "4"],
    ]
