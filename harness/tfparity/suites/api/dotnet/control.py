"""Branches, loops and the functions built on them."""

from collections.abc import Callable, Iterator
from typing import Any

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import Call, Entry, method, tf
from tfparity.suites.api.dotnet._inputs import CUBE, MATRIX, VECTOR, constant, tensor
from tfparity.suites.api.dotnet._mirror import RANKED, STATIC, mirror, on

_WRITES = [on(VECTOR, -VECTOR, size=2), on(VECTOR, -VECTOR, size=0, dynamic_size=True)]


def generate(context: Context) -> Iterator[Case]:
    three = constant(3.0)
    branches = (lambda: tf.multiply(three, three), lambda: tf.negative(three))
    tests = [on(tensor(test), *branches).through("branch-result", "graph", "fed") for test in (True, False)]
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
    yield from _tensor_arrays()


def _tensor_arrays() -> Iterator[Case]:
    write, stack, unstack = method("write"), method("stack"), method("unstack")
    picked = on(MATRIX, tensor([2, 0])).through("tensor-array-scatter").through("tensor-array-eager-gather", "eager")
    for name, entry, uses in (
        ("write", lambda x, y, **options: stack(write(write(_array(**options), 1, x), 0, y)), _WRITES),
        ("read", lambda x, row: method("read")(unstack(_array(size=3), x), row), [on(MATRIX, 0), on(MATRIX, 2)]),
        ("gather", lambda x, rows: method("gather")(unstack(_array(size=3), x), rows), [picked]),
    ):
        yield mirror(entry, *uses, name=f"TensorArray.{name}", modes=RANKED)


def _array(**options: Any) -> Call:
    return tf.TensorArray("float32", **options)


def _unconverted(entry: Entry) -> Callable[..., Call]:
    # AutoGraph would rewrite the interpreter behind the function, which takes seconds.
    return lambda body, *others, **options: entry(tf.autograph.experimental.do_not_convert(body), *others, **options)
