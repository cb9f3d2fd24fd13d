from dataclasses import replace

from workbench.data.simulation.generators import generate
from workbench.models.resampling import Resampling
from workbench.project.document import Document


def test_a_test_set_is_used_neither_on_itself_nor_on_other_columns():
    document = Document.new(generate("moons")).add_dataset(generate("fish"))
    document = document.add_dataset(generate("moons", seed=1))
    document = replace(document, protocol=Resampling("test", test_key=document.active))
    kinds = [replace(document, active=data.key).active_protocol.kind for data in document.datasets]
    assert kinds == ["test", "folds", "folds"]
