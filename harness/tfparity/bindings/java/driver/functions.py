"""Calling a body as a `ConcreteFunction`, and the kinds of value that may cross its boundary."""

from collections.abc import Callable
from typing import Any

import jpype
from msgspec import structs

from tfparity.bindings.java.driver import graphs, tensors, variables
from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import dtype_name, java, tensor_type
from tfparity.bindings.java.driver.variables import Variable
from tfparity.program import Array
from tfparity.worker.driver import Foreign, Unsupported, absent
from tfparity.worker.seam import raw

OUTPUT = "result"

_FLOAT32 = "float32"
_SCALAR = Array("int32", (0,))


def call(d: Driver, body: Callable[..., Any], arguments: list[Any], container: str, how: str) -> object:
    if container not in ("bare", "dict"):
        raise Unsupported("a ConcreteFunction takes and returns one value or a map")
    if how == "directly":
        return body(*arguments)
    given = {f"x{index}": value for index, value in enumerate(arguments) if type(value) is not Variable}
    if not d.release.function_ops and len(given) < len(arguments):
        raise Unsupported("a ConcreteFunction has a session of its own in this release, and sees no eager variable")
    function, result, dtype = trace(d, body, arguments, explicit=how == "explicit")
    if not d.release.function_ops:
        if dtype == "variant":
            raise Unsupported("a ConcreteFunction returns a Tensor in this release, which cannot be a variant")
        given = {name: value.asTensor() for name, value in given.items()}

    if container == "bare" and len(given) == 1:
        passed = next(iter(given.values()))
    else:
        passed = java("java.util.HashMap")()
        for name, value in given.items():
            passed.put(name, value)
    returned = d.tf.call(function, passed) if d.release.function_ops else function.call(passed)
    if container == "dict" or len(given) != 1:
        returned = returned.get(OUTPUT)
    if not d.release.function_ops:
        return d.tf.constantOf(d.own(returned))
    return structs.replace(result, operand=returned) if type(result) is Variable else returned


def trace(
    d: Driver, body: Callable[..., Any], arguments: list[Any], explicit: bool = False
) -> tuple[Foreign, object, str]:
    """The function, what its body returned, and the dtype of that. `explicit` builds its graph first."""
    traced: list[Any] = []

    def define(tf: Foreign) -> Foreign:
        signature = java("org.tensorflow.Signature").builder()
        with d.building(raw(tf).scope().env(), d.pin(tf)):
            updates: list[Foreign] = []
            d.notes["updates"] = updates
            parameters = [_parameter(d, f"x{index}", value) for index, value in enumerate(arguments)]
            for index, parameter in enumerate(parameters):
                if type(parameter) is not Variable:
                    signature = signature.input(f"x{index}", parameter)
            result = body(*parameters)
            output = variables.operand(result)
            if updates:
                # As in any graph, only what the output depends on runs.
                output = d.tf.withControlDependencies(java("java.util.Arrays").asList(*updates)).identity(output)
        traced.extend([result, dtype_name(raw(output).asOutput())])
        return signature.output(OUTPUT, output).build()

    functions = java("org.tensorflow.ConcreteFunction")
    if explicit:
        graph = graphs.new(d)
        function = functions.create(define(java("org.tensorflow.op.Ops").create(graph)), graph)
    else:
        function = functions.create(define)
    return d.own(function), traced[0], traced[1]


def _parameter(d: Driver, name: str, value: Foreign | Variable) -> Foreign | Variable:
    # No placeholder can hold a handle; a function reaches a variable by its shared name.
    if type(value) is Variable:
        return variables.declared(d.tf, value.dtype, value.shape, value.name)
    return graphs.placeholder(d, dtype_name(raw(value).asOutput()), None, name)


def kind(d: Driver, value: object) -> str:
    # A handle is all there is to a variable, and a tensor list to an array.
    dtype = dtype_name(raw(variables.operand(value)).asOutput())
    return {"resource": "variable", "variant": "tensor array"}.get(dtype, "tensor")


def array_new(d: Driver, size: int) -> Foreign:
    return d.tf.tensorListReserve(tensors.constant(d, _SCALAR), _index(d, size), tensor_type(_FLOAT32))


def array_write(d: Driver, array: Foreign, index: int, value: Foreign) -> Foreign:
    return d.tf.tensorListSetItem(array, _index(d, index), value)


def array_stack(d: Driver, array: Foreign) -> Foreign:
    return d.tf.tensorListStack(array, tensors.constant(d, _SCALAR), tensor_type(_FLOAT32))


def spec_new(d: Driver, dtype: str, shape: list[int]) -> Foreign:
    raise Unsupported("no tensor spec")


spec_zeros = absent


def _index(d: Driver, number: int) -> Foreign:
    return d.tf.constant(jpype.JInt(number))
