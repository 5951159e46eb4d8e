"""Makes one result folder of several: the shards of a run, or separate runs."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import structs

from tfparity.errors import UsageError
from tfparity.reports.attachments import within
from tfparity.reports.render import render
from tfparity.reports.stored import PARTIAL_STATUS, checked_run
from tfparity.results.folder import ResultFolder, read_results
from tfparity.results.records import Coverage, Finding, NotRun, Result, Run, TargetInfo, Verdict
from tfparity.results.tally import Tally

Parts = dict[Path, Run]


def report(sources: Sequence[Path], out: Path) -> Run:
    """Renders a single folder in place when it is `out`; otherwise fills `out`, once every source has been checked."""
    places = [source.resolve() for source in sources]
    for source, place in zip(sources, places, strict=True):
        if places.count(place) > 1:
            raise UsageError(f"{source} is repeated")
    parts = {source: checked_run(source) for source in sources}
    _require_all_shards(parts)
    if places == [out.resolve()]:
        with contextlib.closing(ResultFolder(out)) as folder:
            render(folder, parts[sources[0]])
        return parts[sources[0]]
    if out.resolve() in places:
        raise UsageError(f"{out} is one of the folders to merge; give the merged run another --out")

    tally = Tally(_results(parts))
    run = _combined(parts, tally)
    with contextlib.closing(ResultFolder(out)) as folder:
        folder.clear()
        folder.write_run(structs.replace(run, complete=False, exit_status=None))
        folder.append(())
        results = _results(parts)
        while batch := list(islice(results, 5000)):
            folder.append(batch)
        run = structs.replace(run, findings=_with_reproducers(tally.findings(), parts, folder))
        folder.write_run(run)
        render(folder, run)
    return run


def _require_all_shards(parts: Parts) -> None:
    sharded = [(source, run, run.shard[1]) for source, run in parts.items() if run.shard]
    if not sharded:
        return
    first, leader, count = sharded[0]
    seen: dict[int, Path] = {}
    for source, run in parts.items():
        if not run.shard:
            raise UsageError(f"{source} is from another run: it is a whole run, and {first} is a shard")
        index = run.shard[0]
        if run.shard[1] != count:
            raise UsageError(
                f"{source} is from another run: it is one of {run.shard[1]} shards, {first} one of {count}"
            )
        if (run.selection, run.tfparity) != (leader.selection, leader.tfparity):
            raise UsageError(f"{source} is from another run than {first}: their cases, targets or tfparity differ")
        if index in seen:
            raise UsageError(f"shard {index}/{count} is repeated: it is in {seen[index]} and in {source}")
        seen[index] = source
    if missing := list(islice((f"{index}/{count}" for index in range(1, count + 1) if index not in seen), 20)):
        raise UsageError(f"missing shard {', '.join(missing)}: give the folders of all {count}")


def _results(parts: Parts) -> Iterator[Result]:
    """A result that two separate runs share is kept once. Shards share none, so they need no memory.

    What a run noted of a reference that it was not asked to test gives way to the run that was.
    """
    may_overlap = len(parts) > 1 and not any(run.shard for run in parts.values())
    seen: dict[tuple[str, str], tuple[Path, Verdict, bool]] = {}
    incidental: dict[tuple[str, str], Result] = {}
    for source, run in parts.items():
        asked = {target.id for target in run.targets}
        for result in read_results(source):
            if may_overlap:
                if result.target not in asked:
                    incidental.setdefault((result.target, result.case), result)
                    continue
                own = source, result.verdict, result.fails
                earlier = seen.setdefault((result.target, result.case), own)
                if earlier[1:] != own[1:]:
                    raise UsageError(
                        f"{earlier[0]} and {source} disagree about {result.case!r} on {result.target}, "
                        "so they are not parts of one run; `tfparity diff` compares them"
                    )
                if earlier[0] != source:
                    continue
            yield result
    yield from (result for key, result in incidental.items() if key not in seen)


def _combined(parts: Parts, tally: Tally) -> Run:
    runs = list(parts.values())
    targets: dict[str, TargetInfo] = {}
    for source, run in parts.items():
        for target in run.targets:
            earlier = targets.setdefault(target.id, target)
            if (earlier.version, earlier.core) != (target.version, target.core):
                raise UsageError(f"{target.id} is another build in {source}; `tfparity diff` compares two builds")
    references = {run.reference.id: run.reference for run in runs if run.reference}
    # That one run left out a binding it was not asked for is no news when another ran it.
    ran = {name for target in targets.values() for name in (target.id, target.binding)}
    not_run = dict.fromkeys(e for run in runs for e in run.not_run if e.fails or e.target not in ran)
    complete = all(run.complete for run in runs)
    counts = tally.counts()
    # No shard can tell this by itself.
    for name in targets if complete and runs[0].shard else ():
        if all(set(verdicts) == {"unsupported"} for verdicts in counts.get(name, {}).values()):
            not_run[NotRun(name, "it compared nothing in any shard; results.jsonl says why")] = None
    notes = dict.fromkeys(note for run in runs for note in run.notes)
    if len(references) > 1:
        notes[f"These runs had different references: {', '.join(references)}."] = None
    statuses = [tally.exit_status(not_run), *(run.exit_status or 0 for run in runs)]
    return structs.replace(
        runs[0],
        format=max(run.format for run in runs),
        started=min(run.started for run in runs),
        platform="; ".join(dict.fromkeys(run.platform for run in runs)),
        targets=tuple(targets.values()),
        not_run=tuple(not_run),
        findings=(),
        reference=next(iter(references.values()), None),
        coverage=_coverage(runs),
        counts=counts,
        deliberate=tally.deliberate(),
        refused=dict(tally.refused),
        notes=tuple(notes),
        skipped=tuple(what for run in runs for what in run.skipped),
        withdrawn={},
        selection=runs[0].selection if len({run.selection for run in runs}) == 1 else "",
        shard=None,
        reference_cached=sum(run.reference_cached for run in runs),
        reference_live=sum(run.reference_live for run in runs),
        seconds=sum(run.seconds for run in runs),
        complete=complete,
        exit_status=max(statuses) if complete else PARTIAL_STATUS,
    )


def _coverage(runs: list[Run]) -> tuple[Coverage, ...]:
    grouped = defaultdict(list)
    for entry in (entry for run in runs for entry in run.coverage):
        grouped[entry.target, entry.subject].append(entry)
    merged = []
    for (target, subject), entries in grouped.items():
        compared = {name for entry in entries for name in entry.compared}
        unsupported = {n: why for entry in entries for n, why in entry.unsupported.items() if n not in compared}
        settled = compared | set(unsupported)
        not_covered = {n: why for entry in entries for n, why in entry.not_covered.items() if n not in settled}
        merged.append(Coverage(target, subject, tuple(sorted(compared)), unsupported, not_covered))
    return tuple(merged)


def _with_reproducers(findings: tuple[Finding, ...], parts: Parts, folder: ResultFolder) -> tuple[Finding, ...]:
    offered = defaultdict(list)
    for source, run in parts.items():
        for finding in run.findings:
            offered[finding.target, finding.id].append((source, finding))
    owners: dict[Path, Path] = {}

    def copied(source: Path, path: str | None) -> str | None:
        """Copies the file with those beside it; to a numbered folder when another run has used that name."""
        if not path or not (file := within(source, path)):
            return None
        home = place = file.parent.relative_to(source.resolve())
        number = 1
        while not place.name or owners.setdefault(place, source) != source:
            number += 1
            place = home.parent / f"{home.name or 'reproducer'}-{number}"
        for sibling in file.parent.rglob("*") if home.name else [file]:
            if within(source, str(sibling)):
                folder.write(str(place / sibling.relative_to(file.parent)), sibling.read_bytes())
        return str(place / file.name)

    def completed(finding: Finding) -> Finding:
        if not (candidates := offered[finding.target, finding.id]):
            return finding
        source, best = max(candidates, key=lambda offer: (offer[1].verified, bool(offer[1].reproducer)))
        reproducer = copied(source, best.reproducer)
        return structs.replace(
            finding,
            reproducer=reproducer,
            twin=copied(source, best.twin),
            test=copied(source, best.test),
            trace=best.trace,
            source=best.source,
            aliases=best.aliases,
            verified=best.verified and reproducer is not None,
            unverified_because=best.unverified_because,
        )

    return tuple(map(completed, findings))
