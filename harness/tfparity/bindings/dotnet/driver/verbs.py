"""Holds each module of verbs to its declaration."""

# fmt: off
from tfparity.bindings.dotnet.driver import (  # noqa: I001
    devices, tensors, literals, ops, graphs, sessions, variables, control, gradients, functions, traced, memory,
    lifetime, routes, models, models_saving, api, api_keras, layers,
)
from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.verbs import Verbs
from tfparity.worker.driver import Foreign

VERBS: Verbs[Driver, Foreign, Foreign, Foreign, Foreign, Foreign, Foreign] = Verbs(
    devices=devices, tensors=tensors, literals=literals, ops=ops, graphs=graphs, sessions=sessions,
    variables=variables, control=control, gradients=gradients, functions=functions, traced=traced, memory=memory,
    lifetime=lifetime, routes=routes, models=models, models_saving=models_saving, api=api,
    api_keras=api_keras, layers=layers,
)
