import pytest

from workbench.data.errors import InputError
from workbench.data.samples import SAMPLES, load_sample

PUBLISHED = {
    "iris": (150, 4, "setosa", 50),
    "wine": (178, 13, "cultivar 2", 71),
    "breast-cancer": (569, 30, "malignant", 212),
    "digits": (1797, 64, "0", 178),
    "penguins": (344, 7, "Chinstrap", 68),
}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.id)
def test_a_sample_has_its_published_size_and_its_credit(sample):
    rows, features, name, count = PUBLISHED[sample.id]
    data = load_sample(sample.id)
    assert (len(data), len(data.features)) == (rows, features)
    assert data.class_counts[data.classes.index(name)] == count
    assert data.credit == sample.credit != ""


def test_an_unknown_sample_is_refused_with_the_choices():
    with pytest.raises(InputError, match="iris"):
        load_sample("roses")
