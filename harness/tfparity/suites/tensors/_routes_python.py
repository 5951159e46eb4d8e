"""The routes of Python's TensorFlow, which `bindings/python/driver/routes.py` carries out."""

from tfparity.suites.tensors._route import HALVES, PLAIN, Route, Table

_FIXED_SIZE = tuple(dtype for dtype in PLAIN if dtype != "string")
_NATIVE = tuple(dtype for dtype in _FIXED_SIZE if dtype != "bfloat16")
_KINDS = ("float32", "int64", "bool", "string")
_NARROWING = (("float64", "float32"), *(("float32", half) for half in HALVES))

TABLE = Table(
    puts=(
        Route("constant-list", PLAIN, operand=True, nested=True, converts=_NARROWING),
        Route("constant-flat-list", _KINDS, operand=True),
        Route("convert_to_tensor-strided", PLAIN, operand=True, raw=True),
        Route("make_tensor_proto", PLAIN, operand=True, raw=True),
    ),
    takes=(
        Route("asarray", PLAIN, operand=True, raw=True),
        Route("memoryview", _NATIVE, operand=True, raw=True),
        Route("index", _KINDS, operand=True, raw=True),
        Route("make_ndarray", PLAIN, operand=True, raw=True),
        Route("dlpack", ("float16", "float32", "int64", "uint8"), operand=True, raw=True),
    ),
    zeros=(Route("zeros", PLAIN),),
    calls=("eval", "make_callable", "nested-fetches"),
    deliberate={
        "a Cast kernel makes these, and kernels flush subnormals": lambda v: (
            v.route == "constant-list" and v.dtype in ("bfloat16", "complex64") and v.sample == "subnormal"
        ),
    },
)
