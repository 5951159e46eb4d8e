"""Owns the process's TensorFlow: its device, what a program has opened, and the meaning of its errors."""

import contextlib
import functools
import traceback
from typing import Any

import numpy
import tensorflow

from tfparity.program import HANDLES, OPERATION, SYMBOLIC, Array, Failure, Opaque
from tfparity.target import DEVICES, Target
from tfparity.worker.driver import NO_KERNEL
from tfparity.worker.seam import expose, raw

_ACCIDENTS = (AttributeError, NameError, SystemError, tensorflow.errors.InternalError)


class Driver:
    def __init__(self, target: Target) -> None:
        self.tf = expose(tensorflow, "tf")
        self.np = expose(numpy, "np")
        self.device = DEVICES[target.device]
        self.pinned = target.device != "cpu"
        self.opened = contextlib.ExitStack()
        """Closed when the program ends."""
        if hasattr(tensorflow.debugging, "disable_traceback_filtering"):
            tensorflow.debugging.disable_traceback_filtering()
        tensorflow.get_logger().setLevel("ERROR")
        tensorflow.config.set_soft_device_placement(False)
        if target.device == "cpu1":
            cpu = tensorflow.config.list_physical_devices("CPU")[0]
            tensorflow.config.set_logical_device_configuration(
                cpu, [tensorflow.config.LogicalDeviceConfiguration()] * 2
            )

        if self.pinned:
            self.tf.device(self.device).__enter__()

    def dtype(self, name: str) -> Any:
        return getattr(self.tf.dtypes, name)

    def read(self, value: Any) -> Array | Opaque | str:
        plain = raw(value)
        if isinstance(plain, tensorflow.Tensor | tensorflow.Variable):
            if not hasattr(plain, "numpy"):
                return SYMBOLIC
            if plain.dtype.name in HANDLES:
                return HANDLES[plain.dtype.name]
            plain = raw(value.numpy())
        if isinstance(plain, bytes):
            return Array("string", (), strings=(plain,))
        if not isinstance(plain, numpy.ndarray | numpy.generic):
            return OPERATION if isinstance(plain, tensorflow.Operation) else type(plain).__name__
        if plain.dtype.kind == "O":
            return Array("string", plain.shape, strings=tuple(plain.ravel().tolist()))
        # An eager quantized tensor comes back as plain integers.
        dtype = raw(value).dtype if isinstance(raw(value), tensorflow.Tensor) else plain.dtype
        return Array(_dtype_name(dtype), plain.shape, plain.tobytes())

    def failure(self, error: Exception) -> Failure | None:
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        last_of_ours = max(index for index, module in enumerate(modules) if module.startswith("tfparity."))
        inside = any(module.startswith(("tensorflow", "tf_keras", "keras")) for module in modules[last_of_ours:])
        if not inside and not isinstance(error, tensorflow.errors.OpError):
            return None
        message = str(getattr(error, "message", error))
        if NO_KERNEL.search(message):
            return Failure("no-kernel", type(error).__name__, message)
        return Failure("broke" if isinstance(error, _ACCIDENTS) else "refused", type(error).__name__, message)

    def finish(self) -> bool:
        self.opened.close()
        return bool(tensorflow.executing_eagerly())


@functools.cache
def _dtype_name(dtype: Any) -> str:
    return str(tensorflow.as_dtype(dtype).name)
