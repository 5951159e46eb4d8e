"""What this TensorFlow is, and where its ops really run."""

import platform

from tfparity.bindings.python.driver import graphs, sessions
from tfparity.bindings.python.driver.driver import Driver


def about(d: Driver) -> dict[str, str]:
    devices = [str(device.name) for device in d.tf.config.list_logical_devices()]
    return {
        "core": str(d.tf.__version__),
        "runtime": f"Python {platform.python_version()}",
        "devices": " ".join(devices),
        "placement": _placement(d) if d.device in devices else "",
    }


def _placement(d: Driver) -> str:
    graph, d.placed = graphs.new(d), []
    graphs.build(d, graph, lambda: d.tf.square([1.0], name="probe"))
    sessions.run(d, sessions.open(d, graph), ["probe:0"], [], [], "plain")
    placed = [each.device for each in d.placed if each.op == "Square"]
    d.placed = None
    eager = str(d.tf.square([1.0]).backing_device)
    return eager if placed == [eager] or not d.pinned else f"{placed} in a graph, but {eager} (eager)"
