"""Python's TensorFlow: one environment for each release, or a maintainer's interpreter left as it is."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, json

from tfparity.bindings.python import BINDING
from tfparity.bindings.record import numbers
from tfparity.errors import SetupError, UsageError
from tfparity.provision import store
from tfparity.provision.uv import interpreter, uv
from tfparity.target import Install, Spec

DESCRIBE = """
import importlib.metadata as metadata, importlib.util as util, json, site, sys, urllib.parse as url
found = util.find_spec("tensorflow")
names = ["tensorflow", "tensorflow_cpu", "tf_nightly", "tf_nightly_cpu", "tensorflow_gpu"]
versions = [each.version for name in names for each in metadata.distributions(name=name)]
origins = [json.loads(each.read_text("direct_url.json") or "{}") for each in metadata.distributions()]
print("tfparity", json.dumps({
    "python": sys.version_info[:3],
    "search": [entry for entry in [*sys.path, site.ENABLE_USER_SITE and site.getusersitepackages()] if entry],
    "editable": [url.unquote(url.urlsplit(o["url"]).path) for o in origins if o.get("dir_info", {}).get("editable")],
    "package": found and found.origin,
    "version": versions[0] if versions else "unknown",
}))
"""

_CODE = re.compile(r".*\.(pyc?|pth|zip|egg|so(\.\d+)*)")
# The packages of another environment may lie below the standard library, or in a project.
_NO_CODE = ("__pycache__", "site-packages", "tfparity-out")


class Environment(Struct, frozen=True):
    interpreter: str
    folder: str
    python: tuple[int, int, int]
    search: list[str]
    package: str
    """TensorFlow's `__init__.py`."""
    version: str
    editable: list[str] = []
    """The projects that are installed in place. An import hook may lead there without `search`."""


def install(spec: Spec, gpu: bool) -> Install:
    if spec.path:
        found = _own(Path(spec.path))
        state = _packages(found), store.digest(_files(found))
        environment = {"PYTHONPATH": str(Path(found.folder, "packages"))}
    else:
        found = _release(str(spec.version))
        state = _packages(found), found.version
        environment = {}
    fingerprint = store.digest(found.python, state)
    folder = Path(found.folder, "derived", fingerprint)
    with contextlib.suppress(OSError):  # A read-only cache still serves.
        folder.mkdir(parents=True, exist_ok=True)
    return Install(spec, found.version, found.interpreter, fingerprint, str(folder), environment)


def pythons(version: str) -> tuple[str, ...]:
    """The interpreters that have a wheel of this release and can host a worker."""
    since = {"3.10": (), "3.11": (2, 12), "3.12": (2, 16), "3.13": (2, 20)}
    return tuple(python for python, first in since.items() if numbers(version) >= first)


def _companions(version: str) -> list[str]:
    series = numbers(version)[:2]
    if series != numbers(BINDING.nearest(version))[:2]:
        return ["tf_keras"]
    keras = "tf_keras==2.21.0" if series == (2, 21) else "tf_keras=={}.{}.*".format(*series)
    # ml_dtypes 0.7.0 adds 0.7 s to every import of TensorFlow.
    wanted = {"numpy<2": series < (2, 16), keras: series >= (2, 14), "ml_dtypes<0.7": series >= (2, 20)}
    return [package for package, needed in wanted.items() if needed]


def _release(version: str) -> Environment:
    packages = [f"tensorflow=={version}", "msgspec>=0.19", *_companions(version)]

    def build(folder: Path) -> Environment:
        from tfparity.provision.tools import ToolError

        python = folder / "env/bin/python"
        base = interpreter(pythons(version))
        uv(f"making an environment for python@{version}", folder, "venv", "--no-project", "--python", base, "env")
        try:
            doing = f"installing TensorFlow {version} for Python"
            uv(doing, folder, "pip", "install", "--compile-bytecode", "--python", python, *packages)
        except ToolError as error:
            if version not in BINDING.releases and "no version of tensorflow" in " ".join(error.output.split()):
                raise UsageError(
                    f"unknown version python@{version}: the package index has no such TensorFlow"
                ) from None
            raise
        return _describe(python, folder)

    def revision(found: Environment) -> str:
        return str(all(Path(file).exists() for file in (found.interpreter, found.package)))

    return store.entry(f"python/{version}", packages, Environment, build, revision)


def _own(path: Path) -> Environment:
    python = path / "bin/python" if path.is_dir() else path
    if not (python.is_file() and os.access(python, os.X_OK)):
        raise UsageError(f"python@{path} is not a Python interpreter or a virtual environment")

    def build(folder: Path) -> Environment:
        found = _describe(python, folder)
        doing = f"fetching msgspec for {python}, into the cache"
        uv(doing, folder, "pip", "install", "--python", python, "--target", "packages", "msgspec>=0.19")
        return found

    def revision(found: Environment) -> str:
        # These decide where the interpreter looks for code.
        steering = [file for folder in found.search for file in Path(folder).glob("*.pth")]
        steering += python.parent.parent.glob("pyvenv.cfg")
        programs = store.present([found.package, Path(found.folder, "packages/msgspec/__init__.py")])
        return store.digest(programs, store.content([python, *steering]), python.resolve(), _packages(found))

    return store.entry("python/own", (str(python), DESCRIBE), Environment, build, revision)


def _describe(python: Path, folder: Path) -> Environment:
    from tfparity.provision.tools import run

    cure = "Name a Python interpreter that has TensorFlow installed."
    output = run(f"inspecting {python}", [python, "-B", "-c", DESCRIBE], folder, cure, {"PYTHONPATH": ""})
    answers = [line.removeprefix("tfparity ") for line in output.splitlines() if line.startswith("tfparity {")]
    if not answers:
        raise UsageError(f"{python} is not a Python interpreter")
    facts = json.decode(answers[0])
    if facts["python"] < [3, 10]:
        raise SetupError("{} is Python {}.{}, and workers need 3.10 or newer.".format(python, *facts["python"]))
    if not facts["package"]:
        raise SetupError(f"{python} has no TensorFlow.\n{cure}")
    return msgspec.convert({**facts, "interpreter": str(python), "folder": str(folder)}, Environment)


def _packages(found: Environment) -> list[str]:
    """Every installed distribution, by name and version."""
    folders = [folder for folder in map(Path, found.search) if folder.is_dir()]
    return sorted(file.name for folder in folders for file in folder.glob("*-info"))


def _files(found: Environment) -> list[str]:
    """All code that the interpreter can import, since a maintainer edits any of it without changing a version."""
    roots = [*found.search, *found.editable, str(Path(found.package).parent)]
    # One digest for each package, so that an edit has only that package read again.
    packages = defaultdict(list, {"": [found.interpreter, *filter(os.path.isfile, roots)]})
    seen: set[str] = set()
    for root in sorted(roots, key=len, reverse=True):
        for file in _code(root, seen):
            packages[file[: file.find("/", len(root) + 1) + 1]].append(file)
    return sorted(store.digest(sorted(files), store.content(files)) for files in packages.values())


def _code(root: str, seen: set[str]) -> Iterator[str]:
    for folder, children, names in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        children[:] = sorted(c for c in children if real not in seen and c[0] != "." and c not in _NO_CODE)
        files = (f"{folder}/{name}" for name in names if real not in seen and _CODE.fullmatch(name))
        yield from (file for file in files if os.access(file, os.R_OK))
        seen.add(real)
