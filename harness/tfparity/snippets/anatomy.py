"""Splits Java or C# into imports, types, members and statements, and finds the methods to run.

This is no parser: it must not refuse code that only the compiler can judge.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from tfparity.errors import UsageError
from tfparity.snippets.pasted import masked

HOLDER = "Pasted"
"""The class that we put around loose members."""
BODY = "statements"
"""The method that we put around loose statements."""
MAX_ENTRIES = 50

_IMPORT = re.compile(
    r"\b(?:import\s++(?:static\s++)?[\w.]++\*?|(?:global\s++)?using\s++(?:static\s++)?[\w.]++(?:\s*+=[^;(){}]{1,300}+)?)\s*+;"
)
_PACKAGE = re.compile(r"\bpackage\s++[\w.]++\s*+;|\bnamespace\s++[\w.]++\s*+(?=[;{])")
_ANNOTATION = re.compile(r"\s*+(?:@(?!interface\b)[\w.]++(?:\s*+\((?:[^()]|\([^()]*+\))*+\))?|\[[^\]]*+\]|#[^\n]*+)")
_TYPE = re.compile(r"[\w\s@]*?\b(?:class|struct|record|enum|interface)\s++(\w++)")
_METHOD = re.compile(
    r"\s*+(?!(?:new|else|return|throw|await|using|do|try)\b)[\w<][\w\s<>\[\],.?&]*?(?<=[\s>\]])"
    r"(\w++)\s*+(?:<[\w\s,]++>)?\(([^{};]*?)\)\s*+(?:(?:throws|where)\b[^{;]*+)?(?:\{|=>)"
)
_MODIFIER = re.compile(r"\s*+(?:public|private|protected|internal|static|readonly)\b")
_DECLARATION = re.compile(r"\s*+(?!(?:var|using|return|throw|assert|await)\b)\w[\w\s<>\[\],.?]*?(?<=\s)\w++\s*+[=;]")
_TEST = re.compile(r"[@\[,.]\s*(?:Test|TestMethod|Fact)\b")
_FIXTURE = re.compile(r"[@\[.]\s*(?:Before|After|SetUp|TearDown|TestInitialize|TestCleanup|Override)")
_CALLED_BY_THE_LANGUAGE = ("close", "toString", "hashCode", "Dispose", "ToString", "GetHashCode")


class Entry(Struct, frozen=True):
    holder: str
    method: str


class Anatomy(Struct, frozen=True):
    imports: tuple[str, ...]
    """Each on one line, with single spaces and no semicolon."""
    types: tuple[str, ...]
    """Their declarations; loose members and statements are in `HOLDER`."""
    entries: tuple[Entry, ...]
    code: str
    """Everything but the imports, masked."""


class _Item(Struct, frozen=True):
    text: str
    notes: str
    """Its annotations or attributes."""
    mask: str
    """The rest, masked."""

    @property
    def type_name(self) -> str | None:
        found = _TYPE.match(self.mask[:500])
        return found[1] if found else None

    @property
    def method(self) -> re.Match[str] | None:
        return None if self.type_name else _METHOD.match(self.mask[:1000])


def dissect(code: str, binding: str) -> Anatomy:
    mask = masked(code)
    imports = tuple(" ".join(found[0][:-1].split()) for found in _IMPORT.finditer(mask))
    code = _without(code, [found.span() for found in _IMPORT.finditer(mask)] + list(_packages(mask)))
    items = list(_items(code))
    types = [item for item in items if item.type_name]
    loose = [item for item in items if not item.type_name]
    if any(item.method for item in loose) and all(_can_be_member(item) for item in loose):
        members, statements = loose, []
    else:
        # C# has local functions, which may use the variables around them.
        hoisted = [bool(_MODIFIER.match(item.mask) or (binding == "java" and item.method)) for item in loose]
        members = [item for item, hoist in zip(loose, hoisted, strict=True) if hoist]
        statements = [item for item, hoist in zip(loose, hoisted, strict=True) if not hoist]

    texts = [item.text for item in members]
    if any(";" in item.mask for item in statements):
        texts.append(f"\n{_heading(statements, binding)} {{\n{''.join(item.text for item in statements)}\n}}")
        entries = [Entry(HOLDER, BODY)]
    else:
        entries = _entries([(HOLDER, members), *((str(t.type_name), _inside(t)) for t in types)], mask)
    if not entries:
        raise UsageError("there is nothing to run in it: give Java or C# statements, or a method with no parameters")
    if len(entries) > MAX_ENTRIES:
        raise UsageError(f"it has {len(entries)} methods to run, and a snippet may have {MAX_ENTRIES}")
    holder = ["class " + HOLDER + " {\n" + "".join(texts).strip("\n") + "\n}"] if texts else []
    return Anatomy(imports, (*(item.text.strip("\n") for item in types), *holder), tuple(entries), masked(code))


def _heading(statements: list[_Item], binding: str) -> str:
    """Of the method around loose statements."""
    if binding == "java":
        return f"void {BODY}() throws Throwable"
    awaits = any(re.search(r"\bawait\b", item.mask) for item in statements)
    return f"{'async Task' if awaits else 'void'} {BODY}()"


def _can_be_member(item: _Item) -> bool:
    return bool(item.method or _MODIFIER.match(item.mask) or _DECLARATION.match(item.mask[:500]))


def _packages(mask: str) -> Iterator[tuple[int, int]]:
    """What puts the code into a package or a namespace."""
    opened, closing = [], {}
    for brace in re.finditer("[{}]", mask):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.span()
    for found in _PACKAGE.finditer(mask):
        yield found.start(), found.end() + found[0].startswith("namespace")
        if found[0].startswith("namespace") and found.end() in closing:
            yield closing[found.end()]


def _without(code: str, spans: list[tuple[int, int]]) -> str:
    chars = list(code)
    for start, end in spans:
        chars[start:end] = [""] * (end - start)
    return "".join(chars)


def _depths(mask: str) -> Iterator[tuple[int, int]]:
    """The position after each `;` and `}`, and how many brackets are open there."""
    depth = 0
    for found in re.finditer(r"[;{}()]", mask):
        depth += (found[0] in "{(") - (found[0] in "})")
        if found[0] in ";}":
            yield found.end(), depth


def _items(code: str) -> Iterator[_Item]:
    mask = masked(code)
    start = 0
    goes_on = re.compile(r"\s*+[;.,=]")
    ends = [end for end, depth in _depths(mask) if depth == 0 and not goes_on.match(mask, end)]
    for end in (*ends, len(code)):
        after_notes = start
        while note := _ANNOTATION.match(mask, after_notes, end):
            after_notes = note.end()
        if mask[after_notes:end].strip():
            # A directive such as `#endregion` may follow the last item; it stays with it.
            text = code[start:] if _only_notes(mask, end) else code[start:end]
            yield _Item(text, mask[start:after_notes], mask[after_notes:end].lstrip())
        start = end


def _only_notes(mask: str, start: int) -> bool:
    return re.compile(r"(?:\s*+#[^\n]*+)*+\s*+\Z").match(mask, start) is not None


def _inside(item: _Item) -> list[_Item]:
    return list(_items(item.mask[item.mask.find("{") + 1 : item.mask.rfind("}")].replace('"', " ")))


def _entries(classes: list[tuple[str, list[_Item]]], mask: str) -> list[Entry]:
    """The marked tests; else `main`; else each method without parameters that nothing calls."""
    tests, mains, uncalled = [], [], []
    # The declaration is one; `tf.math.add(` is no call of the snippet's own `add`.
    mentions = Counter(map("".join, re.findall(r"(?:this\.|(?<![\w.]))(\w++)\s*+\(|::(\w++)", mask)))
    for holder, members in classes:
        for item in members:
            method = item.method
            if not method or method[1] == holder:
                continue
            entry = Entry(holder, method[1])
            if entry.method in ("main", "Main"):
                mains.append(entry)
            elif method[2].strip():
                continue
            elif _TEST.search(item.notes):
                tests.append(entry)
            elif not _FIXTURE.search(item.notes) and mentions[entry.method] <= 1:
                uncalled.append(entry)
    # `x.run(` may call a class's own `run` or a session's, so such a method is run only when there is no other.
    on_objects = {*re.findall(r"\.(\w++)\s*+\(", re.sub(r"\b(?:tf|np)\.[\w.]++", "", mask)), *_CALLED_BY_THE_LANGUAGE}
    surely_uncalled = [entry for entry in uncalled if entry.holder == HOLDER or entry.method not in on_objects]
    return tests or mains or surely_uncalled or uncalled
