"""Owns the process's TensorFlow: its device, what a program has opened, and the meaning of its errors."""

import contextlib
import functools
import importlib.util
import traceback

import numpy
import tensorflow

from tfparity.program import HANDLES, OPERATION, SYMBOLIC, Array, Failure, Opaque
from tfparity.target import DEVICES, Target
from tfparity.worker.driver import BaseDriver, Foreign, Unsupported, failure, named
from tfparity.worker.placement import UNOPTIMISED
from tfparity.worker.seam import expose, raw

_ACCIDENTS = (AttributeError, NameError, SystemError, tensorflow.errors.InternalError)


class Driver(BaseDriver):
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

    def dtype(self, name: str) -> Foreign:
        return named(self.tf.dtypes, name)

    def session(self, graph: Foreign) -> Foreign:
        # An explicit configuration has soft placement off, as in the other bindings; the implicit one has it on.
        settings: dict[str, object] = {"device_count": {"CPU": 2}} if self.device.endswith("CPU:1") else {}
        if self.pinned:
            settings["graph_options"] = UNOPTIMISED
        return self.tf.compat.v1.Session(graph=graph, config=self.tf.compat.v1.ConfigProto(**settings))

    @functools.cached_property
    def keras(self) -> Foreign:
        if importlib.util.find_spec("tf_keras"):
            return expose(importlib.import_module("tf_keras"), "tf_keras")
        # From 2.16 `tf.keras` is Keras 3, which gives other answers, by design.
        if tuple(map(int, tensorflow.__version__.split(".")[:2])) >= (2, 16):
            raise Unsupported("Keras 2 (tf_keras) is not installed")
        return self.tf.keras

    def read(self, value: Foreign) -> Array | Opaque | str:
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
        return failure(type(error).__name__, message, isinstance(error, _ACCIDENTS))

    def device_bytes(self) -> int:
        # Cores before 2.5 lack the function, and a stand-in device's allocator keeps no count.
        with contextlib.suppress(AttributeError, ValueError):
            return int(tensorflow.config.experimental.get_memory_info(self.device)["current"]) if self.pinned else 0
        return 0

    def finish(self) -> bool:
        self.opened.close()
        return bool(tensorflow.executing_eagerly())


@functools.cache
def _dtype_name(dtype: object) -> str:
    return str(tensorflow.as_dtype(dtype).name)
