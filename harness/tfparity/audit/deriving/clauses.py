"""One thing that can be asked of a recorded variant, and which are worth asking."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tfparity.audit.code import CONSTRUCTOR, Constant, Items, Method, Scalar, Value
from tfparity.audit.deriving.examples import Example
from tfparity.audit.deriving.library import Family, Library
from tfparity.audit.index import RECEIVER, Test, elements, origins

_TENSORS = ("Tensor", "Operand", "NDArray", "T")
_NEVER_NULL = ("bool", "boolean", "int", "long", "float", "double")
_TRUTHS = ("bool", "boolean", "Boolean")
SPECIAL = (-1, 0, 1)
"""Other numbers are accidents of the cases."""


class Clause(NamedTuple):
    """A trait; or a call, perhaps of one overload, perhaps with a test of a parameter, or with none of the receiver."""

    family: Family | None = None
    parameter: str = ""
    test: Test | None = None
    """Its place is left at 0, since overloads differ in that."""
    overload: tuple[str, ...] | None = None
    trait: str = ""


def fit(examples: Iterable[Example], clauses: Sequence[Clause]) -> list[Example]:
    traits = [clause.trait for clause in clauses if clause.trait]
    families = {clause.family for clause in clauses if clause.family}
    return [
        example
        for example in examples
        if all(trait in example.traits or trait in example.data for trait in traits)
        and all(family in example.calls and fitting(example, family, clauses) for family in families)
    ]


def fitting(example: Example, family: Family, clauses: Iterable[Clause]) -> list[Method]:
    """The methods of the example's calls of that family that have all that the clauses ask of them."""
    asked = [clause for clause in clauses if clause.family == family]
    return [method for method, given in example.calls.get(family, ()) if all(_holds(c, method, given) for c in asked)]


def position(method: Method, parameter: str) -> int | None:
    return RECEIVER if not parameter else method.names.index(parameter) if parameter in method.names else None


def about(method: Method, given: Sequence[Value], library: Library) -> Iterator[Clause]:
    """What may be true of that call. `given` ends with the receiver."""
    family = method.callee[:2]
    made = method.callee.owner if method.callee.name == CONSTRUCTOR else ""
    for at, (name, value) in enumerate(zip((*method.names, ""), given, strict=True)):
        tests = [Test(0, "from", library.alike(site.callee)) for site in origins(value)]
        if name:
            kind, default = method.callee.parameters[at].rstrip("?"), method.defaults.get(at, Constant(None)).value
            # The elements of what is worked on are accidents of the case, and rarely written at a call.
            data = at == 0 and not {one.rpartition(".")[2] for one in (kind, made)}.isdisjoint(_TENSORS)
            tests += [Test(0, "is not")] if data else _tests(value, default, kind in library.enumerations)
            if kind.endswith(_TRUTHS):
                tests = [Test(0, "is not", other) for other in (None, 0, 1)]
            if kind in ("object", "T") and isinstance(value, Constant) and value.dtype:
                tests.append(Test(0, "dtype", value.dtype))
            if method.callee.parameters[at] in _NEVER_NULL:
                tests = [test for test in tests if test != Test(0, "is not")]
        yield from (Clause(family, name, test) for test in tests)


def _tests(value: Value, default: Scalar, enumerated: bool) -> Iterator[Test]:
    items = elements(value)
    constants = [item.value for item in items if isinstance(item, Constant)]
    yield from (Test(0, "is not", other) for other in {None, default})
    if len(items) == len(constants) == 1:
        [one] = constants
        yield from (Test(0, "is not", other) for other in SPECIAL if isinstance(one, int | float) and not enumerated)
        word = isinstance(one, str) and re.fullmatch(r"[A-Za-z][\w.]+", one)
        if (
            enumerated
            or word
            or (one in (None, default) and not isinstance(one, float))
            or (isinstance(one, int) and one in SPECIAL)
        ):
            yield Test(0, "is", one)
    if isinstance(value, Items | Constant) and (value.dtype == "int64" or (value.dtype, len(items)) == ("float64", 1)):
        yield Test(0, "dtype", value.dtype)
    if 0 < len(items) == len(constants) and all(isinstance(one, int) for one in constants):
        yield from (Test(0, "negative"), Test(0, "longer", 1), Test(0, "longer", 2))


def _holds(clause: Clause, method: Method, given: Sequence[Value]) -> bool:
    if clause.test is None:
        return clause.overload in (None, method.callee.parameters)
    at = position(method, clause.parameter)
    return at is not None and clause.test.holds(given[at]) is True
