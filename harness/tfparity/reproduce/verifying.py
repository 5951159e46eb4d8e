"""Whether the run of a reproducer showed the fault. What it printed is judged just as the harness's own outcome was."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, structs

from tfparity.bindings import BINDINGS
from tfparity.judge.showing import words
from tfparity.judge.verdict import judge
from tfparity.program import Failure, Seen
from tfparity.reproduce import transcript
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing.tree import NO_ERROR
from tfparity.reproduce.processes import Ran
from tfparity.results.records import ERROR
from tfparity.worker.recording.events import Show

_UNCAUGHT = [binding.output.uncaught for binding in BINDINGS.values()]


class Conclusion(Struct, frozen=True):
    kind: Literal["shown", "absent", "unclear"]
    """`absent` is a run that behaved as it should."""
    reason: str = ""


def examine(failing: Failing, shows: Mapping[str, Show], ran: Ran) -> Conclusion:
    ending = f"died with {ran.signal}" if ran.signal else "hung" if ran.timed_out else ""
    if failing.fatal:
        # A runtime that catches a fault in native code leaves by a signal of its own choice.
        crashed = ran.signal or failing.outcome.detail == f"exit status {ran.status}"
        # An exception that nobody catches makes some runtimes abort, which is not that crash.
        uncaught = any(text in ran.stderr and text not in failing.outcome.log for text in _UNCAUGHT)
        if ran.timed_out if failing.outcome.status == "timeout" else crashed and not uncaught:
            return Conclusion("shown")
        return Conclusion("unclear", f"on its own the program {ending or 'did not crash or hang'}")
    if bound := failing.bound:
        measured = transcript.printed(ran.stdout, transcript.ACTUAL)
        if any(not bound.low <= float(text) <= bound.high for text in measured):
            return Conclusion("shown")
        return Conclusion("unclear", f"on its own the program {ending or 'measured ' + ', '.join(measured[:3])}")
    captions = transcript.captions(failing.labels, failing.culprit)
    lines = {label: transcript.printed(ran.stdout, caption) for label, caption in captions.items()}
    rounds = list(zip(*lines.values(), strict=False))
    failure = failing.outcome.failure
    # The recorded run of a race may have passed, and then no call is marked as the one that fails.
    if failing.racing and failing.culprit == ERROR and failure and ran.status and failure.type in ran.stderr:
        return Conclusion("shown")
    if not rounds:
        cause = next((line for line in ran.stderr.splitlines() if "Exception" in line or "Error" in line), "")
        return Conclusion(
            "unclear", f"on its own the program {ending or 'failed'} before it showed anything. {cause[:300]}"
        )
    texts = dict.fromkeys(rounds if failing.racing else rounds[-1:])
    conclusions = [_round(failing, shows, dict(zip(lines, each, strict=True)), ran) for each in texts]
    return min(conclusions, key=lambda each: ("shown", "unclear", "absent").index(each.kind))


def _round(failing: Failing, shows: Mapping[str, Show], texts: dict[str, str], ran: Ran) -> Conclusion:
    said = "on its own the program printed " + "; ".join(text[:200] for text in texts.values())
    outcome, seen = failing.outcome, {}
    for label, text in texts.items():
        try:
            seen[label] = _value(shows[label], text, failing.judgement.observed.get(label), ran)
        except (ValueError, KeyError, TypeError):
            return Conclusion("unclear", said)
    if ERROR in seen:
        failed = isinstance(seen[ERROR], Failure)
        if failed == (outcome.failure is not None):
            return Conclusion("shown")
        return Conclusion("unclear" if failed else "absent", said)
    again = judge(failing.variant, structs.replace(outcome, seen=outcome.seen | seen), failing.expected)
    if failing.culprit in again.labels:
        return Conclusion("shown")
    # Two NaNs print alike whatever their bits.
    alike = all(words(value) == words(outcome.seen.get(label)) for label, value in seen.items())
    return Conclusion("absent" if again.verdict != "harness-error" and not alike else "unclear", said)


def _value(show: Show, text: str, before: Seen, ran: Ran) -> Seen:
    """Raises when the text is neither what the harness saw nor anything that can be judged."""
    if show.form == "logged":
        return show.text in ran.stderr
    if show.form == "value":
        return transcript.parse(text, before)
    if show.form == "outcome" and text == NO_ERROR:
        return "ok"
    if show.form == "token":
        same = text.lower() == show.text.partition("\n")[0].lower()
    else:
        # A binding may wrap the error that the harness saw.
        same = isinstance(before, Failure) and before.type in text + ran.stdout + ran.stderr
    if not same:
        raise ValueError(text)
    return before
