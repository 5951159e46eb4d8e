"""Owns the process's TensorFlow.NET, and puts back the global state that a failed call leaves behind."""

import contextlib
import functools
import gc
from pathlib import Path
from typing import Any

from tfparity.bindings.dotnet.driver import failures, runtime
from tfparity.bindings.dotnet.driver.runtime import bare, is_a
from tfparity.program import HANDLES, OPERATION, SYMBOLIC, Array, Failure, Opaque
from tfparity.target import DEVICES, PROBES, Target
from tfparity.worker.driver import BaseDriver, Foreign
from tfparity.worker.seam import expose, raw
from tfparity.worker.verbs.process import resident

# The collector does not see native memory, and `Dispose` frees none, so the driver has to ask for collections.
PROGRAMS_BETWEEN_CHECKS = 8
GROWTH_BEFORE_COLLECTING = 48 << 20


class Driver(BaseDriver):
    def __init__(self, target: Target) -> None:
        self.settings = target.install.settings
        self.device = DEVICES[target.device]
        self.pinned = target.device != "cpu"
        runtime.start(self.settings)
        self.tf = expose(bare("Tensorflow.Binding").tf, "tf")
        self.differentiating = False
        self._traced = PROBES in target.install.environment
        self.opened = contextlib.ExitStack()
        """Closed when the program ends."""
        self._programs = 0
        self._resident = 0
        self._threads = _threads()
        if self.pinned:
            self.tf.Context.device(self.device).__enter__()

    def eager(self) -> bool:
        return bool(raw(self.tf).executing_eagerly())

    def mode_depth(self) -> int:
        """How many switches between eager and graph mode are in force."""
        return int(self._modes.Count()) - 1

    def read(self, value: Foreign) -> Array | Opaque | str:
        if is_a(value, "Tensorflow.BaseResourceVariable"):
            value = value.AsTensor()
        if not is_a(value, "Tensorflow.Tensor"):
            return OPERATION if is_a(value, "Tensorflow.Operation") else type(raw(value)).__name__
        tensor = raw(value)
        if tensor.EagerTensorHandle is None and tensor.Handle is None:
            return SYMBOLIC
        dtype = runtime.dtype_name(tensor.dtype)
        if dtype in HANDLES:
            return HANDLES[dtype]
        shape = tuple(tensor.shape.dims)
        if dtype == "string":
            return Array(dtype, shape, strings=tuple(runtime.content(item) for item in raw(value.StringBytes())))
        return Array(dtype, shape, runtime.content(value.BufferToArray()))

    def failure(self, error: Exception) -> Failure | None:
        return failures.describe(error, raw(self.tf).Status, self._traced)

    def collect(self) -> None:
        # The first round finalizes pythonnet's own references to arguments, which it queues instead of dropping.
        bare("System.GC").Collect()
        bare("System.GC").WaitForPendingFinalizers()
        bare("Python.Runtime.Finalizer").Instance.Collect()
        gc.collect()
        runtime.cls("System.GC").Collect()
        runtime.cls("System.GC").WaitForPendingFinalizers()

    def finish(self) -> bool:
        tf, monitor = raw(self.tf), bare("System.Threading.Monitor")
        while self._numpy_lock is not None and monitor.IsEntered(self._numpy_lock):
            monitor.Exit(self._numpy_lock)
        tf.GetTapeSet().Clear()
        tf.Context.ScopeName = ""
        if hasattr(tf.Context, "global_seed") and tf.Context.global_seed() is not None:
            tf.Context.set_global_seed(None)
        # Some functions make a default session unasked, which would tie the next program to this one's graph.
        bare("Tensorflow.ops").set_default_session(None)
        depth = self.mode_depth()
        for _ in range(depth):
            self._modes.Pop()
        graph = tf.peak_default_graph()
        if depth or (graph is not None and graph._nodes_by_name.Count):
            tf.reset_default_graph()
        self.opened.close()
        self._keep_memory_flat()
        return depth >= 0 and self.eager()

    def _keep_memory_flat(self) -> None:
        self._programs += 1
        # Freeing a dataset's iterator waits for its tuning thread, whose naps grow to a minute: free it while young.
        if _threads() > self._threads:
            self.collect()
            self._threads = _threads()
        if self._programs % PROGRAMS_BETWEEN_CHECKS:
            return
        if self._resident and resident() < self._resident + GROWTH_BEFORE_COLLECTING:
            return
        if self._resident:
            self.collect()
        self._resident = resident()

    @functools.cached_property
    def _modes(self) -> Any:
        context = raw(self.tf).Context
        return _private(context.GetType(), "context_switches").GetValue(context)

    @functools.cached_property
    def _numpy_lock(self) -> Any:
        field = _private(runtime.reflect(bare("Tensorflow.NumPy.AutoNumPyAttribute")), "locker")
        return None if field is None else field.GetValue(None)


def _threads() -> int:
    return Path("/proc/self/task").stat().st_nlink


def _private(owner: Any, field: str) -> Any:
    flags = bare("System.Reflection.BindingFlags")
    return owner.GetField(field, flags.NonPublic | flags.Instance | flags.Static)
