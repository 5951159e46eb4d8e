"""What `audit` needs of Java: it reads jars and folders of classes, and tells what a call shows of the program."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfparity.audit.code import Callee, Code, Constant, Value
from tfparity.audit.inputs import MAX_FILE_BYTES, content_of, damaged, files_under
from tfparity.audit.values import shape_traits
from tfparity.bindings.java import classfiles
from tfparity.errors import UsageError
from tfparity.target import Install

WHAT = "a jar, a folder of classes"
SUFFIXES = (".jar", ".war", ".class")
PASSES_ON = re.compile(
    r"Ops\.(constant|array)|Constant\.(scalar|vector|array|tensor)Of|Shape\.of|(Integer|Long|Float|Double|Boolean)\.valueOf"
    r"|Arrays\.asList|List\.of|Collections\.singletonList|\w+\.asOutput"
)
"""Calls whose result stands for their argument."""
MAKES_TENSOR = re.compile(r".*\.(types\.T\w+\.\w+Of\w*|DtypesOps\.cast|Ops\.withInitScope)")
"""By the owner's full name: calls by which the driver makes the inputs of a case."""
USUAL_MODES = {"eager", "graph"}
"""How code may run that does not say."""
BUILDS_OP = re.compile(r"\w+\.opBuilder")
"""Calls whose first text is the name of an op."""
OPERATORS: dict[tuple[str, int], str] = {}

_MENTION = b"org/tensorflow/"
# Upstream's examples are in `org.tensorflow.model`, so the binding is not all of `org.tensorflow`.
_OWN = re.compile(
    r"(^|/)org/tensorflow/((op|framework|ndarray|types|internal|proto|exceptions|util|distruntime)/|[A-Z])"
)
_GENERATED = re.compile(r"org/tensorflow/(proto|util|distruntime|internal/c_api)/")
_RELEASE = r"(\d+\.\d+\.\d+(?:-(?:rc|SNAPSHOT)[.\d]*?)?)"
_JAR = re.compile(rf"tensorflow-core-(?:api|platform)-{_RELEASE}(?:-[\w-]+)?\.jar")
_PROPERTIES = "META-INF/maven/org.tensorflow/tensorflow-core-api/pom.properties"
_DEPENDENCY = re.compile(
    r"<artifactId>tensorflow-(?:core-(?:api|platform)[\w-]*|framework)</artifactId>\s*<version>([^<]+)</version>"
)
_MAX_DEPTH = 2
_DTYPES = {
    **{f"T{name.title()}": name for name in ("float16", "bfloat16", "float64", "int64", "uint8", "uint16", "bool")},
    "TString": "string",
}
_ELEMENTS = {"double": "float64", "long": "int64", "byte": "uint8", "boolean": "bool", "java.lang.String": "string"}


def read(path: Path, code: Code) -> bool:
    """Adds the classes that use the binding, and the releases that they name. False if there is no class."""
    found = False
    for file in files_under(path, SUFFIXES):
        for name, content in _members(str(file), content_of(file)):
            (code.declared if name.endswith("pom.xml") else code.carried).update(_versions(name, content))
            if name.endswith(".class"):
                found = True
                if _MENTION in content and not name.endswith("module-info.class"):
                    _read_class(name, content, code)
    # Maven builds `target/classes` and `target/NAME.jar`.
    pom = path.resolve().parent.parent / "pom.xml"
    if found and not code.declared and pom.is_file():
        code.declared.update(_versions(pom.name, content_of(pom)))
    return found


def library(install: Install) -> Code:
    code = Code()
    for jar in install.settings["classpath"]:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if name.endswith(".class") and _OWN.match(name) and not _GENERATED.match(name):
                    classfiles.read(archive.read(name), code)
    return code


def traits(callee: Callee, arguments: Sequence[Value]) -> Iterator[str]:
    """`arguments` are the call's, as plain as they can be made."""
    call, parameters = str(callee), callee.parameters
    owner, name = callee.owner.rpartition(".")[2], callee.name
    if not callee.owner.startswith("org.tensorflow."):
        return
    if owner in ("Graph", "Session", "ConcreteFunction") or "org.tensorflow.Graph" in parameters:
        yield "graph"
    if owner == "ConcreteFunction":
        yield "function"
    if owner == "EagerSession" or (call == "Ops.create" and not parameters):
        yield "eager"
    if name in ("gradients", "addGradients", "minimize", "computeGradients") or call == "Gradients.create":
        yield "gradient"
    if call == "Shape.unknown" or (call == "Ops.placeholder" and getattr(arguments[-1], "items", None) == []):
        yield from shape_traits(Constant(None))
    if call == "Placeholder.shape":
        yield from shape_traits(arguments[0])
    types = [owner, *(str(each.value).rpartition(".")[2] for each in arguments if isinstance(each, Constant))]
    yield from (_DTYPES[each] for each in types if each in _DTYPES)
    if call in ("Ops.constant", "Ops.array"):
        yield from filter(None, (_ELEMENTS.get(kind.rstrip("[]")) for kind in parameters))


def _read_class(name: str, content: bytes, code: Code) -> None:
    try:
        classfiles.read(content, code)
    except Exception as error:
        raise damaged(name, "a class file", error) from error


def _members(name: str, content: bytes, depth: int = 0) -> Iterator[tuple[str, bytes]]:
    """The file, and if it is an archive what it holds, less the binding's own classes and native libraries."""
    if not name.endswith((".jar", ".war")):
        yield name, b"" if _OWN.search(name) else content
        return
    yield name, b""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                inner = f"{name}!/{member.filename}"
                if _JAR.search(member.filename) or _OWN.search(member.filename):
                    yield inner, b""
                elif member.filename.endswith((*SUFFIXES, "pom.xml", _PROPERTIES, "MANIFEST.MF")):
                    if member.file_size > MAX_FILE_BYTES or depth > _MAX_DEPTH:
                        raise UsageError(
                            f"{inner} is past the limit of {MAX_FILE_BYTES >> 30} GB, or nested too deeply"
                        )
                    yield from _members(inner, archive.read(member), depth + 1)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError) as error:
        raise damaged(name, "a jar", error) from error


def _versions(name: str, content: bytes) -> Iterator[str]:
    text = "" if name.endswith(".class") else content.decode("latin-1")
    if name.endswith(_PROPERTIES):
        yield from re.findall(r"(?m)^version=(\S+)", text)
    elif name.endswith("MANIFEST.MF"):
        yield from _JAR.findall(re.sub(r"\r?\n ", "", text))
    elif name.endswith("pom.xml") and "/org.tensorflow/tensorflow-" not in name:
        for version in _DEPENDENCY.findall(text):
            stated = re.search(rf"<{re.escape(version[2:-1])}>([^<]+)<", text) if version[0] == "$" else None
            yield from re.findall(rf"^{_RELEASE}$", (stated[1] if stated else version).strip())
    elif name.endswith(".jar"):
        yield from _JAR.findall(name.rpartition("/")[2])
