"""Branches and loops."""

from collections.abc import Callable

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.functions import trace
from tfparity.bindings.java.driver.jvm import array_of, list_of, tensor_type
from tfparity.verbs import Body, Form
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw


def cond(d: Driver, test: Foreign, then: Body[Foreign], otherwise: Body[Foreign], x: Foreign, form: Form) -> Foreign:
    _require(d, form)
    if form == "dataflow":
        switch = d.tf.switchCond(x, test)
        return d.tf.merge(list_of([then(switch.outputTrue()), otherwise(switch.outputFalse())])).output()
    (taken, _, dtype), (untaken, _, _) = trace(d, then, [x]), trace(d, otherwise, [x])
    types = list_of([tensor_type(dtype).class_])
    return d.tf.ifOp(test, list_of([x]), types, taken, untaken).output().get(0)


def loop(d: Driver, test: Body[Foreign], body: Body[Foreign], start: Foreign, form: Form) -> Foreign:
    _require(d, form)
    if form == "functional":
        return d.tf.whileOp(list_of([start]), trace(d, test, [start])[0], trace(d, body, [start])[0]).output().get(0)
    d.notes[__name__] = count = d.notes.get(__name__, 0) + 1
    name = f"loop{count}"

    def builder(part: str, steps: Body[Foreign]) -> Callable[..., None]:
        def build(graph: Foreign, inputs: Foreign, outputs: Foreign) -> None:
            built: list[Foreign] = []
            d.notes["outputs"] = built
            with d.building(graph):
                outputs[0] = steps(inputs[0]).asOutput()
            names = [(node, f"{name}/{part}/{raw(node).op().name()}:{raw(node).index()}") for node in built]
            d.notes.setdefault("in loops", []).extend(names)

        return build

    starts = array_of("org.tensorflow.Output", [start.asOutput()])
    assert d.graph is not None
    return d.graph.whileLoop(starts, builder("cond", test), builder("body", body), name)[0]


def _require(d: Driver, form: str) -> None:
    if form == "functional" and not d.release.function_ops:
        raise Unsupported("no ifOp or whileOp in this release")
    if form == "dataflow" and d.graph is None:
        raise Unsupported("Switch, Merge and Graph.whileLoop exist only in graphs")
