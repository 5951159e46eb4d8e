"""Turns a Python value into what a C# parameter takes. pythonnet applies no implicit conversion and guesses widths."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from tfparity.bindings.dotnet.driver import runtime
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a, reflect
from tfparity.worker.driver import Foreign
from tfparity.worker.seam import raw

TENSOR, TENSORS = "Tensorflow.Tensor", "Tensorflow.Tensors"
# In the order in which a literal prefers them.
_FOR_INT = ("System.Int32", "System.Int64", "System.UInt32", "System.UInt64", "System.Single", "System.Double")
_FOR_FLOAT = ("System.Single", "System.Double")
_LITERALS = {bool: ("System.Boolean",), str: ("System.String",), int: _FOR_INT, float: _FOR_FLOAT}
_RANGES = {
    "System.Int32": range(-(1 << 31), 1 << 31),
    "System.Int64": range(-(1 << 63), 1 << 63),
    "System.UInt32": range(1 << 32),
    "System.UInt64": range(1 << 64),
}
_SEQUENCES = ("IEnumerable`1", "IList`1", "ICollection`1", "IReadOnlyList`1")
IMPLICIT, BOXED = 10, 20


class Kind(NamedTuple):
    """What conversion needs to know of a `System.Type`, read once."""

    name: str
    form: str
    """`array` (or an interface that one satisfies), `list`, `tuple`, `nullable`, `enum`, `value` or `reference`."""
    parts: tuple["Kind", ...]
    type: Foreign


class Conversion(NamedTuple):
    cost: int
    """Zero for the very type; the overload that costs least is the one that a C# compiler would pick."""
    make: Callable[[], object]


@functools.cache
def kind_of(reflected: Foreign) -> Kind:
    if reflected.IsArray and reflected.GetArrayRank() == 1:
        return Kind(str(reflected), "array", (kind_of(reflected.GetElementType()),), reflected)
    simple = str(reflected.Name)
    forms = {"Nullable`1": "nullable", "List`1": "list", **dict.fromkeys(_SEQUENCES, "array")}
    if form := "tuple" if simple.startswith("ValueTuple`") else forms.get(simple):
        return Kind(str(reflected), form, tuple(map(kind_of, reflected.GetGenericArguments())), reflected)
    form = "enum" if reflected.IsEnum else "value" if reflected.IsValueType else "reference"
    return Kind(str(reflected), form, (), reflected)


def natural(value: Any) -> Kind:
    """The type that C# would give the value, written as a literal or held in a `var`."""
    if type(value) in (list, tuple):
        element = natural(value[0]) if value else natural(0)
        if any(type(item) is float for item in value):
            element = natural(0.0)
        return kind_of(element.type.MakeArrayType())
    if type(value) in _LITERALS:
        name = next(name for name in _LITERALS[type(value)] if _holds(name, value))
    elif is_a(value, "Tensorflow.Eager.EagerTensor"):
        name = TENSOR
    else:
        return kind_of(reflect(raw(value).__class__))
    return kind_of(reflect(bare(name)))


def conversion(value: Any, wanted: Kind) -> Conversion | None:
    if value is None:
        return None if wanted.form in ("value", "enum", "tuple") else Conversion(0, lambda: None)
    if wanted.form == "nullable":
        return conversion(value, wanted.parts[0])
    if wanted.name == "System.Object" or (wanted.name == "System.Collections.IEnumerable" and type(value) is list):
        inner = conversion(value, natural(value))
        return inner and Conversion(BOXED, inner.make)
    if is_body(value):
        return _of_body(value, wanted)
    if type(value) in _LITERALS:
        return _of_literal(value, wanted)
    if type(value) in (list, tuple):
        return _of_sequence(list(value), wanted)
    return _of_object(value, wanted)


def class_of(kind: Kind) -> Foreign:
    if kind.type.IsArray:
        return cls("System.Array")[class_of(kind.parts[0])]
    if kind.type.IsGenericType:
        generic = cls(kind.name.partition("`")[0])
        return generic[tuple(class_of(kind_of(part)) for part in kind.type.GetGenericArguments())]
    return cls(kind.name)


def is_body(value: object) -> bool:
    return type(value) is FunctionType


def _of_body(body: Callable[..., Any], wanted: Kind) -> Conversion | None:
    """A `Func` or an `Action`. The body gets each of several tensors as a parameter of its own."""
    if not wanted.name.startswith(("System.Func`", "System.Action")):
        return None
    returns = kind_of(wanted.type.GetMethod("Invoke").ReturnType)

    def adapted(*given: Foreign) -> object:
        result = body(*(item for one in given for item in _spread(one)))
        if returns.name == "System.Void":
            return None
        if not (found := conversion(result, returns)):
            raise TypeError(f"the body does not return a {returns.name}")
        return found.make()

    # A lambda that returns a tensor fits no predicate.
    cost = 2 * (returns.name == "System.Boolean") + (TENSORS in wanted.name)
    return Conversion(cost, lambda: class_of(wanted)(adapted))


def _spread(value: Foreign) -> list[Foreign]:
    several = is_a(value, TENSORS) or is_a(value, "System.Array")
    return [value[index] for index in range(raw(value).Length)] if several else [value]


def _holds(name: str, value: object) -> bool:
    return name not in _RANGES or value in _RANGES[name]


def _of_literal(value: Any, wanted: Kind) -> Conversion | None:
    names = _LITERALS[type(value)]
    if wanted.name in names and _holds(wanted.name, value):
        typed = value if type(value) in (str, bool) else bare(wanted.name)(value)
        return Conversion(names.index(wanted.name), lambda: typed)
    if type(value) is str and wanted.name == "Tensorflow.TF_DataType" and value in runtime.DTYPES:
        return Conversion(1, lambda: runtime.dtype(value))
    if type(value) is str and wanted.form == "enum" and wanted.type.IsEnumDefined(value):
        return Conversion(1, lambda: getattr(cls(wanted.name), value))
    if type(value) is str and wanted.name == "System.Char" and len(value) == 1:
        return Conversion(1, lambda: bare(wanted.name)(value))
    if type(value) is int and wanted.name == "Tensorflow.Shape":
        return Conversion(IMPLICIT + 1, lambda: runtime.shape([value]))
    if type(value) is int and wanted.name == "Tensorflow.Axis":
        return Conversion(IMPLICIT, lambda: cls(wanted.name).op_Implicit(bare("System.Int32")(value)))
    if type(value) in (bool, int, float) and wanted.name == "Tensorflow.NumPy.NDArray":
        return Conversion(IMPLICIT + 2, lambda: cls(wanted.name)(bare(natural(value).name)(value)))
    return None


def _of_sequence(items: list[Any], wanted: Kind) -> Conversion | None:
    if wanted.name in ("Tensorflow.Shape", "Tensorflow.Axis"):
        if any(type(item) is not int for item in items):
            return None
        if wanted.name == "Tensorflow.Shape":
            return Conversion(IMPLICIT, lambda: runtime.shape(items))
        return Conversion(IMPLICIT, lambda: cls(wanted.name)(bare("System.Array")[bare("System.Int32")](items)))
    if wanted.name == TENSORS:
        tensors = _of_sequence(items, kind_of(reflect(bare(TENSOR)).MakeArrayType()))
        return tensors and Conversion(IMPLICIT, lambda: cls(wanted.name)(tensors.make()))
    if wanted.form not in ("array", "list", "tuple") or (wanted.form == "tuple" and len(items) != len(wanted.parts)):
        return None
    kinds = wanted.parts if wanted.form == "tuple" else wanted.parts * len(items)
    found = [conversion(item, kind) for item, kind in zip(items, kinds, strict=True)]
    each = [one for one in found if one]
    if len(each) < len(items):
        return None

    def make() -> object:
        made, element = [one.make() for one in each], wanted.parts[0]
        if wanted.form == "tuple":
            return class_of(wanted)(*made)
        if element.name in (*_FOR_INT, "System.Boolean", "System.String"):
            filled = bare("System.Array")[bare(element.name)](items)
        else:
            filled = cls("System.Array")[class_of(element)](made)
        return cls("System.Collections.Generic.List")[class_of(element)](filled) if wanted.form == "list" else filled

    return Conversion(max((one.cost for one in each), default=0) + (not wanted.type.IsArray), make)


def _of_object(value: Foreign, wanted: Kind) -> Conversion | None:
    distance = _distance(raw(value).__class__, wanted.type)
    if distance is not None:
        return Conversion(distance, lambda: value)
    if wanted.name == TENSOR and (is_a(value, "Tensorflow.ResourceVariable") or is_a(value, "Tensorflow.RefVariable")):
        return Conversion(IMPLICIT, lambda: value.AsTensor())
    if wanted.name == TENSOR and is_a(value, TENSORS):
        return Conversion(IMPLICIT, lambda: value.Single)
    if wanted.name == TENSORS and is_a(value, TENSOR):
        return _of_sequence([value], wanted)
    return None


@functools.cache
def _distance(python_class: type, wanted: Any) -> int | None:
    """How far up from a class the wanted type is; None when it is no base class or interface of it."""
    reflected = reflect(python_class)
    if not wanted.IsAssignableFrom(reflected):
        return None
    steps = 0
    while reflected is not None and not reflected.Equals(wanted):
        reflected, steps = reflected.BaseType, steps + 1
    return steps
