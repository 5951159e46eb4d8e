"""Dataflow branches and loops. The functional form needs a tracer, which the C API does not have."""

import ctypes

from tfparity.bindings.capi.driver import graphs, ops
from tfparity.bindings.capi.driver.driver import Driver, Graph, Operand
from tfparity.bindings.capi.driver.library import Output, array_of
from tfparity.verbs import Body, Form
from tfparity.worker.driver import Unsupported


def cond(d: Driver, test: Operand, then: Body[Operand], otherwise: Body[Operand], x: Operand, form: Form) -> Operand:
    _require_dataflow(d, form)
    if_false, if_true = ops.call(d, "Switch", [x, test], {})
    return ops.first(d, "Merge", [[then(if_true), otherwise(if_false)]], {})


def loop(d: Driver, test: Body[Operand], body: Body[Operand], start: Operand, form: Form) -> Operand:
    outer, name = _require_dataflow(d, form), f"loop_{next(d.numbers)}".encode()
    starts = array_of(Output, [start])  # The core keeps this pointer until the loop is finished.
    parts = d.c.checked("TF_NewWhile", outer.pointer, starts, 1)
    parts.test_output = graphs.build(d, Graph(parts.test_graph), lambda: test(parts.test_inputs[0]))
    parts.body_outputs[0] = result = graphs.build(d, Graph(parts.body_graph), lambda: body(parts.body_inputs[0]))
    assert isinstance(result, Output)
    parts.name = name
    inner_name, outputs = d.c.TF_OperationName(result.operation), (Output * 1)()
    d.c.TF_FinishWhile(ctypes.byref(parts), d.c.status, outputs)
    d.c.check()
    copied = d.c.TF_GraphOperationByName(outer.pointer, name + b"/body/" + inner_name)
    d.renamed[result.operation.value] = Output(copied, result.index)
    return outputs[0]


def _require_dataflow(d: Driver, form: str) -> Graph:
    if form != "dataflow" or d.graph is None:
        raise Unsupported("the C API cannot trace a branch or a loop")
    return d.graph
