"""Python still calls some ops that a binding has dropped for a later one, which its users would call in their place."""

import numpy as np
from msgspec import structs

from tfparity.bindings.script_calls import Call
from tfparity.cases.arrays import numpy_dtype, to_array
from tfparity.program import Array


def successor(call: Call) -> Call | None:
    """The same work by another op. Added inputs come last, so a gradient's indices hold."""
    given = [value for group in call.inputs for value in group if isinstance(value, Array)]

    def by(op: str, *more: Array, **attributes: object) -> Call:
        kept = {name: value for name, value in (call.attributes | attributes).items() if value is not None}
        return structs.replace(call, op=op, inputs=(*call.inputs, *((each,) for each in more)), attributes=kept)

    def number(value: int) -> Array:
        return to_array(np.array(value, numpy_dtype(given[0].dtype)), given[0].dtype)

    match call.op:
        case "AddV2":
            return by("Add")
        case "BatchMatMulV2":
            return by("BatchMatMulV3", Tout=given[0].dtype)
        case "MaxPool" | "MaxPoolGrad" if call.attributes["padding"] != "EXPLICIT":
            window = (to_array(call.attributes[name]) for name in ("ksize", "strides"))
            return by(f"{call.op}V2", *window, ksize=None, strides=None)
        case "NonMaxSuppressionV3":
            return by("NonMaxSuppressionV5", number(0))
        case "Pad" if given[0].dtype != "string":
            return by("PadV2", number(0))
        case "Select" if given[0].shape in ((), given[1].shape):
            return by("SelectV2")
        case "Unique" | "UniqueWithCounts":
            return by(f"{call.op}V2", to_array(np.zeros(0, np.int32)))
    return None
