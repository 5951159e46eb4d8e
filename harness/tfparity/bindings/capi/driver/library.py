"""ctypes declarations of the parts of the C API that the witness uses."""

import ctypes
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from tfparity.worker.driver import Unsupported


class Pointer(c_void_p):
    """As a subclass, it is not turned into a Python int, which ctypes would pass on as 32 bits."""


class Output(ctypes.Structure):
    _fields_ = (("operation", Pointer), ("index", c_int))


class WhileParams(ctypes.Structure):
    _fields_ = (
        ("count", c_int),
        ("test_graph", Pointer),
        ("test_inputs", ctypes.POINTER(Output)),
        ("test_output", Output),
        ("body_graph", Pointer),
        ("body_inputs", ctypes.POINTER(Output)),
        ("body_outputs", ctypes.POINTER(Output)),
        ("name", c_char_p),
    )


DTYPES = {
    **{"float32": 1, "float64": 2, "int32": 3, "uint8": 4, "int16": 5, "int8": 6, "string": 7, "complex64": 8},
    **{"int64": 9, "bool": 10, "qint8": 11, "quint8": 12, "qint32": 13, "bfloat16": 14, "qint16": 15, "quint16": 16},
    **{"uint16": 17, "complex128": 18, "float16": 19, "resource": 20, "variant": 21, "uint32": 22, "uint64": 23},
}
DTYPE_NAMES = {code: name for name, code in DTYPES.items()}
REF_OFFSET = 100

# A function that is not listed returns a pointer, or nothing.
_RETURNS: dict[str, Any] = {
    **dict.fromkeys(("TF_Message", "TF_Version", "TF_OperationName"), c_char_p),
    **dict.fromkeys(("TF_GetCode", "TF_NumDims", "TF_TensorType", "TF_OperationNumOutputs"), c_int),
    **dict.fromkeys(("TF_OperationOutputType", "TF_GraphGetTensorNumDims", "TFE_OpNameGetAttrType"), c_int),
    **dict.fromkeys(("TFE_TensorHandleDataType", "TFE_TensorHandleNumDims"), c_int),
    **dict.fromkeys(("TF_Dim", "TFE_TensorHandleDim"), c_int64),
    "TF_TensorByteSize": c_size_t,
    "TF_NewWhile": WhileParams,
}


class StatusError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Library:
    """`library.TF_X(...)` calls a function; `library.checked("TF_X", ...)` adds the status and raises on an error."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)
        self.status = self.TF_NewStatus()

    def __getattr__(self, name: str) -> Any:
        function = getattr(self._library, name, None)
        if function is None:
            raise Unsupported(f"this core does not export {name}")
        function.restype = _RETURNS.get(name, Pointer)
        setattr(self, name, function)
        return function

    def checked(self, name: str, *arguments: Any) -> Any:
        self.TF_SetStatus(self.status, 0, b"")
        result = getattr(self, name)(*arguments, self.status)
        self.check()
        return result

    def check(self) -> None:
        if code := self.TF_GetCode(self.status):
            raise StatusError(code, self.TF_Message(self.status).decode(errors="replace"))


def array_of(kind: Any, items: Any) -> Any:
    return (kind * len(items))(*items)
