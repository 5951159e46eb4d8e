import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Finished:
    status: int
    output: str
    out: Path

    @property
    def run(self):
        return json.loads((self.out / "run.json").read_text())

    @property
    def results(self):
        return [json.loads(line) for line in (self.out / "results.jsonl").read_text().splitlines()]

    def on(self, target):
        """The results of the targets whose id starts so, by case."""
        return {result["case"]: result for result in self.results if result["target"].startswith(target)}


def finished(command, folder):
    done = subprocess.run([sys.executable, "-m", *map(str, command)], cwd=folder, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return Finished(done.returncode, done.stdout + done.stderr, folder / "tfparity-out")


@pytest.fixture
def tfparity(tmp_path):
    """Runs the command line in the test's own folder."""
    return lambda *arguments: finished(["tfparity", *arguments], tmp_path)


@pytest.fixture
def run_pytest(tmp_path):
    harness = Path(__file__).parents[1] / "harness"
    return lambda *arguments: finished(["pytest", harness, "-p", "no:cacheprovider", *arguments], tmp_path)


@pytest.fixture
def case_file(tmp_path):
    def write(body, name="mine.py"):
        (tmp_path / name).write_text(f"from tfparity.cases import case\n{body}")
        return name

    return write


@pytest.fixture(scope="session")
def dotnet_spec():
    if not (folder := os.environ.get("TFPARITY_TEST_DOTNET")):
        pytest.skip("TFPARITY_TEST_DOTNET does not name a TensorFlow.NET build")
    return f"dotnet@{folder}"
