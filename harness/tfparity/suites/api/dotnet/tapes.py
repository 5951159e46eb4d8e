"""What a gradient meets beside single ops: tapes within tapes, traced functions, threads and gradients of one's own."""

from typing import Any

from tfparity.suites.api._calls import Call, net, tf, v1
from tfparity.suites.api.dotnet._inputs import MATRIX, VECTOR, tensor
from tfparity.suites.api.dotnet._twin import Twin, held, item, twin

THREADS, ROUNDS = 4, 40


def _cube(x: Any) -> Call:
    return tf.multiply(tf.square(x), x)


@twin("GradientTape-variables")
def variables_are_watched_unasked(s: Twin) -> None:
    weights, bias, unused = (s.do(tf.Variable(initial)) for initial in (MATRIX, VECTOR, VECTOR))
    with s.inside(tf.GradientTape()) as tape:
        loss = s.do(tf.reduce_sum(tf.square(tf.add(s.t.read(s.value(weights)), s.t.read(s.value(bias))))))
        s.see("gradients", tape.gradient(loss, [weights, bias, unused]))


@twin("GradientTape-unwatched", variable={"frozen": {"trainable": False}, "trainable": {}})
def a_variable_can_be_left_unwatched(s: Twin, variable: dict[str, bool]) -> None:
    weights = s.do(tf.Variable(VECTOR, **variable))
    s.t.cause = "tape-frozen-variable" if variable else "tape-watch_accessed_variables"
    with s.inside(tf.GradientTape(watch_accessed_variables=bool(variable))) as tape:
        s.see("gradient", tape.gradient(_cube(s.t.read(s.value(weights))), weights))


@twin("GradientTape-unconnected")
def an_unconnected_gradient_can_be_zero(s: Twin) -> None:
    x, other = s.do(VECTOR), s.do(MATRIX)
    with s.inside(tf.GradientTape()) as tape:
        s.do(tape.watch(x))
        s.do(tape.watch(other))
        s.see("gradient", tape.gradient(_cube(x), other, unconnected_gradients="zero"))


@twin("GradientTape-twice")
def a_tape_that_is_not_persistent_answers_once(s: Twin) -> None:
    x = s.do(VECTOR)
    with s.inside(tf.GradientTape()) as tape:
        s.do(tape.watch(x))
        y = s.do(_cube(x))
        s.see("gradient", tape.gradient(y, x))
        s.refuses("again", tape.gradient(y, x))


@twin("GradientTape-nested", inner=("open", "closed"))
def an_outer_tape_differentiates_an_inner_gradient(s: Twin, inner: str) -> None:
    s.t.cause = "one-tape-stack" if inner == "closed" else ""
    x = s.do(VECTOR)
    with s.inside(tf.GradientTape()) as outer:
        s.do(outer.watch(x))
        with s.inside(tf.GradientTape()) as tape:
            s.do(tape.watch(x))
            slope = s.do(tape.gradient(_cube(x), x))
            s.see("first", slope)
            if inner == "open":
                s.see("second", outer.gradient(slope, x))
        if inner == "closed":
            s.see("second", outer.gradient(slope, x))


@twin("GradientTape-side-by-side", cause="one-tape-stack")
def two_tapes_keep_their_own_records(s: Twin) -> None:
    x, y = s.do(VECTOR), s.do(-VECTOR)
    with s.inside(tf.GradientTape()) as first, s.inside(tf.GradientTape()) as second:
        s.do(first.watch(x))
        s.do(second.watch(y))
        product = s.do(tf.multiply(x, y))
        s.see("by the second", second.gradient(product, y))
        s.see("by the first", first.gradient(product, x))


@twin("GradientTape-threads", cause="one-tape-stack")
def a_tape_on_another_thread_leaves_this_one_alone(s: Twin) -> None:
    def elsewhere() -> None:
        with s.inside(tf.GradientTape()):
            s.do(tf.negative(MATRIX))

    x = s.do(VECTOR)
    with s.inside(tf.GradientTape()) as tape:
        s.do(tape.watch(x))
        y = s.do(_cube(x))
        s.t.step("threads.together", [s.t.block(elsewhere)])
        s.see("gradient", tape.gradient(y, x))


@twin("eager-threads", inputs=("own", "shared"))
def eager_ops_run_on_several_threads(s: Twin, inputs: str) -> None:
    shared = s.do(MATRIX)

    def work(thread: int) -> Any:
        x = s.do(MATRIX + thread)
        with s.t.repeat(ROUNDS):
            result = s.value(tf.reduce_sum(tf.multiply(x, shared if inputs == "shared" else x), axis=thread % 2))
        return result

    s.t.fresh = True
    results = s.t.step("threads.together", [s.t.block(lambda n=n: work(n)) for n in range(THREADS)])
    for thread in range(THREADS):
        s.t.observe(f"thread {thread}", results[thread])


@twin("eager-threads-variable")
def a_variable_is_updated_from_another_thread(s: Twin) -> None:
    s.t.fresh = True
    variable = s.t.variable(VECTOR)
    s.t.step("threads.together", [s.t.block(lambda: s.t.update(variable, "add", VECTOR))])
    s.t.observe("variable", s.t.read(variable))


@twin("gradient-through-function", how=("to_graph", "Function", "concrete"))
def a_tape_sees_through_a_traced_function(s: Twin, how: str) -> None:
    s.t.cause = "to_graph-gradient" if how == "to_graph" else "function-gradient"
    x, python = s.do(VECTOR), tf.function(_cube, autograph=False)
    ours = (
        tf.autograph.to_graph(_cube, "float32")
        if how == "to_graph"
        else net.Function(lambda x: [_cube(x)], "cube", False)
    )
    function = s.do(ours, python)
    if how == "concrete":
        function = s.do(function.get_concrete_function([x]), function.get_concrete_function(x))
    called = {"to_graph": function, "Function": function.Apply, "concrete": function.FilteredCall}[how]
    with s.inside(tf.GradientTape()) as tape:
        s.do(tape.watch(x))
        y = s.do(called(x) if how == "to_graph" else item(called(x), 0), function(x))
        s.see("value", y)
        s.see("gradient", tape.gradient(y, x))


@twin("Function-retraced", second={"shape": MATRIX, "dtype": VECTOR.astype("float64"), "same": -VECTOR})
def a_function_takes_inputs_of_another_kind(s: Twin, second: Any) -> None:
    function = s.do(net.Function(lambda x: [_cube(x)], "cube", False), tf.function(_cube, autograph=False))
    for label, x in (("first", VECTOR), ("second", second)):
        s.see(label, item(function.Apply(x), 0), function(x))


@twin("custom-gradient", mode=("eager", "graph"), op={"new": "Softsign", "replaced": "Square"})
def a_registered_gradient_is_used(s: Twin, mode: str, op: str) -> None:
    # The registry is the process's.
    s.t.fresh = True

    def slope(x: Any, upstream: Any) -> Call:
        return tf.multiply(tf.multiply(x, upstream), tensor(7.0))

    def gradient(x: Any) -> Any:
        return s.t.by_binding(
            dotnet=lambda: s.t.gradients(lambda x: s.t.op(op, x), [x], [s.t.constant(-VECTOR)])[0],
            others=lambda: s.value(slope(x, -VECTOR)),
        )

    registered = net.ops.RegisterGradientFunction(
        op, lambda node, upstream: [slope(held(node).inputs.get_Item(0), upstream)]
    )
    s.do(registered, None)
    s.t.observe("gradient", s.t.compute(mode, gradient, VECTOR))


@twin("tf.gradients-options", option=("stop_gradients", "gate_gradients", "colocate_gradients_with_ops"))
def a_graphs_gradients_take_their_options(s: Twin, option: str) -> None:
    with s.t.graph() as graph:
        x = s.do(VECTOR)
        square = s.do(tf.square(x))
        options = {option: [square] if option == "stop_gradients" else True}
        slope = s.do(item(v1.gradients([tf.multiply(square, x)], [x], **options), 0))
    s.fetch("gradient", graph.session(), slope)


@twin("gradient-of-steps", op=("OnesLike", "ZerosLike", "GreaterEqual"), mode=("eager", "graph"))
def a_step_in_the_way_adds_no_gradient(s: Twin, op: str, mode: str) -> None:
    def body(x: Any) -> Any:
        step = s.t.op(op, x, 0.0) if op == "GreaterEqual" else s.t.op(op, x)
        return s.value(tf.multiply(x, tf.cast(step, "float32")))

    s.t.observe("gradient", s.t.compute(mode, lambda x: s.t.gradients(body, [x])[0], VECTOR))
