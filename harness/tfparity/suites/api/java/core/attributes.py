"""Each kind of attribute is read back from a graph as it was set."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tfparity.suites.api._calls import Literal, named
from tfparity.suites.api.java._script import Script, script

# The word in the name of its getter, and a value.
_PLAIN: dict[str, tuple[str, Any]] = {
    "string": ("String", "SAME"),
    "string-accented": ("String", "größe"),
    "strings": ("StringList", np.array(["one", "", "größe"], object)),
    "int": ("Int", np.int64(-(2**40))),
    "ints": ("IntList", np.array([3, -1, 2**40])),
    "no-ints": ("IntList", np.zeros(0, np.int64)),
    "float": ("Float", np.float32(0.1)),
    "floats": ("FloatList", np.array([0.1, -2.5], np.float32)),
    "true": ("Bool", True),
    "false": ("Bool", False),
    "bools": ("BoolList", np.array([True, False, True])),
}


def _with_attribute(s: Script, value: Callable[[], Any]) -> Any:
    """Any op takes an attribute whose name starts with an underscore."""
    with s.t.graph():
        return s.j.tf.scope().opBuilder("NoOp", "holder").setAttr("_mine", value()).build().attributes()


@script("attributes.plain", "An attribute is read back from a graph with another value", attribute=_PLAIN)
def a_plain_attribute_is_kept(s: Script, attribute: tuple[str, Any]) -> None:
    word, value = attribute
    attributes = _with_attribute(s, lambda: value if isinstance(value, str | bool) else Literal(np.asarray(value)))
    s.gives(named(attributes, f"getAttr{word}")("_mine"), value)
    metadata = attributes.getAttrMetadata("_mine")
    s.gives(metadata.isList(), "List" in word)
    s.refuses(
        "another kind", lambda: (attributes.getAttrFloat if "Float" not in word else attributes.getAttrInt)("_mine")
    )
    for getter in (f"getAttr{word}", "getAttrValueProto", "getAttrMetadata"):
        s.refuses(f"{getter} of an absent one", lambda: named(attributes, getter)("_other"))


@script("attributes.copied", "An attribute that is set from its protocol buffer or its bytes is wrong")
def an_attribute_can_be_copied(s: Script) -> None:
    proto = _with_attribute(s, lambda: Literal(np.frombuffer(b"VALID", np.int8))).getAttrValueProto("_mine")
    s.gives(_with_attribute(s, lambda: proto).getAttrString("_mine"), "VALID")
    for name in ("getAttrFunction", "getAttrFunctionList"):
        s.refuses(name, lambda: named(_with_attribute(s, lambda: proto), name)("_mine"), "IllegalArgument")


def _shape(s: Script, sizes: list[int] | None) -> Any:
    return s.j.ndarray.Shape.unknown() if sizes is None else s.j.ndarray.Shape.of(sizes)


def _function(s: Script, op: str) -> Any:
    def build(tf: Any) -> Any:
        x = tf.placeholder("float32")
        return s.j.Signature.builder(op).input("x", x).output("y", named(tf.math, op)(x)).build()

    return s.j.ConcreteFunction.create(build)


# How to make one from an item, what to ask of the one that is read back, and each item with its answer.
_OBJECTS: dict[str, tuple[Callable[[Script, Any], Any], Callable[[Script, Any], Any], list[tuple[Any, Any]]]] = {
    "Type": (
        lambda s, name: s.j.op.Operands.toDataType(name),
        lambda s, one: one,
        [("int64", "DT_INT64"), ("string", "DT_STRING")],
    ),
    "Shape": (
        _shape,
        lambda s, one: one.toString(),
        [([2, -1], "[2, -1]"), ([], "[]"), ([5], "[5]"), (None, "null")],
    ),
    "Tensor": (
        lambda s, content: s.t.host(content),
        lambda s, one: one,
        [(content, content) for content in (np.array([1.5, 2], np.float32), np.array([[7]]))],
    ),
    "Function": (
        _function,
        lambda s, one: s.j.tf.call(one, np.float32(3)),
        [("neg", np.asarray(-3, np.float32)), ("square", np.asarray(9, np.float32))],
    ),
}


@script(
    "attributes.objects",
    "A type, shape, tensor or function is read back wrongly from an attribute",
    word=tuple(_OBJECTS),
    listed={"one": False, "list": True},
)
def an_object_attribute_is_kept(s: Script, word: str, listed: bool) -> None:
    make, ask, items = _OBJECTS[word]
    if not listed:
        for item, answer in items:
            attributes = _with_attribute(s, lambda: make(s, item))
            s.gives(ask(s, named(attributes, f"getAttr{word}")("_mine")), answer)
        return
    found = named(_with_attribute(s, lambda: [make(s, item) for item, _ in items]), f"getAttr{word}List")("_mine")
    found = s.j.java.util.Arrays.asList(found)
    s.gives(found.size(), len(items))
    for index, (_, answer) in enumerate(items):
        s.gives(ask(s, found.get(index)), answer)


@script("RawOpInputs", "An op's Inputs class misstates its inputs or attributes")
def the_inputs_class_describes_its_op(s: Script) -> None:
    with s.t.graph():
        tf, kind = s.j.tf, s.j.op.core.Stack
        parts = [tf.constant(1), tf.constant(2)]
        made, other = tf.withName("mine").stack(parts, kind.axis(-1)), tf.stack(parts)
        inputs = kind.Inputs(made.op())
    s.gives(inputs.axis(), -1)
    s.gives(inputs.values().iterator().next().equals(parts[0].asOutput()), True, "its first input")
    s.gives(inputs.attributeNames().contains("axis"), True)
    s.gives(inputs.attributeValue("axis").getI(), -1)
    s.gives(inputs.attributeValues().get("axis").getI(), -1)
    s.gives(inputs.attributeMetadata("axis").isList(), False)
    s.gives(inputs.attributes().getAttrInt("axis"), -1)
    s.says(inputs, "Pack", "mine")
    s.says(made, "Pack", "mine")
    for one, same, unlike in (
        (inputs, kind.Inputs(made.op()), kind.Inputs(other.op())),
        (made, inputs.getOutputs(), other),
    ):
        s.equal(one, same, unlike)
        s.hashed_alike(one, same)
    s.refuses("another op's", lambda: kind(parts[0].op()), "IllegalArgument")
