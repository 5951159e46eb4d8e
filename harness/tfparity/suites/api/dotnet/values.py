"""Shapes, slices, dtypes, device names and casts: the small values that go with tensors."""

import re
from typing import Any

from numpy import s_

from tfparity.suites.api._calls import Entry, method, named, net, operator, tf
from tfparity.suites.api.dotnet._inputs import tensor
from tfparity.suites.api.dotnet._twin import Twin, twin

SHAPES: dict[str, list[int] | None] = {
    "2x3": [2, 3],
    "3x2": [3, 2],
    "6": [6],
    "?x3": [-1, 3],
    "?x4": [-1, 4],
    "scalar": [],
    "unknown": None,
}
PAIRS = {
    f"{one},{other}": (SHAPES[one], SHAPES[other])
    for one, other in (
        *(("2x3", other) for other in SHAPES),
        *(("?x3", other) for other in ("2x3", "?x4")),
        ("unknown", "2x3"),
    )
}


def _shape(s: Twin, sizes: list[int] | None) -> Any:
    if sizes is None:
        return s.do(net.Shape.Null(), tf.TensorShape(None))
    return s.do(net.Shape(sizes), tf.TensorShape([None if size < 0 else size for size in sizes]))


@twin("Shape", sizes=SHAPES)
def a_shape_describes_itself(s: Twin, sizes: list[int] | None) -> None:
    shape = _shape(s, sizes)
    s.text("text", shape)
    s.see("fully defined", shape.IsFullyDefined(), shape.is_fully_defined())
    s.text("twice", s.do(shape.concatenate(shape)))
    if sizes is not None:
        s.see("rank", shape.rank())
        s.see("flat", shape.Flatten(), sizes)
        s.see("nested", shape.AsNest().Flatten(), sizes)
        s.see("tail", shape.Slice(len(sizes[:1]), len(sizes[1:])), sizes[1:])
        s.refuses("another rank", shape.assert_has_rank(3))
        s.refuses("a higher rank", shape.with_rank_at_least(3))
        s.text("its own rank", s.do(shape.with_rank_at_least(len(sizes))))


@twin("Shape.is_compatible_with", pair=PAIRS)
def shapes_are_compatible_as_in_python(s: Twin, pair: tuple[Any, Any]) -> None:
    one, other = (_shape(s, sizes) for sizes in pair)
    s.see("compatible", one.is_compatible_with(other))


@twin("Shape.equality", pair=PAIRS)
def shapes_are_equal_as_in_python(s: Twin, pair: tuple[Any, Any]) -> None:
    one, other = (_shape(s, sizes) for sizes in pair)
    s.see("equal", operator("==")(one, other))
    s.see("unequal", operator("!=")(one, other), pair[0] != pair[1])


@twin("Shape.merge_with", cause="shape-merge", pair=PAIRS)
def shapes_merge_as_in_python(s: Twin, pair: tuple[Any, Any]) -> None:
    one, other = (_shape(s, sizes) for sizes in pair)
    with s.t.attempt("merging"):
        s.text("merged", s.do(one.merge_with(other)))


@twin("Shape.slices", part={"1:": slice(1, None), "2:": slice(2, None), "1:3": slice(1, 3), "3:": slice(3, None)})
def a_shape_is_sliced(s: Twin, part: slice) -> None:
    shape = _shape(s, [2, 3, 4, 5, 6])
    s.text("part", s.do(shape.get_Item(net.Slice(part.start, part.stop)), Entry("slices", "api.index")(shape, part)))


SLICES = {"1:7:2": s_[1:7:2], "-3:": s_[-3:], "::-1": s_[::-1], "4": 4, "...": ..., "0::-1": s_[0::-1]}


@twin("Slice.ToString", text=tuple(SLICES))
def a_slice_keeps_its_meaning_as_text(s: Twin, text: str) -> None:
    row = s.do(tensor([*range(8)]))
    again = net.Slice.ParseSlices(net.Slice.FormatSlices([net.Slice(text)]))
    s.see("picked", row.get_Item(again), Entry("slices", "api.index")(row, SLICES[text]))


@twin("Slice-arithmetic")
def a_slice_is_measured_compared_and_moved(s: Twin) -> None:
    odd = s.do(net.Slice(1, 8, 2), None)
    s.see("size", odd.GetSize(), len(range(1, 8, 2)))
    s.see("unequal", operator("!=")(odd, net.Slice("1:8:2")), False)
    s.see("another step", operator("!=")(odd, net.Slice("1:8")), True)
    s.see("up", net.Slice.op_Increment(net.Slice(1, 8, 2)).ToString(), "2:9:2")
    s.see("down", net.Slice.op_Decrement(net.Slice(2, 8)).ToString(), "1:7")
    s.see("axes", net.Axis([0, -1]).ToString(), "(0, -1)")
    s.see("one axis", operator("!=")(operator("(Tensorflow.Axis)")(2), 2), False)


DTYPES = (
    "bool",
    "string",
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "complex128",
)


@twin("dtypes", question=("is_bool", "is_integer", "is_unsigned", "is_floating", "is_complex"))
def a_dtype_knows_its_kind(s: Twin, question: str) -> None:
    s.t.cause = f"dtypes-{question}"
    for dtype in DTYPES:
        s.see(dtype, named(net.dtypes, question)(dtype), method(question)(tf.as_dtype(dtype)))


@twin("dtypes.tf_dtype_from_name")
def a_dtype_is_found_by_its_name(s: Twin) -> None:
    alike = ("int16", "uint16", "int32", "uint32", "int64", "uint64", "float16", "float32", "float64", "string")
    of_csharp = {"Boolean": "bool", "SByte": "int8", "Byte": "uint8", "Char": "uint8", "Single": "float32"}
    of_csharp |= {"Double": "float64", "Complex": "complex128"}
    for name, dtype in ({name: name for name in alike} | of_csharp).items():
        s.see(name, net.dtypes.is_compatible_with(net.dtypes.tf_dtype_from_name(name), dtype), True)
    s.see("another", net.dtypes.is_compatible_with("int32", "int64"), tf.int32.is_compatible_with("int64"))


@twin("dtypes-limits")
def an_integer_dtype_knows_its_size_and_its_greatest_value(s: Twin) -> None:
    for dtype in ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64"):
        s.see(f"size of {dtype}", net.dtypes.get_datatype_size(dtype), tf.as_dtype(dtype).size())
        s.see(f"greatest {dtype}", net.dtypes.max(dtype), tf.as_dtype(dtype).max())
    for dtype in ("int8", "uint8", "int32", "uint32", "int64", "uint64", "float32", "float64", "bool"):
        s.see(dtype, net.dtypes.as_python_name(dtype), tf.as_dtype(dtype).name())


@twin("get_positive_axis")
def an_axis_is_counted_from_the_front(s: Twin) -> None:
    s.see("axes", [net.array_ops.get_positive_axis(axis, 3) for axis in (-3, -1, 0, 2)], [0, 2, 0, 2])


@twin("DeviceSpec", name=("/job:w/replica:1/task:2/device:GPU:3", "/gpu:1", "/task:0/cpu:*", "/device:TPU:0", ""))
def a_device_name_is_parsed_and_merged(s: Twin, name: str) -> None:
    spec, base = (
        s.do(net.Device.DeviceSpec.from_string(text), tf.DeviceSpec.from_string(text))
        for text in (name, "/job:ps/task:5/device:CPU:0")
    )
    for label, made in (("parsed", spec), ("merged", base.make_merged_spec(spec)), ("replaced", spec.replace(task=9))):
        s.see(label, made.ToString(), made.to_string())
    s.refuses("two types", net.Device.DeviceSpec.from_string("/cpu:0/gpu:0"), tf.DeviceSpec.from_string("/cpu:0/gpu:0"))


SCALARS = {
    "Boolean": tensor(True),
    **{"SByte": tensor(-7, "int8"), "Byte": tensor(200, "uint8")},
    **{"Int16": tensor(-300, "int16"), "UInt16": tensor(40_000, "uint16")},
    **{"Int32": tensor(-70_000), "UInt32": tensor(3_000_000_000, "uint32")},
    **{"Int64": tensor(-(1 << 40), "int64"), "UInt64": tensor(1 << 40, "uint64")},
    **{"Single": tensor(-1.5), "Double": tensor(0.1, "float64")},
}


@twin("casts", subject=("Tensor", "Tensors"), target=tuple(SCALARS))
def a_scalar_is_cast_to_its_value(s: Twin, subject: str, target: str) -> None:
    s.t.cause = f"{subject}-cast"
    content = SCALARS[target]
    scalar = content if subject == "Tensor" else net.Tensors([content])
    s.see("value", operator(f"(System.{target})")(scalar), content.item())


@twin("NDArray-casts", source=("Byte", "Int32", "Int64", "Single"))
def a_scalar_array_is_cast_to_any_number(s: Twin, source: str) -> None:
    content = tensor(7, SCALARS[source].dtype.name)
    for target, wanted in (("Byte", 7), ("Int32", 7), ("Single", 7.0), ("Double", 7.0)):
        s.see(target, operator(f"(System.{target})")(s.t.host(content)), wanted)


@twin("NDArray-cast-double")
def a_double_is_cast_to_a_float(s: Twin) -> None:
    # It recurses without end, and the JIT decides whether that overflows the stack.
    s.t.undefined, s.t.timeout = ("dotnet",), 3
    s.see("value", operator("(System.Single)")(s.t.host(1.5, "float64")), 1.5)


@twin(
    "NDArray.ToString", array={"scalar": tensor(-3), "vector": tensor([1, -2, 3]), "matrix": tensor([[1, 2], [3, 4]])}
)
def an_array_prints_its_elements_in_order(s: Twin, array: Any) -> None:
    for label, subject in (("array", s.t.host(array)), ("tensor", array), ("tensors", net.Tensors([array]))):
        text = s.see(f"text of the {label}", method("ToString")(subject), str(array), compare=False)
        s.t.derive(label, lambda text: text and " ".join(re.findall(r"-?\d+", text.rpartition("numpy=")[2])), text)


@twin("Tensor.equal-number", symbol=("==", "!="))
def a_tensor_is_compared_with_a_number(s: Twin, symbol: str) -> None:
    s.see("integers", operator(symbol)(tensor([1, 2, 3]), 2))
    s.see("floats", operator(symbol)(tensor([1.0, 2.0, 2.5]), 2))
