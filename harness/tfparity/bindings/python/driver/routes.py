"""The routes that `suites/tensors/_routes_python.py` lists, and name scopes."""

from collections.abc import Callable
from typing import Any

import numpy

from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.tensors import content
from tfparity.program import Array
from tfparity.worker.driver import Refusal
from tfparity.worker.seam import raw


def put(d: Driver, route: str, array: Array, dtype: str) -> Any:
    values, kind = content(d, array), d.dtype(dtype)
    if route == "constant-list":
        return d.tf.constant(values.tolist(), dtype=kind)
    if route == "constant-flat-list":
        return d.tf.constant(values.ravel().tolist(), dtype=kind, shape=list(array.shape))
    if route == "convert_to_tensor-strided":
        return d.tf.convert_to_tensor(d.np.stack([values, values], -1)[..., 0], dtype=kind)
    return d.tf.io.parse_tensor(d.tf.make_tensor_proto(values, dtype=kind).SerializeToString(), kind)


def take(d: Driver, route: str, tensor: Any, dtype: str) -> Any:
    if route == "asarray":
        try:
            return d.np.asarray(tensor)
        except ValueError as error:  # NumPy raises it, about what the tensor's `__array__` returned.
            raise Refusal(str(error)) from None
    if route == "memoryview":
        return d.np.frombuffer(tensor, dtype).reshape(tuple(raw(tensor).shape))
    if route == "make_ndarray":
        return d.tf.make_ndarray(d.tf.make_tensor_proto(tensor))
    if route == "dlpack":
        return d.tf.experimental.dlpack.from_dlpack(d.tf.experimental.dlpack.to_dlpack(tensor))
    shape = tuple(raw(tensor).shape)
    items = [tensor[index].numpy() for index in numpy.ndindex(shape)]
    return d.np.array(items, "object" if dtype == "string" else dtype).reshape(shape)


def allocate(d: Driver, route: str, dtype: str, shape: list[int]) -> Any:
    return d.tf.zeros(shape, d.dtype(dtype))


def call(d: Driver, way: str, session: Any, fed: Any, held: Any, fetched: Any) -> Any:
    if way == "eval":
        return fetched.eval({fed: held}, session=session)
    if way == "make_callable":
        return session.make_callable(fetched, [fed])(held)
    return session.run({"outer": [fed, (fetched,)]}, {fed: held})["outer"][1][0]


def scope(d: Driver, name: str, body: Callable[[], Any]) -> Any:
    with d.tf.name_scope(name):
        return body()
