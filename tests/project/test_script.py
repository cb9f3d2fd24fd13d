from dataclasses import replace

import numpy as np
import pytest

from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.entering import set_cells
from workbench.data.reading.options import ReadOptions
from workbench.data.reading.tables import read_table
from workbench.data.simulation.generators import generate
from workbench.data.writing import save_csv
from workbench.evaluation.comparison import compare
from workbench.jobs.scheduler import Scheduler
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.pictures.views import Axes
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.script import Files, NeedsSaving, python_script
from workbench.project.storage import save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec

SPECS = [ModelSpec.parse(spec) for spec in ("lda", "knn:k=4", "kmeans:k=3")]
AWKWARD = "z'\"\\\nraise SystemExit  # {x}"


def document_of(data, **changes):
    return replace(Document.new(data), models=tuple(map(ModelEntry, SPECS)), **changes)


def checked_script(document, files):
    """Runs it, and holds its numbers against those of the document."""
    catalog = catalog_for(SPECS)
    script, made = python_script(document, catalog, files), {}
    exec(script, made)
    data, specs = document.training_data, list(map(document.active_axes.training_spec, SPECS))
    test = document.find_dataset(document.protocol.test_key)
    requests = [FitRequest(s, data, catalog, document.protocol, test, document.rule) for s in specs]
    expected = compare(requests[:2], Scheduler())
    assert made["comparison"].classes == expected.classes
    for got, wanted in zip(made["comparison"].models, expected.models, strict=True):
        assert wanted.failure is None
        assert (got.error, got.train_error) == (wanted.error, wanted.train_error)
        assert np.array_equal(got.confusion, wanted.confusion)
    assert np.array_equal(made["model"].labels, fit(requests[2]).labels)
    return script


@pytest.fixture
def table(tmp_path):
    """A file with a text feature and a missing-value code, and the dataset read from it."""
    data, path = generate("vowels", size=90, noise=150), tmp_path / "it's here.csv"
    extra = Column.of_texts("voice", ["low", "high", "mid"] * 30)
    save_csv([extra, Column.of_numbers("F0", [-999, *np.sin(np.arange(89))]), *data.columns], path)
    options = ReadOptions(missing=("-999",))
    data = read_table(path, options)
    return data, Files({data.key: (path, options)})


@pytest.mark.parametrize(
    "protocol", [Resampling(folds=4, repeats=2, seed=3), Resampling("loo"), Resampling("holdout")]
)
def test_a_drawing_is_written_out_with_its_class_order_and_costs(protocol):
    data = edits.rename_class(generate("vowels", size=60, noise=150), 0, AWKWARD)
    data = set_cells(set_cells(data, np.array([0]), {"F1": [""]}), np.array([1]), {"class": [""]})
    data = replace(edits.rename_column(data, "F2", AWKWARD), name=AWKWARD)
    rule = DecisionRule((Cost(AWKWARD, "o", 4),), 0.55)
    assert "from_arrays" in checked_script(
        document_of(data, protocol=protocol, rule=rule), Files({})
    )


def test_a_file_is_loaded_with_the_roles_and_axes_of_the_window(table):
    data, files = table
    assert "features=" not in checked_script(document_of(data), files)
    grouped = document_of(edits.set_role(data, "voice", "group"))
    assert "group='voice'" in checked_script(grouped, files)
    two = document_of(data).with_axes(Axes(x="F2", y="F0", only=True))
    assert "features=['F2', 'F0']" in checked_script(two, files)
    projected = document_of(data).with_axes(Axes("principal", only=True))
    assert "project=principal" in checked_script(projected, files)


def test_edited_rows_come_from_the_project_once_it_holds_them(table, tmp_path):
    data, files = table
    files = replace(files, project=tmp_path / "work.pwb")
    save_project(files.project, document_of(data), ViewState(), builtin_catalog())
    document = document_of(set_cells(data, np.array([3]), {"F1": ["1"]}))
    with pytest.raises(NeedsSaving):
        checked_script(document, files)
    save_project(files.project, document, ViewState(), builtin_catalog())
    assert "work.pwb" in checked_script(document, files)


def test_a_file_that_has_changed_is_not_relied_on(table):
    data, files = table
    path, _ = files.tables[data.key]
    save_csv(set_cells(data, np.array([3]), {"F1": ["1"]}).columns, path)
    assert "from_arrays" in checked_script(document_of(edits.set_role(data, "voice", "id")), files)


def test_a_separate_test_set():
    data, test = generate("fish", size=50), generate("fish", size=40, seed=1)
    document = document_of(
        data, datasets=(data, test), protocol=Resampling("test", test_key=test.key)
    )
    assert "test=test" in checked_script(document, Files({}))


def test_arrays_keep_the_order_of_their_classes():
    data = Dataset.from_arrays([1, 2, 3], [5, None, 7], classes=[7, 6, 5])
    assert (data.classes, data.codes.tolist()) == (("7", "6", "5"), [2, -1, 0])
    with pytest.raises(ValueError, match="every label"):
        Dataset.from_arrays([1, 2], ["a", "b"], classes=["a"])
