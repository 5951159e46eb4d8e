"""Faults planted in a real build of tensorflow-java fail the run, although its known findings lie close by."""

import os
import shutil
from pathlib import Path

import pytest
from planting.build import planted

from tfparity.provision import inventory
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec

ADAM = ("--suite", "api", "-k", "optimizers.Adam and not Adamax")
MANY_SUBS = """
@case(vary={"i": range(120)})
def difference(t, i):
    t.observe("r", t.op("Sub", [float(i), 2.0], [1.5, 7.0]))
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    spec = f"java@{planted(scratch := tmp_path_factory.mktemp('planted'))}"
    yield spec
    own = install(parse_spec(spec))
    natives = next(folder for folder in Path(own.settings["library"]).parents if folder.name.startswith("natives-"))
    inventory.remove(inventory.Item("own", (Path(own.folder), natives)))
    shutil.rmtree(scratch)


@pytest.fixture
def run(tfparity, build, monkeypatch):
    def with_fault(fault, *arguments):
        monkeypatch.setenv("FAULT", fault)
        return tfparity("run", "--binding", build, "--no-reproducers", *arguments)

    return with_fault


def failing(done):
    return {finding["id"]: finding for finding in done.run["findings"] if finding["fails"]}


def test_the_known_race_alone_passes(run):
    done = run("none", *ADAM)
    assert done.status == 0, done.output


@pytest.mark.parametrize("fault", ["adam-swaps", "adam-throws", "adam-kills"])
def test_a_known_race_excuses_nothing_else(run, fault):
    done = run(fault, *ADAM)
    assert (done.status, failing(done)["java-optimizers.Adam"]["standing"]) == (1, "changed")


def test_a_change_in_the_native_library_fails_whatever_its_layer(run):
    done = run("none", "--suite", "ops", "-k", "ops/Selu/")
    assert (done.status, failing(done)["java-ops-Selu"]["layer"]) == (1, "core-version")


@pytest.mark.parametrize("fault", ["sub-tires", "sub-slips"])
def test_a_fault_that_fresh_workers_do_not_show_fails_run_and_diff(run, tfparity, case_file, fault):
    cases = ("--cases", case_file(MANY_SUBS))
    assert run("none", *cases, "--out", "before").status == 0
    done = run(fault, *cases)
    assert (done.status, list(failing(done))) == (1, ["java-mine-difference"])
    assert tfparity("diff", "before", done.out).status == 1


def test_a_hang_ends_a_failed_run_which_says_what_it_skipped(run, tfparity):
    done = run("loss-hangs", "--suite", "api")
    assert (done.status, done.run["complete"]) == (1, True)
    assert "timeout" in {finding["verdict"] for finding in failing(done).values()}
    assert "SKIPPED, since the run had already failed" in done.output
    assert not [result for result in done.results if result.get("standing") == "lost"]
    assert "skipped work" in tfparity("accept", done.out).output


def test_a_class_that_cannot_start_fails_many_cases_and_not_all_are_confirmed(run):
    done = run("class-fails", "--suite", "api")
    assert (done.status, len(failing(done)) > 1) == (1, True)
    assert "were not confirmed" in done.output


def test_the_cases_of_a_changed_class_go_first_and_its_file_is_named(run):
    done = run("adam-swaps", "--suite", "api", "--suite", "lifetime", "-x")
    (finding,) = failing(done).values()
    assert "/optimizers/Adam.java:" in finding["source"][0]
    assert len({result["case"].split("/")[1] for result in done.results}) < 10


def test_a_build_with_the_releases_natives_takes_little_room(build, tmp_path):
    release = install(parse_spec("java@1.1.0"))
    for jar in map(Path, release.settings["classpath"]):
        if jar.name != "seed.jar":
            (tmp_path / jar.name).symlink_to(jar)
    own = install(parse_spec(f"java@{tmp_path}"))
    kept = inventory.Item("own", (Path(own.folder),))
    assert (own.settings["library"], kept.size() < 30 << 20) == (release.settings["library"], True)
    os.utime(Path(own.folder, "last-used"), (0, 0))
    install(parse_spec(build))
    assert not Path(own.folder).exists()
