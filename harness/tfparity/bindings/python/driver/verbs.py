"""Holds each module of verbs to its declaration."""

# fmt: off
from tfparity.bindings.python.driver import (  # noqa: I001
    devices, tensors, literals, ops, graphs, sessions, variables, control, gradients, functions, traced, memory,
    lifetime, routes, models, models_saving, models_inlining, models_zoo, api, api_keras, layers, catalogue,
    scripts,
)
from tfparity.bindings.python.driver.driver import Driver
from tfparity.verbs import Verbs
from tfparity.worker.driver import Foreign

VERBS: Verbs[Driver, Foreign, Foreign, Foreign, Foreign, Foreign, Foreign] = Verbs(
    devices=devices, tensors=tensors, literals=literals, ops=ops, graphs=graphs, sessions=sessions,
    variables=variables, control=control, gradients=gradients, functions=functions, traced=traced, memory=memory,
    lifetime=lifetime, routes=routes, models=models, models_saving=models_saving, models_inlining=models_inlining,
    models_zoo=models_zoo, api=api, api_keras=api_keras, layers=layers, catalogue=catalogue,
    scripts=scripts,
)
