"""Makes the reproducers of one target, in rounds, so that each start of a compiler serves every finding still open."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from tfparity.execution.lane import cores
from tfparity.program import Outcome, steps_of
from tfparity.reproduce import drafting, handing, rewriting, toolchain
from tfparity.reproduce.drafting import Draft
from tfparity.reproduce.printing.tidying import Style
from tfparity.reproduce.printing.tree import Inexpressible
from tfparity.reproduce.records import Candidate, Exhibit, Lane, Reproduction
from tfparity.reproduce.shrinking import shrink
from tfparity.reproduce.specimen import Specimen, specimen_of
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
    specimen: Specimen
    recorded: Outcome
    drafts: list[Draft]
    faithful: bool
    """It holds every call of a run that showed the fault, so its behaving well clears the binding."""


@dataclass
class Work:
    exhibit: Exhibit
    attempts: Iterator[Attempt] = field(default_factory=lambda: iter(()))
    best: tuple[Attempt, Draft] | None = None
    verified: bool = False
    cleared: str = ""
    reason: str = ""


def make(exhibits: Sequence[Exhibit], reference: Lane) -> list[tuple[Reproduction, Candidate | None]]:
    """For exhibits of one target: each one's reproduction, with the candidate that it was made from."""
    target = exhibits[0].target
    by = "" if target.id == reference.target.id else reference.target.binding
    specimens = [_specimens(exhibit, by) for exhibit in exhibits]
    shrunk = iter(shrink([own[0][1] for own in specimens if own], exhibits[0].lane, reference))
    works = [Work(exhibit, reason="no failing program of it can be run on its own") for exhibit in exhibits]
    for work, own in zip(works, specimens, strict=True):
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
            pending = [work for work, _ in current if not work.verified]
        return list(pool.map(lambda work: _reproduction(work, reference), works))


def _specimens(exhibit: Exhibit, by: str) -> list[tuple[Candidate, Specimen]]:
    found = [
        (each, specimen_of(each.variant, each.outcome, each.expected, by, _races(each))) for each in exhibit.candidates
    ]
    found.sort(key=lambda pair: _drawbacks(pair[0]))
    return [(candidate, specimen) for candidate, specimen in found if specimen]


def _drawbacks(candidate: Candidate) -> tuple[bool, bool]:
    """Compiled code of ours has to be printed whole; and what the reference cannot run has no twin."""
    compiled = any(step.verb.startswith("entries.") for step in steps_of(candidate.variant.program.steps))
    return compiled, candidate.expected is None or candidate.expected.status != "ran"


def _races(candidate: Candidate) -> bool:
    return candidate.result.verdict == "flaky" or candidate.variant.repeats > 1


def _attempts(work: Work, specimens: list[tuple[Candidate, Specimen]], shrunk: Specimen) -> Iterator[Attempt]:
    """From the most readable to the most faithful, one candidate after another."""
    lane, target = work.exhibit.lane, work.exhibit.target

    def drafted(specimen: Specimen, recorded: Outcome, styles: Sequence[Style]) -> list[Draft]:
        drafts: list[Draft] = []
        for style in styles:
            try:
                draft = drafting.reproducer(work.exhibit.finding.title, specimen, target, recorded, style)
                drafts += [] if draft in drafts else [draft]
            except Inexpressible as obstacle:
                work.reason = work.reason or str(obstacle)
        return drafts

    for index, (candidate, original) in enumerate(specimens):
        small = original if index else shrunk
        plain = rewriting.with_literals(small.program)
        if plain != original.program:
            recorded = lane.alone([plain], True)[0]
            if drafts := drafted(small, recorded, _READABLE):
                yield Attempt(candidate, small, recorded, drafts, False)
        recorded = lane.alone([original.program], True)[0]
        again = specimen_of(original.variant, recorded, original.expected, "", False)
        faithful = again is not None and again.judgement.repeats(original.judgement) and not original.fickle
        for styles in (_READABLE, _VERBATIM):
            if drafts := drafted(original, recorded, styles):
                yield Attempt(candidate, original, recorded, drafts, faithful and styles is _VERBATIM)


def _try(work: Work, attempt: Attempt, builds: list[toolchain.Built], folder: Path, reference: Lane) -> None:
    compiled = [(draft, built) for draft, built in zip(attempt.drafts, builds, strict=True) if built.command]
    if not compiled:
        work.reason = work.reason or "it does not compile: " + builds[0].errors.partition("\n")[0]
        return
    (draft, built), specimen = compiled[0], attempt.specimen
    hangs = specimen.outcome.status == "timeout"
    seconds = specimen.program.timeout + (START_SECONDS if hangs else RUN_SECONDS)
    conclusion = Conclusion("unclear")
    for _ in range(RACE_RUNS if specimen.fickle else 1):
        within = _furnished(folder, draft)
        ran = toolchain.run(work.exhibit.target, built, seconds, within)
        if drafting.hands_over(specimen, attempt.recorded) and draft.folders:
            conclusion, script = handing.examine(specimen, attempt.recorded, within / draft.folders[-1], reference)
            draft = structs.replace(draft, files=draft.files | script)
        else:
            conclusion = examine(specimen, draft.shows, ran)
        if conclusion.kind == "shown":
            work.best, work.verified = (attempt, draft), True
            return
    if work.best is None:
        work.best, work.reason = (attempt, draft), conclusion.reason
    if conclusion.kind == "absent" and attempt.faithful:
        work.best, work.cleared = (attempt, draft), conclusion.reason


def _furnished(folder: Path, draft: Draft) -> Path:
    """A new folder with the files that the draft reads."""
    within = Path(tempfile.mkdtemp(dir=folder))
    for name, content in draft.data.items():
        (within / name).parent.mkdir(parents=True, exist_ok=True)
        (within / name).write_bytes(content)
    return within


def _reproduction(work: Work, reference: Lane) -> tuple[Reproduction, Candidate | None]:
    if work.best is None:
        return Reproduction(reason=work.reason), None
    attempt, draft = work.best
    files, twin = draft.files | draft.data, None
    if reference.target.binding != work.exhibit.target.binding:
        try:
            other = drafting.twin(
                attempt.specimen,
                reference.target,
                reference.alone([rewriting.with_literals(attempt.specimen.program)], True)[0],
            )
            twin = other.main
            files |= other.files
        except Inexpressible:
            pass  # The reference has no counterpart of these steps.
    if work.verified:
        return Reproduction(files, draft.main, twin, verified=True), attempt.candidate
    return Reproduction(files, draft.main, twin, False, bool(work.cleared), work.cleared or work.reason), None
