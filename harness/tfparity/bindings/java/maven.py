"""Has Maven resolve the jars of `java/pom.xml`."""

import os
import re
import shutil
from pathlib import Path

from tfparity.bindings.java import BINDING, jdk
from tfparity.bindings.record import numbers
from tfparity.errors import SetupError, UsageError
from tfparity.locations import cache_root, project
from tfparity.provision import store
from tfparity.provision.locks import locked
from tfparity.provision.progress import progress
from tfparity.provision.tools import ToolError, run

CURE = "Check the network, or name a mirror or proxy in ~/.m2/settings.xml."
SNAPSHOT_CURE = "A -SNAPSHOT comes from the local Maven repository: run `mvn install` in tensorflow-java first."
# Of `java/pom.xml`.
PROFILES = {"before-0.4": (0, 4), "before-1.0": (1, 0)}
ABSENT = re.compile(r"Could not find artifact|was not found in|status(?: code)?:? 40[34]")
DONE = "classpath.txt"


def resolve(version: str, gpu: bool, folder: Path) -> list[Path]:
    """The jars of a release, in the local repository: with JavaCPP's natives, and the framework if there is one."""
    snapshot = version.endswith("-SNAPSHOT")
    profiles = [name for name, until in PROFILES.items() if numbers(version)[:2] < until]
    arguments = [f"-Dtensorflow.version={version}", f"-Dnative.classifier=linux-x86_64{'-gpu' if gpu else ''}"]
    # A snapshot stays the local one; for a release, Maven must not remember an earlier failure.
    arguments.append("--no-snapshot-updates" if snapshot else "--update-snapshots")
    cure = SNAPSHOT_CURE if snapshot else CURE
    try:
        jars = _classpath(f"tensorflow-java {version}", folder, profiles, arguments, cure)
    except ToolError as error:
        if snapshot or not ABSENT.search(error.output):
            raise
        if version not in BINDING.releases:
            raise UsageError(f"unknown version java@{version}: the Maven repository does not serve it") from None
        raise SetupError(f"the Maven repository lacks tensorflow-java {version}, or a part of it.\n{CURE}") from error
    javacpp = next(jar.parent.name for jar in jars if jar.name.startswith("javacpp-"))
    arguments.append(f"-Djavacpp.version={javacpp}")
    try:
        return _classpath(f"tensorflow-framework {version}", folder, [*profiles, "framework"], arguments, cure)
    except ToolError as error:
        if not ABSENT.search(error.output):
            raise
    progress(f"the Maven repository has no tensorflow-framework {version}; its cases will be unsupported")
    return _classpath(f"JavaCPP {javacpp}", folder, profiles, arguments, cure)


def junit(folder: Path) -> list[Path]:
    return _classpath("JUnit", folder, [], ["-Djunit.only"], CURE)


def artifacts(*coordinates: str) -> list[str]:
    """These jars, each as `group:artifact:version`, without their dependencies."""

    def build(folder: Path) -> list[str]:
        for one in coordinates:
            _maven(one, folder, ["dependency:copy", f"-Dartifact={one}", "-DoutputDirectory=.", "-Djunit.only"], CURE)
        return sorted(map(str, folder.glob("*.jar")))

    return store.entry("jars/tools", coordinates, list[str], build, store.present)


def _classpath(what: str, folder: Path, profiles: list[str], arguments: list[str], cure: str) -> list[Path]:
    goal = ["dependency:build-classpath", f"-Dmdep.outputFile={DONE}", "-DoutputEncoding=UTF-8"]
    _maven(what, folder, [*(f"-P{profile}" for profile in profiles), *arguments, *goal], cure)
    return [Path(line) for line in (folder / DONE).read_text(encoding="utf-8").split(os.pathsep)]


def _maven(what: str, folder: Path, arguments: list[str], cure: str) -> None:
    command, environment = jdk.maven(folder)
    shutil.copyfile(project("java") / "pom.xml", folder / "pom.xml")
    # A cache inside some project must not take on that project's settings.
    (folder / ".mvn").mkdir(exist_ok=True)
    # Two Mavens at once can spoil the local repository.
    with locked(cache_root() / "jars/maven"):
        run(f"fetching {what} with Maven", [command, "--batch-mode", "--quiet", *arguments], folder, cure, environment)
