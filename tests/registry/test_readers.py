import json
import sys
from dataclasses import replace

import numpy as np
import pytest

import workbench
from tests.registry.hooks_page import EXAMPLES, declared, described
from tests.registry.kit import place, write_files
from workbench.api import CannotFit, Contents, Reader
from workbench.cli import main
from workbench.data.errors import InputError
from workbench.data.reading.tables import read_table
from workbench.jobs.errors import Cancelled, ModelError
from workbench.registry.catalog import Catalog, ExtensionInfo, Plugin
from workbench.registry.extensions.readers import through_reader

(JSONL,) = declared(EXAMPLES["readers"])
LINES = "\n".join(json.dumps({"x": x / 2, "class": "ab"[x % 2]}) for x in range(6))


def read(path, *readers):
    plugin = Plugin("", "", "mine", "1")
    catalog = Catalog(extensions={(Reader, r.id): ExtensionInfo(r, plugin) for r in readers})
    return read_table(through_reader(path, lambda _: catalog, in_worker=False))


def test_contents_become_a_dataset(tmp_path):
    columns = {"size": np.array([1.5, np.nan, 3]), "kind": ["01", "02", None], "who": list("aab")}
    contents = Contents(columns, "kind", {"who": "group"}, ["One was torn."], "By us.")
    write_files(tmp_path, {"a.jsonl": ""})
    data = read(tmp_path / "a.jsonl", replace(JSONL, read=lambda files: contents))
    assert (data.name, data.classes, data.group.name) == ("a", ("01", "02"), "who")
    assert (data.notes[0], data.credit) == ("One was torn.", "By us.")
    np.testing.assert_equal(data.column("size").values, [1.5, np.nan, 3])


def test_a_folder_goes_to_the_reader_with_most_files_and_tables_to_none(tmp_path):
    files = {"b/1.JSONL": LINES, "a/2.jsonl": "{", ".hidden.jsonl": LINES, "t.csv": "x\n1\n2"}
    rival = replace(JSONL, id="rival", suffixes=["csv"], read=None)
    data = read(write_files(tmp_path, files), rival, JSONL)
    assert (len(data), data.notes[0]) == (6, "2.jsonl is left out: it is not JSON Lines.")
    assert len(read(tmp_path / "t.csv", rival)) == 2
    with pytest.raises(InputError, match="no files that a reader knows"):
        read(tmp_path, replace(JSONL, folders=False))
    with pytest.raises(InputError, match=r"gave no rows\. 2\.jsonl is left out"):
        read(tmp_path / "a", JSONL)


def test_a_refusal_is_bad_input_and_a_fault_names_the_plugin(tmp_path):
    def refuse(files):
        raise CannotFit("It is silent.")

    path = write_files(tmp_path, {"a.jsonl": ""}) / "a.jsonl"
    with pytest.raises(InputError, match="cannot be read: It is silent"):
        read(path, replace(JSONL, read=refuse))
    with pytest.raises(ModelError, match=r"“JSON Lines” \(plugin mine\) failed in read: Zero"):
        read(path, replace(JSONL, read=lambda files: 1 / 0))


def test_a_command_reads_in_a_worker_what_python_reads_here(tmp_path, capfd):
    place("lines", EXAMPLES["readers"])
    folder = write_files(tmp_path, {"a.jsonl": LINES})
    assert main(["inspect", str(folder), "--json"]) == 0
    assert "lines" not in sys.modules
    found, data = json.loads(capfd.readouterr().out), workbench.load(folder)
    assert found["classes"] == {"a": 3, "b": 3} and data.classes == ("a", "b")
    assert found["features"][0]["mean"] == data.column("x").values.mean() == 1.25
    assert main(["inspect", str(folder), "--no-plugins"]) == 2


def test_a_reader_that_hangs_can_be_cancelled(tmp_path):
    hang = "\ndef read(files):\n    files.progress(0.5)\n    __import__('time').sleep(99)"
    catalog = described("stuck", EXAMPLES["readers"] + hang)

    def cancel_at_half(share):
        if share == 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        folder = write_files(tmp_path, {"a.jsonl": ""})
        through_reader(folder, lambda _: catalog, cancel_at_half)
