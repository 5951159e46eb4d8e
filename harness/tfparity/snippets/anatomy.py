"""Splits pasted code into imports and classes, and finds the methods to run. Only the compiler may refuse code."""

from collections import defaultdict

from msgspec import Struct
from tree_sitter import Node

from tfparity.errors import UsageError
from tfparity.snippets.language import Language, enclosing, replaced, text

HOLDER = "Pasted"
"""The class that we put around loose members."""
BODY = "statements"
"""The method that we put around loose statements."""
MAX_ENTRIES = 50

_TESTS = {"Test", "TestMethod", "Fact", "RepeatedTest"}
_TESTS_WITH_DATA = {"ParameterizedTest", "TestFactory", "TestTemplate", "Theory", "TestCase", "DataTestMethod"}
_SKIPS = {"Disabled", "Ignore", "Skip"}
_FIXTURES = ("Before", "After", "SetUp", "TearDown", "TestInitialize", "TestCleanup", "Override")
_CALLED_BY_THE_LANGUAGE = ("close", "toString", "hashCode", "Dispose", "ToString", "GetHashCode")


class Entry(Struct, frozen=True):
    holder: str
    """Its class, after those around it, with dots between."""
    method: str
    skipped: str = ""
    """Why this test is not run."""


class Anatomy(Struct, frozen=True):
    imports: tuple[str, ...]
    """Each on one line, with single spaces and no semicolon."""
    code: str
    """The classes; loose members and statements are in `HOLDER`."""
    entries: tuple[Entry, ...]
    tells_values: bool = False


def dissect(code: str, language: Language) -> Anatomy:
    found = language.parse(code)
    imports = tuple(" ".join(text(node).rstrip(";").split()) for node in found["import"])
    code = replaced(code, found["import"] + found["dropped"])
    found = language.parse(code)
    types = [node for node in found["root"][0].children if node in found["type"]]
    code = "\n\n".join([*map(text, types), *_holder(replaced(code, types).strip("\n"), language)])
    entries = _entries(code, language)
    if not entries:
        raise UsageError("there is nothing to run in it: give statements, or a method with no parameters")
    if len(entries) > MAX_ENTRIES:
        raise UsageError(f"it has {len(entries)} methods to run, and a snippet may have {MAX_ENTRIES}")
    return Anatomy(imports, code, tuple(entries))


def _holder(loose: str, language: Language) -> list[str]:
    """The class around all that is in none."""
    found = language.parse(loose)
    if all(node in found["prose"] for node in found["root"][0].children):
        return []
    whole = f"class {HOLDER} {{\n{loose}\n}}"
    as_members = language.parse(whole)
    statements = replaced(loose, found["member"]).strip("\n")
    members_only = as_members["method"] and not as_members["root"][0].has_error and not as_members["local"]
    if members_only or not language.parse(statements)["statement"]:
        return [whole]
    body = f"{language.method.format(BODY)} {{\n{statements}\n}}"
    return ["\n".join([f"class {HOLDER} {{", *map(text, found["member"]), body, "}"])]


def _entries(code: str, language: Language) -> list[Entry]:
    """Loose statements and marked tests; else `main`; else each method without parameters that nothing calls."""
    found = language.parse(code)
    called, owners = set(map(text, found["call"])), {*found["method"], *found["type"]}
    marks = defaultdict[Node | None, set[str]](set)
    for mark in found["mark"]:
        marks[enclosing(mark, owners)].add(text(mark).rpartition(".")[2].removesuffix("Attribute"))
    tests, mains, uncalled = [], [], []
    for method in found["method"]:
        types, inner = list[Node](), method
        while (outer := inner.parent and inner.parent.parent) and outer in found["type"]:
            types.insert(0, inner := outer)
        if inner.parent != found["root"][0]:
            continue
        holder = ".".join(text(each.child_by_field_name("name")) for each in types)
        entry = Entry(holder, text(method.child_by_field_name("name")))
        takes = text(method.child_by_field_name("parameters")).strip("() \t\n")
        if marks[method] & (_TESTS | _TESTS_WITH_DATA) or entry == Entry(HOLDER, BODY):
            why = [f"it is marked {skip}" for each in (method, *types) for skip in sorted(marks[each] & _SKIPS)]
            why += ["a test that takes data is not run"] if takes or marks[method] & _TESTS_WITH_DATA else []
            tests.append(Entry(holder, entry.method, "; ".join(why)))
        elif entry.method in ("main", "Main"):
            mains.append(entry)
        elif not (takes or types[1:] or entry.method in called or any(m.startswith(_FIXTURES) for m in marks[method])):
            uncalled.append(entry)
    # `x.run()` may call a class's own `run` or a session's, so such a method is run only when there is no other.
    on_objects = {text(name) for name in found["call.on_object"] if not text(name.parent).startswith(("tf.", "np."))}
    maybe_called = on_objects.union(_CALLED_BY_THE_LANGUAGE)
    surely_uncalled = [entry for entry in uncalled if entry.holder == HOLDER or entry.method not in maybe_called]
    return tests or mains or surely_uncalled or uncalled
