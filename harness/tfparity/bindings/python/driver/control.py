"""Branches and loops."""

import contextlib
from collections.abc import Iterator

from tfparity.bindings.python.driver.driver import Driver
from tfparity.verbs import Body, Form
from tfparity.worker.driver import Foreign


def cond(d: Driver, test: Foreign, then: Body[Foreign], otherwise: Body[Foreign], x: Foreign, form: Form) -> Foreign:
    with _control_flow(d, form):
        return d.tf.cond(test, lambda: then(x), lambda: otherwise(x))


def loop(d: Driver, test: Body[Foreign], body: Body[Foreign], start: Foreign, form: Form) -> Foreign:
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
