import os
import sys

import pytest

import workbench
from tests.registry.kit import place, source, third_parties
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.registry import discovery
from workbench.registry.builtins import builtin_catalog
from workbench.registry.discovery import catalog_for, discover
from workbench.registry.environment import UserEnvironment
from workbench.registry.installer import remove
from workbench.registry.inventory import plugin_statuses, set_enabled
from workbench.registry.spec import ModelSpec


@pytest.fixture
def probes(monkeypatch):
    """The distributions that each round of probing looked at."""
    rounds, extended = [], discovery._extended

    def counted(base, installed, suffices):
        rounds.append([each.package.name for each in installed if not each.is_disabled])
        return extended(base, installed, suffices)

    monkeypatch.setattr(discovery, "_extended", counted)
    return rounds


def specs(*texts):
    return [ModelSpec.parse(text) for text in texts]


def test_without_third_parties_no_worker_starts(probes):
    assert discover() is builtin_catalog()
    place("mine")
    assert discover(third_party=False) is builtin_catalog()
    assert catalog_for(specs("mine"), third_party=False) is builtin_catalog()
    assert probes == []


def test_both_places_are_searched_and_nothing_is_imported_here(tmp_path, monkeypatch):
    place("per-user")
    monkeypatch.syspath_prepend(place("by-pip", site=tmp_path))
    catalog = discover()
    assert set(catalog.algorithms) == {"per-user", "by-pip", *builtin_catalog().algorithms}
    assert not {"per_user", "by_pip"} & set(sys.modules)
    managed = {each.distribution: each.managed for each in plugin_statuses(catalog)}
    assert managed == {"pattern-workbench": False, "by-pip": False, "per-user": True}


def test_a_plugin_cannot_shadow_the_programs_modules():
    place("fake", "raise SystemExit", module="pydantic", entry=False)
    place("mine", source("mine", top="import fractions, scipy"))
    place("other-fake", "raise SystemExit", module="scipy", entry=False)
    assert list(third_parties().algorithms) == ["mine"]


def test_the_earlier_plugin_keeps_an_id_and_a_shared_entry_point_name_hides_nothing():
    site = place("zebra", source("same"), entry="plugin")
    os.utime(site / "zebra-1.0.dist-info" / "entry_points.txt", (1, 1))
    place("ant", source("same"), entry="other")
    place("bee", entry="plugin")
    catalog = third_parties()
    holders = {id: info.plugin.distribution for id, info in catalog.algorithms.items()}
    assert holders == {"same": "zebra", "bee": "bee"}
    assert [each.error for each in catalog.failures] == [
        "ant repeats the id “same”, which zebra keeps."
    ]


def test_a_disabled_plugin_is_not_run_and_is_named_when_missed(probes):
    place("mine")
    set_enabled("mine", False)
    with pytest.raises(InputError, match="Disabled plugins: mine"):
        third_parties()["mine"]
    assert probes == [[]]
    set_enabled("mine", True)
    assert "mine" in discover().algorithms


def test_a_plugin_for_another_python_is_named_and_can_be_removed():
    place("older", site=UserEnvironment("3.9").site)
    (failure,) = third_parties().failures
    assert "older was installed for Python 3.9" in failure.error
    remove("older")
    assert not third_parties().failures


def test_damaged_metadata_is_named():
    info = place("damaged") / "damaged-1.0.dist-info"
    (info / "entry_points.txt").write_text("[pattern_workbench]\nno equals sign\n")
    (info / "METADATA").write_bytes(b"\xff\xfe")
    assert [each.distribution for each in third_parties().failures] == ["damaged"]
    remove("damaged")
    assert not info.exists()


def test_third_parties_are_skipped_unless_a_spec_or_a_member_needs_them(probes):
    place("mine")
    catalog_for(specs("lda", "knn:k=3", "ensemble", 'ensemble:members=["lda","qda"]'))
    assert probes == []
    assert "mine" in catalog_for(specs('ensemble:members=["lda","mine"]')).algorithms


def test_repeated_fits_probe_once_until_something_is_installed(probes):
    place("fitted-here")
    data = workbench.Dataset.from_arrays([[-1, 0], [1, 0]], ["a", "b"])
    for _ in range(3):
        assert list(workbench.fit("fitted-here", data).predict([[5, 0]])) == ["b"]
    assert len(probes) == 1
    remove("fitted-here")
    place("broken", "raise OSError('no licence')")
    with pytest.raises(ModelError, match="broken failed in import: OSError: no licence"):
        workbench.fit("fitted-here", data)


def test_a_plugin_that_is_still_importing_delays_only_the_ids_that_it_had():
    def place_first(code):
        for file in (place("slow", code) / "slow-1.0.dist-info").iterdir():
            os.utime(file, (1, 1))

    place_first(source("slow", top="time.sleep(600)"))
    place("quick")
    catalog = catalog_for(specs("quick"))
    assert "quick" in catalog.algorithms and not catalog.failures

    place_first(source("quick", top="time.sleep(0.3)"))
    (UserEnvironment().root / "ids.json").write_text('{"slow slow": ["quick"]}')
    discovery._remembered.clear()
    assert catalog_for(specs("quick"))["quick"].plugin.distribution == "slow"
