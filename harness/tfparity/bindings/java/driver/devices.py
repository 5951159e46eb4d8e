"""What this TensorFlow is, and where its ops really run."""

import re

import jpype

from tfparity.bindings.java.driver import graphs, ops, sessions, wrappers
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java
from tfparity.target import DEVICES


def about(d: Driver) -> dict[str, str]:
    # This program has the longest time limit, so the one slow reflection over a new install happens here.
    wrappers.table(d)
    devices = _devices(d)
    wanted = [device for device in devices if device.endswith(DEVICES[d.device])]
    return {
        "core": str(java("org.tensorflow.TensorFlow").version()),
        "runtime": f"Java {java('java.lang.System').getProperty('java.version')}",
        "devices": " ".join(devices),
        "placement": _placement(d) if wanted and d.device != "cpu" else "".join(wanted),
    }


def _devices(d: Driver) -> list[str]:
    """No public call lists them, but the core does when it is asked for one that it lacks."""
    graph = graphs.new(d)
    spec = java("org.tensorflow.DeviceSpec").newBuilder().job("absent").build()
    with d.building(graph) as tf:
        probe = tf.withDevice(spec).noOp()
    try:
        sessions.open(d, graph).run(probe)
    except jpype.JException as error:
        return sorted(set(re.findall(r"/job:localhost/\S+?(/device:\w+:\d+)", str(error.getMessage()))))
    return []


def _placement(d: Driver) -> str:
    graph, d.placed = graphs.new(d), []
    with d.building(graph) as tf:
        probe = tf.math.square(tf.constant(jpype.JFloat(1)))
    sessions.run(d, sessions.open(d, graph), [probe], [], [], "plain")
    placed = [each.device for each in d.placed if each.op == "Square"]
    d.placed = None
    eager = ops.device_of(d.tf.math.square(d.tf.constant(jpype.JFloat(1))).asOutput())
    return eager if placed == [eager] else f"{placed} in a graph, but {eager} (eager)"
