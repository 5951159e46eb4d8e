"""Asks a target what it is, and has it prove the device that it runs on."""

from msgspec import Struct

from tfparity.errors import SetupError
from tfparity.program import Outcome, Program, Ref, Step
from tfparity.target import DEVICES, Target

ABOUT = Program(
    (
        Step("devices.about", (), 1),
        Step("flow.observe", ("about", Ref(1)), 2),
        Step("process.library", (), 3),
        Step("flow.observe", ("about.library", Ref(3)), 4),
        Step("process.card_bytes", (), 5),
        Step("flow.observe", ("about.card_bytes", Ref(5)), 6),
    ),
    timeout=120.0,
)


class About(Struct, frozen=True):
    core: str
    runtime: str
    devices: str
    """The devices that the core sees, separated by spaces."""
    placement: str
    """Where an op that was pinned to the target's device really ran; empty when the core does not see that device."""
    library: str | None
    card_bytes: int = 0


def read_about(target: Target, outcome: Outcome) -> About:
    if outcome.status != "ran" or outcome.failure:
        cause = outcome.failure.message if outcome.failure else outcome.detail
        last = (cause.strip().splitlines() or [""])[-1]
        raise SetupError(f"{target.id} did not start: {last}\n`tfparity doctor` tells what it lacks.")
    return About(**{label.removeprefix("about."): seen for label, seen in outcome.seen.items()})  # type: ignore[arg-type]


def require_device(target: Target, about: About) -> None:
    if not about.placement.endswith(DEVICES[target.device]):
        raise SetupError(
            f"{target.id} cannot run on that device: its core sees only {about.devices}.\n"
            "`tfparity doctor` tells which driver or CUDA library is missing."
        )
