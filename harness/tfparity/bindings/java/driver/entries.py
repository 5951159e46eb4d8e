"""Java code of ours that the provisioner compiled for the release."""

import struct

import jpype

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import is_a, java
from tfparity.program import Array
from tfparity.worker.driver import Unsupported


def seed_test(d: Driver) -> dict[str, Array]:
    if d.device not in ("cpu", "gpu"):
        raise Unsupported("the JUnit method runs on the default device")
    test = java(d.install.settings["seed_class"])()
    try:
        test.mutableVariablesTest()
    except jpype.JException as error:
        if not is_a(error, "java.lang.AssertionError"):
            raise
    return {name: Array("float32", (), struct.pack("<f", getattr(test, name))) for name in ("initial", "after")}
