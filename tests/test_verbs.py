"""The declarations of the verbs, and what is held to them."""

import ast
import re
import shutil
import subprocess
import sys

import pytest
import verb_tables

from tfparity.bindings import NAMES, WITNESS
from tfparity.cases import Scenario
from tfparity.execution.host import Host
from tfparity.locations import PACKAGE
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.target import Target
from tfparity.verbs import declared


def test_the_manual_lists_the_declared_verbs():
    assert verb_tables.PAGE.read_text() == verb_tables.page(), "run python tests/verb_tables.py"


def test_helpers_and_imports_of_a_module_are_no_verbs():
    assert {"ops.call", "api.calls.invoke", "flow.observe", "models_saving.export"} <= set(declared())
    assert not {"process.resident", "serving.resident_bytes", "serving.encode", "ops.cal"} & set(declared())


def test_every_step_that_the_package_writes_is_declared():
    written = r"""(?:\.step[(,]|\.within\(|\bStep\()\s*"([\w.]+)\""""
    used = {verb for file in PACKAGE.rglob("*.py") for verb in re.findall(written, file.read_text())}
    assert len(used) > 50
    assert used <= set(declared())


@pytest.mark.parametrize("driver", [*NAMES, WITNESS])
def test_no_module_of_verbs_is_left_out_of_its_drivers_table(driver):
    table = ast.parse((PACKAGE / "bindings" / driver / "driver" / "verbs.py").read_text())
    listed = {node.arg for node in ast.walk(table) if isinstance(node, ast.keyword)}
    present = {verb.rpartition(".")[0] for verb in declared() if verb_tables.implemented(driver, verb)}
    assert listed == {family.replace(".", "_") for family in present}


def test_mypy_finds_a_driver_that_strays_from_a_declaration(tmp_path):
    """One fault in each driver: a parameter's type, a result, a missing verb and a missing parameter."""
    faults = {
        "python/driver/tensors.py": ("held: Foreign, number: float", "held: Foreign, number: str"),
        "java/driver/ops.py": ("def exposed(d: Driver) -> str:", "def exposed(d: Driver) -> object:"),
        "dotnet/driver/memory.py": ("def collect(", "def colect("),
        "capi/driver/tensors.py": ("value: Operand | Variable, route: Route", "value: Operand | Variable"),
    }
    copy = shutil.copytree(PACKAGE, tmp_path / "tfparity", ignore=shutil.ignore_patterns("__pycache__", "*.toml"))
    for name, (right, wrong) in faults.items():
        file = copy / "bindings" / name
        assert right in file.read_text()
        file.write_text(file.read_text().replace(right, wrong))
    tables = [f"tfparity/bindings/{name.partition('/')[0]}/driver/verbs.py" for name in faults]
    command = [sys.executable, "-m", "mypy", "--config-file", verb_tables.PAGE.parents[1] / "pyproject.toml", *tables]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    found = re.findall(r'bindings/(\w+)/driver/verbs.py:\d+: error: Argument "(\w+)"', output)
    assert sorted(f"{driver}/driver/{module}.py" for driver, module in found) == sorted(faults), output


def test_the_reference_tells_an_op_that_does_not_exist_from_one_without_a_gradient():
    misspelt, steep = Scenario(), Scenario()
    misspelt.observe("y", misspelt.op("reduce_mean", [1.0], 0))
    steep.observe("y", steep.gradients(lambda x: steep.op("AdjustHue", x, 0.5), [steep.constant([[[1.0] * 3]])]))
    host = Host(Target(install(parse_spec("python")), "cpu"))
    try:
        outcomes = list(host.worker().run([misspelt.program(), steep.program()]))
    finally:
        host.close()
    assert [(each.status, each.lacks) for each in outcomes] == [("unsupported", "op"), ("unsupported", "gradient")]
