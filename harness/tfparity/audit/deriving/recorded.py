"""Turns a recording, which has each call as a line of source, into the calls that a compiler would make of it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfparity.audit.code import CONSTRUCTOR, Callee, Constant, Items, Method, Site, Value
from tfparity.audit.deriving.library import Library
from tfparity.worker.recording.events import BREAK, Begin, Call, Code, Name, Returned, Use, decode_event

_NUMBERS = {"int": "int32", "long": "int64", "float": "float32", "double": "float64"}
_NUMBER = re.compile(r"(-?[\d.]+(?:e[-+]?\d+)?)([fLU]*)")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<[^<>]*>")
_UNKNOWN: list[Value] = [None] * 3
_LONGEST_LITERAL = 200


class Typed(NamedTuple):
    value: Value = None
    type: str = ""
    name: str = ""
    """Of the parameter, if the argument names one."""


class Reader:
    """For the recordings of one worker, in their order, since a driver keeps some values from program to program."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._known: dict[int, Typed] = {}
        self._texts: list[str] = []
        self._sites: list[Site] = []

    def sites(self, trace: Sequence[bytes]) -> list[Site]:
        """The calls of the binding's methods, with plain arguments."""
        self._sites, self._texts = [], []
        for event in map(decode_event, trace):
            if isinstance(event, Call):
                self._known[event.value] = self._expression(self._flat(event.code))
            for result in event.parameters if isinstance(event, Begin) else (event,):
                if isinstance(result, Returned) and (written := result.erased or result.type):
                    value = self._known.get(result.value, Typed()).value if result is event else None
                    self._known[result.value] = Typed(value, self._flat(written))
        return self._sites

    def _flat(self, code: Code) -> str:
        """With `$N` for an earlier result, `#N` for a text, and types by their full names without arguments."""
        parts = []
        for part in code:
            if isinstance(part, Name):
                parts.append(_full_name(part))
            elif isinstance(part, str) and part.startswith('"'):
                parts.append(f"#{len(self._texts)}")
                self._texts.append(part[1:-1])
            else:
                parts.append(part if isinstance(part, str) else f"${part.value}" if isinstance(part, Use) else "?")
        text = "".join(parts).replace(BREAK, "").replace("@", "")
        while (shorter := _TYPE_ARGUMENTS.sub("", text)) != text:
            text = shorter
        return text

    def _expression(self, text: str) -> Typed:
        if leaf := self._leaf(text):
            return leaf
        if found := re.fullmatch(r"(?:new ([\w.]+)((?:\[,*\])+) )?\{(.*)\}", text):
            dtype, long = _NUMBERS.get(found[1], ""), len(found[3]) > _LONGEST_LITERAL
            items = [*_UNKNOWN] if long else [one.value for one in self._arguments(found[3])]
            items = (
                [Constant(one.value, dtype) if isinstance(one, Constant) else one for one in items] if dtype else items
            )
            return Typed(Items(items, dtype), f"{found[1]}{found[2]}")
        if found := re.fullmatch(r"new ([\w.]+)\[([\d, ]+)\].*", text):
            return Typed(Items(_UNKNOWN * (found[2] != "0"), _NUMBERS.get(found[1], "")), f"{found[1]}[]")
        if found := re.fullmatch(r"new ([\w.]+)\((.*)\)", text):
            return self._call(Typed(None, found[1]), CONSTRUCTOR, self._arguments(found[2]))
        if found := re.fullmatch(r"\(([\w.\[\]]+)\) ?\(?([^()]+)\)?", text):
            return Typed(self._expression(found[2]).value, found[1])
        if found := re.fullmatch(r"([$\w.]+)\[(.*)\](?: = (.*))?", text):
            given = self._arguments(f"{found[2]}, {found[3]}" if found[3] else found[2])
            return self._call(
                self._subject(found[1]), "set_Item" if found[3] else "get_Item", given, last=bool(found[3])
            )
        if found := re.fullmatch(r"([$\w.]+)\.(\w+)\((.*)\)", text):
            return self._call(self._subject(found[1]), found[2], self._arguments(found[3]))
        if found := re.fullmatch(r"([$\w.]+)\.(\w+)(?: = (.*))?", text):
            return self._member(self._subject(found[1]), found[2], found[3])
        if found := re.fullmatch(r"(?:(\S+) )?([-+*/%<>=!&|^~]+) ?(\S+)", text):
            operands = [self._expression(one) for one in (found[1], found[3]) if one]
            owner = next((one for one in operands if one.type in self._library.code.parents), Typed())
            name = self._library.language.OPERATORS.get((found[2], len(operands)), "")
            return self._call(Typed(None, owner.type), name, operands)
        return Typed()

    def _leaf(self, text: str) -> Typed | None:
        if re.fullmatch(r"\$\d+", text):
            return self._known.get(int(text[1:]), Typed())
        if re.fullmatch(r"#\d+", text):
            return Typed(Constant(self._texts[int(text[1:])], "string"), "string")
        if text in ("true", "false", "null"):
            return (
                Typed(Constant(None), "null")
                if text == "null"
                else Typed(Constant(int(text == "true"), "int32"), "bool")
            )
        if number := _NUMBER.fullmatch(text):
            whole = number[1].lstrip("-").isdecimal()
            kind = "float" if "f" in number[2] else "long" if "L" in number[2] else "int" if whole else "double"
            return Typed(Constant(int(number[1]) if whole else float(number[1]), _NUMBERS[kind]), kind)
        return None

    def _subject(self, text: str) -> Typed:
        """A value, a type, or a static property of one."""
        if text.startswith("$"):
            return self._expression(text)
        owner, _, name = text.rpartition(".")
        getters = self._library.offered(owner, f"get_{name}")
        return Typed(None, getters[0].result if getters else text)

    def _member(self, subject: Typed, name: str, assigned: str | None) -> Typed:
        if assigned:
            return self._call(subject, f"set_{name}", self._arguments(assigned))
        if name == "class":
            return Typed(Constant(subject.type))
        if self._library.offered(subject.type, f"get_{name}"):
            return self._call(subject, f"get_{name}", [])
        full = f"{subject.type}.{name}"
        return Typed(None if subject.value else self._library.code.constants.get(full, Constant(full)), subject.type)

    def _arguments(self, text: str) -> list[Typed]:
        named = (re.fullmatch(r"(?:(\w+): )?(.*)", each.strip()) for each in _split(text))
        return [self._expression(found[2])._replace(name=found[1] or "") for found in named if found and found[2]]

    def _call(self, subject: Typed, name: str, given: list[Typed], last: bool = False) -> Typed:
        """With `last`, the final argument comes after any variable ones."""
        library = self._library
        fits = [fit for method in library.offered(subject.type, name) for fit in self._fits(method, given, last)]
        if fits:
            _, method, arguments = min(fits, key=lambda fit: fit[0])
            plain = [library.values.only(one) for one in arguments]
            self._sites.append(site := Site(method.callee, plain, subject.value))
            return Typed(site, method.result)
        values = [Items([one.value for one in given])] if name == "asList" else [one.value for one in given]
        return Typed(Site(Callee(subject.type, name, ("",) * len(values)), values, subject.value))

    def _fits(self, method: Method, given: list[Typed], last: bool) -> Iterator[tuple[float, Method, list[Value]]]:
        kinds = method.callee.parameters
        forms = [(given, 0.0)]
        if (at := len(kinds) - 1 - last) >= 0 and kinds[at].endswith("[]") and len(given) >= at + last:
            spread = given[at : len(given) - last]
            cost = max((self._cost(one.type, kinds[at][:-2]) for one in spread), default=0) + 0.5
            items = Items([one.value for one in spread], _NUMBERS.get(kinds[at][:-2], ""))
            forms.append(([*given[:at], Typed(items, kinds[at]), *given[len(given) - last :]], cost))
        for form, cost in forms:
            places = {
                method.names.index(one.name) if one.name in method.names else at: one for at, one in enumerate(form)
            }
            named = all(one.name in ("", *method.names) for one in form)
            if named and places.keys() | method.defaults.keys() == set(range(len(kinds))):
                cost += sum(self._cost(one.type, kinds[at]) for at, one in places.items()) + len(kinds) / 100
                yield (
                    cost,
                    method,
                    [places[at].value if at in places else method.defaults[at] for at in range(len(kinds))],
                )

    def _cost(self, given: str, wanted: str) -> float:
        """The call compiled, so this need only rank the overloads."""
        mine, theirs = (name.rpartition(".")[2].lower().rstrip("?") for name in (given, wanted))
        if mine == theirs or (mine, theirs) in (("bool", "boolean"), ("int", "integer")):
            return 0
        if wanted in (ancestors := self._library.lineage(given)):
            return 1 + ancestors.index(wanted) / 100
        if theirs in ("object", "t") or (given.endswith("]") and theirs in ("array", "t[]")):
            return 3
        return 9 if wanted in _NUMBERS and given not in _NUMBERS else 2 if given in ("", "null") else 5


def _full_name(name: Name) -> str:
    home = name.home.removeprefix("static ")
    package, _, outer = home.rpartition(".")
    return f"{package if outer == name.text.partition('.')[0] else home}.{name.text}"


def _split(text: str) -> Iterator[str]:
    depth = start = 0
    for mark in re.finditer(r"[][(){},]", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]
