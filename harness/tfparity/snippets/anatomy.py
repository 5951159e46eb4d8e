"""Splits pasted code into imports and classes, and finds the methods to run. Only the compiler may refuse code."""

from msgspec import Struct

from tfparity.errors import UsageError
from tfparity.snippets.language import Language, replaced, text, within

HOLDER = "Pasted"
"""The class that we put around loose members."""
BODY = "statements"
"""The method that we put around loose statements."""
MAX_ENTRIES = 50

_TESTS = {"Test", "TestMethod", "Fact"}
_FIXTURES = ("Before", "After", "SetUp", "TearDown", "TestInitialize", "TestCleanup", "Override")
_CALLED_BY_THE_LANGUAGE = ("close", "toString", "hashCode", "Dispose", "ToString", "GetHashCode")


class Entry(Struct, frozen=True):
    holder: str
    method: str


class Anatomy(Struct, frozen=True):
    imports: tuple[str, ...]
    """Each on one line, with single spaces and no semicolon."""
    code: str
    """The classes; loose members and statements are in `HOLDER`."""
    entries: tuple[Entry, ...]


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
    """Loose statements; else the marked tests; else `main`; else each method without parameters that nothing calls."""
    found = language.parse(code)
    called = set(map(text, found["call"]))
    tests, mains, uncalled = [], [], []
    for method in found["method"]:
        holder = method.parent and method.parent.parent
        if not holder or holder.parent != found["root"][0]:
            continue
        entry = Entry(text(holder.child_by_field_name("name")), text(method.child_by_field_name("name")))
        marks = [text(mark).rpartition(".")[2] for mark in within(method, found["mark"])]
        if entry == Entry(HOLDER, BODY):
            return [entry]
        if entry.method in ("main", "Main"):
            mains.append(entry)
        elif text(method.child_by_field_name("parameters")).strip("() \t\n"):
            continue
        elif _TESTS.intersection(marks):
            tests.append(entry)
        elif entry.method not in called and not any(mark.startswith(_FIXTURES) for mark in marks):
            uncalled.append(entry)
    # `x.run()` may call a class's own `run` or a session's, so such a method is run only when there is no other.
    on_objects = {text(name) for name in found["call.on_object"] if not text(name.parent).startswith(("tf.", "np."))}
    maybe_called = on_objects.union(_CALLED_BY_THE_LANGUAGE)
    surely_uncalled = [entry for entry in uncalled if entry.holder == HOLDER or entry.method not in maybe_called]
    return tests or mains or surely_uncalled or uncalled
