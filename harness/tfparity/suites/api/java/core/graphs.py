"""What a graph and its operations tell of their structure, and how scopes place what is built in them."""

from typing import Any

import numpy as np

from tfparity.suites.api._calls import named
from tfparity.suites.api.java._script import Script, script

_X = np.array([1.0, 2.0], np.float32)


def _network(s: Script) -> tuple[Any, dict[str, Any]]:
    """`halves` splits `x`, `sum` adds the halves, and `last` negates the second after `gate`. `apart` is alone."""
    with s.t.graph() as graph:
        tf = s.j.tf
        made = {"x": tf.withName("x").constant([1.0, 2.0]), "gate": tf.withName("gate").noOp()}
        made["halves"] = tf.withName("halves").unstack(made["x"], 2)
        first, second = (made["halves"].output().get(index) for index in (0, 1))
        made["sum"] = tf.withName("sum").math.addN([second, first, second])
        made["last"] = tf.withName("last").withControlDependencies([made["gate"]]).math.neg(second)
        made["apart"] = tf.withName("apart").constant(0)
    return s.held(graph), {name: one.op() for name, one in made.items()}


def _are(s: Script, found: Any, ops: dict[str, Any], names: str, label: str) -> None:
    s.gives(found.size(), len(names.split()), f"{label}: size")
    for name in names.split():
        s.gives(found.contains(ops[name]), True, f"{label}: has {name}")


@script("GraphOperation", "A GraphOperation misstates its inputs or consumers")
def an_operation_knows_its_neighbours(s: Script) -> None:
    _, ops = _network(s)
    halves, total = ops["halves"], ops["sum"]
    s.gives(total.type(), "AddN")
    s.gives(total.numInputs(), 3)
    s.gives(total.inputListLength("inputs"), 3)
    s.gives(halves.outputListLength("output"), 2)
    for index, name in enumerate(("halves:1", "halves:0", "halves:1")):
        s.gives(total.input(index).name(), name)
        s.gives(total.inputs().get(index).name(), name)
    s.gives(s.j.java.util.Arrays.asList(total.inputList(1, 2)).get(0).name(), "halves:0")
    for count, expected in ((halves.numConsumers(0), 1), (halves.numConsumers(1), 3), (halves.numConsumers(), 4)):
        s.gives(count, expected)
    _are(s, halves.consumers(0), ops, "sum", "consumers of the first half")
    _are(s, halves.consumers(), ops, "sum last", "consumers")
    _are(s, ops["last"].controlInputs(), ops, "gate", "controlInputs")
    _are(s, ops["gate"].controlConsumers(), ops, "last", "controlConsumers")
    s.gives(ops["last"].numControlInputs(), 1)
    s.gives(ops["gate"].numControlConsumers(), 1)
    for index in (-1, 3):
        s.refuses(f"input {index}", lambda: total.input(index), "IndexOutOfBounds")
    for index in (-1, 2):
        s.refuses(f"output {index}", lambda: halves.output(index).shape(), "IndexOutOfBounds")
    for name in ("inputListLength", "outputListLength"):
        s.refuses(name, lambda: named(total, name)("other"))
    s.refuses("asTensor", lambda: total.output(0).asTensor(), "IllegalState")


@script("Graph.subgraphs", "A subgraph has the wrong operations")
def a_subgraph_follows_data_and_control(s: Script) -> None:
    graph, ops = _network(s)
    of = s.j.java.util.Set.of
    x, last = (ops[name].output(0) for name in ("x", "last"))
    _are(s, graph.completeSubgraph(of(x), of(last)), ops, "x halves gate last", "completeSubgraph")
    _are(s, graph.subgraphTo(of(last)), ops, "x halves gate", "subgraphTo")
    _are(s, graph.subgraphFrom(of(x)), ops, "halves sum last", "subgraphFrom")
    _are(s, graph.subgraphFrom(of(ops["halves"].output(0))), ops, "sum", "subgraphFrom an output")
    _are(s, graph.subgraphFromOps(of(ops["gate"])), ops, "last", "subgraphFromOps")
    s.refuses("an input of two outputs", lambda: graph.completeSubgraph(of(ops["halves"].output(0)), of(last)))
    for pair in ((None, of(last)), (of(x), None)):
        s.refuses("null", lambda: graph.completeSubgraph(*pair), "IllegalArgument")


@script("Graph.lookup", "A graph finds the wrong operation or output for a name")
def a_name_finds_its_output(s: Script) -> None:
    graph, ops = _network(s)
    other, others = _network(s)
    for name, index in (("halves", 0), ("halves:0", 0), ("halves:1", 1)):
        s.gives(graph.outputOrThrow(name).equals(ops["halves"].output(index)), True, name)
    for absent in (graph.operation("other"), graph.output("other"), graph.output("other:1")):
        s.gives(absent, None)
    for method, name in (("operationOrThrow", "other"), ("outputOrThrow", "other"), ("output", "halves:x")):
        s.refuses(f"{method} {name}", lambda: named(graph, method)(name), "IllegalArgument")
    s.equal(ops["sum"], graph.operation("sum"), ops["last"], others["sum"])
    s.hashed_alike(ops["sum"], graph.operation("sum"))
    second = ops["halves"].output(1)
    s.equal(second, graph.output("halves:1"), graph.output("halves:0"), other.output("halves:1"))
    s.hashed_alike(second, graph.output("halves:1"))
    s.gives(second.expect("float32").index(), 1)
    s.says(second, "Unpack", "halves:1", "DT_FLOAT")
    s.refuses("expect another type", lambda: second.expect("int32"), "IllegalArgument")
    s.refuses("remove", graph.operations().remove, "UnsupportedOperation")


@script(
    "Graph.importGraphDef",
    "A graph that is imported under a prefix loses its names or its initial values",
    prefix=("copy", "copy/"),
)
def a_prefix_goes_before_every_name(s: Script, prefix: str) -> None:
    s.needs_init_scopes()
    with s.t.graph() as first:
        s.j.tf.withName("twice").math.add(variable := s.j.tf.variable(_X), variable)
    graph = s.j.Graph()
    graph.importGraphDef(s.held(first).toGraphDef(), prefix)
    s.gives(s.j.Session(graph).runner().fetch("copy/twice").run().get(0), 2 * _X)
    s.refuses("no prefix", lambda: graph.importGraphDef(s.held(first).toGraphDef(), None), "IllegalArgument")


@script("Scope", "A scope gives an op the wrong name, device or dependencies")
def a_scope_places_its_ops(s: Script) -> None:
    with s.t.graph():
        tf = s.j.tf
        first, initial = tf.constant(1), tf.withInitScope().constant(2)
        s.gives(
            s.j.op.core.NoOp.create(tf.scope().withName("a.b").withNameAsSubScope("c")).op().name().startsWith("a.b"),
            True,
        )
        for unique in ("id", "id_1"):
            s.gives(tf.scope().makeUnique("id"), unique)
        placed = tf.withDevice(s.j.DeviceSpec.newBuilder().task(3).build())
        s.gives(placed.scope().getDeviceString(), "/task:3")
        s.gives(placed.withSubScope("inner").withInitScope().noOp().op().device(), "/task:3")
        s.gives(tf.withControlDependencies(first, initial).noOp().op().numControlInputs(), 1)
        s.gives(tf.withInitScope().withControlDependencies(initial).noOp().op().numControlInputs(), 1)
        late = lambda: tf.withInitScope().withControlDependencies(tf.noOp())  # noqa: E731
        s.refuses("an initializer after another op", late, "IllegalArgument")
        for name in ("a b", "_a", "", None):
            s.refuses(f"the name {name!r}", lambda: tf.withName(name), "IllegalArgument")
    eager = s.j.tf.constant(3)
    with s.t.graph():
        for stranger in (first, eager):
            s.refuses("a stranger as input", lambda: s.j.tf.math.neg(stranger), "IllegalArgument")
            s.refuses(
                "a stranger as dependency", lambda: s.j.tf.withControlDependencies(stranger).noOp(), "IllegalArgument"
            )
    s.refuses("a node as an eager input", lambda: s.j.tf.math.neg(first), "IllegalArgument")


_SPECS: dict[str, dict[str, Any]] = {
    "/job:work/replica:1/task:2/device:GPU:3": {
        "job": "work",
        "replica": 1,
        "task": 2,
        "deviceType": "GPU",
        "deviceIndex": 3,
    },
    "/device:CPU:*": {"deviceType": "CPU"},
    "": {},
}


@script(
    "DeviceSpec",
    "A DeviceSpec is written or compared wrongly",
    text={"whole": next(iter(_SPECS)), "any-cpu": "/device:CPU:*", "empty": ""},
)
def a_device_is_written_as_in_python(s: Script, text: str) -> None:
    def built(parts: dict[str, Any]) -> Any:
        builder = s.j.DeviceSpec.newBuilder()
        for name, value in parts.items():
            builder = named(builder, name)(value)
        return builder.build()

    parts, changes = _SPECS[text], {"job": "other", "replica": 7, "task": 7, "deviceType": "TPU", "deviceIndex": 7}
    spec = built(parts)
    s.gives(spec.toString(), text)
    for name in changes:
        s.gives(named(spec, name)(), parts.get(name))
    s.equal(spec, built(parts), *(built(parts | {name: value}) for name, value in changes.items()))
    s.hashed_alike(spec, built(parts))


@script("EagerOperation", "An eager operation misstates itself")
def an_eager_operation_knows_its_lists(s: Script) -> None:
    tf = s.j.tf
    halves = tf.withName("mine").unstack(_X, 2).op()
    s.gives(halves.name(), "mine")
    s.gives(halves.type(), "Unpack")
    s.gives(halves.outputListLength("output"), 2)
    s.gives(tf.math.addN([_X, _X, _X]).op().inputListLength("inputs"), 3)
    s.gives(halves.output(1).isClosed(), False)
    s.refuses("output past the last", lambda: halves.output(2).shape(), "IndexOutOfBounds")
    s.refuses("a ref variable", lambda: tf.variable(_X), "IllegalArgument")
    s.gives(tf.withControlDependencies(tf.noOp()).math.neg(_X), -_X)
