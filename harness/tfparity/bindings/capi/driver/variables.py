"""Variables, made of the core's own ops."""

from ctypes import c_int64

from tfparity.bindings.capi.driver import ops
from tfparity.bindings.capi.driver.driver import Driver, Operand, Tensor, Variable
from tfparity.bindings.capi.driver.library import DTYPE_NAMES, REF_OFFSET, Output
from tfparity.worker.driver import Unsupported, absent

_UPDATES = {"assign": "Assign", "add": "AssignAdd", "sub": "AssignSub"}


def new(d: Driver, initial: Operand | Tensor, kind: str) -> Variable:
    if kind == "keras" or (kind == "ref" and not d.graph):
        raise Unsupported(f"the C API has no such {kind} variable")
    initial = ops.constant(d, initial) if isinstance(initial, Tensor) else initial
    dtype, shape = describe(d, initial)
    attributes = {"dtype": dtype, "shape": shape, "shared_name": f"variable_{next(d.numbers)}"}
    variable = Variable(
        ops.first(d, "VariableV2" if kind == "ref" else "VarHandleOp", [], attributes), dtype, kind == "ref"
    )
    initializer = update(d, variable, "assign", initial)
    if d.graph:
        d.graph.initializers.append(initializer)
    return variable


def read(d: Driver, variable: Variable) -> Operand:
    return variable.node if variable.is_ref else ops.first(d, "ReadVariableOp", [variable], {"dtype": variable.dtype})


def update(d: Driver, variable: Variable, how: str, value: Operand) -> object:
    if variable.is_ref:
        return ops.first(d, _UPDATES[how], [variable, value], {})
    return apply(d, f"{_UPDATES[how]}VariableOp", variable, [value])


def apply(d: Driver, op: str, variable: Variable, operands: list[Operand]) -> object:
    return ops.call(d, op, [variable, *operands], {})


def describe(d: Driver, operand: Operand) -> tuple[str, list[int] | None]:
    if not isinstance(operand, Output):
        rank = d.c.checked("TFE_TensorHandleNumDims", operand)
        shape = [d.c.checked("TFE_TensorHandleDim", operand, axis) for axis in range(rank)]
        return DTYPE_NAMES[d.c.TFE_TensorHandleDataType(operand)], shape
    assert d.graph is not None
    dtype = DTYPE_NAMES[d.c.TF_OperationOutputType(operand) % REF_OFFSET]
    if (rank := d.c.checked("TF_GraphGetTensorNumDims", d.graph.pointer, operand)) < 0:
        return dtype, None
    sizes = (c_int64 * rank)()
    d.c.checked("TF_GraphGetTensorShape", d.graph.pointer, operand, sizes, rank)
    return dtype, list(sizes)


same = absent
