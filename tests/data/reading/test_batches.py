"""Reading in batches through arro3 gives what reading row by row gives."""

import gzip
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.data.errors import InputError
from workbench.data.reading import ReadOptions, blocks, read_table, read_text
from workbench.data.reading.batches import line_starts, parse_batch
from workbench.data.reading.blocks import Splitter

ODD_CELLS = [
    *["", " ", "NA", "nan", "-", "inf", "-Infinity", "1e400", "1e101", "1e-400", "-0", "007", "+1"],
    *["1_000", " 1", "1 ", "  1", "\t1", "1.", ".5", "1e", "0x10", "１２", "12345678901234567"],
    *["1,5", "1.234", '"1,234"', "12%", "$5", "3 kg", "<0.5", "(2)", "−1", "-999", "Total", "# a"],
    *['""', '"a""b"', '"a, b"', '"a\nb"', '"a\r\nb"', '"a"b', '"a" ', ' "a"', '5"', '"', " 'NA"],
    *["\0", "1\0", "\ufeff1", "\ud800", "é", "RED", "\x0c", "\u2028", "\r", "\n", "a", "kind"],
]
ODD_LINES = ["", " ", "|||", '""| ||', "a|2020|kind|b", '"a"|2020|kind|b', "1|2", "1|2|x|3|", "# a"]
FOOTERS = [[], ["Total|1||2"], ["", "Simulated"], ["red|||"]]


def outcome(read):
    try:
        data = read()
    except InputError as error:
        return str(error), vars(error)
    columns = [(c.name, c.role, c.unit, c.levels, c.values.tobytes()) for c in data.columns]
    return columns, data.notes, data.rereadings, data.class_candidates


def both_ways(read):
    """What `read` gives with batches and without, and how many rows came in batches."""
    batch, taken = Splitter.batch, []

    def counting(*arguments):
        if found := batch(*arguments):
            taken.extend(found[0])
        return found

    with patch.object(Splitter, "batch", counting):
        quick = outcome(read)
    with patch.object(Splitter, "batch", return_value=None):
        return quick, outcome(read), len(set(taken))


def small_batches():
    return patch.multiple(blocks, _BLOCK_LINES=25, _BATCH_BLOCKS=3)


@st.composite
def tables(draw):
    separator, mark = draw(st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]))
    quote, pad = draw(st.sampled_from([("", ""), ('"', ""), ("", " ")]))
    kinds = [f"{quote}{kind}{quote}" for kind in ("red", "light blue", "green")]
    rows = [
        [f"{row * 7 % 23 / 4}".replace(".", mark), str(row % 11), kinds[row % 3], f"{row % 5}e-2"]
        for row in range(130)
    ]
    places = st.sampled_from(range(20, 130))
    odd = st.sampled_from(ODD_CELLS) | st.text('019.,e-+" \nx', max_size=4)
    for row, column, cell in draw(st.lists(st.tuples(places, st.integers(0, 3), odd), max_size=4)):
        rows[row][column] = cell
    lines = ["a|2020|kind|b", *map("|".join, rows), *draw(st.sampled_from(FOOTERS))]
    for row, line in draw(st.lists(st.tuples(places, st.sampled_from(ODD_LINES)), max_size=1)):
        lines.insert(row, line)
    end = draw(st.sampled_from(["\n", "\r\n"]))
    text = end.join(lines).replace("|", separator + pad)
    return text + draw(st.sampled_from(["", end]))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(tables(), st.sampled_from([ReadOptions(), ReadOptions(missing=("3", "a"), decimal=".")]))
def test_any_table_reads_the_same_both_ways(text, options):
    with small_batches(), patch("workbench.data.reading.sources._PIECE_CHARACTERS", 100):
        quick, slow, _ = both_ways(lambda: read_text(text, options=options))
    assert quick == slow


def test_numbers_are_those_of_float_to_the_bit():
    random = np.random.default_rng(0)
    cells = list(map(repr, np.frombuffer(random.bytes(16_000)).tolist()))
    for letters, size in (("0123456789" * 3 + ".e-", 30), ("019.eEdD+-", 5)):
        cells += map("".join, random.choice(list(letters), (3000, size)).tolist())
    cells = [*cells, "9007199254740993", "2.2250738585072011e-308", "-0", "1_0", "１", "1 "]
    data = "".join(f"{cell},x\n" for cell in cells).encode()
    values = parse_batch(data, line_starts(data), ",", 2, ".").numbers(0)
    taken = np.flatnonzero(np.isfinite(values))
    assert values[taken].tobytes() == np.array([float(cells[row]) for row in taken]).tobytes()
    assert values[-6] == 2**53


@pytest.mark.parametrize(
    ("start", "row", "encoding"),
    [
        ("a,b,kind\n", '{},NA,"Lee, ""Al"""\n{},2.5,\n', "utf-8"),
        ("A title\r\n\r\na;b;kind\r\n", "{};1,5;é\r\n{};;b\r\n", "utf-8-sig"),
        ("a\tb\tkind\n", "{}\t1.5\tNew York\n{}\t2\tOslo\n", "utf-16"),
        ("", "{}, 1.5, one\n{}, ?, two\n", "gzip"),
    ],
)
def test_ordinary_files_are_read_in_batches(tmp_path, start, row, encoding):
    text = start + "".join(row.format(number % 7, number % 5) for number in range(800))
    path = tmp_path / "simulated.csv"
    path.write_bytes(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    quick, slow, taken = both_ways(lambda: read_table(path))
    assert quick == slow
    assert taken == 1500


def test_a_bad_cell_in_a_batch_is_named_with_its_line():
    lines = ["a,b", *(f"{row}.5,{row % 9}.5" for row in range(1600))]
    lines[1200] = "1.5,oops"
    quick, _, taken = both_ways(lambda: read_text("\n".join(lines)))
    assert (quick[0], taken) == ("Line 1201, “b”: “oops” is not a number.", 1500)


def test_reading_ahead_does_not_hide_an_earlier_fault(tmp_path):
    path = tmp_path / "simulated.csv"
    path.write_bytes(b"a,b\n" + b"1,2\n" * 3000 + b"1,2,3\n" + b"1,2\n" * 50_000 + b"\xff,2\n")
    with pytest.raises(InputError, match="Line 3002 has 3 fields"):
        read_table(path, ReadOptions(encoding="utf-8"))


def test_progress_comes_between_batches_and_can_stop_the_read(tmp_path):
    path, shares = tmp_path / "simulated.csv", []
    path.write_text("a,b\n" + "1.5,2.5\n" * 20_000)

    def progress(share):
        shares.append(share)
        if share > 0.5:
            raise KeyboardInterrupt

    with small_batches(), pytest.raises(KeyboardInterrupt):
        read_table(path, progress=progress)
    assert shares == sorted(shares)
    assert shares[-1] < 0.75
