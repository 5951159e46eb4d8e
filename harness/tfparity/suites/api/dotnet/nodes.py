"""Looking into a graph, and ordering and running its nodes."""

from tfparity.suites.api._calls import net, tf, v1
from tfparity.suites.api.dotnet._inputs import MATRIX, VECTOR, constant, tensor
from tfparity.suites.api.dotnet._twin import System, Twin, held, item, twin
from tfparity.suites.api.dotnet.files import new_folder


@twin("Operation")
def a_node_tells_how_it_is_wired(s: Twin) -> None:
    with s.t.graph() as graph:
        x = s.do(v1.placeholder("float32", [3, 4], name="x"))
        total = s.do(tf.add_n([x, tf.negative(x, name="minus"), x], name="total"))
        with s.inside(tf.control_dependencies([total.op()])):
            s.do(tf.no_op(name="after"))
        node = s.do(held(graph).get_operation_by_name("total"))
        s.see("type", node.type())
        s.see("input", held(graph).get_tensor_by_name("minus:0").op.type())
        s.see("inputs", node.InputListLength("inputs"), node.get_attr("N"))
        s.see("attribute", node.get_attr("N"))
        s.see("dtype", net.dtypes.as_numpy_name(node.InputType(1)), x.dtype.name())
        s.see("output", held(graph).get_tensor_by_tf_output(node.get_Item(0)).name(), total.name())
        s.see("uses of x", x.op.OutputNumConsumers(0), 3)
        s.see("consumer", item(held(graph).get_tensor_by_name("minus:0").consumers(), 0).name())
        s.see("control input", item(held(graph).get_operation_by_name("after").control_inputs(), 0).name())
        s.see("control output", item(node.GetControlOutputs(), 0).name(), "after")
        output = s.do(node.get_Item(0), None)
        s.see("shape", held(graph).GetTensorShape(output).dims(), total.shape.as_list())
        s.refuses("no such node", held(graph).get_operation_by_name("absent"))
        s.refuses("a node for a tensor", held(graph).get_tensor_by_name("total"))


@twin("Operation.OutputConsumers")
def every_consumer_of_an_output_is_listed(s: Twin) -> None:
    s.t.fresh, s.t.undefined = True, ("dotnet",)
    uses = 20_000
    with s.t.graph():
        x = s.do(v1.placeholder("float32"))
        s.do(tf.add_n([x] * uses))
        s.see("last", item(x.op.OutputConsumers(0, uses), -1).index(), uses - 1, compare=False)
        s.see("next node", tf.negative(x).op.type())


@twin("Tensor.eval")
def nodes_run_in_a_session_that_is_given_or_the_default(s: Twin) -> None:
    with s.t.graph() as graph:
        variable = s.do(s.t.variable(VECTOR))
        x = s.do(v1.placeholder("float32", [3, 4]))
        doubled, update = s.do(tf.add(x, x)), s.do(v1.assign(variable, -VECTOR).op())
    session, fed = held(graph.session()), s.t.host(MATRIX)
    with graph.building():
        feeds = s.do([net.FeedItem(x, fed)], None)
        s.see("fed", doubled.eval(session, feeds), s.t.host(MATRIX * 2))
        s.do(update.run(session=session))
        s.see("updated", variable.eval(session))


@twin("tf.control_dependencies", through=("tensor", "group"))
def a_node_waits_for_its_control_inputs(s: Twin, through: str) -> None:
    with s.t.graph() as graph:
        counter = s.do(s.t.variable(0.0))
        update = s.do(v1.assign_add(counter, tensor(1.0)))
        with s.inside(tf.control_dependencies([update if through == "tensor" else tf.group([update])])):
            waiting = s.do(tf.identity(VECTOR))
            with s.inside(tf.control_dependencies(None)):
                free = s.do(tf.identity(VECTOR))
    session = graph.session()
    for label, node in (("waiting", waiting), ("free", free), ("waiting again", waiting)):
        s.fetch(label, session, node)
        s.fetch(f"counter after {label}", session, counter)


@twin("tf.debugging.assert_equal", mode=("eager", "graph"), other={"equal": VECTOR, "unequal": VECTOR[::-1]})
def an_assertion_stops_the_work_only_if_it_fails(s: Twin, mode: str, other: object) -> None:
    s.t.cause = "image-assertions-eager" if mode == "eager" else ""

    def checked(x: object, y: object) -> object:
        check = s.do(tf.debugging.assert_equal(x, y), v1.assert_equal(x, y))
        if mode == "eager":
            return x
        with s.inside(tf.control_dependencies([check])):
            return s.value(tf.identity(x))

    with s.t.attempt("check"):
        s.t.observe("value", s.t.compute("fed" if mode == "graph" else mode, checked, VECTOR, other))


@twin("tf.summary", kind=("scalar", "histogram"), family={"plain": None, "family": "losses"})
def a_summary_has_pythons_bytes(s: Twin, kind: str, family: str | None) -> None:
    with s.t.graph() as graph:
        with s.inside(v1.name_scope("train")):
            summary = s.do(
                getattr(v1.summary, kind)("loss", tensor(1.5) if kind == "scalar" else MATRIX, family=family)
            )
        s.do(tf.scalar("rate", tensor(0.25)), v1.summary.scalar("rate", tensor(0.25)))
        merged = s.do(v1.summary.merge_all())
    session = graph.session()
    s.fetch("one", session, summary)
    s.fetch("all", session, merged)


@twin("tf.print")
def a_tensor_is_printed(s: Twin) -> None:
    s.do(tf.print(tensor([1, 22, 333])))
    s.see("printed", s.t.step("flow.logged", "[1 22 333]"))


@twin("tf.summary.FileWriter")
def a_summary_is_written_to_a_file(s: Twin) -> None:
    folder = new_folder(s)
    with s.t.graph() as graph:
        writer = s.do(tf.summary.FileWriter(folder, graph, flush_secs=1), v1.summary.FileWriter(folder))
    s.do(writer.add_summary("", 1), writer.close())
    s.see("files", net.Binding.len(System.IO.Directory.GetFiles(folder)), 1)


@twin("check_ops.assert_greater_equal", cause="eager-assertions", other={"holds": VECTOR - 1, "fails": VECTOR[::-1]})
def an_order_is_asserted(s: Twin, other: object) -> None:
    with s.t.attempt("check"):
        s.do(net.check_ops.assert_greater_equal(VECTOR, other), tf.debugging.assert_greater_equal(VECTOR, other))


@twin("node-texts")
def a_node_and_a_variable_print_their_names(s: Twin) -> None:
    with s.t.graph():
        subjects = {
            "tensor": tf.negative(VECTOR, name="mine"),
            "node": tf.no_op(name="mine"),
            "variable": tf.compat.v1.get_variable("mine", initializer=constant(VECTOR)),
        }
        for label, subject in subjects.items():
            text = s.see(f"text of the {label}", subject.ToString(), "mine", compare=False)
            s.t.derive(label, lambda text: text and "mine" in text, text)
