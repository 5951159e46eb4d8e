"""Makes the reproducers of one target, in rounds, so that each start of a compiler serves every finding still open."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from tfparity.execution.lane import Lane, cores
from tfparity.program import Outcome, steps_of
from tfparity.reproduce import drafting, handing, rewriting, testing, toolchain, transcript
from tfparity.reproduce.counterparts import counterparts
from tfparity.reproduce.drafting import Draft
from tfparity.reproduce.failing import Failing, failing_of
from tfparity.reproduce.printing.tidying import Style
from tfparity.reproduce.printing.tree import Inexpressible
from tfparity.reproduce.processes import Ran
from tfparity.reproduce.records import Candidate, Reproduction, Request
from tfparity.reproduce.shrinking import shrink
from tfparity.reproduce.verifying import Conclusion, examine

RACE_RUNS = 3
RUN_SECONDS = 120.0
START_SECONDS = 15.0
_READABLE = (Style(tidy=True, exact=False), Style(tidy=True, exact=True))
_VERBATIM = (Style(tidy=False, exact=False), Style(tidy=False, exact=True))


@dataclass(frozen=True)
class Attempt:
    """Of its drafts, which say the same in different styles, the first that compiles is run."""

    candidate: Candidate
    failing: Failing
    recorded: Outcome
    drafts: list[Draft]
    faithful: bool
    """It holds every call of a run that showed the fault, so its behaving well clears the binding."""


@dataclass
class Work:
    request: Request
    attempts: Iterator[Attempt] = field(default_factory=lambda: iter(()))
    best: tuple[Attempt, Draft] | None = None
    shown: Ran | None = None
    """The run in which `best` showed the fault."""
    test: toolchain.Source | None = None
    cleared: str = ""
    reason: str = ""


def make(requests: Sequence[Request], reference: Lane) -> list[tuple[Reproduction, Candidate | None]]:
    """For requests of one target: each one's reproduction, with the candidate that it was made from."""
    target = requests[0].target
    by = "" if target.id == reference.target.id else reference.target.binding
    failings = [list(_failing(request, by)) for request in requests]
    shrunk = iter(shrink([own[0][1] for own in failings if own], requests[0].lane, reference))
    works = [Work(request, reason="no failing program of it can be run on its own") for request in requests]
    for work, own in zip(works, failings, strict=True):
        if own:
            work.attempts, work.reason = _attempts(work, own, next(shrunk)), ""
    with ThreadPoolExecutor(min(cores(), 8)) as pool:
        pending = works
        while pending:
            upcoming = zip(pending, pool.map(lambda work: next(work.attempts, None), pending), strict=True)
            current = [(work, attempt) for work, attempt in upcoming if attempt]
            sources = [toolchain.Source(d.main, d.files[d.main]) for _, attempt in current for d in attempt.drafts]
            with tempfile.TemporaryDirectory(prefix="tfparity-") as folder:
                built = iter(toolchain.build(target.install, sources, Path(folder)))
                jobs = [(work, attempt, [next(built) for _ in attempt.drafts]) for work, attempt in current]
                list(pool.map(lambda job: _try(job[0], job[1], job[2], Path(folder), reference), jobs))
            pending = [work for work, _ in current if not work.shown]
        others = pool.submit(_counterparts, works, reference if by else None)
        with tempfile.TemporaryDirectory(prefix="tfparity-") as folder:
            drafted = [(work, *pair) for work in works if (pair := _test(work))]
            built = iter(toolchain.build(target.install, [program for _, _, program in drafted], Path(folder)))
            tests = [(work, test, next(built)) for work, test, _ in drafted]
            list(pool.map(lambda job: _try_test(job[0], job[1], job[2], Path(folder)), tests))
        return list(map(_reproduction, works, others.result()))


def _failing(request: Request, by: str) -> Iterator[tuple[Candidate, Failing]]:
    for candidate in sorted(request.candidates, key=_drawbacks):
        racing = candidate.result.verdict == "flaky" or candidate.variant.repeats > 1
        if failing := failing_of(candidate.variant, candidate.outcome, candidate.expected, by, racing):
            yield candidate, failing


def _drawbacks(candidate: Candidate) -> tuple[bool, bool]:
    """Compiled code of ours has to be printed whole; and what the reference cannot run has no counterpart."""
    compiled = any(step.verb.startswith("entries.") for step in steps_of(candidate.variant.program.steps))
    return compiled, candidate.expected is None or candidate.expected.status != "ran"


def _attempts(work: Work, failings: list[tuple[Candidate, Failing]], shrunk: Failing) -> Iterator[Attempt]:
    """From the most readable to the most faithful, one candidate after another."""
    lane, target = work.request.lane, work.request.target

    def drafted(failing: Failing, recorded: Outcome, styles: Sequence[Style]) -> list[Draft]:
        drafts: list[Draft] = []
        for style in styles:
            try:
                draft = drafting.reproducer(work.request.finding.title, failing, target, recorded, style)
                drafts += [] if draft in drafts else [draft]
            except Inexpressible as obstacle:
                work.reason = work.reason or str(obstacle)
        return drafts

    for index, (candidate, original) in enumerate(failings):
        small = original if index else shrunk
        plain = rewriting.with_literals(small.program)
        if plain != original.program:
            recorded = lane.alone([plain], True)[0]
            if drafts := drafted(small, recorded, _READABLE):
                yield Attempt(candidate, small, recorded, drafts, False)
        recorded = lane.alone([original.program], True)[0]
        again = failing_of(original.variant, recorded, original.expected, "", False)
        faithful = again is not None and again.judgement.repeats(original.judgement) and not original.fickle
        for styles in (_READABLE, _VERBATIM):
            if drafts := drafted(original, recorded, styles):
                yield Attempt(candidate, original, recorded, drafts, faithful and styles is _VERBATIM)


def _try(work: Work, attempt: Attempt, builds: list[toolchain.Built], folder: Path, reference: Lane) -> None:
    compiled = [(draft, built) for draft, built in zip(attempt.drafts, builds, strict=True) if built.command]
    if not compiled:
        work.reason = work.reason or "it does not compile: " + builds[0].errors.partition("\n")[0]
        return
    (draft, built), failing = compiled[0], attempt.failing
    conclusion = Conclusion("unclear")
    for _ in range(RACE_RUNS if failing.fickle else 1):
        within = _furnished(folder, draft)
        ran = toolchain.run(work.request.target, built, _seconds(failing), within)
        if drafting.hands_over(failing, attempt.recorded) and draft.folders:
            conclusion, script = handing.examine(failing, attempt.recorded, within / draft.folders[-1], reference)
            draft = structs.replace(draft, files=draft.files | script)
        else:
            conclusion = examine(failing, draft.shows, ran)
        if conclusion.kind == "shown":
            work.best, work.shown = (attempt, draft), ran
            return
    if work.best is None:
        work.best, work.reason = (attempt, draft), conclusion.reason
    if conclusion.kind == "absent" and attempt.faithful:
        work.best, work.cleared = (attempt, draft), conclusion.reason


def _seconds(failing: Failing) -> float:
    return failing.program.timeout + (START_SECONDS if failing.outcome.status == "timeout" else RUN_SECONDS)


def _furnished(folder: Path, draft: Draft) -> Path:
    return toolchain.furnish(Path(tempfile.mkdtemp(dir=folder)), draft.data)


def _test(work: Work) -> tuple[toolchain.Source, toolchain.Source] | None:
    if not (work.best and work.shown):
        return None
    (attempt, draft), request = work.best, work.request
    with contextlib.suppress(Inexpressible):
        return testing.draft(request.finding, attempt.failing, request.target, attempt.recorded, draft, work.shown)
    return None


def _try_test(work: Work, test: toolchain.Source, built: toolchain.Built, folder: Path) -> None:
    """A test must compile. That of a new finding must also fail, which for a known one was seen when it was new."""
    assert work.best
    failing, draft = work.best[0].failing, work.best[1]
    tries = range(RACE_RUNS if failing.fickle else 1)
    runs = (toolchain.run(work.request.target, built, _seconds(failing), _furnished(folder, draft)) for _ in tries)
    if built.command and (work.request.finding.known or any(testing.fails(failing, ran) for ran in runs)):
        work.test = test


def _counterparts(works: Sequence[Work], reference: Lane | None) -> list[Draft | None]:
    made = iter(counterparts([work.best[0].failing for work in works if work.best], reference) if reference else ())
    return [next(made, None) if work.best else None for work in works]


def _reproduction(work: Work, other: Draft | None) -> tuple[Reproduction, Candidate | None]:
    if work.best is None:
        return Reproduction(reason=work.reason), None
    attempt, draft = work.best
    files = draft.files | draft.data | (other.files if other else {})
    made = Reproduction(files, draft.main, other.main if other else None)
    if not work.shown:
        return structs.replace(made, contradicted=bool(work.cleared), reason=work.cleared or work.reason), None
    if work.test:
        made = structs.replace(made, files=files | {work.test.name: work.test.text}, test=work.test.name)
    return structs.replace(made, verified=True, trace=transcript.stack_trace(work.shown)), attempt.candidate
