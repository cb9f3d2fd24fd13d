from dataclasses import replace

import numpy as np
import pytest

import workbench
from workbench.api.folds import deal_folds
from workbench.data.dataset import Dataset
from workbench.data.leaks.answers import give_aways
from workbench.data.leaks.copies import count_copies
from workbench.data.notices import cautions, notices
from workbench.models.resampling import Resampling, held_out_rows, split_groups

ROWS = 300
RANDOM = np.random.default_rng(0)
RARE = (np.arange(ROWS) % 5 == 0).astype(int)
NOISE = {
    "measured": RANDOM.normal(size=(ROWS, 3)),
    "rounded": RANDOM.normal(50, 12, (ROWS, 2)).round(),
    "answers": RANDOM.integers(2, size=(ROWS, 12)),
    "ratings": RANDOM.integers(5, size=(ROWS, 5)),
}
OVERSAMPLED = np.append(np.arange(ROWS), RANDOM.choice(np.flatnonzero(RARE), 180))


def oversampled(kind="measured", **options):
    return Dataset.from_arrays(NOISE[kind][OVERSAMPLED], RARE[OVERSAMPLED], **options)


@pytest.mark.parametrize("kind", NOISE)
def test_copies_stay_on_one_side_and_chance_twins_do_not(kind):
    assert split_groups(Dataset.from_arrays(NOISE[kind], RARE)) is None
    data = oversampled(kind)
    folds = deal_folds(data.codes, 10, 0, split_groups(data))
    for side in (folds, held_out_rows(data, Resampling("holdout"))):
        assert side.any() and (side == side[OVERSAMPLED]).all()


def test_honest_tables_with_many_equal_rows_have_no_copies():
    random = np.random.default_rng(1)
    few = random.integers(2, size=(ROWS, 3))
    votes = RARE[:, None] ^ (random.random((ROWS, 16)) < 0.08)
    idle = np.where(RARE[:, None], 0, NOISE["measured"])
    for X, y in ((few, few.sum(axis=1) % 2), (votes, RARE), (idle, RARE)):
        assert len(np.unique(X, axis=0)) < 0.85 * ROWS
        assert not count_copies(Dataset.from_arrays(X, y))
    assert not count_copies(oversampled(origin="drawn"))


def test_copied_noise_scores_as_noise_until_that_is_undone():
    data = oversampled()
    (notice,) = notices(data)
    honest, flattered = (
        workbench.compare("knn:k=1", each, folds=5).models[0].error
        for each in (data, notice.remedy.edit(data))
    )
    assert honest > 0.4 and flattered < 0.2 and "180 rows" in notice.sentence


def test_tuning_is_not_lured_by_copies():
    data = oversampled()
    assert workbench.fit("knn:k=auto", replace(data, split_copies=True)).chosen["k"] == 1
    assert workbench.fit("knn:k=auto", data).chosen["k"] > 1


def test_copies_in_a_test_set_are_counted():
    X = NOISE["measured"]
    data, test = Dataset.from_arrays(X[:200], RARE[:200]), Dataset.from_arrays(X[170:], RARE[170:])
    assert "30 test rows are copies" in workbench.compare("lda", data, test=test).cautions[0]


def test_a_feature_that_gives_the_answer_away_is_named_beside_the_verdict():
    X = NOISE["measured"]
    data = Dataset.from_arrays(X, X[:, 1] > 0.3)
    assert "“x2” alone" in workbench.compare("lda", data, folds=2).cautions[0]
    assert not give_aways(cautions(data)[0].remedy.edit(data))
    assert not give_aways(replace(data, origin="drawn"))
    assert not give_aways(Dataset.from_arrays(X + 20 * RARE[:, None], RARE)), "just far apart"
    wide = np.random.default_rng(1).normal(size=(20, 5_000))
    assert not give_aways(Dataset.from_arrays(wide, np.arange(20) % 2))


def table_of(tmp_path, **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    (path := tmp_path / "t.csv").write_text("".join(",".join(map(str, r)) + "\n" for r in rows))
    return workbench.load(path)


@pytest.mark.parametrize("kind", ["export", "stem", "ticket", "shuffled ticket"])
def test_noise_with_a_disguised_leak_scores_as_noise(tmp_path, kind):
    random, subject = np.random.default_rng(0), np.arange(240) // 3
    X, label = random.normal(size=(80, 4))[subject], (subject >= 40).astype(int)
    X += 0 if kind == "export" else random.normal(0, 0.01 if kind == "stem" else 9, X.shape)
    extra = {
        "export": np.arange(240) % 3,
        "stem": [f"rec_S{each}_{row % 3}" for row, each in enumerate(subject)],
    }.get(kind, 1000 + 7 * np.arange(240))
    columns = dict(zip("abcd", X.T, strict=True)) | {"extra": np.array(extra), "label": label}
    order = random.permutation(240) if kind.startswith("shuffled") else slice(None)
    data = table_of(tmp_path, **{name: cells[order] for name, cells in columns.items()})
    assert min(m.error for m in workbench.compare(["knn:k=1", "bayes"], data).models) > 0.3


def test_speakers_who_each_say_every_vowel_are_kept_apart(tmp_path):
    rows = np.arange(120)
    noise = np.random.default_rng(0).normal(size=120)
    assert table_of(tmp_path, v1=rows // 8, v2=noise, label=rows % 4).group.name == "v1"
    assert not table_of(tmp_path, v1=rows // 8, v2=noise, label=(noise > 0) * 1).group


def test_rows_that_share_only_their_measurements_are_no_copies():
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=(80, 4)).repeat(3, axis=0), random.integers(9, size=(240, 2))]
    y = np.arange(240) // 120
    assert count_copies(Dataset.from_arrays(X[:, :5], y)) == 160
    assert count_copies(Dataset.from_arrays(X, y)) < 10
