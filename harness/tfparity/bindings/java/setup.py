"""tensorflow-java: its jars, the seed test compiled against them, and its native library unpacked."""

import os
import re
import shutil
import sys
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.errors import SetupError, UsageError
from tfparity.locations import project
from tfparity.provision import store
from tfparity.target import Install, Spec

SEED_CLASS = "tfparity.MutableVariablesTest"
OPTIONS = [
    "-Xrs",
    "-XX:-UsePerfData",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Dorg.bytedeco.javacpp.maxPhysicalBytes=0",
]
CURE = "Check that the jars are a whole tensorflow-java with its dependencies and its linux-x86_64 native jar."
NOT_CODE = ("-sources.jar", "-javadoc.jar", "-tests.jar")


class Prepared(Struct, frozen=True):
    folder: str
    version: str
    java_home: str
    jvm: str
    classpath: list[str]
    options: list[str]
    framework: bool
    seed_source: str
    library: str
    fingerprint: str


def install(spec: Spec, gpu: bool) -> Install:
    jars = own_files(Path(spec.path)) if spec.path else _resolved(str(spec.version), gpu)
    rebuilt_in_place = bool(spec.path) or str(spec.version).endswith("-SNAPSHOT")
    state = store.content(jars) if rebuilt_in_place else store.present(jars)
    ours = store.sources(*sorted((project("java") / "src").rglob("*.java")))
    prepared = store.entry(
        f"java/{spec.version or 'own'}{'-gpu' if gpu else ''}",
        (spec.path, ours, OPTIONS, os.environ.get("JAVA_HOME")),
        Prepared,
        lambda folder: _prepare(spec, jars, folder),
        lambda made: store.digest(jars, state, store.present([made.jvm, made.library, *made.classpath])),
    )
    names = ("jvm", "java_home", "classpath", "options", "framework", "seed_source", "library")
    settings = {name: getattr(prepared, name) for name in names} | {"seed_class": SEED_CLASS}
    # A JVM in the C locale cannot open a path with an accent.
    environment = {"LC_ALL": "C.UTF-8"}
    return Install(spec, prepared.version, sys.executable, prepared.fingerprint, prepared.folder, environment, settings)


def own_files(folder: Path) -> list[str]:
    jars = sorted(str(jar) for jar in folder.glob("*.jar") if not jar.name.endswith(NOT_CODE))
    if not jars:
        raise UsageError(f"java@{folder} is not a folder of jars")
    return jars


def _resolved(version: str, gpu: bool) -> list[str]:
    snapshot = version.endswith("-SNAPSHOT")

    def build(folder: Path) -> list[str]:
        from tfparity.bindings.java import maven

        jars = maven.resolve(version, gpu, folder)
        return list(map(str, jars)) if snapshot else _keep(jars, folder)

    def revision(jars: list[str]) -> str:
        if not snapshot:
            return store.present(jars)
        # A new `mvn install` may change the dependencies, or add the framework.
        group = next(Path(jar) for jar in jars if "tensorflow-core-api" in Path(jar).name).parents[2]
        return store.content(group.glob(f"*/{version}/*.pom")) + str(all(map(os.path.exists, jars)))

    return store.entry(f"jars/{version}{'-gpu' if gpu else ''}", _pom(), list[str], build, revision)


def prefetch() -> list[str]:
    """JUnit, which the seed test needs beside a folder of jars."""

    def build(folder: Path) -> list[str]:
        from tfparity.bindings.java import maven

        return _keep(maven.junit(folder), folder)

    return store.entry("jars/junit", _pom(), list[str], build, store.present)


def _pom() -> str:
    return store.sources(project("java") / "pom.xml")


def _keep(jars: list[Path], folder: Path) -> list[str]:
    """Copies, so that cleaning the local Maven repository breaks nothing."""
    return [str(shutil.copyfile(jar, folder / jar.name)) for jar in jars]


def _prepare(spec: Spec, jars: list[str], folder: Path) -> Prepared:
    from tfparity.bindings.java import jdk
    from tfparity.provision.tools import ask, run

    for path in (*jars, str(folder)):
        if os.pathsep in path:
            raise UsageError(f"Java cannot have {path} on its class path, because of the '{os.pathsep}' in it")
    version, members = _inspect(spec, jars)
    if "org/junit/jupiter/api/Test.class" not in members:
        jars = [*jars, *prefetch()]
    home = jdk.java_home()
    tests = "java-0.3" if numbers(version) < (0, 4) else "java"
    seed = project("java") / "src/test" / tests / "tfparity/MutableVariablesTest.java"
    sources = [seed, *(project("java") / "src/main").rglob("*.java")]
    javac: list[str | Path] = [home / "bin/javac", "-proc:none", "-d", "classes", "-cp", os.pathsep.join(jars)]
    run(f"compiling the seed test for {spec}", [*javac, *sources], folder, CURE)
    run("packing the seed test", [home / "bin/jar", "cf", "seed.jar", "-C", "classes", "."], folder, CURE)
    classpath = [*jars, str(folder / "seed.jar")]
    options = [*OPTIONS, f"-Dorg.bytedeco.javacpp.cachedir={folder / 'natives'}"]
    java = [str(home / "bin/java"), *options, "-cp", os.pathsep.join(classpath)]
    run(f"unpacking the native library of {spec}", [*java, "tfparity.LoadNatives"], folder, CURE)
    # Only for speed: an old JDK makes no archive, and a build that fails here is for a run to judge.
    archive = folder / "classes.jsa"
    ask(*java, f"-XX:ArchiveClassesAtExit={archive}", "tfparity.WarmUp", SEED_CLASS, folder=folder)
    if archive.exists():
        options += [f"-XX:SharedArchiveFile={archive}", "-Xshare:auto", "-Xlog:cds*=off"]
    return Prepared(
        folder=str(folder),
        version=spec.version or version,
        java_home=str(home),
        jvm=str(home / jdk.LIBJVM),
        classpath=classpath,
        options=options,
        framework=any(member.startswith("org/tensorflow/framework/optimizers/") for member in members),
        seed_source=seed.read_text(encoding="utf-8"),
        library=str(max((folder / "natives").rglob("libtensorflow_cc.so*"))),
        fingerprint=store.digest(store.content(jars), store.sources(seed, home / "release"), OPTIONS),
    )


def _inspect(spec: Spec, jars: list[str]) -> tuple[str, set[str]]:
    """The version that the jars declare, and the names of all their members."""
    import zipfile

    properties = "META-INF/maven/org.tensorflow/tensorflow-core-api/pom.properties"
    versions: set[str] = set()
    members: set[str] = set()
    for jar in jars:
        try:
            with zipfile.ZipFile(jar) as archive:
                members.update(archive.namelist())
                if properties in archive.namelist():
                    versions.update(re.findall(r"(?m)^version=(\S+)", archive.read(properties).decode("latin-1")))
        except zipfile.BadZipFile:
            raise SetupError(f"{jar} is not a jar.\nBuild or fetch it again.") from None
    if len(versions) != 1:
        found = f"has {', '.join(sorted(versions))}" if versions else "has none"
        raise SetupError(f"{spec} needs exactly one tensorflow-core-api jar, and {found}.")
    if not any("linux-x86_64" in member and "/libtensorflow_cc.so" in member for member in members):
        raise SetupError(f"{spec} has no native library.\nAdd TensorFlow's jar with the classifier linux-x86_64.")
    return versions.pop(), members
