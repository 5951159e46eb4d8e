"""What a program has to show on a device other than the CPU, before its outcome says anything about that device."""

import re

from tfparity.program import Failure, Program, steps_of
from tfparity.target import DEVICES
from tfparity.worker.driver import Placed, Unsupported

UNOPTIMISED = {"optimizer_options": {"opt_level": -1}, "rewrite_options": {"disable_meta_optimizer": True}}
"""A session's `graph_options`. Both of the core's optimizers fold constants on the CPU, whatever their device."""
_NOT_DETERMINISTIC = re.compile(
    "Determinism is not yet supported|[Dd]eterministic (GPU |XLA )?implementation|executed is not deterministic"
    "|[Ww]hen determinism is enabled"
)
_UNIMPLEMENTED = re.compile("Unimplemented|^status 12$")
_EXHAUSTED = re.compile("OOM when allocating|Dst tensor is not initialized")
_HOST_ONLY = re.compile("Can't copy Tensor with type string|Unsupported Device Type for dlpack|non-DMA-copy attempted")
_FLOATING = (1, 2, 8, 14, 18, 19)
"""The core's numbers for the real and complex dtypes."""


def require_kernel(failure: Failure, device: str) -> None:
    """A device has only some kernels, and which constants and helpers a binding pins to it is its own affair."""
    if _NOT_DETERMINISTIC.search(failure.message):
        raise Unsupported(f"the core has no deterministic kernel for this on {device}", "determinism")
    if failure.kind == "no-kernel" or _UNIMPLEMENTED.search(failure.type):
        raise Unsupported(f"the core has no kernel for this on {device}", "kernel")
    if _HOST_ONLY.search(failure.message):
        raise Unsupported(f"the core cannot move such a tensor to or from {device}", "device")
    if _EXHAUSTED.search(failure.message):
        raise Unsupported(f"there was too little memory on {device}", "device")


def require_proof(program: Program, placed: list[Placed], device: str) -> None:
    """The subject ran on the device and nowhere else; of a gradient, so did all the floating-point work."""
    if any(step.verb == "gradients.of" for step in steps_of(program.steps)):
        # The core adds nodes of its own between devices, and a gradient may not need the op itself.
        tested = [
            each for each in placed if each.op == program.subject or (each.op[0] != "_" and each.dtype in _FLOATING)
        ]
        tested = [each for each in tested if each.op != "Identity" or each.device.endswith(DEVICES[device])]
    else:
        tested = [each for each in placed if each.op == program.subject]
    if not tested:
        raise Unsupported(f"nothing shows that {program.subject} ran on {device}", "device")
    for each in tested:
        if not each.device.endswith(DEVICES[device]):
            raise Unsupported(f"{each.op} ran on {each.device.rpartition('device:')[2]}, not on {device}", "device")
