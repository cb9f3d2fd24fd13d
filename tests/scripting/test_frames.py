"""DataFrames in and out. The reference is the same table as a CSV file."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from workbench import Dataset, InputError
from workbench.api import Row, Table

NUMBERS = ["charge", "tenure"]


def as_polars(frame):
    cells = frame.astype(object).where(frame.notna(), None)
    types = {"tenure": pl.Float32, "plan": pl.Categorical}
    columns = (pl.Series(name, cells[name].tolist(), types.get(name)) for name in frame)
    return pl.DataFrame(list(columns))


def described(data):
    return [(column.role, column.digest) for column in data.columns], data.notes


@pytest.mark.parametrize("convert", [lambda f: f, as_polars, lambda f: as_polars(f).lazy()])
def test_a_frame_is_read_as_its_csv_is(customers, tmp_path, convert):
    customers.to_csv(path := tmp_path / "t.csv", index=False)
    data = workbench.load(convert(customers))
    assert described(data) == described(workbench.load(path))
    roles = {column.name: column.role for column in data.columns if column.role != "feature"}
    assert roles == {"customer_id": "id", "joined": "id", "status": "leak", "churn": "class"}


def test_x_and_y_get_the_same_guards(customers):
    data = Dataset.from_arrays(customers.drop(columns="churn"), customers.churn)
    assert data.fingerprint == workbench.load(customers).fingerprint
    labels = pd.array(["NA", "None", "none", None] * 20, "string")
    kept = Dataset.from_arrays(customers, pd.Series(labels), features=["customer_id"])
    assert kept.class_counts.tolist() == [20] * 3 and kept.features[0].name == "customer_id"
    with pytest.warns(UserWarning, match="paired by position"):
        Dataset.from_arrays(customers[NUMBERS], customers.churn.sort_index())


def test_odd_labels_and_numbered_categories(customers):
    frame = customers[["charge", "tenure", "visits", "churn"]].astype({"visits": "category"})
    data = workbench.load(frame.set_axis(["a", "a", ("b", "c"), 7], axis=1), target=7)
    assert [column.name for column in data.columns] == ["a", "a 2", "b c", "7"]
    assert data.target.name == "7" and data.column("b c").levels == tuple("12345678")


def test_a_named_index_can_group_but_is_no_feature(customers):
    frame = customers[[*NUMBERS, "churn"]].assign(patient=np.arange(80) // 4)
    data = workbench.load(frame.set_index(["patient", "tenure"]))
    assert data.group.name == "patient" and [c.name for c in data.features] == ["charge"]
    assert list(data.to_frame()) == ["charge", "churn"]
    assert "charge" in workbench.load(frame.rename_axis("charge")).to_frame()


def test_columns_are_matched_by_name(customers):
    model = workbench.fit("lda", customers[[*NUMBERS, "churn"]])
    X = customers[NUMBERS].to_numpy()
    expected = LinearDiscriminantAnalysis().fit(X, customers.churn).predict(X)
    swapped = customers[customers.columns[::-1]]
    for rows in (swapped, as_polars(swapped), pd.DataFrame(X), X):
        assert isinstance(answers := model.predict(rows), np.ndarray)
        assert (answers == expected).all()
    assert [model.predict(swapped.iloc[row])[0] for row in range(9)] == expected[:9].tolist()
    assert model.predict_proba(swapped.head(0)).shape == (0, 2)
    assert workbench.explain(model, swapped, 3) == workbench.explain(model, swapped[NUMBERS], 3)
    flags = workbench.unusual(model, swapped.head(2).assign(charge=[1e6, 50]))
    assert flags[0].startswith("charge") and flags[1] is None
    for ask in (model.predict, lambda rows: workbench.explain(model, rows)):
        with pytest.raises(InputError, match="lacks the feature column “tenure”"):
            ask(customers.rename(columns={"tenure": "years"}))
    with pytest.raises(InputError, match="Row 2, “charge”: “inf”"):
        model.predict(swapped.head(2).assign(charge=[1, np.inf]))


def test_a_model_of_arrays_takes_a_frame_by_position(customers):
    X = customers[["charge", "paperless"]]
    model = workbench.fit("lda", Dataset.from_arrays(X.to_numpy(float), customers.churn))
    with pytest.warns(UserWarning, match="by position"):
        assert (model.predict_proba(X) == model.predict_proba(X.to_numpy(float))).all()
    named = workbench.fit("lda", Dataset.from_arrays(X, customers.churn))
    assert named.predict_proba(X.to_numpy(float)) == pytest.approx(named.predict_proba(X))


def test_new_rows_are_read_with_the_options_of_the_old(customers):
    data = workbench.load(customers, features=NUMBERS, missing_in={"charge": [0]})
    model, row = workbench.fit("lda", data), customers.head(1)
    gaps = [model.predict_proba(row.assign(charge=each)) for each in (0, np.nan)]
    assert (gaps[0] == gaps[1]).all()


def test_a_test_frame_is_matched_by_name(customers):
    train, test = customers[:50], customers[50:][customers.columns[::-1]]
    result = workbench.compare("lda", train, target="churn", test=test)
    with pytest.warns(UserWarning, match="leave out “customer_id”"):
        wrong = workbench.fit("lda", train).predict(test) != test.churn
    assert result.models[0].wrong == wrong.sum() > 0
    with pytest.raises(InputError, match="lacks the class column “churn”"):
        workbench.importance("lda", train, test=test.drop(columns="churn"))


def test_predictions_and_datasets_come_out_with_the_callers_index(customers):
    data = workbench.load(customers)
    model, new = workbench.fit("lda", data), customers[::-3]
    found = workbench.predict(model, new)
    assert list(found) == ["predicted", "P(0)", "P(1)", "unusual"]
    assert found.index.equals(new.index) and (found.predicted == model.predict(new)).all()
    assert (found["P(1)"] == model.predict_proba(new)[:, 1]).all()
    assert workbench.predict(model, as_polars(new))["P(1)"].to_list() == found["P(1)"].tolist()
    assert data.to_frame()[["charge", "churn"]].equals(customers[["charge", "churn"]])
    assert data.to_frame("polars")["visits"].null_count() == customers.visits.isna().sum()


def test_rows_are_named_by_the_callers_index(customers):
    chosen = customers.charge > 60
    expected = workbench.contrast(customers, chosen.to_numpy())
    assert expected.to_frame().column[0] == "charge"
    for rows in (chosen.sort_index(), customers.index[chosen]):
        assert workbench.contrast(customers, rows) == expected
    frame = customers[[*NUMBERS, "churn"]].copy()
    frame.loc[odd := frame.charge.idxmax(), "churn"] = 0
    assert workbench.errors(workbench.compare("lda", frame, folds=2)).to_frame().index[0] == odd
    found = workbench.cluster("kmeans:k=2", frame)
    assert found.to_frame(labels=True).cluster.equals(pd.Series(found.labels, frame.index))


def test_every_result_is_a_table_with_its_text_escaped(customers):
    frame = as_polars(customers[[*NUMBERS, "status"]]).rename({"charge": "<i>"})
    data = workbench.load(frame.with_columns(pl.col("status") + "<i>"))
    result = workbench.compare(["lda", "qda"], data, folds=2)
    assert result.to_frame()["Test error"].to_list() == [each.error for each in result.models]
    results = [
        data,
        result,
        workbench.errors(result),
        workbench.importance("lda", data, folds=2),
        workbench.explain(workbench.fit("lda", data), frame),
        workbench.cluster("kmeans:k=2", data),
        workbench.contrast(data, data.codes == 0),
    ]
    for each in results:
        html = each._repr_html_()
        assert "<table>" in html and "&lt;i&gt;" in html and "<i>" not in html
        assert isinstance(each.to_frame(), pl.DataFrame)
    long = Table(["<i>", "<i>"], [Row([n, None]) for n in range(100)])
    assert long._repr_html_().count("<tr>") == 61 and "60 of 100" in long._repr_html_()
    assert long.to_frame().shape == (100, 2)
