"""Branches and loops. A graph gets a branch in the dataflow form and a loop in the functional form."""

from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import cls
from tfparity.verbs import Body, Form
from tfparity.worker.driver import Foreign, Unsupported


def cond(d: Driver, test: Foreign, then: Body[Foreign], otherwise: Body[Foreign], x: Foreign, form: Form) -> Foreign:
    if form == "functional" and not d.eager():
        raise Unsupported("tf.cond builds only the dataflow form")
    branch = cls("System.Func")[cls("Tensorflow.ITensorOrOperation")]
    return d.tf.cond(test, branch(lambda: then(x)), branch(lambda: otherwise(x)))


def loop(d: Driver, test: Body[Foreign], body: Body[Foreign], start: Foreign, form: Form) -> Foreign:
    if form == "dataflow" and not d.eager():
        raise Unsupported("tf.while_loop builds only the functional form")
    step = cls("System.Func")[cls("Tensorflow.Tensor"), cls("Tensorflow.Tensor")]
    return d.tf.while_loop(step(lambda x: test(x)), step(lambda x: body(x)), start)
