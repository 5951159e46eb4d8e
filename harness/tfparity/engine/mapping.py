"""Runs every selected case on a traced build, to learn which lines each one executes. Nothing is judged."""

from tfparity.engine.selection import concerns
from tfparity.engine.session import Session
from tfparity.errors import SetupError
from tfparity.execution.tracing import Line, traceable, tracing


def executed(session: Session) -> tuple[list[Line], dict[str, set[int]]]:
    """The lines of the session's first target, and by case the indices of those that its supported variants run."""
    targets = session.targets
    targets.start()
    cases = session.select()
    targets.wait()
    if not targets.live or not traceable(target := targets.live[0].target):
        raise SetupError(next((entry.reason for entry in targets.not_run), f"{targets.specs[0]} cannot be traced"))
    by_case: dict[str, set[int]] = {}
    with tracing(target) as tracer:
        for case in cases:
            ran = by_case[case.id] = set()
            for variant in case.variants(targets):
                if concerns(variant.bindings, target.binding):
                    outcome, indices = tracer.run(variant.program)
                    ran.update(indices.tolist() if outcome.status not in ("unsupported", "harness-error") else ())
        return tracer.lines, by_case
