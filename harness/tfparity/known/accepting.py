"""Writes a run's findings into a known-findings file, keeping its comments and all that did not run."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct

from tfparity.errors import UsageError
from tfparity.judge.symptoms import same_symptom
from tfparity.known.file import FORMAT, Results, parse, read_text
from tfparity.results.folder import load_run, read_results
from tfparity.results.records import FAILING, Finding, Result, TargetInfo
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
    run = load_run(folder)
    text = read_text(path) if path.exists() else f"format = {FORMAT}\n\n"
    parse(text, path)
    document = tomlkit.parse(text)
    ran = {target.id: _Ran(Counter(), Counter(), set(), []) for target in run.targets}
    for result in read_results(folder):
        if side := ran.get(result.target):
            (side.unsupported if result.verdict == "unsupported" else side.compared)[result.case_id] += 1
            if result.verdict == "harness-error":
                side.spoiled.add(result.case_id)
            elif result.verdict in FAILING and not result.joins:
                side.failing.append(result)
    changes = []
    for target in run.targets:
        changes += [f"{change} on {target.id}" for change in _accept_findings(document, target, ran[target.id])]
        _accept_counts(document, target, ran[target.id])
        if spoiled := ran[target.id].spoiled:
            changes.append(f"left out {len(spoiled)} case(s) with a harness error on {target.id}")
    final = path.resolve()
    try:
        partial = final.with_name(f".{final.name}.partial")
        partial.write_text(tomlkit.dumps(document).replace("\n\n\n", "\n\n"), encoding="utf-8")
        partial.replace(final)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
    return changes


def _section(document: Any, name: str) -> Any:
    if not document.get(name):
        document[name] = tomlkit.aot()
    return document[name]


def _about(table: Any, target: TargetInfo) -> bool:
    return (table["binding"], table.get("device", "cpu")) == (target.binding, target.device)


def _accept_findings(document: Any, target: TargetInfo, ran: _Ran) -> Iterator[str]:
    entries = _section(document, "finding")
    cases = set(ran.cases())
    failing = [result for result in ran.failing if result.case_id in cases]
    findings = {finding.id: finding for finding in Tally(failing).findings()}
    found: dict[str, Results] = {}
    for result in failing:
        found.setdefault(result.finding or "", {}).setdefault(result.case_id, {})[result.variant] = result.symptom
    racy = {result.finding for result in failing if result.verdict == "flaky"}
    current = {entry["id"]: entry for entry in entries if _about(entry, target) and target.version in entry["versions"]}
    for name in current | findings:
        entry, finding = current.get(name), findings.get(name)
        before: Results = entry["results"].unwrap() if entry else {}
        flaky = name in racy or bool(entry and entry.get("flaky"))
        results = _merged(before, found.get(name, {}), cases, flaky)
        if entry and results == before and flaky == entry.get("flaky", False):
            continue
        yield f"{'changed' if entry and results else 'added' if results else 'removed'} {name}"
        relatives = [other for other in entries if other["id"] == name]
        if entry and len(entry["versions"]) == 1 and results:
            entry["results"] = results
            entry.update(({"flaky": True} if flaky else {}) | (_attribution(finding) if finding else {}))
            continue
        if entry:
            entry["versions"].remove(target.version)
            if not entry["versions"]:
                del entries[next(index for index, other in enumerate(entries) if other is entry)]
        if results:
            _add(entries, relatives, target, finding, results, flaky)


def _merged(before: Results, found: Results, ran: set[str], flaky: bool) -> Results:
    """A race that did not show this time stays listed, and so does a symptom that differs only by rounding."""
    merged = {case: dict(variants) for case, variants in before.items() if flaky or case not in ran}
    for case, variants in found.items():
        for variant, symptom in variants.items():
            old = before.get(case, {}).get(variant)
            merged.setdefault(case, {})[variant] = old if old and (flaky or same_symptom(old, symptom)) else symptom
    return merged


def _attribution(finding: Finding) -> dict[str, str]:
    return {"layer": finding.layer, "evidence": finding.evidence}


def _add(
    entries: Any, relatives: list[Any], target: TargetInfo, finding: Finding | None, results: Results, flaky: bool
) -> None:
    for other in relatives:
        same = other["versions"] and other["results"].unwrap() == results and other.get("flaky", False) == flaky
        if same and _about(other, target) and (not finding or other.get("layer") == finding.layer):
            other["versions"].append(target.version)
            return
    fields: dict[str, Any] = {"id": finding.id, "title": finding.title, "upstream": finding.upstream} if finding else {}
    # What a reviewer wrote for one release holds for the next.
    fields |= {name: value for other in relatives[:1] for name, value in other.unwrap().items() if name != "results"}
    fields |= {"binding": target.binding, "versions": [target.version], "device": target.device, "flaky": flaky}
    fields |= (_attribution(finding) if finding else {}) | {"results": results}
    entries.append(tomlkit.item({name: value for name, value in fields.items() if value}))


def _accept_counts(document: Any, target: TargetInfo, ran: _Ran) -> None:
    sections = _section(document, "compared")
    counts = {case: [ran.compared[case], ran.unsupported[case]] for case in ran.cases()}
    for section in sections:
        if _about(section, target) and section["version"] == target.version:
            before = section["cases"].unwrap()
            section["cases"].update({case: pair for case, pair in counts.items() if before.get(case) != pair})
            return
    fields = {"binding": target.binding, "version": target.version, "device": target.device, "cases": counts}
    sections.append(tomlkit.item(fields))
