"""Branches and loops."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tfparity.bindings.python.driver.driver import Driver

Body = Callable[[Any], Any]


def cond(d: Driver, test: Any, then: Body, otherwise: Body, x: Any, form: str) -> Any:
    with _control_flow(d, form):
        return d.tf.cond(test, lambda: then(x), lambda: otherwise(x))


def loop(d: Driver, test: Body, body: Body, start: Any, form: str) -> Any:
    with _control_flow(d, form):
        return d.tf.while_loop(lambda x: test(x), lambda x: [body(x)], [start])[0]


@contextlib.contextmanager
def _control_flow(d: Driver, form: str) -> Iterator[None]:
    if form == "functional":
        yield
        return
    d.tf.compat.v1.disable_control_flow_v2()
    try:
        yield
    finally:
        d.tf.compat.v1.enable_control_flow_v2()
