"""What this TensorFlow is, and where its ops really run."""

import re

import jpype

from tfparity.bindings.java.driver import graphs, sessions, tensors, wrappers
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import java
from tfparity.program import Array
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
        "placement": _placement(d) if wanted and len(devices) > 1 else "".join(wanted),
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
        return sorted(set(re.findall(r"/job:localhost/\S+?(/device:[CG]PU:\d+)", str(error.getMessage()))))
    return []


def _placement(d: Driver) -> str:
    graph = graphs.new(d)
    with d.building(graph) as tf:
        x = graphs.placeholder(d, "float32", None, "x")
        probe = tf.withName("probe").math.square(x)
    options = java(f"{d.release.protos}.RunOptions").newBuilder().setOutputPartitionGraphs(True).build()
    runner = sessions.open(d, graph).runner().feed(x, tensors.host(d, Array("float32", (1,), bytes(4))))
    run = runner.fetch(probe).setOptions(options).runAndFetchMetadata()
    metadata = run.getMetadata().get() if d.release.result_class else run.metadata
    nodes = [node for part in metadata.getPartitionGraphsList() for node in part.getNodeList()]
    return next(str(node.getDevice()) for node in nodes if node.getName() == "probe")
