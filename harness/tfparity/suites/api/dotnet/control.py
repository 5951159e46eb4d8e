"""Branches, loops and the functions built on them."""

from collections.abc import Callable, Iterator

from tfparity.cases import Case, Context
from tfparity.suites.api.dotnet._calls import Call, Entry, tf
from tfparity.suites.api.dotnet._inputs import CUBE, MATRIX, VECTOR, constant, tensor
from tfparity.suites.api.dotnet._mirror import RANKED, STATIC, mirror, on


def generate(context: Context) -> Iterator[Case]:
    three = constant(3.0)
    branches = (lambda: tf.multiply(three, three), lambda: tf.negative(three))
    tests = [on(tensor(test), *branches).through("cond-takes-false-branch", "graph", "fed") for test in (True, False)]
    yield mirror(tf.cond, *tests, modes=RANKED)
    doubling = (lambda x: tf.less(x, constant(20.0)), lambda x: tf.add(x, x))
    yield mirror(
        tf.while_loop,
        *(on(*doubling, tensor(start)).through("while-function-not-defined", "graph") for start in (3.0, 12.0, 25.0)),
        python=lambda test, body, start: tf.add_n(tf.while_loop(test, lambda x: [body(x)], [start])),
        modes=STATIC,
    )
    yield mirror(
        tf.map_fn,
        on(lambda x: tf.square(x), MATRIX).through("map_fn-default-iterations"),
        on(lambda x: tf.reduce_max(x), CUBE, parallel_iterations=10),
        python=_unconverted(tf.map_fn),
        modes=STATIC,
        cause="tensor-array-loops",
    )
    yield mirror(
        tf.scan,
        *(
            on(lambda total, x: tf.subtract(total, x), MATRIX, **option)
            for option in ({}, {"initializer": VECTOR}, {"reverse": True})
        ),
        python=_unconverted(tf.scan),
        modes=STATIC,
        cause="tensor-array-loops",
    )


def _unconverted(entry: Entry) -> Callable[..., Call]:
    # AutoGraph would rewrite the interpreter behind the function, which takes seconds.
    return lambda body, *others, **options: entry(tf.autograph.experimental.do_not_convert(body), *others, **options)
