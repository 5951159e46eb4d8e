"""Letting go of things."""

import gc
import time

import jpype

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import inspected, is_a, java
from tfparity.worker.driver import Foreign

_PATIENCE_MILLISECONDS = 10_000


def close(d: Driver, value: Foreign) -> None:
    # An operand cannot be closed: it lives until it is collected, or its session ends.
    if is_a(value, "java.lang.AutoCloseable"):
        d.disown(value)
        value.close()


def collect(d: Driver) -> None:
    d.disown_tensors()
    gc.collect()
    # What the collector finds is queued by one thread and freed by another, and on a busy machine either may lag.
    # The first works list by list, so once it has queued something of a second collection, it is done with the first.
    for system in (java("java.lang.System"), inspected("java.lang.System")):
        queue = inspected("java.lang.ref.ReferenceQueue")()
        marker = inspected("java.lang.ref.WeakReference")(inspected("java.lang.Object")(), queue)
        system.gc()
        queue.remove(jpype.JLong(_PATIENCE_MILLISECONDS))
        marker.clear()
    # A reproducer gets this pause in place of the waiting.
    java("java.lang.Thread").sleep(jpype.JLong(10))
    java("org.bytedeco.javacpp.Pointer").deallocateReferences()
    for thread in inspected("java.lang.Thread").getAllStackTraces().keySet():
        while thread.getName() == "JavaCPP Deallocator" and thread.getState().name() in ("RUNNABLE", "BLOCKED"):
            time.sleep(0.001)
