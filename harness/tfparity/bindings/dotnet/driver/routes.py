"""The routes that `suites/tensors/_routes_dotnet.py` lists, and name scopes."""

import itertools
import math
import struct
from collections.abc import Callable, Iterable
from typing import Any

from tfparity.bindings.dotnet.driver import calls, graphs, runtime, sessions, tensors
from tfparity.bindings.dotnet.driver.conversions import TENSOR
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import ELEMENTS, bare, cls, reflect
from tfparity.bindings.dotnet.driver.tensors import NDARRAY
from tfparity.program import Array
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign, absent
from tfparity.worker.seam import raw

NP = "Tensorflow.NumPy.np"
SLICE = "Tensorflow.Slice"


def put(d: Driver, route: str, array: Array, dtype: str) -> Foreign:
    narrowed = {} if dtype == array.dtype else {"dtype": dtype}
    shape = list(array.shape)
    ways: dict[str, Callable[[], Foreign]] = {
        "constant-scalar": lambda: calls.invoke(d.tf, "constant", [_native(array)], narrowed),
        "constant-array": lambda: calls.invoke(d.tf, "constant", [_native(array)], narrowed),
        "constant-flat-array": lambda: calls.invoke(d.tf, "constant", [_flat(array)], {"shape": shape}),
        "constant-NDArray": lambda: calls.invoke(d.tf, "constant", [tensors.host(d, array)], narrowed),
        "convert_to_tensor": lambda: d.tf.convert_to_tensor(_native(array)),
        "Tensor-scalar": lambda: cls(TENSOR)(_native(array)),
        "Tensor-flat-array": lambda: cls(TENSOR)(_flat(array), runtime.shape(shape)),
        "NDArray-scalar": lambda: cls(NDARRAY)(_native(array)),
        "np.array": lambda: calls.invoke(cls(NP), "array", [_native(array)], narrowed),
        "np.frombuffer": lambda: cls(NP).frombuffer(
            runtime.primitives("System.Byte", array.data), runtime.shape(shape), runtime.dtype(dtype)
        ),
        "set-elements": lambda: _set_elements(d, array),
        "FeedItem": lambda: _through_a_session(d, _native(array), dtype),
    }
    return ways[route]()


def take(d: Driver, route: str, source: Foreign, dtype: str) -> Foreign:
    shape = tuple(raw(source).shape.dims)

    def joined(parts: Iterable[Foreign]) -> Foreign:
        """Arrays of any element type and rank, end to end, as a tensor that the driver can read."""
        size = math.prod(shape) * struct.calcsize(ELEMENTS[dtype][1])
        block, offset = cls("System.Array").CreateInstance(reflect(bare("System.Byte")), size), 0
        for part in parts:
            length = int(bare("System.Buffer").ByteLength(raw(part)))
            cls("System.Buffer").BlockCopy(part, 0, block, offset, length)
            offset += length
        layout = runtime.shape(shape), runtime.dtype(dtype)
        return cls(NDARRAY)(block, *layout) if size else cls(NDARRAY)(*layout)

    ways: dict[str, Callable[[], Foreign]] = {
        "ToArray": lambda: joined([source.ToArray[cls(ELEMENTS[dtype][0])]()]),
        "ToMultiDimArray": lambda: joined([source.ToMultiDimArray[cls(ELEMENTS[dtype][0])]()]),
        "numpy": lambda: source.numpy(),
        "Session.run": lambda: _through_a_session(d, source, dtype),
        "StringData": lambda: cls(NDARRAY)(source.StringData(), runtime.shape(shape)),
        "elements": lambda: joined(_at(source, index).ToByteArray() for index in _positions(shape)),
        "rows": lambda: joined(_at(source, [row]).ToByteArray() for row in range(shape[0])),
        "astype": lambda: source.astype(runtime.dtype(dtype)),
        "constant_value": lambda: _constant_value(d, source),
    }
    return ways[route.removeprefix("Tensor.")]()


def allocate(d: Driver, route: str, dtype: str, shape: list[int]) -> Foreign:
    if route == "NDArray-Shape":
        return cls(NDARRAY)(runtime.shape(shape), runtime.dtype(dtype))
    owner, method = route.split(".")
    return calls.invoke(d.tf if owner == "tf" else cls(NP), method, [runtime.shape(shape), dtype])


def view(d: Driver, held: Foreign, index: list[Any]) -> Foreign:
    return calls.invoke(held, "get_Item", [[_slice(item) for item in index]])


def assign(d: Driver, held: Foreign, index: list[Any], array: Array) -> None:
    calls.invoke(held, "set_Item", [[_slice(item) for item in index], tensors.host(d, array)])


def scope(d: Driver, name: str, body: Callable[[], Result]) -> Result:
    entered = d.tf.name_scope(name)
    entered.__enter__()
    try:
        return body()
    finally:
        entered.__exit__()


def _flat(array: Array) -> Any:
    if array.dtype == "string":
        return tensors.decoded(array)
    if array.dtype == "bool":
        # pythonnet's buffer of a `bool[]` has four bytes to an element, and the array has one.
        return bare("System.Array")[bare("System.Boolean")]([bool(byte) for byte in array.data])
    element, code = ELEMENTS[array.dtype]
    return runtime.primitives(element, array.data, struct.calcsize(code))


def _native(array: Array) -> Any:
    """The content as C# holds it: a scalar, or an array of that rank."""
    if len(array.shape) == 1:
        return _flat(array)
    if not array.shape:
        value = _flat(array)[0]
        return value if array.dtype == "string" else bare(ELEMENTS[array.dtype][0])(value)
    element = "System.String" if array.dtype == "string" else ELEMENTS[array.dtype][0]
    shaped = cls("System.Array").CreateInstance(reflect(bare(element)), _integers(array.shape))
    if array.dtype != "string":
        cls("System.Buffer").BlockCopy(_flat(array), 0, shaped, 0, len(array.data))
    for index, text in zip(_positions(array.shape), array.strings, strict=False):
        shaped.SetValue(text.decode(), _integers(index))
    return shaped


def _integers(numbers: Iterable[int]) -> Any:
    return bare("System.Array")[bare("System.Int32")](list(numbers))


def _positions(shape: tuple[int, ...]) -> Iterable[list[int]]:
    return map(list, itertools.product(*map(range, shape)))


def _at(source: Foreign, index: list[int]) -> Foreign:
    return calls.invoke(source, "get_Item", [index])


def _slice(item: Any) -> Foreign:
    if type(item) is int:
        return cls(SLICE).Index(item)
    if type(item) is str:
        return cls(SLICE).Ellipsis if item == "..." else cls(SLICE).NewAxis
    return cls(SLICE).All if item == [None, None, 1] else cls(SLICE)(*item)


def _set_elements(d: Driver, array: Array) -> Foreign:
    filled = allocate(d, "np.zeros", array.dtype, list(array.shape))
    size = struct.calcsize(ELEMENTS[array.dtype][1])
    for number, index in enumerate(_positions(array.shape)):
        element = Array(array.dtype, (), array.data[number * size : (number + 1) * size])
        calls.invoke(filled, "set_Item", [index, cls(NDARRAY)(_native(element))])
    return filled


def _through_a_session(d: Driver, fed: Foreign, dtype: str) -> Any:
    graph = graphs.new(d)
    with graphs.default(d, graph):
        given = graphs.placeholder(d, dtype, None, None)
        same = d.tf.identity(given)
    return sessions.run(d, sessions.open(d, graph), [same], [(given, fed)], [], "plain")[0]


def _constant_value(d: Driver, source: Foreign) -> Foreign:
    with graphs.default(d, graphs.new(d)):
        constant = d.tf.constant(source)
    return cls("Tensorflow.tensor_util").constant_value(constant)


call = size = absent
