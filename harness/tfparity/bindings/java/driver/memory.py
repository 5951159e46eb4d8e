"""Letting go of things."""

import gc

import jpype

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import is_a, java
from tfparity.worker.driver import Foreign


def close(d: Driver, value: Foreign) -> None:
    # An operand cannot be closed: it lives until it is collected, or its session ends.
    if is_a(value, "java.lang.AutoCloseable"):
        d.disown(value)
        value.close()


def collect(d: Driver) -> None:
    d.disown_tensors()
    gc.collect()
    java("java.lang.System").gc()
    # The JVM's reference handler queues what was collected; JavaCPP frees it on another thread, or when asked.
    java("java.lang.Thread").sleep(jpype.JLong(10))
    java("org.bytedeco.javacpp.Pointer").deallocateReferences()
