"""Arrays of more than 2 GiB, whose offsets do not fit an `int`. They are made in the worker, and only a few elements
come back. Pages that are never written take no memory."""

from tfparity.suites.api._calls import Entry, net, np, tf
from tfparity.suites.api.dotnet._inputs import literal, tensor
from tfparity.suites.api.dotnet._twin import Twin, twin

ROWS = 2200
SHAPE = [ROWS, 1024, 1024]
BYTES = ROWS << 20
_AT, _PUT = Entry("values", "api.index"), Entry("values", "api.assign")


def _room(s: Twin) -> None:
    s.t.fresh, s.t.timeout = True, 120
    s.t.step("room.require", BYTES)


@twin(
    "large-NDArray",
    upstream="SciSharp/TensorFlow.NET#1299",
    row={"before-2GiB": 2000, "past-2GiB": 2100},
    part=("element", "row"),
)
def a_far_row_is_written_and_read(s: Twin, row: int, part: str) -> None:
    _room(s)
    s.t.undefined = ("dotnet",) if row >= 2048 else ()
    array = s.do(net.NumPy.NDArray(SHAPE, "uint8"), np.zeros(SHAPE, "uint8"))
    if part == "element":
        s.do(_PUT(array, s.t.host(7, "uint8"), row, 5, 9))
    else:
        s.do(_PUT(array, np.full([1024, 1024], literal(7, "uint8")), row))
    s.see("element", _AT(array, row, 5, 9))
    s.see("as the core sees it", tf.slice(array, [row, 5, 9], [1, 1, 1]), tensor([[[7]]], "uint8"))


@twin("large-Tensor")
def a_large_tensor_is_measured_and_sliced(s: Twin) -> None:
    _room(s)
    large = s.do(tf.broadcast_to(tensor(7, "uint8"), SHAPE))
    s.see("size", tf.size(large, out_type="int64"), tf.constant(BYTES, "int64"))
    s.see("elements", large.shape.size(), large.shape.num_elements())
    s.see("bytes", large.bytesize(), BYTES)
    s.see("last row", Entry("slices", "api.index")(large, ROWS - 1, 1023, slice(1020, None)))
    s.see("as a matrix", tf.reshape(large, [-1, 1024]).shape.dims(), tf.reshape(large, [-1, 1024]).shape.as_list())
    s.see("as a vector", tf.reshape(large, [-1]).shape.dims(), tf.reshape(large, [-1]).shape.as_list())


@twin("large-dimension")
def a_dimension_may_be_larger_than_an_int(s: Twin) -> None:
    with s.t.graph():
        x = s.do(s.t.placeholder("uint8", [BYTES, 2]))
        s.see("static", x.shape.dims(), x.shape.as_list())
        s.see("derived", tf.identity(x).shape.dims(), tf.identity(x).shape.as_list())
