"""The members of variables, and what `tf.train` does with them beside optimizing."""

from tfparity.suites.api._calls import named, net, operator, tf, v1
from tfparity.suites.api.dotnet._inputs import MATRIX, VECTOR, tensor
from tfparity.suites.api.dotnet._twin import Twin, held, item, twin


@twin("ResourceVariable")
def an_eager_variable_is_read_and_updated(s: Twin) -> None:
    variable = s.do(tf.Variable(MATRIX))
    s.see("initialised", variable.is_initialized())
    s.see("rows", variable.sparse_read(tensor([2, 0])))
    s.see("plus a number", s.do(tf.Variable(1.5)).assign_add(2.0).numpy(), tf.constant(3.5))
    s.see("minus a number", s.do(tf.Variable(1.5)).assign_sub(2.0).numpy(), tf.constant(-0.5))
    s.do(variable.assign_sub(MATRIX * 3))
    s.see("less", variable.read_value_no_copy())
    s.do(variable.assign_lazy_load(MATRIX + 1), variable.assign(MATRIX + 1))
    s.see("assigned", variable)
    s.do(variable.assign_sub_lazy_load(MATRIX), variable.assign_sub(MATRIX))
    s.see("less again", variable)


@twin("ResourceVariable.assign-misfit")
def a_variable_keeps_its_shape(s: Twin) -> None:
    s.refuses("another shape", s.do(tf.Variable(MATRIX)).assign(s.t.host(VECTOR)))


@twin("RefVariable")
def a_ref_variable_has_operators_and_updates(s: Twin) -> None:
    with s.t.graph() as graph:
        variable = held(s.t.variable(VECTOR, "ref"))
        nodes = {
            "plus": s.do(operator("+")(variable, 2)),
            "minus": s.do(operator("-")(variable, 0.5)),
            "less": s.do(operator("<")(variable, -VECTOR)),
            "greater": s.do(operator(">")(variable, -VECTOR)),
            "value": s.do(variable.value()),
            "as a tensor": s.do(operator("(Tensorflow.Tensor)")(variable), variable.value()),
            "initialised": s.do(variable.is_variable_initialized(variable), v1.is_variable_initialized(variable)),
            "assigned": s.do(variable.assign(VECTOR * 2)),
            "scattered": s.do(
                net.state_ops.scatter_add(variable, tensor([3, 3]), VECTOR[:2]),
                v1.scatter_add(variable, tensor([3, 3]), VECTOR[:2]),
            ),
        }
    session = graph.session()
    for label, node in nodes.items():
        s.fetch(label, session, node)


@twin("RefVariable.assign_add")
def a_ref_variable_is_added_to(s: Twin) -> None:
    with s.t.graph() as graph:
        added = s.do(held(s.t.variable(VECTOR, "ref")).assign_add(VECTOR))
    s.fetch("sum", graph.session(), added)


@twin("variable-from-variable", kind=("resource", "ref"))
def a_variable_starts_from_another(s: Twin, kind: str) -> None:
    with s.t.graph() as graph:
        first = s.t.variable(VECTOR, kind)
        second = s.t.variable(s.value(tf.negative(s.t.read(first))), kind)
        only_first, only_second = (s.do(v1.variables_initializer([one])) for one in (first, second))
        session = s.do(v1.Session(graph=graph))
        s.do(session.run(only_first))
        s.do(session.run(only_second))
        s.see("second", session.run(s.t.read(second)))


@twin("tf.train.create_global_step")
def an_optimizer_counts_its_steps(s: Twin) -> None:
    with s.t.graph() as graph:
        s.see("none yet", v1.train.get_global_step(graph))
        step = s.do(v1.train.create_global_step(graph))
        cost = tf.reduce_sum(tf.square(s.t.read(s.t.variable(VECTOR))))
        train = s.do(v1.train.GradientDescentOptimizer(0.1).minimize(cost, global_step=step))
    session = graph.session()
    for _ in range(2):
        s.run(session, train)
    s.fetch("step", session, step)


@twin("tf.train.get_global_step")
def the_global_step_is_found_again(s: Twin) -> None:
    with s.t.graph() as graph:
        s.do(v1.train.create_global_step(graph))
        found = s.do(v1.train.get_global_step(graph))
        s.see("name", found.Name(), found.name())


@twin("tf.train.ExponentialMovingAverage")
def an_average_follows_its_variable(s: Twin) -> None:
    with s.t.graph() as graph:
        # It takes only ref variables, which Python's averages in TensorFlow 1 alone.
        variable = s.value(net.RefVariable(VECTOR, name="weights"), v1.Variable(VECTOR, name="weights"))
        update = s.do(v1.train.ExponentialMovingAverage(0.9).apply([variable]))
        change = s.t.update(variable, "assign", -VECTOR)
        average = s.do(item(v1.global_variables(), -1))
        # In turn, since the average starts from a branch that reads the variable whether it is taken or not.
        starts = [v1.variables_initializer([one]) for one in (variable, average)]
        session = s.do(v1.Session(graph=graph))
        for target in (*starts, change, update):
            s.do(session.run(target))
        s.see("average", session.run(s.t.read(s.value(average))))


@twin("assign_moving_average")
def an_average_moves_by_its_decay(s: Twin) -> None:
    with s.t.graph() as graph:
        average, value = s.t.variable(VECTOR, "ref"), s.t.variable(-VECTOR * 3, "ref")
        ours = net.Train.moving_averages.assign_moving_average(average, value, tensor(0.9), zero_debias=False)
        moved = s.do(ours, v1.assign_sub(average, VECTOR * 0.4))
    s.fetch("average", graph.session(), moved)


@twin("tf.train.Optimizer-ref", name=("GradientDescentOptimizer", "AdamOptimizer"))
def an_optimizer_trains_a_ref_variable(s: Twin, name: str) -> None:
    with s.t.graph() as graph:
        variable = s.t.variable(VECTOR, "ref")
        train = s.do(named(v1.train, name)(0.1).minimize(tf.reduce_sum(tf.square(s.t.read(variable)))))
    session = graph.session()
    s.run(session, train)
    s.fetch("trained", session, variable)


@twin("tf.Variable-dtypes", dtype=("float32", "float64", "int64"))
def a_variable_takes_numbers_of_another_type(s: Twin, dtype: str) -> None:
    variable = s.do(tf.Variable(3, dtype=dtype))
    s.see("made", variable)
    s.do(variable.assign(5))
    s.do(variable.assign_add(2))
    s.see("updated", variable)
