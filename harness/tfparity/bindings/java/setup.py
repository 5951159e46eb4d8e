"""tensorflow-java: its jars, the seed test compiled against them, and its native library unpacked."""

import os
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from tfparity.bindings.record import numbers
from tfparity.errors import SetupError, UsageError
from tfparity.locations import project
from tfparity.provision import inventory, store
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
_CACHE = "-Dorg.bytedeco.javacpp.cachedir="
_NATIVE = re.compile(r"\.so(\.\d+)*$")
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
    natives: str
    library: str
    fingerprint: str


def install(spec: Spec, gpu: bool) -> Install:
    jars = own_files(Path(spec.path)) if spec.path else _resolved(str(spec.version), gpu)
    # Nothing that is prepared depends on the framework, so rebuilding that costs no set-up.
    framework = [jar for jar in jars if Path(jar).name.startswith("tensorflow-framework")]
    core = [jar for jar in jars if jar not in framework]
    state = [store.content([jar]) for jar in core] if spec.own else store.present(core)
    ours = store.sources(*sorted((project("java") / "src").rglob("*.java")))
    prepared = store.entry(
        f"java/{spec.version or 'own'}{'-gpu' if gpu else ''}",
        (spec.path, ours, OPTIONS, Prepared.__struct_fields__, os.environ.get("JAVA_HOME")),
        Prepared,
        lambda folder: _prepare(spec, core, folder),
        lambda made: store.digest(core, state, store.present([made.jvm, made.library, *made.classpath])),
    )
    inventory.in_use(prepared.natives)
    settings = {name: getattr(prepared, name) for name in ("jvm", "java_home", "options", "seed_source", "library")}
    settings["classpath"] = [*prepared.classpath, *framework]
    settings["framework"] = prepared.framework or any(_has_framework(_members(jar)) for jar in framework)
    settings["seed_class"] = SEED_CLASS
    fingerprint = store.digest(prepared.fingerprint, store.content(framework))
    # A JVM in the C locale cannot open a path with an accent.
    environment = {"LC_ALL": "C.UTF-8"}
    return Install(spec, prepared.version, sys.executable, fingerprint, prepared.folder, environment, settings)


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
    members = {jar: _members(jar) for jar in jars}
    version = _version(spec, members)
    native_jars = [jar for jar, names in members.items() if any(_NATIVE.search(name) for name in names)]
    if not any(
        "linux-x86_64" in name and "/libtensorflow_cc.so" in name for jar in native_jars for name in members[jar]
    ):
        raise SetupError(f"{spec} has no native library.\nAdd TensorFlow's jar with the classifier linux-x86_64.")
    if not any("org/junit/jupiter/api/Test.class" in names for names in members.values()):
        jars = [*jars, *prefetch()]
    home = jdk.java_home()
    tests = "java-0.3" if numbers(version) < (0, 4) else "java"
    seed = project("java") / "src/test" / tests / "tfparity/MutableVariablesTest.java"
    sources = [seed, *(project("java") / "src/main").rglob("*.java")]
    javac: list[str | Path] = [home / "bin/javac", "-proc:none", "-d", "classes", "-cp", os.pathsep.join(jars)]
    run(f"compiling the seed test for {spec}", [*javac, *sources], folder, CURE)
    run("packing the seed test", [home / "bin/jar", "cf", "seed.jar", "-C", "classes", "."], folder, CURE)
    classpath = [*jars, str(folder / "seed.jar")]
    java = [str(home / "bin/java"), *OPTIONS, "-cp", os.pathsep.join(classpath)]

    def unpack(natives: Path) -> tuple[str, str]:
        run(
            f"unpacking the native library of {spec}",
            [*java, f"{_CACHE}{natives}", "tfparity.LoadNatives"],
            folder,
            CURE,
        )
        return str(natives), str(max(natives.rglob("libtensorflow_cc.so*")))

    # Builds with the same native jars share one copy of them.
    identity = sorted(store.content([jar]) for jar in native_jars)
    natives, library = store.entry(
        f"java/natives-{version}", identity, tuple[str, str], unpack, lambda made: store.present(made[1:])
    )
    options = [*OPTIONS, f"{_CACHE}{natives}"]
    # Only for speed: an old JDK makes no archive, and a build that fails here is for a run to judge.
    archive = folder / "classes.jsa"
    ask(*java, options[-1], f"-XX:ArchiveClassesAtExit={archive}", "tfparity.WarmUp", SEED_CLASS, folder=folder)
    if archive.exists():
        options += [f"-XX:SharedArchiveFile={archive}", "-Xshare:auto", "-Xlog:cds*=off"]
    return Prepared(
        folder=str(folder),
        version=spec.version or version,
        java_home=str(home),
        jvm=str(home / jdk.LIBJVM),
        classpath=classpath,
        options=options,
        framework=any(map(_has_framework, members.values())),
        seed_source=seed.read_text(encoding="utf-8"),
        natives=natives,
        library=library,
        fingerprint=store.digest(
            [store.content([jar]) for jar in jars], store.sources(seed, home / "release"), OPTIONS
        ),
    )


def _members(jar: str) -> list[str]:
    try:
        with zipfile.ZipFile(jar) as archive:
            return archive.namelist()
    except zipfile.BadZipFile:
        raise SetupError(f"{jar} is not a jar.\nBuild or fetch it again.") from None


def _has_framework(members: Iterable[str]) -> bool:
    return any(member.startswith("org/tensorflow/framework/optimizers/") for member in members)


def _version(spec: Spec, members: dict[str, list[str]]) -> str:
    """The one that the jars declare."""
    properties = "META-INF/maven/org.tensorflow/tensorflow-core-api/pom.properties"
    texts = (
        zipfile.Path(jar, properties).read_text("latin-1") for jar, names in members.items() if properties in names
    )
    versions: set[str] = {version for text in texts for version in re.findall(r"(?m)^version=(\S+)", text)}
    if len(versions) != 1:
        found = f"has {', '.join(sorted(versions))}" if versions else "has none"
        raise SetupError(f"{spec} needs exactly one tensorflow-core-api jar, and {found}.")
    return versions.pop()
