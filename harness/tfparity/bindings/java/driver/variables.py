"""Variables, eager and in a graph."""

from msgspec import Struct

from tfparity.bindings.java.driver.driver import Driver
from tfparity.bindings.java.driver.jvm import dtype_name, is_a, java, shape_of, tensor_type
from tfparity.verbs import Result
from tfparity.worker.driver import Foreign, Unsupported
from tfparity.worker.seam import raw

_UPDATES = {
    "ref": {"assign": "assign", "add": "assignAdd", "sub": "assignSub"},
    "resource": {"assign": "assignVariableOp", "add": "assignAddVariableOp", "sub": "assignSubVariableOp"},
}


class Variable(Struct, frozen=True):
    """Java has no class for a resource variable: its user keeps the handle and remembers the rest."""

    operand: Foreign
    kind: str
    dtype: str
    shape: tuple[int, ...] | None = None
    name: str = ""


def new(d: Driver, initial: Foreign, kind: str) -> Variable:
    if kind == "keras":
        raise Unsupported("there are no Keras layers")
    if kind == "ref" and d.graph is None:
        raise Unsupported("ref variables exist only in graphs")
    if is_a(initial, "org.tensorflow.Tensor"):
        initial = d.tf.constantOf(initial)
    dtype = dtype_name(raw(initial).asOutput())
    if d.graph is not None and not d.release.initialises_itself:
        d.notes.setdefault("to initialise", set()).add(raw(d.graph))
    if kind == "ref":
        return Variable(d.tf.variable(initial), kind, dtype)
    sizes = raw(initial).shape().asArray()
    # Handles without a name all refer to one variable.
    d.notes[__name__] = count = d.notes.get(__name__, 0) + 1
    shape = None if sizes is None else tuple(map(int, sizes))
    automatic = d.graph is not None and d.release.initialises_itself
    tf = d.tf.withInitScope() if automatic else d.tf
    variable = declared(tf, dtype, shape, f"variable{count}")
    assign = tf.assignVariableOp(variable.operand, initial)
    if d.graph is not None and not automatic:
        tf.initAdd(assign)
    return variable


def declared(tf: Foreign, dtype: str, shape: tuple[int, ...] | None, name: str) -> Variable:
    """The resource variable of that name, by a handle that `tf` builds."""
    shared = java("org.tensorflow.op.core.VarHandleOp").sharedName(name)
    return Variable(tf.varHandleOp(tensor_type(dtype), shape_of(shape), shared), "resource", dtype, shape, name)


def operand(value: Result | Variable) -> Result | Foreign:
    """What stands for a value in a call: for a variable, the op that holds it."""
    return value.operand if isinstance(value, Variable) else value


def read(d: Driver, variable: Variable) -> Foreign:
    if variable.kind == "ref":
        return variable.operand
    return d.tf.readVariableOp(variable.operand, tensor_type(variable.dtype))


def update(d: Driver, variable: Variable, how: str, value: Foreign) -> object:
    made = getattr(d.tf, _UPDATES[variable.kind][how])(variable.operand, value)
    d.notes.get("updates", []).append(made)
    return made


def same(d: Driver, one: Variable, other: Variable) -> bool:
    """Handles have no identity to compare, so this tells whether a write to one shows in the other."""
    before = read(d, one)
    changed = d.tf.math.add(before, d.tf.onesLike(before))
    update(d, one, "assign", changed)
    shared = d.read(read(d, other)) == d.read(changed)
    update(d, one, "assign", before)
    return shared


def apply(d: Driver, op: str, variable: Variable, operands: list[Foreign]) -> object:
    group = d.tf.train if op.startswith("ResourceApply") else d.tf
    made = getattr(group, op[0].lower() + op[1:])(variable.operand, *operands)
    # Every wrapper returns its op; what matters is whether that has outputs.
    return made.op().output(0) if raw(made).op().numOutputs() else None
