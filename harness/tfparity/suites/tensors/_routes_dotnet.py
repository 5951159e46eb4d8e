"""The routes of TensorFlow.NET, which `bindings/dotnet/driver/routes.py` carries out."""

from tfparity.suites.tensors._route import INTEGERS, PLAIN, Route, Table

_NUMBERS = ("float32", "float64", *INTEGERS, "bool")
_ALL = (*_NUMBERS, "string")
_FIXED_SIZE = tuple(dtype for dtype in PLAIN if dtype != "string")
_USUAL = ("float32", "float64", "int32", "int64", "uint8", "bool")
_ARRAYS = (1, 2, 3, 4, 5)
_NARROWING = (("float64", "float32"),)

TABLE = Table(
    puts=(
        Route("constant-scalar", _ALL, ranks=(0,), operand=True, converts=_NARROWING),
        Route("constant-array", _ALL, ranks=_ARRAYS, operand=True, converts=_NARROWING),
        Route("constant-flat-array", (*_USUAL, "string"), operand=True),
        Route("constant-NDArray", PLAIN, operand=True, raw=True, converts=_NARROWING),
        Route("convert_to_tensor", (*_USUAL, "string"), operand=True),
        Route("Tensor-scalar", tuple(dtype for dtype in _ALL if dtype != "uint16"), ranks=(0,)),
        Route("Tensor-flat-array", _ALL, flat=True),
        Route("NDArray-scalar", (*_USUAL, "int16"), ranks=(0,)),
        Route("np.array", _ALL, ranks=_ARRAYS, converts=_NARROWING),
        Route("np.frombuffer", _FIXED_SIZE, raw=True, flat=True),
        Route("set-elements", _USUAL, ranks=_ARRAYS),
        Route("FeedItem", (*_USUAL, "string")),
    ),
    takes=(
        Route("ToArray", _NUMBERS, views=True),
        Route("Tensor.ToArray", _NUMBERS, operand=True),
        Route("ToMultiDimArray", _NUMBERS, ranks=_ARRAYS),
        Route("numpy", PLAIN, operand=True, raw=True),
        Route("Session.run", (*_USUAL, "string"), raw=True),
        Route("StringData", ("string",)),
        Route("elements", _NUMBERS, ranks=_ARRAYS),
        Route("rows", _USUAL, ranks=_ARRAYS),
        Route("astype", _USUAL),
        Route("constant_value", _USUAL),
    ),
    zeros=(Route("tf.zeros", PLAIN), Route("np.zeros", _NUMBERS)),
    blanks=(Route("NDArray-Shape", _NUMBERS), Route("np.empty", _USUAL)),
    hosts_are_operands=True,
    overrunning=("all.at", "all.range", "all.step", "all.all.at"),
    overreading=("past", "before", "crossed"),
    deliberate={
        "a Cast kernel flushes subnormals": lambda v: (
            v.move == "round" and v.route != "constant-scalar" and v.sample == "subnormal"
        ),
        "make_tensor_proto says that it does not implement this": lambda v: (
            v.route == "constant-NDArray" and v.dtype == "string" and v.sample == "rank0/graph"
        ),
    },
)
