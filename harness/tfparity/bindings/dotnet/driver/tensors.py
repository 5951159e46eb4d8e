"""Tensors in and out."""

import itertools
from typing import Any

from tfparity.bindings.dotnet.driver import calls, runtime
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare, cls, is_a
from tfparity.program import Array
from tfparity.verbs import Route
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

NDARRAY = "Tensorflow.NumPy.NDArray"
# A graph constant can be made from an `NDArray` of these dtypes whatever its shape.
_PLAIN = frozenset({"bool", "uint8", "int32", "int64", "float32", "float64"})


def constant(d: Driver, array: Array) -> Foreign:
    if d.eager():
        if array.dtype == "string":
            return d.tf.constant(host(d, array))
        return _numeric("Tensorflow.Eager.EagerTensor", array)
    return d.tf.constant(host(d, array) if array.dtype in _PLAIN else proto(array))


def host(d: Driver, array: Array) -> Foreign:
    if array.dtype != "string":
        return _numeric(NDARRAY, array)
    if (texts := decoded(array)) is not None:
        return cls(NDARRAY)(texts, runtime.shape(array.shape))
    strings = cls("System.Array")[cls("System.Array")[cls("System.Byte")]]([_bytes(item) for item in array.strings])
    handle = cls("Tensorflow.Tensor")("").StringTensor(strings, runtime.shape(array.shape))
    return cls(NDARRAY)(cls("Tensorflow.Tensor")(handle, False), False)


def decoded(array: Array) -> Any:
    """The strings as a `string[]`, or None when they are not all text."""
    try:
        return bare("System.Array")[bare("System.String")]([item.decode() for item in array.strings])
    except UnicodeDecodeError:
        return None


def proto(array: Array) -> Foreign:
    made = cls("Tensorflow.TensorProto")()
    made.Dtype = cls("Tensorflow.dtypes").as_datatype_enum(runtime.dtype(array.dtype))
    made.TensorShape = cls("Tensorflow.tensor_util").as_shape_proto(runtime.shape(array.shape))
    for item in array.strings:
        made.StringVal.Add(cls("Google.Protobuf.ByteString").CopyFrom(_bytes(item), 0, len(item)))
    if array.data:
        made.TensorContent = cls("Google.Protobuf.ByteString").CopyFrom(_bytes(array.data), 0, len(array.data))
    return made


def wrap(d: Driver, held: Foreign) -> Foreign:
    return d.tf.constant(held)


def export(d: Driver, value: Foreign, route: Route) -> Foreign:
    if route == "plain":
        return value.numpy()
    return value if is_a(value, "Tensorflow.Tensor") else value.AsTensor()


def fill(d: Driver, held: Foreign, number: float) -> None:
    # Writing through a plain tensor's raw pointer would be our misuse, not the binding's fault.
    if not is_a(held, NDARRAY):
        raise Unsupported("a Tensor has no setter")
    for index in itertools.product(*map(range, raw(held).shape.dims)):
        calls.invoke(held, "set_Item", [list(index), number])


def _numeric(kind: str, array: Array) -> Foreign:
    shape, dtype = runtime.shape(array.shape), runtime.dtype(array.dtype)
    # The constructor that takes bytes cannot take none.
    return cls(kind)(_bytes(array.data), shape, dtype) if array.data else cls(kind)(shape, dtype)


def _bytes(data: bytes) -> Foreign:
    return runtime.primitives("System.Byte", data)
