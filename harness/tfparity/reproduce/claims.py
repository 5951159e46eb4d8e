"""What a test has to assert, so that it fails where the reproducer shows the fault and passes once that is fixed."""

from typing import Literal

from msgspec import Struct

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.cases.records import Bound, Equal, Holds, Tolerance
from tfparity.judge.tolerances import tolerance_of
from tfparity.program import Array, Failure, Seen, steps_of
from tfparity.reproduce import transcript
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing.tree import Inexpressible
from tfparity.results.records import ERROR
from tfparity.worker.recording.events import Show

MOST_ELEMENTS = 2000
# Languages print the same float with more or fewer digits.
_PRINTING = {"float16": 5e-4, "bfloat16": 1e-6, "float32": 1e-6, "complex64": 1e-6, "float64": 1e-15}
_EXACT = Tolerance(0.0, 0.0)


class Ends(Struct, frozen=True):
    """Of the calls as a whole. Whichever it is, the process must neither crash nor hang."""

    how: Literal["normally", "throwing", "either"]
    but: str = ""
    """The class of an exception that does not count."""


class Shows(Struct, frozen=True):
    """Of the last value that is shown."""

    text: str | None
    """None for whatever was shown before it."""
    tolerance: Tolerance = _EXACT
    negated: bool = False


Claim = Ends | Shows | Bound


def claim_of(failing: Failing, shows: dict[str, Show], printed: str, binding: str) -> Claim:
    """`printed` is what the reproducer showed of the wrong value."""
    culprit, invariant = failing.culprit, failing.invariant
    seen, wanted = failing.judgement.observed.get(culprit), failing.judgement.expected.get(culprit)
    accident = seen.type if isinstance(seen, Failure) else ""
    if failing.fatal:
        theirs, attempts = failing.expected, any(s.verb == "flow.attempt" for s in steps_of(failing.program.steps))
        sound = theirs and theirs.status == "ran" and not (failing.variant.invariants and attempts)
        refuses = theirs and (theirs.failure or any(isinstance(one, Failure) for one in theirs.seen.values()))
        return Ends("either" if not sound else "throwing" if refuses else "normally")
    if failing.bound:
        return failing.bound
    if failing.should_fail:
        return Ends("throwing", failing.outcome.failure.type if failing.outcome.failure else "")
    if isinstance(wanted, Failure) and culprit != ERROR:
        return Ends("throwing", accident)
    if culprit in shows and shows[culprit].form == "token" and not isinstance(invariant, Holds):
        return Shows(shows[culprit].text, negated=True)
    if accident and not isinstance(invariant, Holds):
        return Ends("normally")
    if isinstance(invariant, Holds) or culprit not in failing.labels or shows[culprit].form == "logged":
        raise Inexpressible(f"the case holds {culprit} to a rule of its own")
    tolerance = tolerance_of(failing.variant, culprit, wanted) or _EXACT
    if least := _PRINTING.get(wanted.dtype if isinstance(wanted, Array) else "float32" * isinstance(wanted, float)):
        tolerance = Tolerance(max(least, tolerance.relative), tolerance.absolute)
    if isinstance(invariant, Equal) and invariant.other:
        return Shows(None, tolerance)
    return Shows(_as_printed(wanted, seen, printed, binding), tolerance)


def _as_printed(wanted: Seen, seen: Seen, printed: str, binding: str) -> str:
    if not isinstance(wanted, Array):
        return "null" if wanted is None else str(wanted)
    values = to_numpy(wanted)
    if values.size > MOST_ELEMENTS:
        raise Inexpressible(f"the right value has over {MOST_ELEMENTS:,} elements")
    wide = to_array(values.astype("float32")) if wanted.dtype.endswith("float16") else wanted
    listed = transcript.elements(wide, binding, MOST_ELEMENTS)
    listed = listed if wanted.dtype == "string" else listed.replace("inf", "Infinity").replace("nan", "NaN")
    if not (tensor := transcript.TENSOR.fullmatch(printed)):
        return listed
    same = isinstance(seen, Array) and seen.dtype == wanted.dtype
    return f"{tensor[1] if same else transcript.dtype_name(wanted.dtype, binding)} {list(wanted.shape)} {listed}"
