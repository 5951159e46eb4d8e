"""Names, scopes, collections and devices of a graph's nodes."""

from typing import Any

from tfparity.suites.api._calls import Call, net, np, tf, v1
from tfparity.suites.api.dotnet._inputs import MATRIX, MISFIT, VECTOR, constant
from tfparity.suites.api.dotnet._twin import Twin, item, twin

TENSORS_IN = getattr(tf, "get_collection<Tensorflow.Tensor>")
_CPU = "/job:localhost/replica:0/task:0/device:CPU:0"


def _node(name: str | None = None) -> Call:
    return tf.negative(constant(VECTOR), name=name)


def _variable(name: str, **options: Any) -> Call:
    return tf.compat.v1.get_variable(name, initializer=constant(VECTOR), **options)


def _see_name(s: Twin, label: str, variable: Any) -> None:
    s.see(label, variable.Name(), variable.name())


NAMES = {
    "repeated": ("x", "x", "x"),
    "other-case": ("x", "X"),
    "numbered": ("x_1", "x", "x", "x_1"),
    "slashed": ("a/b", "a/b", "a"),
    "punctuated": ("a.b-c", "0", ".x"),
    "default": (None, None),
}


@twin("node-names", names=NAMES, scope={"top": "", "scoped": "outer"})
def a_node_gets_the_name_that_python_gives_it(s: Twin, names: tuple[str | None, ...], scope: str) -> None:
    with s.t.graph(), s.inside(v1.name_scope(scope)):
        for index, name in enumerate(names):
            s.see(f"name {index}", _node(name).name())


@twin("tf.name_scope")
def name_scopes_nest_and_are_numbered(s: Twin) -> None:
    with s.t.graph():
        for visit in ("first", "second"):
            with s.inside(v1.name_scope("outer")), s.inside(v1.name_scope("inner")):
                s.see(visit, _node("x").name())
                s.see(f"{visit} scope", net.ops.get_name_scope(), v1.get_default_graph().get_name_scope())
        with s.inside(v1.name_scope("outer/")):
            s.see("reopened", _node("x").name())
            with s.inside(v1.name_scope("")):
                s.see("reset", _node("x").name())
        s.see("after", _node("y").name())


@twin("tf.init_scope")
def an_init_scope_keeps_the_name_scope(s: Twin) -> None:
    with s.t.graph(), s.inside(v1.name_scope("outer")):
        with s.inside(tf.init_scope()):
            s.see("inside", _node("x").name())
        s.see("after", _node("y").name())


@twin("scope-after-error")
def a_refused_call_leaves_no_scope_open(s: Twin) -> None:
    with s.t.graph():
        with s.t.attempt("misfit"):
            s.do(tf.add(VECTOR, MISFIT))
        s.see("next node", _node("x").name())


@twin("mode-after-error")
def a_refused_numpy_call_leaves_the_graph_open(s: Twin) -> None:
    def misuse() -> None:
        with s.t.attempt("misfit", compare=False):
            s.do(np.reshape(s.t.host(MATRIX), [5]))

    with s.t.graph():
        s.t.by_binding(dotnet=misuse, others=lambda: None)
        s.see("eager", tf.executing_eagerly())


@twin("tf.variable_scope")
def a_variable_is_named_for_its_scopes(s: Twin) -> None:
    with s.t.graph():
        with s.inside(v1.variable_scope("outer")):
            with s.inside(v1.name_scope("ignored")), s.inside(v1.variable_scope("inner")):
                s.see("scope", v1.get_variable_scope().name())
                _see_name(s, "variable", _variable("w"))
                s.see("node", _node("x").name())
            outer = s.do(v1.get_variable_scope())
        for visit in ("first", "second"):
            with s.inside(v1.variable_scope(None, "layer")):
                _see_name(s, visit, _variable("w"))
        with s.inside(v1.variable_scope(outer, auxiliary_name_scope=False)):
            _see_name(s, "reopened", _variable("b"))


@twin("tf.variable_scope-reuse")
def reuse_refuses_a_variable_that_does_not_exist(s: Twin) -> None:
    with s.t.graph(), s.inside(v1.variable_scope("model")):
        s.do(v1.get_variable_scope().reuse_variables())
        s.refuses("misspelled", _variable("weihgts"))


@twin("variable-collections", scope={"all": None, "scoped": "head"})
def variables_are_listed_by_kind_and_scope(s: Twin, scope: str | None) -> None:
    s.t.cause = "collection-scope" if scope else ""
    with s.t.graph():
        for name, trainable in (("body/w", True), ("head/w", True), ("head/count", False)):
            s.do(_variable(name, trainable=trainable))
        for listing in (v1.global_variables, v1.trainable_variables):
            listed = s.do(listing(scope))
            _see_name(s, f"first of {listing}", item(listed, 0))
            _see_name(s, f"last of {listing}", item(listed, -1))


@twin("tf.get_collection")
def a_collection_keeps_what_was_added(s: Twin) -> None:
    with s.t.graph():
        s.do(v1.add_to_collection("mine", _node("a")))
        s.do(v1.add_to_collections(["mine", "yours"], _node("b")))
        for key, index in (("mine", 0), ("mine", 1), ("yours", 0)):
            listed = s.do(TENSORS_IN(key), v1.get_collection(key))
            s.see(f"{key} {index}", item(listed, index).name())
        s.see("none", TENSORS_IN("nobody's"), v1.get_collection("nobody's"))


@twin("Graph.device")
def a_node_is_put_on_the_device_of_its_scope(s: Twin) -> None:
    with s.t.graph(), s.inside(v1.get_default_graph().device("/device:CPU:0")):
        node = s.do(_node().op())
        s.see("device", node.Device(), node.device())


@twin("Context.device", device=("/CPU:0", "/device:CPU:0", _CPU))
def an_eager_op_runs_on_the_device_of_its_scope(s: Twin, device: str) -> None:
    with s.inside(tf.Context.device(device), tf.device(device)):
        result = s.do(_node())
    s.see("value", result)
    s.see("device", result.Device(), result.device())


@twin("tf.config.list_physical_devices")
def there_is_one_cpu(s: Twin) -> None:
    s.see("type", item(tf.config.list_physical_devices("CPU"), -1).DeviceType(), "CPU")
    s.see("others", tf.config.list_physical_devices("TPU"))
