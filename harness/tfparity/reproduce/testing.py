"""Makes a test for the binding's own repository from the recording of a verified reproducer."""

import functools
import math
import re
from collections.abc import Callable
from types import ModuleType

from tfparity.bindings import BINDINGS
from tfparity.cases.records import Bound
from tfparity.program import Outcome
from tfparity.reproduce import drafting, toolchain, transcript
from tfparity.reproduce.claims import Claim, Ends, Shows, claim_of
from tfparity.reproduce.drafting import Draft
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing import concluding
from tfparity.reproduce.printing.printer import Printer, Script
from tfparity.reproduce.printing.tree import Inexpressible, Item
from tfparity.reproduce.processes import Ran
from tfparity.results.records import Finding
from tfparity.target import Target
from tfparity.worker.recording.events import Code, joined
from tfparity.worker.recording.quoting import quoted


def draft(
    finding: Finding, failing: Failing, target: Target, recorded: Outcome, made: Draft, ran: Ran
) -> tuple[toolchain.Source, toolchain.Source]:
    """The test, and the same as a program. `ran` is the run of the reproducer `made`."""
    binding = BINDINGS[target.binding]
    if not binding.has("testing") or drafting.hands_over(failing, recorded):
        raise Inexpressible("it takes two bindings")
    language, name = binding.load("testing"), _name(finding)
    printed = "".join(transcript.printed(ran.stdout, transcript.ACTUAL)[-1:])
    claim = claim_of(failing, made.shows, printed, target.binding)
    printer = drafting.printer_of(
        target, recorded, made.style, drafting.shown_labels(failing, recorded), failing.culprit
    )
    concluding.unshown(printer.tree)
    if not isinstance(claim, Ends):
        concluding.conclude(printer.tree, _asserting(claim, printer, language), printer.as_text)
    script = Script((f"{finding.title}.",), rounds=drafting.RACE_ROUNDS if failing.racing else 1)
    ends = claim if isinstance(claim, Ends) else None
    text = printer.source(script, functools.partial(language.whole, printer, name, ends))
    file = name + binding.suffix
    return toolchain.Source(file, text), toolchain.Source(file, language.standalone(name, text))


def fails(failing: Failing, ran: Ran) -> bool:
    """Whether the test failed for the finding's reason."""
    return ran.status != 0 and (failing.fatal or "AssertionFailed" in ran.stderr)


def _name(finding: Finding) -> str:
    words = re.findall(r"[A-Za-z0-9]+", finding.id.partition("-")[2])
    name = "".join(word[0].upper() + word[1:] for word in words)[:60]
    return f"{'Finding' * (not name[:1].isalpha())}{name}RegressionTest"


def _asserting(claim: Claim, printer: Printer, language: ModuleType) -> Callable[[list[Code]], Item]:
    def number(value: float) -> Code:
        return (f"{'-' * (value < 0)}{language.INFINITY}" if math.isinf(value) else f"{value:.6g}",)

    def assertion(shown: list[Code]) -> Item:
        function, arguments = language.SHOWS, list[Code]()
        if isinstance(claim, Bound):
            function = language.WITHIN
            arguments = [number(claim.low), number(claim.high), printer.measure(claim.statistic, shown)]
        elif isinstance(claim, Shows):
            arguments = [shown[0] if claim.text is None else (quoted(claim.text),), shown[-1]]
            if claim.text is None and len(shown) < 2:
                raise Inexpressible("it shows one value, where two should be equal")
            if claim.negated:
                function = language.DIFFERS
            else:
                arguments += [number(claim.tolerance.relative), number(claim.tolerance.absolute)]
        return concluding.statement((function, "("), joined(arguments), (")",))

    return assertion
