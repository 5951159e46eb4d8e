"""Running graphs."""

from collections.abc import Sequence

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.graphs import name_in_loop
from tfparity.bindings.java.driver.jvm import dtype_name, is_a, java, tensor_type
from tfparity.bindings.java.driver.variables import operand
from tfparity.verbs import Feeds, Nodes, Route
from tfparity.worker.driver import Foreign, Placed, Unsupported
from tfparity.worker.seam import raw


def open(d: Driver, graph: Foreign) -> Foreign:
    session = d.own(java("org.tensorflow.Session")(graph)) if d.device == "cpu" else unoptimised(d, graph)
    if raw(graph) in d.notes.get("to initialise", ()):
        with d.building(graph) as tf:
            session.run(tf.init())
    return session


def unoptimised(d: Driver, graph: Foreign) -> Foreign:
    config = d.config_builder()
    config.getGraphOptionsBuilder().getRewriteOptionsBuilder().setDisableMetaOptimizer(True)
    if d.device != "cpu":
        # As `placement.UNOPTIMISED`; this protobuf jar cannot parse JSON.
        level = java(f"{d.release.protos}.OptimizerOptions$Level").L0
        config.getGraphOptionsBuilder().getOptimizerOptionsBuilder().setOptLevel(level)
    return d.own(java("org.tensorflow.Session")(graph, config.build()))


def run(
    d: Driver, session: Foreign, fetches: Nodes, feeds: Feeds[Foreign, Foreign], targets: Nodes, route: Route
) -> Sequence[Foreign | None]:
    if route != "plain":
        raise Unsupported("a Java session has one way to fetch")
    runner = session.runner()
    for fed, tensor in feeds:
        runner = runner.feed(operand(fed), tensor)
    for node in fetches:
        runner = runner.fetch(name_in_loop(d, node) or operand(node))
    for node in targets:
        runner = runner.addTarget(operand(node))
    try:
        results = runner.run() if d.placed is None else _run_watched(d, runner, d.placed)
    except Exception as error:
        if "No tensor type has been registered" in str(error):
            _require_tensor_types(fetches)
        raise
    return [d.own(results.get(index)) for index in range(len(fetches))]


def _run_watched(d: Driver, runner: Foreign, placed: list[Placed]) -> Foreign:
    options = java(f"{d.release.protos}.RunOptions").newBuilder().setOutputPartitionGraphs(True).build()
    run = runner.setOptions(options).runAndFetchMetadata()
    for part in (run.getMetadata().get() if d.release.result_class else run.metadata).getPartitionGraphsList():
        for node in part.getNodeList():
            dtype = int(node.getAttrOrThrow("T").getTypeValue()) if node.containsAttr("T") else 0
            placed.append(Placed(str(node.getOp()), str(node.getDevice()), dtype))
    return run if d.release.result_class else run.outputs


def _require_tensor_types(fetches: Sequence[object]) -> None:
    """A dtype that Java lacks is a gap; a variable that cannot be fetched is not."""
    for node in fetches:
        if is_a(node, "org.tensorflow.Operand") and (dtype := dtype_name(raw(node).asOutput())) != "resource":
            tensor_type(dtype)
