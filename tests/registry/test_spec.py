import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.errors import InputError
from workbench.registry.spec import ModelSpec


def test_a_spec_is_an_id_and_named_values():
    assert ModelSpec.parse("svm:kernel=rbf, C=10") == ModelSpec("svm", {"kernel": "rbf", "C": "10"})
    assert ModelSpec.parse("lda") == ModelSpec("lda")


def test_json_values_may_hold_commas():
    spec = ModelSpec.parse('ensemble:members=["lda","knn:k=3,metric=manhattan"],weights=equal')
    assert spec.params == {"members": ["lda", "knn:k=3,metric=manhattan"], "weights": "equal"}


@pytest.mark.parametrize("text", ["knn:k", "knn:k=1,k=2", "knn:k=[1", "knn:=3"])
def test_a_malformed_spec_is_quoted_in_the_refusal(text):
    with pytest.raises(InputError, match="knn:"):
        ModelSpec.parse(text)


@given(
    st.dictionaries(
        st.from_regex(r"[a-z_]{1,8}", fullmatch=True),
        st.text() | st.lists(st.text()) | st.dictionaries(st.text(), st.integers()),
    )
)
def test_any_text_survives_writing_and_parsing(params):
    spec = ModelSpec("knn", params)
    assert ModelSpec.parse(str(spec)) == spec


def test_no_value_and_the_word_null_both_survive():
    spec = ModelSpec("mine", {"width": None, "name": "null"})
    assert ModelSpec.parse(str(spec)) == spec
