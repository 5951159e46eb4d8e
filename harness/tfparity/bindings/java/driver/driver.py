"""Owns the process's JVM: the graph or eager session being built in, what a program has opened, and its errors."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import jpype
from msgspec import structs

from tfparity.bindings.java.driver import values
from tfparity.bindings.java.driver.jvm import dtype_name, is_a, java, tensor_type
from tfparity.bindings.java.driver.releases import release
from tfparity.program import HANDLES, OPERATION, SYMBOLIC, Array, Failure, Seen
from tfparity.target import DEVICES, PROBES, Target
from tfparity.worker.driver import BaseDriver, Foreign, failure
from tfparity.worker.seam import raw

_ACCIDENTS = (
    "java.lang.NullPointerException",
    "java.lang.ClassCastException",
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.StringIndexOutOfBoundsException",
    "java.lang.ArithmeticException",
    "java.lang.NegativeArraySizeException",
    "java.lang.ArrayStoreException",
    "java.lang.Error",
)

# An eager session starts a thread for each core, which eager ops never use. Asking for one thread means loading the
# protobuf classes, and that pays only in a long run.
_PLAIN_SESSIONS = 100


class Driver(BaseDriver):
    def __init__(self, target: Target) -> None:
        self.install = target.install
        self.device = target.device
        self.release = release(target.install.version)
        settings = target.install.settings
        jpype.startJVM(*settings["options"], jvmpath=settings["jvm"], classpath=settings["classpath"], interrupt=False)
        self._eager_sessions = 0
        self._begin()

    def _begin(self) -> None:
        self.graph: Foreign | None = None
        """The graph being built; None when eager."""
        self.notes: dict[str, Any] = {}
        """What a module of verbs remembers until the program ends, under the module's name."""
        self._owned: dict[int, Foreign] = {}
        self._graphs: dict[Foreign, Foreign] = {}
        self._tf: Foreign | None = None

    @property
    def tf(self) -> Foreign:
        """The `Ops` of the graph being built, or else of an eager session.

        Each program has its own session, because a session caches kernels with their constants and random states.
        """
        if self._tf is None:
            self._tf = self.pin(java("org.tensorflow.op.Ops").create(self.own(self._eager_session())))
        return self._tf

    def _eager_session(self) -> Foreign:
        sessions = java("org.tensorflow.EagerSession")
        self._eager_sessions += 1
        if self._eager_sessions > _PLAIN_SESSIONS and PROBES not in self.install.environment:
            return self._lean_sessions.build()
        return sessions.create() if self.device != "cpu1" else sessions.options().config(self.config()).build()

    @functools.cached_property
    def _lean_sessions(self) -> Foreign:
        config = self.config_builder().setInterOpParallelismThreads(jpype.JInt(1)).build()
        return java("org.tensorflow.EagerSession").options().config(config)

    @contextlib.contextmanager
    def building(self, graph: Foreign | None, tf: Foreign | None = None) -> Iterator[Foreign]:
        """Makes `tf` build in this graph, through the given `Ops` or the graph's usual one."""
        if tf is None:
            # In 0.3.0 a second `Ops` would not know the names that the first has used.
            if raw(graph) not in self._graphs:
                self._graphs[raw(graph)] = self.pin(java("org.tensorflow.op.Ops").create(graph))
            tf = self._graphs[raw(graph)]
        outer = self.graph, self._tf
        self.graph, self._tf = graph, tf
        try:
            yield tf
        finally:
            self.graph, self._tf = outer

    def own(self, resource: Foreign) -> Foreign:
        """Has it closed when the program ends."""
        self._owned[id(raw(resource))] = raw(resource)
        return resource

    def disown(self, resource: Foreign) -> None:
        self._owned.pop(id(raw(resource)), None)

    def disown_tensors(self) -> None:
        """Leaves them to the collector, which our list must not keep from them."""
        self._owned = {key: owned for key, owned in self._owned.items() if not is_a(owned, "org.tensorflow.Tensor")}

    def pin(self, tf: Foreign) -> Foreign:
        """A CPU worker sees one device, so its calls stay as plain as a user's."""
        return tf if self.device == "cpu" else tf.withDevice(_device_spec(self.device))

    def constant(self, tensor: Foreign) -> Foreign:
        # No other device has a kernel for a string constant, though some have for ops that take one.
        on_host = self.device != "cpu" and dtype_name(tensor) == "string"
        return (self.tf.withDevice(_device_spec("cpu")) if on_host else self.tf).constantOf(tensor)

    def config(self) -> Foreign | None:
        """The `ConfigProto` that an eager session needs on the device, if any. Soft placement is off by default."""
        return self.config_builder().build() if self.device == "cpu1" else None

    def config_builder(self) -> Foreign:
        builder = java(f"{self.release.protos}.ConfigProto").newBuilder()
        return builder.putDeviceCount("CPU", jpype.JInt(2)) if self.device == "cpu1" else builder

    def read(self, value: Foreign) -> Seen:
        if is_a(value, "org.tensorflow.Tensor"):
            return _content(raw(value))
        if not is_a(value, "org.tensorflow.Operand"):
            operation = is_a(value, "org.tensorflow.op.Op") or is_a(value, "org.tensorflow.Operation")
            return OPERATION if operation else values.plain(raw(value))
        if is_a(raw(value).op(), "org.tensorflow.GraphOperation"):
            return SYMBOLIC
        dtype = dtype_name(raw(value).asOutput())
        if dtype in HANDLES:
            return HANDLES[dtype]
        tensor_type(dtype)
        return _content(raw(value.asTensor()), dtype)

    def failure(self, error: Exception) -> Failure | None:
        if not isinstance(error, jpype.JException):
            return None
        thrown: Any = error
        frame = next(_own_frames(thrown), None)
        if frame is None:
            return None
        name, message = str(thrown.getClass().getSimpleName()), str(thrown.getMessage() or "")
        method = str(frame.getMethodName())
        origin = "" if method == "throwExceptionIfNotOK" else f"{str(frame.getClassName()).rpartition('.')[2]}.{method}"
        found = failure(name, message, any(is_a(error, kind) for kind in _ACCIDENTS), origin)
        by_the_jdk = name == "NullPointerException" or not frame.equals(thrown.getStackTrace()[0])
        stack = _own_frames(thrown) if PROBES in self.install.environment else ()
        frames = tuple((f"{one.getClassName()}.{one.getMethodName()}", int(one.getLineNumber())) for one in stack)
        return structs.replace(found, runtime_words=by_the_jdk, frames=frames)

    def finish(self) -> bool:
        owned = self._owned
        self._begin()
        try:
            for resource in reversed(owned.values()):
                resource.close()
        except jpype.JException:
            return False
        return True


def _own_frames(thrown: Any) -> Iterator[Any]:
    return (frame for frame in thrown.getStackTrace() if str(frame.getClassName()).startswith("org.tensorflow."))


def _device_spec(device: str) -> Foreign:
    spec, (kind, index) = java("org.tensorflow.DeviceSpec").newBuilder(), DEVICES[device].split(":")[1:]
    if kind not in ("CPU", "GPU"):
        # `DeviceType` has no constant for it, but a spec is only ever joined into a text.
        return spec.job(f"localhost{DEVICES[device]}").build()
    spec = spec.deviceType(getattr(java("org.tensorflow.DeviceSpec$DeviceType"), kind))
    return spec.deviceIndex(java("java.lang.Integer").valueOf(jpype.JInt(int(index)))).build()


def _content(tensor: Any, dtype: str = "") -> Array:
    dtype = dtype or dtype_name(tensor)
    shape = tuple(map(int, tensor.shape().asArray()))
    if 0 in shape:
        return Array(dtype, shape)
    if dtype == "string":
        return Array(dtype, shape, strings=tuple(bytes(item.getObject()) for item in tensor.asBytes().scalars()))
    buffer = tensor.asRawTensor().data()
    data = jpype.JByte[buffer.size()]
    buffer.read(data)
    return Array(dtype, shape, bytes(data))
