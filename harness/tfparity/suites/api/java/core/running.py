"""Sessions, results, functions and exporters: each way to call them, and what they promise to refuse."""

from typing import Any

import numpy as np

from tfparity.suites.api._calls import named
from tfparity.suites.api.java._script import Script, script

_X = np.array([1.0, 2.0], np.float32)


def _counter(s: Script) -> tuple[Any, dict[str, Any]]:
    """A graph with a variable, a step that adds to it, and its product with an input."""
    s.needs_init_scopes()
    with s.t.graph() as graph:
        tf = s.j.tf
        x, variable = tf.withName("x").placeholder("float32"), tf.withName("w").variable(_X)
        step = tf.withName("step").assignAdd(variable, _X)
        y, z = tf.withName("y").math.mul(x, variable), tf.withName("z").math.neg(x)
    return s.held(graph), {"x": x, "w": variable, "step": step, "y": y, "z": z}


def _signature(s: Script, key: str, inputs: dict[str, Any], outputs: dict[str, Any]) -> Any:
    builder = s.j.Signature.builder().key(key).methodName(f"method/{key}")
    for side, operands in (("input", inputs), ("output", outputs)):
        for name, operand in operands.items():
            builder = named(builder, side)(name, operand)
    return builder.build()


@script("Session.initialize", "A session initialises its variables at the wrong time")
def variables_are_initialised_once_unless_forced(s: Script) -> None:
    graph, _ = _counter(s)
    session = s.j.Session(graph, False)
    read = session.runner().feed("x", s.t.host(np.float32(1))).fetch("y")
    s.refuses("a run before it", read.run, "IllegalState")
    session.initialize()
    session.run("step")
    session.initialize()
    s.gives(read.run().get(0), 2 * _X, "after a step and a second initialize")
    s.gives(session.forceInitialize().runner().isEmpty(), True)
    s.gives(read.run().get(0), _X, "after forceInitialize")
    for runner in (read, session.runner().addTarget("step")):
        s.gives(runner.isEmpty(), False)
    _, strangers = _counter(s)
    for stranger in (strangers["x"], s.j.tf.constant(1)):
        s.refuses("feed a stranger", lambda: session.runner().feed(stranger, s.t.host(_X)), "IllegalState")
        s.refuses("fetch a stranger", lambda: session.runner().fetch(stranger), "IllegalState")
        s.refuses("target a stranger", lambda: session.runner().addTarget(stranger), "IllegalState")


@script("Result", "A Result misstates what it holds, or can be read after it was closed")
def a_result_is_a_map_and_a_list(s: Script) -> None:
    graph, ops = _counter(s)
    result = s.j.Session(graph).runner().feed("x", s.t.host(_X)).fetch("z").fetch(ops["y"]).run()
    s.gives(result.size(), 2)
    s.gives(result.keySet().toString(), "[z, y:0]")
    for key, there in (("z", True), ("x", False)):
        s.gives(result.containsKey(key), there)
        s.gives(result.get(key).isPresent(), there)
    s.gives(result.getMetadata().isPresent(), False)
    s.gives(tensor := result.get(1), _X * _X)
    result.close()
    for label, call in {
        "by index": lambda: result.get(0),
        "by name": lambda: result.get("z"),
        "iterator": result.iterator,
        "its tensor": tensor.numBytes,
    }.items():
        s.refuses(label, call, "IllegalState")
    result.close()


@script("Signature", "A Signature misstates its parts, or takes a name twice")
def a_signature_describes_its_tensors(s: Script) -> None:
    with s.t.graph():
        x = s.j.tf.withName("in").placeholder("int64", s.j.op.core.Placeholder.shape(s.j.ndarray.Shape.of(-1, 3)))
        second = s.j.tf.withName("parts").unstack(x, 3, s.j.op.core.Unstack.axis(1)).output().get(1)
    signature = _signature(s, "key", {"first": x}, {"second": second})
    s.gives(signature.key(), "key")
    s.gives(signature.methodName(), "method/key")
    s.gives(s.j.Signature.builder().methodName(None).build().methodName(), None)
    for described, name, sizes in (
        (signature.getInputs().get("first"), "in:0", [-1, 3]),
        (signature.getOutputs().get("second"), "parts:1", [-1]),
    ):
        s.gives(described.name(), name)
        s.gives(described.dataType(), "DT_INT64")
        s.gives(described.shape().asArray(), np.array(sizes))
    s.says(signature, "key", "method/key", "first", "second", "DT_INT64", "(-1, 3)", "(-1)")
    for side in ("input", "output"):
        s.refuses(
            f"{side} twice",
            lambda: named(named(s.j.Signature.builder(), side)("a", x), side)("a", x),
            "IllegalArgument",
        )
    for key in ("", None):
        s.refuses(f"the key {key!r}", lambda: s.j.Signature.builder().key(key), "IllegalArgument")


@script(
    "TensorFunction",
    "A function takes the wrong number of tensors, or gives the wrong one",
    kind=("ConcreteFunction", "SessionFunction"),
)
def a_function_checks_its_arguments(s: Script, kind: str) -> None:
    graph, ops = _counter(s)
    session, x, z, held = s.j.Session(graph), ops["x"], ops["z"], s.held(s.t.host(_X))
    tf = s.j.op.Ops.create(graph)
    other, fixed = tf.placeholder("float32"), tf.constant(2.0)

    def function(inputs: dict[str, Any], outputs: dict[str, Any]) -> Any:
        return named(s.j, kind).create(_signature(s, "key", inputs, outputs), session)

    usual = function({"x": x}, {"z": z})
    s.gives(usual.call(held), -_X)
    s.gives(usual.signature().key(), "key")
    unfit = {
        "two inputs": function({"x": x, "other": other}, {"z": z}),
        "no input": function({}, {"z": fixed}),
        "two outputs": function({"x": x}, {"z": z, "fixed": fixed}),
        "no output": function({"x": x}, {}),
    }
    for label, one in unfit.items():
        s.refuses(label, lambda: one.call(held), "IllegalArgument")
    s.refuses("a missing argument", lambda: usual.call(s.j.java.util.Map.of("other", held)), "IllegalArgument")
    with s.t.graph():
        options = s.j.op.core.Placeholder.shape(s.j.ndarray.Shape.of(3))
        strangers = {
            "absent": s.j.tf.withName("absent").placeholder("float32"),
            "of another type": s.j.tf.withName("x").placeholder("int32"),
            "of another shape": s.j.tf.withName("w").placeholder("float32", options),
        }
    for label, stranger in strangers.items():
        s.refuses(f"an input that is {label}", lambda: function({"x": stranger}, {"z": fixed}), "IllegalArgument")
    if kind == "SessionFunction":
        s.gives(session.run(usual.signature(), s.j.java.util.Map.of("x", held)).get(0), -_X)
        s.gives(usual.withNewSession(second := s.j.Session(graph)).session().equals(second), True, "its new session")
        s.refuses("null", lambda: usual.call(s.j.java.util.Collections.singletonMap("x", None)), "IllegalArgument")
        return
    s.gives(usual.call(s.j.tf(), _X), -_X)
    s.gives(usual.call(s.j.tf(), s.j.java.util.Map.of("x", _X)).get("z"), -_X)
    s.gives(usual.getFunctionDef().getSignature().getName().equals(usual.getDefinedName()), True, "its name")
    s.gives(usual.isStateful(), False)
    s.gives(function({}, {"z": tf.random.randomUniform(tf.array(2), "float32")}).isStateful(), True)
    s.says(usual, "key")
    for label in ("two inputs", "two outputs"):
        s.refuses(f"{label}, as an operand", lambda: s.j.tf.call(unfit[label], _X), "IllegalArgument")
    s.refuses("null", lambda: s.j.tf.call(usual, s.j.java.util.Collections.singletonMap("x", None)), "IllegalArgument")
    s.refuses("an input left out", lambda: function({}, {"z": z}), "IllegalArgument")
    usual.close()
    s.refuses("closed", lambda: s.j.tf.call(usual, _X), "IllegalState")


@script("Graph.getFunctions", "A function that is taken from a graph is not the one that was put in")
def a_graph_keeps_its_functions(s: Script) -> None:
    def traced(key: str, body: Any) -> Any:
        return s.j.ConcreteFunction.create(
            lambda tf: _signature(s, key, {"x": (x := tf.placeholder("float32"))}, {"y": body(tf, x)})
        )

    inner = traced("inner", lambda tf, x: tf.math.neg(x))
    outer = traced("outer", lambda tf, x: tf.math.square(tf.math.add(tf.call(inner, x), tf.constant(5.0))))
    graph = s.j.Graph()
    graph.attachFunction(outer)
    s.gives(graph.getFunctions().size(), 2)
    s.gives(graph.getFunction("other"), None)
    found = graph.getFunction(outer.getDefinedName())
    s.gives(s.j.tf.call(found, _X), (5 - _X) ** 2)
    s.gives(found.signature().key().equals(outer.getDefinedName()), True, "its key")


@script(
    "SavedModelBundle.functions",
    "A model's functions are lost or mixed up by an export",
    way=("withFunctions", "withSignatures", "save"),
)
def an_export_keeps_each_function(s: Script, way: str) -> None:
    graph, ops = _counter(s)
    session, folder, bundle = s.j.Session(graph), s.t.step("folders.new"), s.j.SavedModelBundle
    signatures = [_signature(s, key, {"x": ops["x"]}, {"out": ops[key]}) for key in "yz"]
    functions, exporter = [session.function(one) for one in signatures], bundle.exporter(folder)
    s.refuses("a signature without a session", lambda: exporter.withSignature(signatures[0]), "IllegalState")
    s.refuses("nothing to export", exporter.export, "IllegalState")
    if way == "save":
        functions[0].save(folder)
    else:
        named(exporter.withSession(session), way)(functions if way == "withFunctions" else signatures).export()
        s.refuses("a key twice", lambda: exporter.withFunction(functions[0]), "IllegalArgument")
        s.refuses("another session", lambda: exporter.withSession(s.j.Session(graph)), "IllegalState")
        stranger = s.j.Session(graph).function(_signature(s, "other", {}, {"out": ops["w"]}))
        s.refuses("another session's function", lambda: exporter.withFunction(stranger), "UnsupportedOperation")
    loader = bundle.loader(folder).withConfigProto(
        s.j.proto.ConfigProto.newBuilder().setAllowSoftPlacement(True).build()
    )
    model = (
        bundle.load(folder)
        if way == "save"
        else loader.withRunOptions(s.j.proto.RunOptions.getDefaultInstance()).load()
    )
    fed = s.j.java.util.Map.of("x", s.t.host(_X))
    for count in (model.functions().size(), model.signatures().size(), model.metaGraphDef().getSignatureDefCount()):
        s.gives(count, 1 if way == "save" else 2)
    s.gives(model.graph().operation("step").type(), "AssignAdd")
    if way == "save":
        s.gives(model.call(fed).get(0), _X * _X)
    else:
        s.gives(model.function("z").call(fed).get(0), -_X)
        s.refuses("no default function", lambda: model.call(fed), "IllegalArgument")
    s.refuses("an absent function", lambda: model.function("other"), "IllegalArgument")
    s.refuses("a null tag", lambda: loader.withTags(["serve", None]), "IllegalArgument")


@script(
    "EagerSession.options",
    "An eager session with options computes wrongly",
    policy=("EXPLICIT", "WARN", "SILENT", "SILENT_FOR_INT32"),
)
def options_leave_results_alone(s: Script, policy: str) -> None:
    session = s.j.EagerSession.options().devicePlacementPolicy(policy).build()
    tf = s.j.op.Ops.create(session)
    s.gives(tf.math.neg(tf.constant([1.0, 2.0])), -_X)
    s.gives(session.isEager(), True)
    s.refuses(
        "another session's operand", lambda: tf.math.neg(s.j.op.Ops.create(s.j.Graph()).constant(1)), "IllegalArgument"
    )
    s.refuses("closing the default", s.j.EagerSession.getDefault().close, "IllegalState")
    s.refuses("a second default", lambda: s.j.EagerSession.initDefault(s.j.EagerSession.options()), "IllegalState")


@script("TensorFlow", "TensorFlow misstates an op, or loads a library that is not there")
def the_runtime_knows_its_ops(s: Script) -> None:
    runtime = s.j.TensorFlow
    for op, stateful in (("RandomUniform", True), ("Add", False)):
        s.gives(runtime.isOpStateful(op), stateful)
    s.gives(runtime.version().matches(r"2\.\d+\.\d+.*"), True, "its version")
    absent = s.j.java.io.File(s.held(s.t.step("folders.new")), "absent.so").getPath()
    s.refuses("loadLibrary", lambda: runtime.loadLibrary(absent), "UnsatisfiedLinkError")
    s.refuses("registerFilesystemPlugin", lambda: runtime.registerFilesystemPlugin(absent))
