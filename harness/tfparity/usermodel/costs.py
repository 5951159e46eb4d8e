"""What serving the model costs on each target: time to load, latency, and memory."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, convert

from tfparity.cases import Scenario
from tfparity.cases.models import call
from tfparity.execution.lane import Lane
from tfparity.usermodel.loading import Loads
from tfparity.usermodel.plans import Plan
from tfparity.usermodel.programs import TIMEOUT, hosted, loaded, on_each_side, run, trouble, with_libraries
from tfparity.usermodel.request import Request

CALLS = 200
BUDGET_SECONDS = 0.4


class Cost(Struct, frozen=True):
    target: str
    signature: str
    inputs: str
    load_seconds: float
    calls: int
    median_seconds: float
    resident_bytes: int
    growth_bytes: int
    """Over all the calls."""

    def __str__(self) -> str:
        return (
            f"{self.target} loads the model in {self.load_seconds:.2f} s; latency {self.median_seconds * 1000:.2f} ms "
            f"({self.signature}, {self.inputs}); memory {self.resident_bytes / 1e6:,.0f} MB, "
            f"growth {self.growth_bytes / 1e6:+,.2f} MB over {self.calls:,} calls"
        )


def measure(request: Request, plans: Sequence[Plan], lanes: Sequence[Lane], loads: Loads) -> Iterator[Cost]:
    """One target at a time, so that none slows another; each with the default signature, or else the first it takes."""
    usable = sorted((plan for plan in plans if not plan.refused), key=lambda p: p.signature.key != "serving_default")
    for lane in {lane.target.id: lane for lane in lanes}.values():
        for plan in usable:
            seconds = loads.seconds.get((lane, plan.signature.tags))
            if seconds is not None and not trouble(outcome := run(lane, _measuring(request, plan))):
                about = {"target": lane.target.id, "signature": plan.signature.key, "inputs": next(iter(plan.inputs))}
                figures = {name.removeprefix("cost."): figure for name, figure in outcome.seen.items()}
                yield convert({**about, "load_seconds": seconds, **figures}, Cost)
                break


def _measuring(request: Request, plan: Plan) -> Scenario:
    t = with_libraries(request)
    t.timeout = TIMEOUT + (request.calls or 0)
    model = loaded(t, request, plan.signature.tags, plan.signature.plain)
    inputs = hosted(t, next(iter(plan.inputs.values())))

    def once() -> None:
        outputs = call(t, model, plan.signature, inputs)
        for name in plan.signature.outputs:
            t.close(outputs[name])

    def collect() -> None:
        # Reading the memory collects Python's garbage anyway.
        on_each_side(t, lambda: None, t.collect)

    limits = (request.calls, None) if request.calls else (CALLS, BUDGET_SECONDS)
    t.observe("cost", t.step("serving.measure", *limits, t.block(once), t.block(collect)))
    return t
