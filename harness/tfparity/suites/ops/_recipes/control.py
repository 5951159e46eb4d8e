"""Control flow's primitives, one at a time, and ops that are there for their effect on a run."""

from tfparity.suites.ops._recipe import OUT, Typed, Variable, also, bad, call, each, of, recipe, x

_FRAME = {"frame_name": "frame"}
_ENTERED = of("Enter", x(2), **_FRAME)
_REF_ENTERED = of("RefEnter", Variable(x(2)), **_FRAME)
_MUTEX = of("MutexV2")

RECIPES = [
    recipe("Switch", call(x(2), True), reads=[OUT[1]], eager=False),
    recipe("Switch", call(x(2), False), reads=[OUT[0]], eager=False),
    recipe("Merge", call([x(2)]), eager=False),
    recipe("LoopCond", call(True), eager=False),
    recipe("NoOp ControlTrigger", call(), eager=False),
    recipe("Assert", call(True, [x(2), Typed("text", "string")]), each(summarize=[1]), bad(condition=False)),
    recipe(
        "Enter",
        call(x(2), **_FRAME),
        each(parallel_iterations=[1]),
        reads=[of("Exit", OUT)],
        eager=False,
    ),
    recipe("Exit", call(_ENTERED), eager=False),
    recipe("NextIteration", call(_ENTERED), reads=[of("Exit", OUT)], eager=False),
    recipe(
        "RefEnter",
        call(Variable(x(2)), **_FRAME),
        each(parallel_iterations=[1]),
        reads=[of("RefExit", OUT)],
    ),
    recipe("RefExit", call(_REF_ENTERED)),
    recipe("RefNextIteration", call(_REF_ENTERED), reads=[of("RefExit", OUT)]),
    recipe(
        "MutexV2",
        call(),
        also(container="box", shared_name="mutex"),
        reads=[of("Rank", of("MutexLock", OUT))],
        eager=False,
    ),
    recipe("MutexLock", call(_MUTEX), reads=[of("Rank", OUT)], eager=False),
    recipe("ConsumeMutexLock", call(of("MutexLock", _MUTEX)), eager=False),
    recipe("DeviceIndex", call(device_names=["GPU", "CPU"]), each(device_names=[[]])),
    recipe("SyncDevice Fact", call(), eager=False),
]
