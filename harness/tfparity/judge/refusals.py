"""Whether two errors are the same refusal."""

from collections.abc import Iterator

from tfparity.program import Block, Failure, Program, Step, parts

_COMPUTING = ("ops.call", "flow.by_binding")


def same_refusal(program: Program, ours: Failure, theirs: Failure) -> bool:
    """At the same step; or one side when an op is built, and the other only when that op is run."""
    if ours.step == theirs.step:
        return True
    steps = dict(_steps(program.steps))
    if ours.step not in steps or theirs.step not in steps:  # One comes from a second program.
        return ours.verb == theirs.verb
    first, later = sorted((steps[ours.step], steps[theirs.step]), key=lambda step: step.register)
    if first is later:
        return True
    if later.verb.startswith((*_COMPUTING, "tensors.constant", "tensors.host")):
        return False
    if first is steps[theirs.step] and first.verb != "flow.by_binding":
        return True  # The reference has called this very input invalid.
    # An op that was built in between may be what the later side stumbled over.
    between = (step for step in steps.values() if first.register < step.register < later.register)
    return first.verb in _COMPUTING and not any(step.verb in _COMPUTING for step in between)


def _steps(steps: tuple[Step, ...], within: Step | None = None) -> Iterator[tuple[int, Step]]:
    """By register. The bodies of a `by_binding` stand for each other, so all in them counts as that one step."""
    for step in steps:
        yield step.register, within or step
        for block in (part for part in parts(step.arguments) if isinstance(part, Block)):
            yield from _steps(block.steps, within or (step if step.verb == "flow.by_binding" else None))
