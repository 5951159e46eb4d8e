"""tensorflow-java with a probe on each line, and where those lines are in its repositories."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from tfparity.bindings.java import BINDING
from tfparity.bindings.record import numbers
from tfparity.provision import store
from tfparity.target import Install

ASM = ("org.ow2.asm:asm:9.8", "org.ow2.asm:asm-tree:9.8")
CURE = "Check that the jars are a whole tensorflow-java."
_SOURCES = [BINDING.folder / name for name in ("AddProbes.java", "Probes.java")]
# Generated, and with no logic of their own: protocol buffers, the C API's declarations, and `Ops` with its groups.
_LEFT_OUT = re.compile(r"org/tensorflow/(proto/|op/\w*Ops\.|internal/c_api/(?!Abstract))")
_NDARRAY: dict[tuple[int, ...], tuple[str, str]] = {
    (0, 4): ("", "v0.3.3"),
    (0, 5): ("-ndarray", "v0.4.0"),
    (1, 0): ("-ndarray", "v1.0.0"),
    (1, 1): ("-ndarray", "v1.0.0"),
}
"""The series that use another release's ndarray, with the end of its repository's name."""


def traced(install: Install) -> tuple[Install, Path]:
    def build(folder: Path) -> str:
        from tfparity.bindings.java import maven
        from tfparity.provision.tools import run

        rows = sorted(_classes(install), key=lambda row: row[1].filename.removesuffix(".class"))
        listed = "".join(f"{jar}\t{member.filename}\t{_module(jar, member.filename)}\n" for jar, member in rows)
        (folder / "classes.tsv").write_text(listed, encoding="utf-8")
        tools, classpath = Path(install.settings["java_home"], "bin"), os.pathsep.join([*maven.artifacts(*ASM), "."])
        run("compiling the probes", [tools / "javac", "-cp", classpath, "-d", ".", *_SOURCES], folder, CURE)
        command = [f"{tools}/java", "-XX:TieredStopAtLevel=1", "-cp", classpath, "AddProbes", "classes.tsv"]
        run(f"adding probes to {install.spec}", command, folder, CURE)
        return str(folder)

    ours = store.sources(*_SOURCES, Path(__file__))
    folder = store.entry(
        f"traced/{install.spec.binding}",
        (str(install.spec), ours),
        str,
        build,
        lambda made: install.fingerprint + store.present(Path(made, name) for name in ("probed.jar", "lines.tsv")),
    )
    settings = install.settings | {"classpath": [f"{folder}/probed.jar", folder, *install.settings["classpath"]]}
    return structs.replace(install, settings=settings), Path(folder, "lines.tsv")


def digests(install: Install) -> dict[str, int]:
    """By the full name of each class."""
    return {member.filename.removesuffix(".class").replace("/", "."): member.CRC for _, member in _classes(install)}


def address(version: str, file: str) -> str:
    """Of a source file, at the release's tag."""
    end, tag = "", f"v{version}" if version in BINDING.releases else "master"
    if file.startswith("ndarray/"):
        end, tag = _NDARRAY.get(numbers(version)[:2], (end, tag))
    return f"https://github.com/{BINDING.repository}{end}/blob/{tag}/{file}"


def _classes(install: Install) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    found: dict[str, tuple[str, zipfile.ZipInfo]] = {}
    for jar in install.settings["classpath"]:
        with zipfile.ZipFile(jar) as archive:
            for member in archive.infolist():
                if re.fullmatch(r"org/tensorflow/.*\.class", member.filename) and not _LEFT_OUT.match(member.filename):
                    found.setdefault(member.filename, (jar, member))
    return iter(found.values())


def _module(jar: str, name: str) -> str:
    if name.startswith("org/tensorflow/ndarray/"):
        return "tensorflow-ndarray" if Path(jar).name.startswith("tensorflow-") else "ndarray"
    if name.startswith("org/tensorflow/framework/"):
        return "tensorflow-framework"
    return f"tensorflow-core/tensorflow-core-{'native' if 'core-native' in Path(jar).name else 'api'}"
