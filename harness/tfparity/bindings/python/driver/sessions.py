"""Running graphs."""

from collections.abc import Sequence

from tfparity.bindings.python.driver.driver import Driver
from tfparity.verbs import Feeds, Nodes, Route
from tfparity.worker.driver import Foreign, Placed, Unsupported
from tfparity.worker.seam import raw


def open(d: Driver, graph: Foreign) -> Foreign:
    session = d.session(graph)
    d.opened.callback(raw(session).close)
    if raw(graph).get_collection("variables"):
        with graph.as_default():
            session.run(d.tf.compat.v1.global_variables_initializer())
    return session


def run(
    d: Driver, session: Foreign, fetches: Nodes, feeds: Feeds[Foreign, Foreign], targets: Nodes, route: Route
) -> Sequence[Foreign | None]:
    if route != "plain":
        raise Unsupported("a Python session has one way to fetch")
    operations = [getattr(target, "op", target) for target in targets]
    if d.placed is None:
        results = session.run([*fetches, *operations], feed_dict=dict(feeds))
    else:
        options, metadata = d.tf.compat.v1.RunOptions(output_partition_graphs=True), d.tf.compat.v1.RunMetadata()
        results = session.run([*fetches, *operations], dict(feeds), options, metadata)
        nodes = (node for part in metadata.partition_graphs for node in part.node)
        d.placed += [Placed(str(node.op), str(node.device), int(node.attr["T"].type)) for node in nodes]
    return [results[index] for index in range(len(fetches))]
