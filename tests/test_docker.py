"""Those that need an engine build images, so they run only when TFPARITY_TEST_DOCKER is set."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tfparity.bindings import BINDINGS
from tfparity.errors import UsageError
from tfparity.execution import docker, images
from tfparity.locations import project
from tfparity.provision import cuda
from tfparity.provision.__main__ import main
from tfparity.provision.specs import parse_spec

needs_engine = pytest.mark.skipif(not os.environ.get("TFPARITY_TEST_DOCKER"), reason="TFPARITY_TEST_DOCKER is not set")
SEEDS = ("run", "--binding", "java", "--suite", "seeds")


def containers():
    return docker._client().api.containers(all=True, filters={"label": docker.LABEL})


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_the_context_is_enough_to_provision_from(tmp_path):
    for member, file in images._context().items():
        (tmp_path / member).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, tmp_path / member)
    assert [line for line in (tmp_path / images.SETUP_FILES).read_text().split() if not any(tmp_path.glob(line))] == []
    command = [sys.executable, "-m", "tfparity.provision", "cpu", "java", "python@/own"]
    done = subprocess.run(command, cwd=tmp_path / "harness", capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(f"{images.ERROR_PREFIX}python@/own cannot go into an image")


def test_a_checkout_with_autocrlf_keeps_its_line_ends(tmp_path):
    top = project("docker").parent
    shutil.copytree(top / "docker", tmp_path / "docker")
    shutil.copy(top / ".gitattributes", tmp_path)
    for step in ("init", "add .", "checkout-index --all --prefix=clone/"):
        subprocess.run(["git", "-c", "core.autocrlf=true", *step.split()], cwd=tmp_path, check=True)
    assert [b"\r" in (tmp_path / "clone/docker" / name).read_bytes() for name in ("matrix", "provision")] == [False] * 2


@pytest.mark.parametrize(
    ("binding", "named", "core"), [("dotnet", "", "2.11.1"), ("java", "", "2.18.0"), ("dotnet", "2.15", "2.15")]
)
def test_an_own_builds_image_gets_the_cuda_of_its_gpu_core(monkeypatch, binding, named, core):
    fetched = []
    monkeypatch.setattr(BINDINGS[binding].load("setup"), "prefetch", list)
    monkeypatch.setattr(cuda, "folder_for", fetched.append)
    monkeypatch.setattr(sys, "argv", ["provision", "gpu", f"{binding}@/own"])
    monkeypatch.setenv(cuda.OWN_CORE, named)
    main()
    assert fetched == [core]


def test_an_image_is_named_after_what_goes_into_it(monkeypatch):
    names = {
        images.image_name(parse_spec(spec), device) for spec in ("java", "java@0.3.1") for device in ("cpu", "gpu")
    }
    monkeypatch.setenv("TFPARITY_BASE_IMAGE", "another")
    assert len({*names, images.image_name(parse_spec("java"), "cpu")}) == 5


@pytest.mark.parametrize("spec", [f"python@{sys.executable}", "java@1.2.0-SNAPSHOT"], ids=["interpreter", "snapshot"])
def test_what_cannot_enter_an_image_is_refused(spec):
    with pytest.raises(UsageError, match="drop --docker"):
        docker.install(parse_spec(spec))


def test_no_engine_is_exit_3_with_a_cure(tfparity, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent.sock")
    done = tfparity(*SEEDS, "--docker")
    assert done.status == 3
    assert "cannot use Docker" in done.output


@needs_engine
def test_containers_give_the_verdicts_of_a_local_run(tfparity):
    def verdicts(*options):
        done = tfparity(*SEEDS, *options)
        assert done.status == 0, done.output
        findings = {finding["id"]: (finding["layer"], finding["verified"]) for finding in done.run["findings"]}
        return {(result["case"], result["target"]): result["verdict"] for result in done.results}, findings

    assert verdicts("--docker") == verdicts()
    wait_for(lambda: not containers(), 60)


@needs_engine
def test_containers_are_confined_and_go_with_a_killed_run(tmp_path):
    run = subprocess.Popen([sys.executable, "-m", "tfparity", *SEEDS, "--docker", "--fresh"], cwd=tmp_path)
    try:
        hosts = wait_for(lambda: [c for c in containers() if "boot.py" in c["Command"] and c["State"] == "running"][1:])
        confinement = docker._client().api.inspect_container(hosts[0]["Id"])["HostConfig"]
    finally:
        run.kill()
        run.wait()
    assert (confinement["NetworkMode"], confinement["Privileged"], confinement["Memory"]) == ("none", False, 8 << 30)
    wait_for(lambda: not containers(), 120)
