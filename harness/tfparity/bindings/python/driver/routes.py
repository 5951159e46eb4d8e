"""The routes that `suites/tensors/_routes_python.py` lists, and name scopes."""

from collections.abc import Callable

import numpy

from tfparity.bindings.python.driver.driver import Driver
from tfparity.bindings.python.driver.tensors import content
from tfparity.program import Array
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign, Refusal, absent
from tfparity.worker.seam import raw


def put(d: Driver, route: str, array: Array, dtype: str) -> Foreign:
    values, kind = content(d, array), d.dtype(dtype)
    if route == "constant-list":
        return d.tf.constant(values.tolist(), dtype=kind)
    if route == "constant-flat-list":
        return d.tf.constant(values.ravel().tolist(), dtype=kind, shape=list(array.shape))
    if route == "convert_to_tensor-strided":
        return d.tf.convert_to_tensor(d.np.stack([values, values], -1)[..., 0], dtype=kind)
    return d.tf.io.parse_tensor(d.tf.make_tensor_proto(values, dtype=kind).SerializeToString(), kind)


def take(d: Driver, route: str, source: Foreign, dtype: str) -> Foreign:
    if route == "asarray":
        try:
            return d.np.asarray(source)
        except ValueError as error:  # NumPy raises it, about what the source's `__array__` returned.
            raise Refusal(str(error)) from None
    if route == "memoryview":
        return d.np.frombuffer(source, dtype).reshape(tuple(raw(source).shape))
    if route == "make_ndarray":
        return d.tf.make_ndarray(d.tf.make_tensor_proto(source))
    if route == "dlpack":
        return d.tf.experimental.dlpack.from_dlpack(d.tf.experimental.dlpack.to_dlpack(source))
    shape = tuple(raw(source).shape)
    items = [source[index].numpy() for index in numpy.ndindex(shape)]
    return d.np.array(items, "object" if dtype == "string" else dtype).reshape(shape)


def allocate(d: Driver, route: str, dtype: str, shape: list[int]) -> Foreign:
    return d.tf.zeros(shape, d.dtype(dtype))


def call(d: Driver, way: str, session: Foreign, fed: Foreign, held: Foreign, fetched: Foreign) -> Foreign:
    if way == "eval":
        return fetched.eval({fed: held}, session=session)
    if way == "make_callable":
        return session.make_callable(fetched, [fed])(held)
    return session.run({"outer": [fed, (fetched,)]}, {fed: held})["outer"][1][0]


def scope(d: Driver, name: str, body: Callable[[], Result]) -> Result:
    with d.tf.name_scope(name):
        return body()


view = assign = size = absent
