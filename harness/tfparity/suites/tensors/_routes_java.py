"""The routes of tensorflow-java and its ndarray library, which `bindings/java/driver/routes.py` carries out."""

from tfparity.suites.tensors._route import HALVES, Index, Route, Table

_PRIMITIVE = ("float32", "float64", "int32", "int64", "uint8")
_CONSTANT = (*_PRIMITIVE, "bool", "string")
_NUMBERS = (*_PRIMITIVE, *HALVES, "uint16")
_WRITABLE = (*_NUMBERS, "bool")
_ALL = (*_WRITABLE, "string")
_ARRAYS = (1, 2, 3, 4, 5)
_TO_HALVES = tuple(("float32", half) for half in HALVES)

TABLE = Table(
    puts=(
        Route("scalarOf", _ALL, ranks=(0,), converts=_TO_HALVES),
        Route("vectorOf", _ALL, ranks=(1,), converts=_TO_HALVES),
        Route("tensorOf-NdArray", _ALL),
        Route("tensorOf-DataBuffer", _ALL, flat=True, converts=_TO_HALVES),
        Route("tensorOf-nio", _NUMBERS),
        Route("Tensor.of-bytes", _WRITABLE, raw=True, flat=True),
        Route("tensorOfBytes", ("string",), raw=True),
        Route("tensorOf-Charset", ("string",), raw=True),
        Route("constant-Charset", ("string",), operand=True, raw=True),
        Route("StdArrays.copyTo", _WRITABLE, ranks=_ARRAYS, nested=True),
        Route("setObject", _WRITABLE),
        Route("set-rows", _WRITABLE, ranks=_ARRAYS),
        Route("sparseTensorOf", _PRIMITIVE, ranks=_ARRAYS),
        Route("constant-scalar", _CONSTANT, ranks=(0,), operand=True),
        Route("constant-array", _CONSTANT, ranks=_ARRAYS, operand=True, nested=True),
        Route("constant-NdArray", _CONSTANT, operand=True),
        Route("constant-DataBuffer", _CONSTANT, operand=True, flat=True),
        Route("constant-bytes", _WRITABLE, operand=True, raw=True, flat=True),
        Route(
            "constant-Number",
            (*_PRIMITIVE, *HALVES),
            ranks=(0,),
            operand=True,
            converts=(*_TO_HALVES, ("float64", "float32")),
        ),
        Route("array", _CONSTANT, ranks=(1,), operand=True),
    ),
    takes=(
        Route("getObject", _ALL, views=True),
        Route("getPrimitive", _WRITABLE),
        Route("copyTo-DataBuffer", _ALL, views=True),
        Route("copyTo-nio", _NUMBERS),
        Route("copyTo-NdArray", _ALL, views=True),
        Route("StdArrays.arrayCopyOf", _ALL, ranks=_ARRAYS, nested=True, views=True),
        Route("scalars", _ALL, views=True),
        Route("elements", _ALL, ranks=_ARRAYS, views=True),
        Route("get-rows", _ALL, ranks=_ARRAYS, views=True),
        Route("streamOfObjects", _ALL),
        Route("withShape", ("int32", "string"), views=True),
        Route("RawTensor.data", (*_PRIMITIVE, "uint16", "bool"), raw=True),
        Route("using-Charset", ("string",), raw=True),
        Route("asBytes", ("string",), raw=True),
    ),
    zeros=(Route("NdArrays.of", (*_PRIMITIVE, "uint16", "bool")),),
    blanks=(Route("tensorOf-Shape", _WRITABLE),),
    calls=("name-and-index", "result-by-name", "result-entries", "with-metadata", "runner-reused", "signature"),
    indices=(
        Index("even", (), slice(0, None, 2)),
        Index("odd", (), slice(1, None, 2)),
        Index("seq", (2, 0, 2), [2, 0, 2]),
        Index("hyperslab", (0, 2, 2, 1), [0, 2]),
        Index("sliceFrom", (1,), slice(1, None)),
        Index("sliceTo", (2,), slice(None, 2)),
    ),
)
