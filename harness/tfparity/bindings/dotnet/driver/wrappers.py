"""Which public `gen_*` methods wrap an op, and how their parameters line up with the op's definition."""

import functools
from typing import Any, NamedTuple

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.runtime import bare, cls, reflect

# An older generator wrote this class; where another class wraps the same op, that one is in use and comes first.
OLDER = "Tensorflow.Operations.gen_ops"
# The one op with a gradient and no generated wrapper.
EINSUM = ("Tensorflow.math_ops", "einsum")
# Parameters named otherwise than in the op's definition, apart from a trailing underscore.
_RENAMED = {
    "ref": ("referecne",),
    "params": ("parameters",),
    "Tout": ("a_Tout",),
    "images": ("image", "images_t"),
    "size": ("new_size",),
    "translation": ("zeroes",),
}


class Definition(NamedTuple):
    inputs: tuple[str, ...]
    refs: frozenset[str]
    has_outputs: bool
    stateful: bool


class Wrapper(NamedTuple):
    owner: str
    method: str
    parameters: dict[str, str]
    """The parameter for each name in the op's definition."""
    eager: bool
    """Whether it has an eager path at all; the others only ever add a node to a graph."""

    def __str__(self) -> str:
        return f"{self.owner.rpartition('.')[2]}.{self.method}"


@functools.cache
def wrappers(op: str) -> tuple[Wrapper, ...]:
    return tuple(_wrapper(owner, method) for owner, method in _methods().get(_key(op), ()))


@functools.cache
def definition(op: str) -> Definition | None:
    found = _definitions().get(op)
    if found is None:
        return None
    inputs = list(found.InputArg)
    refs = frozenset(str(each.Name) for each in inputs if each.IsRef)
    return Definition(tuple(str(each.Name) for each in inputs), refs, found.OutputArg.Count > 0, found.IsStateful)


def wrapped_ops() -> list[str]:
    return sorted(op for op in _definitions() if not op.startswith("_") and _key(op) in _methods())


def _key(name: str) -> str:
    return name.replace("_", "").lower()


@functools.cache
def _definitions() -> dict[str, Any]:
    serialized = bare("Tensorflow.Buffer")(bare("Tensorflow.c_api").TF_GetAllOpList()).ToArray()
    return {str(op.Name): op for op in bare("Tensorflow.OpList").Parser.ParseFrom(serialized).Op}


@functools.cache
def _methods() -> dict[str, dict[tuple[str, str], None]]:
    exported = reflect(bare("Tensorflow.Binding")).Assembly.GetExportedTypes()
    owners = {str(owner.FullName): owner for owner in exported if owner.Name.startswith("gen_")}
    flags = bare("System.Reflection.BindingFlags")
    methods: dict[str, dict[tuple[str, str], None]] = {"einsum": {EINSUM: None}}
    for owner in sorted(owners, key=lambda name: (name == OLDER, name)):
        for method in owners[owner].GetMethods(flags.Public | flags.Static):
            name = str(method.Name)
            methods.setdefault(_key(name), {})[owner, name] = None
    return methods


def _wrapper(owner: str, method: str) -> Wrapper:
    offered = calls.overloads(cls(owner), method)
    names = {parameter.name for overload in offered for parameter in overload.parameters}
    parameters = {
        **{ours: theirs for ours, others in _RENAMED.items() for theirs in others if theirs in names},
        **{name.removesuffix("_"): name for name in names},
    }
    code = b"".join(runtime.content(overload.method.GetMethodBody().GetILAsByteArray()) for overload in offered)
    eager = (owner, method) == EINSUM or any(token in code for token in _eager_tokens())
    return Wrapper(owner, method, parameters, eager)


@functools.cache
def _eager_tokens() -> list[bytes]:
    """How compiled code refers to the methods that every eager path goes through."""
    context, tf = reflect(bare("Tensorflow.Contexts.Context")), reflect(bare("Tensorflow.tensorflow"))
    methods = [*context.GetMember("executing_eagerly"), *context.GetMember("ExecuteOp")]
    return [
        int(method.MetadataToken).to_bytes(4, "little") for method in (*methods, *tf.GetMember("executing_eagerly"))
    ]
