import pytest

from workbench.jobs.memo import Memo
from workbench.jobs.running import Runner


def test_owners_divide_the_work_and_take_over_from_one_that_ends():
    memo, keys = Memo(), ["a", "b"]
    assert [memo.claim(keys, owner, 0) for owner in (1, 2, 3)] == [("a", None), ("b", None), None]
    memo.store("b", b"done")
    assert memo.claim(keys, 3, 0) == ("b", b"done")
    memo.release(1)
    assert memo.claim(["a"], 3, 0) == ("a", None)


def test_the_result_that_was_used_longest_ago_makes_room():
    memo = Memo(most_bytes=4)
    memo.store("a", b"12")
    memo.store("b", b"34")
    memo.claim(["a"], 1, 0)
    memo.store("c", b"56")
    assert [memo.claim([key], 1, 0)[1] for key in "abc"] == [b"12", None, b"56"]


def test_a_call_that_raises_leaves_its_key_free():
    with pytest.raises(ZeroDivisionError):
        dict(Runner().shared({"raises": lambda: 1 / 0}))
    assert dict(Runner().shared({"raises": lambda: 2})) == {"raises": 2}
