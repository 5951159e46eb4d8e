"""The generated file that tells, for each recorded release of a binding, what code meets each finding."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct, json

from tfparity.audit.code import Callee, Constant, Items, Scalar, Site, Value
from tfparity.bindings import BINDINGS
from tfparity.results.records import Impact

RECEIVER = -1


def elements(value: Value) -> list[Value]:
    return [one for item in value.items for one in elements(item)] if isinstance(value, Items) else [value]


def origins(value: Value) -> Iterator[Site]:
    """The call that gave the value, or any item of it, and the calls before that one in a chain."""
    for item in elements(value):
        while isinstance(item, Site):
            yield item
            item = item.receiver


class Test(Struct, frozen=True, array_like=True, order=True):
    """Something about one argument of a call."""

    at: int
    how: Literal["is", "is not", "among", "negative", "dtype", "longer", "from"]
    operand: Scalar = None
    """For `among` and `from`, values or names that `|` joins."""

    @property
    def needs_evidence(self) -> bool:
        """Whether it is too rare to be supposed of a value that is not known."""
        return self.how in ("dtype", "from")

    def holds(self, value: Value) -> bool | None:
        """Of a plain value; None where that does not tell."""
        items = elements(value)
        known = [item for item in items if isinstance(item, Constant)]
        match self.how, value:
            case "from", _:
                return any(site.callee.name in str(self.operand).split("|") for site in origins(value)) or None
            case "among", Constant(one):
                return str(one) in str(self.operand).split("|")
            case "dtype", Items() | Constant():
                return self.operand in (value.dtype, *(item.dtype for item in known))
            case "longer", Items() | Constant():
                return isinstance(self.operand, int) and len(items) > self.operand
            case "negative", _ if any(isinstance(c.value, int | float) and c.value < 0 for c in known):
                return True
            case "negative", _ if len(known) == len(items):
                return False
            case "is" | "is not", _ if (same := self._equals(value, items)) is not None:
                return same == (self.how == "is")
        return None

    def _equals(self, value: Value, items: list[Value]) -> bool | None:
        if self.operand is None and isinstance(value, Items | Site):
            return False
        if len(items) != 1:
            return False
        if not isinstance(one := items[0], Constant):
            return None
        if isinstance(one.value, str) and not one.dtype and isinstance(self.operand, int | float):
            return None  # A field that is set elsewhere.
        if isinstance(one.value, float) and isinstance(self.operand, float):
            return abs(one.value - self.operand) <= 1e-6 * abs(self.operand)
        return one.value == self.operand


class Way(Struct, frozen=True, array_like=True):
    """A call of the binding, with what its arguments must be like."""

    callee: Callee
    tests: tuple[Test, ...] = ()
    through: tuple[str, ...] = ()
    """The calls inside the binding that lead from it to a recorded one."""


class Rule(Struct, omit_defaults=True):
    """What the failing variants of one case have, and its passing ones lack."""

    needs: list[list[Way]]
    """The code makes one call of each list. The first is where the fault is shown."""
    traits: list[str] = []
    """What the code as a whole must show, such as `graph` or `float64`."""
    condition: str = ""
    """All of it in words, and also what code does not show, such as a tensor's rank."""
    decisive: bool = False
    """Nothing else told failing variants from passing ones, so code that has all this meets the fault."""
    common: bool = False
    """Its call is so common that only arguments which are known count."""
    remote: bool = False
    """It takes unusual data, or something that no rule tells."""


class ModelRule(Struct, omit_defaults=True):
    features: list[str]
    """A model has all of these: see `models.features`."""
    condition: str = ""
    remote: bool = False


class Traced(Struct, omit_defaults=True):
    impact: Impact | None = None
    rules: list[Rule] = []
    models: list[ModelRule] = []
    """One that only invalid input meets has no rule of either kind."""
    passes_in: str = ""
    """The next recorded release, if no variant has it there and some pass."""


class Release(Struct):
    findings: dict[str, Traced]
    parents: dict[str, list[str]]
    """Of the binding's types that inherit a call of some rule."""


def path_of(binding: str) -> Path:
    return BINDINGS[binding].folder / "audit.json"


def load(binding: str) -> dict[str, Release]:
    """By version."""
    path = path_of(binding)
    return json.decode(path.read_bytes(), type=dict[str, Release]) if path.exists() else {}
