"""Every workaround that is shipped is run here, beside the code that meets the fault."""

from pathlib import Path

import pytest

from tfparity.bindings import BINDINGS, OTHERS
from tfparity.known.loading import shipped
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.reproduce import toolchain
from tfparity.target import Target

# The plain code of a race can be right by chance.
RACES = {"java-optimizers.Adam", "java-optimizers.Adamax"}


def program_of(binding):
    return Path(__file__).with_name("workarounds") / f"Workarounds{BINDINGS[binding].suffix}"


@pytest.mark.parametrize("binding", OTHERS)
def test_no_workaround_is_shipped_without_code_that_runs_it(binding):
    source = program_of(binding).read_text()
    advised = [entry.id for entry in shipped([binding])[0].entries if entry.workaround]
    assert [name for name in advised if f'("{name}",' not in source] == []


@pytest.mark.parametrize("binding", OTHERS)
def test_each_workaround_is_right_where_the_plain_code_is_wrong(binding, request, tmp_path):
    spec = request.getfixturevalue("dotnet_spec") if binding == "dotnet" else binding
    target, file = Target(install(parse_spec(spec), "cpu"), "cpu"), program_of(binding)
    [built] = toolchain.build(target.install, [toolchain.Source(file.name, file.read_text())], tmp_path)
    assert built.command, built.errors
    ran = toolchain.run(target, built)
    answers = {name: tuple(words) for name, *words in map(str.split, ran.stdout.splitlines())}
    assert ran.status == 0 and len(answers) == file.read_text().count(f'heck("{binding}-'), ran
    assert answers == {name: (plain if name in RACES else "wrong", "right") for name, (plain, _) in answers.items()}
