"""Writes a run's findings into a known-findings file, keeping its comments and all that did not run."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, convert, structs

from tfparity.judge.symptoms import same_symptom
from tfparity.known.baseline import held_to, load_shipped
from tfparity.known.editing import Block, Document
from tfparity.known.file import Compared, Entry, KnownFile, Results
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import FAILING, Result, TargetInfo
from tfparity.results.tally import Tally


class _Ran(Struct):
    compared: Counter[str]
    unsupported: Counter[str]
    spoiled: set[str]
    failing: list[Result]

    def cases(self) -> list[str]:
        return [case for case in self.compared | self.unsupported if case not in self.spoiled]


def accept(folder: Path, path: Path) -> list[str]:
    """Returns a line for each finding that was added, changed or removed."""
    run, document = load_run(folder), Document(path)
    ran = {target.id: _Ran(Counter(), Counter(), set(), []) for target in run.targets}
    suites = set()
    for result in read_results(folder):
        suites.add(result.suite)
        if side := ran.get(result.target):
            (side.unsupported if result.verdict == "unsupported" else side.compared)[result.case_id] += 1
            if result.verdict == "harness-error":
                side.spoiled.add(result.case_id)
            elif result.verdict in FAILING and not result.joins:
                side.failing.append(result)
    files = [*load_shipped(sorted(suites)), document.stored]
    changes = []
    for target in run.targets:
        side = ran[target.id]
        found = _with_races(_found(target, side), files, target, side)
        changes += [f"{change} on {target.id}" for change in _accept_findings(document, target, found, side)]
        _accept_counts(document, target, side)
        if side.spoiled:
            changes.append(f"left out {len(side.spoiled)} case(s) with a harness error on {target.id}")
    document.save()
    return changes


def _about(record: Entry | Compared, target: TargetInfo) -> bool:
    return (record.binding, record.device) == (target.binding, target.device)


def _found(target: TargetInfo, ran: _Ran) -> dict[str, Entry]:
    """The entries that this run alone would make."""
    failing = [result for result in ran.failing if result.case_id not in ran.spoiled]
    racy = {result.finding for result in failing if result.verdict == "flaky"}
    place = {"binding": target.binding, "versions": [target.version], "device": target.device, "results": {}}
    found = {}
    for finding in Tally(failing).findings():
        said = {name: getattr(finding, name) for name in ("id", "title", "layer", "evidence", "upstream")}
        found[finding.id] = convert(said | place | {"flaky": finding.id in racy}, Entry)
    for result in failing:
        found[result.finding or ""].results.setdefault(result.case_id, {})[result.variant] = result.symptom
    return found


def _with_races(found: dict[str, Entry], files: list[KnownFile], target: TargetInfo, ran: _Ran) -> dict[str, Entry]:
    """What we write hides the shipped files and earlier releases, so their races must come along, seen or not."""
    known = held_to(files, target.binding, target.version, target.device)
    for case in ran.cases():
        for variant, (entry, symptom) in known[case].results.items() if case in known else ():
            if entry.flaky:
                own = found.get(entry.id) or structs.replace(entry, versions=(target.version,), results={})
                own.results.setdefault(case, {}).setdefault(variant, symptom)
                found[entry.id] = structs.replace(own, flaky=True)
    return found


def _accept_findings(document: Document, target: TargetInfo, found: dict[str, Entry], ran: _Ran) -> Iterator[str]:
    cases = set(ran.cases())
    relatives, current = defaultdict(list), {}
    for block in document.findings:
        if block.record:
            relatives[block.record.id].append(block)
            if _about(block.record, target) and target.version in block.record.versions:
                current[block.record.id] = block
    for name in current | found:
        own, fresh = current.get(name), found.get(name)
        entry = own.record if own else None
        flaky = any(each and each.flaky for each in (entry, fresh))
        results = _merged(entry.results if entry else {}, fresh.results if fresh else {}, cases, flaky)
        if entry and (results, flaky) == (entry.results, entry.flaky):
            continue
        yield f"{'changed' if entry and results else 'added' if results else 'removed'} {name}"
        # What a reviewer wrote for one release holds for the next.
        model = entry or next((block.record for block in relatives[name]), fresh)
        assert model is not None
        new = structs.replace(model, versions=(target.version,), results=results, flaky=flaky)
        if fresh:
            # A known result shows its entry's note after the evidence.
            evidence = fresh.evidence.removesuffix(model.note).removesuffix("; ")
            new = structs.replace(new, device=fresh.device, layer=fresh.layer, evidence=evidence)
        if own and entry:
            others = tuple(version for version in entry.versions if version != target.version)
            own.record = structs.replace(entry, versions=others) if others else new if results else None
            if not others:
                continue
        if results:
            _add(document, relatives[name], new)


def _merged(before: Results, found: Results, ran: set[str], flaky: bool) -> Results:
    """A race that did not show this time stays listed, and so does a symptom that differs only by rounding."""
    merged = {case: dict(variants) for case, variants in before.items() if flaky or case not in ran}
    for case, variants in found.items():
        for variant, symptom in variants.items():
            old = before.get(case, {}).get(variant)
            merged.setdefault(case, {})[variant] = old if old and (flaky or same_symptom(old, symptom)) else symptom
    return merged


def _add(document: Document, relatives: list[Block[Entry]], new: Entry) -> None:
    """Releases with the same results share an entry."""
    for block in relatives:
        shared = ("binding", "device", "results", "flaky", "layer")
        if block.record and all(getattr(block.record, name) == getattr(new, name) for name in shared):
            block.record = structs.replace(block.record, versions=block.record.versions + new.versions)
            return
    document.findings.append(Block(new))


def _accept_counts(document: Document, target: TargetInfo, ran: _Ran) -> None:
    counts = {case: (ran.compared[case], ran.unsupported[case]) for case in ran.cases()}
    for block in document.compared:
        if block.record and _about(block.record, target) and block.record.version == target.version:
            block.record = structs.replace(block.record, cases=block.record.cases | counts)
            return
    fields = {"binding": target.binding, "version": target.version, "device": target.device, "cases": counts}
    document.compared.append(Block(convert(fields, Compared)))
