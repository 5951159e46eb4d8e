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
    v1 = d.tf.compat.v1
    graph, metadata = graphs.new(d), v1.RunMetadata()
    graphs.build(d, graph, lambda: d.tf.square(v1.placeholder(d.tf.float32, name="x"), name="probe"))
    options = v1.RunOptions(output_partition_graphs=True)
    sessions.open(d, graph).run("probe:0", {"x:0": [1.0]}, options, metadata)
    placed = [node.device for part in metadata.partition_graphs for node in part.node if node.name == "probe"]
    eager = d.tf.square([1.0]).backing_device
    return str(eager) if placed == [eager] else f"{placed[0]} in a graph, but {eager} (eager)"
