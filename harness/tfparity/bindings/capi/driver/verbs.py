"""Holds each module of verbs to its declaration."""

# fmt: off
from tfparity.bindings.capi.driver import (  # noqa: I001
    tensors, ops, graphs, sessions, variables, control, gradients, memory, models,
)
from tfparity.bindings.capi.driver.driver import Driver, Graph, Operand, Session, Tensor, Variable
from tfparity.verbs import Verbs

VERBS: Verbs[Driver, Operand, Tensor, Graph, Session, Variable, Session] = Verbs(
    tensors=tensors, ops=ops, graphs=graphs, sessions=sessions, variables=variables, control=control,
    gradients=gradients, memory=memory, models=models,
)
