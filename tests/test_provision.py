import json
import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from msgspec import structs

from tfparity.bindings import BINDINGS
from tfparity.bindings.java import BINDING
from tfparity.bindings.record import numbers
from tfparity.commands._bisection import bisect
from tfparity.engine.options import Options
from tfparity.errors import SetupError, UsageError
from tfparity.locations import cache_root, project
from tfparity.provision import cuda, inventory
from tfparity.provision.install import fetch, install
from tfparity.provision.specs import parse_spec

needs_no_gpu = pytest.mark.skipif(not cuda.gpu_problem(), reason="this machine has a GPU")


@pytest.fixture
def own():
    """Installs an own build in the real cache, which has the toolchains, and takes it out again."""
    made = set()

    def install_own(binding, path):
        installed = install(parse_spec(f"{binding}@{path}"))
        made.add(cache_root().joinpath(*Path(installed.folder).relative_to(cache_root()).parts[:2]))
        return installed

    yield install_own
    inventory.remove(inventory.Item("own", tuple(made)))


@pytest.fixture
def dotnet_build(dotnet_spec):
    return Path(parse_spec(dotnet_spec).path)


@pytest.fixture
def jars(tmp_path):
    """The jars of Java 0.3.1 alone, as a maintainer would collect them."""
    folder = tmp_path / "mes jars é"
    folder.mkdir()
    for jar in map(Path, install(parse_spec("java@0.3.1")).settings["classpath"]):
        if jar.name.startswith(("tensorflow", "ndarray", "javacpp", "protobuf")):
            (folder / jar.name).symlink_to(jar)
    return folder


def doctor(*arguments):
    done = subprocess.run([sys.executable, "-m", "tfparity", "doctor", "--json", *arguments], capture_output=True)
    return done.returncode, json.loads(done.stdout)


def test_a_later_use_starts_no_tool_and_loads_no_network_code():
    for binding in ("python", "java"):
        install(parse_spec(binding))
    script = """
import sys
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
for binding in ("python", "java"):
    install(parse_spec(binding))
print(sorted({"subprocess", "socket", "rattler", "uv"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_the_two_seed_tests_differ_only_in_the_init_lines():
    old, new = (
        (project("java") / f"src/test/{folder}/tfparity/MutableVariablesTest.java").read_text().splitlines()
        for folder in ("java-0.3", "java")
    )
    extra = ["import org.tensorflow.op.core.Init;", "Init init = tf.init();", "session.run(init);"]
    assert [line for line in old if line.strip() not in extra] == new
    assert len(old) == len(new) + len(extra)


def test_a_folder_of_jars_runs_and_is_noticed_when_rebuilt(jars, own):
    before = own("java", jars)
    assert before.version == "0.3.1"
    assert "tf.init()" in before.settings["seed_source"]
    status, report = doctor("--binding", f"java@{jars}", "--device", "cpu")
    assert (status, report["targets"][0]["core"]) == (0, "2.4.1")

    (rebuilt,) = jars.glob("ndarray*.jar")
    original = rebuilt.resolve()
    rebuilt.unlink()
    shutil.copyfile(original, rebuilt)
    assert own("java", jars).fingerprint == before.fingerprint
    with zipfile.ZipFile(rebuilt, "a") as jar:
        jar.writestr("patched", "")
    assert own("java", jars).fingerprint != before.fingerprint


@pytest.mark.parametrize(
    ("missing", "error", "cause"),
    [
        ("*", UsageError, "not a folder of jars"),
        ("tensorflow*linux*", SetupError, "no native library"),
        ("tensorflow-core-api*", SetupError, "exactly one tensorflow-core-api"),
    ],
)
def test_an_incomplete_folder_of_jars(jars, own, missing, error, cause):
    for jar in jars.glob(missing):
        jar.unlink()
    with pytest.raises(error, match=cause):
        own("java", jars)


def test_an_own_interpreter_is_left_alone_and_its_packages_count(tmp_path, own):
    python = install(parse_spec("python")).interpreter
    (borrowed,) = Path(python).parents[1].glob("lib/*/site-packages")
    subprocess.run([python, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    with pytest.raises(SetupError, match="has no TensorFlow"):
        own("python", tmp_path / "env")

    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "tensorflow.pth").write_text(str(borrowed))
    files = set(tmp_path.rglob("*"))
    before = own("python", tmp_path / "env/bin/python")
    assert before.version == "2.21.0"
    assert set(tmp_path.rglob("*")) == files
    assert Path(before.environment["PYTHONPATH"], "msgspec").is_dir()
    (site / "plugin-1.0.dist-info").mkdir()
    assert own("python", tmp_path / "env/bin/python").fingerprint != before.fingerprint


@pytest.fixture
def small_environment(tmp_path):
    """Setting up never imports TensorFlow, so the layout of an environment is all that matters here."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    hooked = {"url": (tmp_path / "my hooked é").as_uri(), "dir_info": {"editable": True}}
    texts = {
        "paths.pth": f"{tmp_path}/by-path\n{tmp_path}/zipped.zip",
        "a-1.dist-info/direct_url.json": json.dumps(hooked),
    }
    names = ["tensorflow/__init__.py", "tf_keras/src/losses.py", "keras/ops.py", "numpy.libs/libblas.so.0.3", "six.py"]
    outside = ["by-path/a/b.py", "my hooked é/src/a.py", "linked/c.py", "zipped.zip"]
    code = [*(site / name for name in names), *(tmp_path / name for name in outside)]
    for file, text in ({site / name: text for name, text in texts.items()} | dict.fromkeys(code, "1")).items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    (site / "linked").symlink_to(tmp_path / "linked")
    (tmp_path / "linked/loop").symlink_to(site)
    (site / "dangling.py").symlink_to("absent")
    return site, code


def test_an_edit_of_any_code_changes_an_own_interpreters_fingerprint(tmp_path, small_environment, own):
    site, code = small_environment
    seen = [own("python", tmp_path / "env").fingerprint]

    def changed():
        seen.append(own("python", tmp_path / "env").fingerprint)
        return seen[-1] != seen[-2]

    (site / "keras/__pycache__").mkdir()
    (site / "keras/__pycache__/ops.pyc").touch()
    code[0].touch()
    assert not changed()
    later = tmp_path / "later/d.py"
    later.parent.mkdir()
    later.write_text("1")
    (site / "later.pth").write_text(str(later.parent))
    assert changed()
    for file in (*code, later):
        file.write_text("2")
        assert changed(), file


def test_what_is_no_interpreter_is_refused(tmp_path, own):
    for path in (tmp_path, shutil.which("true")):
        with pytest.raises(UsageError, match="not a Python interpreter"):
            own("python", path)


def test_assemblies_with_their_natives_under_runtimes(tmp_path, dotnet_build, own):
    folder = tmp_path / "bin, é; 100%"
    natives = folder / "runtimes/linux-x64/native"
    natives.mkdir(parents=True)
    with pytest.raises(UsageError, match=r"no Tensorflow\.Binding\.dll"):
        own("dotnet", folder)
    for file in dotnet_build.glob("*.dll"):
        (folder / file.name).symlink_to(file)
    with pytest.raises(SetupError, match="no native library"):
        own("dotnet", folder)
    for file in dotnet_build.rglob("*.so*"):
        (natives / file.name).symlink_to(file)
    assert own("dotnet", folder).version == "0.150.0"
    status, report = doctor("--binding", f"dotnet@{folder}", "--device", "cpu")
    assert (status, report["targets"][0]["core"]) == (0, "2.15.0")


def test_other_systems_are_sent_to_docker(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    with pytest.raises(SetupError, match=r"(?s)Darwin.*docker compose run"):
        install(parse_spec("java"))


@pytest.mark.skipif(numbers(platform.libc_ver()[1]) < (2, 33), reason="this glibc cannot tell")
def test_a_processor_without_avx_is_named_before_any_download(tfparity, tmp_path, monkeypatch):
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path))
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX")
    done = tfparity("run")
    assert (done.status, "no AVX" in done.output) == (3, True)
    assert not list(tmp_path.iterdir())


def test_a_release_whose_gpu_core_does_not_fit_is_refused_before_any_download(tmp_path, monkeypatch):
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path))
    with pytest.raises(SetupError, match=r"TF_SetAttr.*2\.11\.1"):
        fetch(parse_spec("dotnet"), "gpu")
    assert not list(tmp_path.iterdir())


@needs_no_gpu
def test_no_gpu_stops_before_any_download(tmp_path, monkeypatch):
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path))
    status, report = doctor("--binding", "java", "--device", "gpu")
    assert (status, report["gpu"]["usable"]) == (3, False)
    assert "no GPU" in report["targets"][0]["problem"]
    assert not list(tmp_path.iterdir())


@needs_no_gpu
def test_doctor_tells_what_a_binding_loads_and_lacks():
    status, report = doctor("--binding", "java")
    (java,) = report["targets"]
    assert (status, java["core"], java["devices"]) == (0, "2.18.0", ["/device:CPU:0"])
    assert Path(java["library"]).is_file()
    assert "libcudnn.so.9" in java["cuda"]["wants"]
    assert "libcuda.so.1" in java["cuda"]["lacks"]


@pytest.mark.parametrize("version", ["2.9.3", "2.21.0"])
def test_each_core_gets_the_cuda_that_it_says_it_was_built_for(version):
    environment = Path(install(parse_spec(f"python@{version}")).interpreter).parents[1]
    (build_info,) = environment.glob("lib/*/site-packages/tensorflow/python/platform/build_info.py")
    toolkit = cuda.toolkit(version)
    assert f"'cuda_version', '{toolkit.cuda}" in build_info.read_text()
    assert f"'cudnn_version', '{toolkit.cudnn[0]}'" in build_info.read_text()


def test_every_listed_release_has_a_cuda():
    java = {version: cuda.toolkit(core).cuda for version, core in BINDINGS["java"].releases.items()}
    assert [java[version] for version in ("0.3.1", "0.4.2", "0.5.0", "1.0.0", "1.1.0")] == [
        "11.0",
        "11.2",
        "11.2",
        "12.3",
        "12.5",
    ]
    assert all(cuda.toolkit(version).libraries for version in BINDINGS["python"].releases)


def test_bisect_goes_on_without_a_newer_release_that_the_repository_lacks(tmp_path, monkeypatch):
    releases = {"1.1.0": "2.18.0", "1.99.0": "2.21.0"}
    monkeypatch.setitem(BINDINGS, "java", structs.replace(BINDINGS["java"], releases=releases))
    monkeypatch.setitem(BINDING.releases, "1.99.0", "2.21.0")
    lines, problems = bisect("seeds/mutableVariablesTest", Options(out=tmp_path, reproducers=False))
    assert problems == []
    assert "java@1.99.0/cpu was not run" in lines[-1]
    assert "violates" in lines[1]
