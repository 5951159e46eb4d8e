"""Makes a whole Java program of a snippet, with imports that fit one release."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_java

from tfparity.reproduce.toolchain import Source
from tfparity.snippets.anatomy import Anatomy
from tfparity.snippets.language import Found, Language, enclosing, inserted, replaced, text
from tfparity.target import Install

LANGUAGE = Language(
    tree_sitter_java.language,
    Path(__file__).with_suffix(".scm"),
    signs=r"\bimport\s|\bOps\b|\bSystem\.(?:out|err)\b|\bassert[A-Z]|\bT(?:Float|U?[Ii]nt|String|Bool)|\btry\s*\(|@Test"
    r"|\borg\.tensorflow\b|\btf\.(?:\w+\.)?[a-z]+[A-Z]|\btf\.variable\(|\bNdArrays\b|\bStdArrays\b|\bShape\.of\(",
    method="void {}() throws Throwable",
    compiler_error=r"(?m)^\S+\.java:\d+: error: (.*)\n(?:.*\n *\^\n(?: +symbol: +(.*))?)?",
)

_RUNNER = Path(__file__).with_name("RunSnippet.java")
_JDK = ("io", "nio", "nio.charset", "nio.file", "util", "util.concurrent", "util.concurrent.atomic", "util.stream")
_ALWAYS = (
    *(f"import java.{package}.*" for package in (*_JDK, "util.function")),
    "import org.junit.jupiter.api.*",
    "import static org.junit.jupiter.api.Assertions.*",
    "import static org.junit.jupiter.api.Assumptions.*",
)
# Ops have classes of these names too, which hardly anyone declares.
_JDK_NAMES = {"Function", "Iterator", "PriorityQueue", "Stack"}
# JUnit 4 is not on the class path, and JUnit 5 has no annotations of these names.
_JUNIT_4 = ("Before", "After", "BeforeClass", "AfterClass", "Ignore")
_NEEDS_A_GRAPH = {"placeholder", "variable", "init", "gradients", "runner", "addGradients"}
_FIRST = ("org.tensorflow", "org.tensorflow.ndarray", "org.tensorflow.types", "org.tensorflow.op")


def source(anatomy: Anatomy, install: Install) -> Source:
    found = LANGUAGE.parse(anatomy.code)
    found = LANGUAGE.parse(code := inserted(anatomy.code, [*_assumed(found), *_watched(found)]))
    # Only the class that names the file may be public, and a class pasted from within another keeps its modifiers.
    code = replaced(code, found["outer_modifier"])
    annotations = [
        f"@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface {name} {{}}"
        for name in _JUNIT_4
        if name in map(text, found["mark"])
    ]
    imports = "".join(f"{line};\n" for line in dict.fromkeys((*_ALWAYS, *_imports(anatomy, found, install))))
    ours = [_RUNNER, _RUNNER.with_name("SnippetValues.java")] if anatomy.tells_values else [_RUNNER]
    parts = [imports, code, *annotations, *(file.read_text(encoding="utf-8") for file in ours)]
    return Source(_RUNNER.name, "\n\n".join(part.strip("\n") for part in parts) + "\n")


def _assumed(found: Found) -> Iterator[tuple[int, str]]:
    """Fields for a fragment that takes `tf` for granted, and perhaps a graph and its session."""
    methods = set(found["method"])
    declared = {(text(name), enclosing(name, methods)) for name in found["declared"]}
    free = [n for n in found["receiver"] if not {(text(n), None), (text(n), enclosing(n, methods))} & declared]
    names = set(map(text, free))
    # With a graph or session of its own, the code would not get on with ours.
    if "tf" not in names or "Graph" in map(text, found["made"]):
        return
    graphs, sessions = names & {"g", "graph"}, names & {"s", "sess", "session"}
    fields = ["Ops tf = Ops.create()"]
    if graphs or sessions or _NEEDS_A_GRAPH.intersection(map(text, found["call.on_object"])):
        graph = max(graphs, default="graph")
        fields = [f"Graph {graph} = new Graph()", f"Ops tf = Ops.create({graph})"]
        fields += [f"Session {name} = new Session({graph})" for name in sorted(sessions)]
    owner = enclosing(next(name for name in free if text(name) == "tf"), found["root"][0].children)
    if body := owner and owner.child_by_field_name("body"):
        yield body.start_byte + 1, "".join(f"\nstatic {field}; // assumed" for field in fields) + "\n"


def _watched(found: Found) -> Iterator[tuple[int, str]]:
    """Hands the runner each future whose failure the code would never learn of."""
    own = {text(method.child_by_field_name("name")) for method in found["method"]}
    asks = {"get", "join", "exceptionally", "handle", "whenComplete"}.intersection(map(text, found["call.on_object"]))
    for call in found["future"]:
        discarded = call.parent and call.parent.type == "expression_statement"
        if (discarded or not asks) and text(call.child_by_field_name("name")) not in own:
            yield from ((call.start_byte, "RunSnippet.watch("), (call.end_byte, ")"))


def _imports(anatomy: Anatomy, found: Found, install: Install) -> Iterator[str]:
    """A class is imported by name, since wildcards clash: there is a `Shape` in `ndarray` and in `op.core`."""
    packages = _packages(install)
    used = {text(name) for name in found["name"] if text(name.prev_sibling) != "."}
    taken = _JDK_NAMES | {text(declared.child_by_field_name("name")) for declared in found["type"]}
    wildcards = []
    for line in anatomy.imports:
        package, _, name = line.split()[-1].rpartition(".")
        if re.match(r"org\.junit(?!\.jupiter)|junit\.", package):
            continue
        outer = package.rpartition(".")[2]
        from_a_class = outer[:1].isupper()
        if package.startswith("org.tensorflow") and not from_a_class:
            # Classes move between releases, and a package that this one lacks would not compile.
            if name == "*":
                wildcards.append(package)
            elif name in used and package in packages[name]:
                taken.add(name)
                yield line
        elif name == "*" or name in used:
            taken.add(name)
            yield line

    for name in sorted(used - taken):
        if name[0].isupper() and packages[name]:
            built = name in map(text, found["made"])
            best = min(packages[name], key=lambda package: _rank(package, wildcards, built))
            yield f"import {best}.{name}"


def _rank(package: str, wildcards: list[str], built: bool) -> tuple[object, ...]:
    """Of two classes of one name, the op's is never made with `new`, and the framework's always is."""
    hidden = re.search(r"\.(impl|internal|experimental|xla|raw|proto|index)\b", package) is not None
    is_op = package.startswith("org.tensorflow.op.")
    is_core = package.endswith(".core")
    return package not in _FIRST, package not in wildcards, hidden, is_op == built, not is_core, package


def _packages(install: Install) -> defaultdict[str, list[str]]:
    """The packages of the release that have a class of each name."""
    packages = defaultdict(list)
    for jar in install.settings["classpath"]:
        with zipfile.ZipFile(jar) as archive:
            for member in archive.namelist():
                if found := re.fullmatch(r"(org/tensorflow[\w/]*)/(\w+)\.class", member):
                    packages[found[2]].append(found[1].replace("/", "."))
    return packages
