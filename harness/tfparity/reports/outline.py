"""What every rendering says of a run: its headline, its warnings, and its findings in order."""

import re
from collections.abc import Mapping

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.results.records import ERROR, FAILING, Finding, Impact, Kind, Layer, Result, Run, TargetInfo, Verdict
from tfparity.results.tally import severity

PARTIAL = "Partial: this run was interrupted or is still going on. What it did not reach is missing here."

Counts = Mapping[tuple[str, str], Mapping[Kind, int]]
"""By target and suite."""

MEANINGS: dict[Kind, str] = {
    "match": "agrees with the reference",
    "refused": "both sides refuse the input, at the same step",
    "differs": "another answer than the reference's",
    "violates": "breaks a rule of the case",
    "crash": "the process died",
    "timeout": "it hung",
    "flaky": "varies from run to run",
    "unsupported": "nothing was compared, such as for want of an API",
    "unanswered": "nothing was compared, since the reference crashed, hung or varied, or memory was short",
    "skipped": "not waited for, since the run had already failed",
    "harness-error": "a fault of tfparity or of the case",
}
STANDINGS = {"new": "new", "changed": "changed", "lost": "no longer compared", "gone": "fixed", "known": "known"}
LAYERS: dict[Layer, str] = {
    "binding": "in the binding",
    "core": "in TensorFlow's core",
    "device": "depends on the device",
    "unknown": "layer not settled",
    "core-version": "the native libraries differ",
}
IMPACTS: dict[Impact, str] = {
    "wrong-result": "a silently wrong result",
    "unsafe-memory": "unsafe memory",
    "crash": "a crash or a hang",
    "leak": "a leak",
    "refusal": "valid input is refused",
    "missed-error": "invalid input is not properly refused",
}


class Section(Struct, frozen=True):
    key: str
    title: str
    explanation: str
    findings: list[Finding]


def sections(run: Run) -> list[Section]:
    """Those that have findings, the most urgent first. Within each, device splits lead, and then the worst."""
    fixes = "Some or all of what was wrong here is right now."
    if any(finding.fails and finding.standing == "gone" for finding in run.findings):
        fixes += " They fail the run until `tfparity accept` records them, so that the fault cannot come back unseen."
    every = [
        Section("new", "New and changed findings", "These fail the run.", []),
        Section("fixed", "Fixed", fixes, []),
        Section("known", "Known findings", "These faults were recorded before, so they do not fail the run.", []),
        Section(
            "cores", "Differences between core versions", "The native libraries differ; no binding is at fault.", []
        ),
        Section("reference", "The reference's own", "It breaks a rule of the case; this does not fail the run.", []),
    ]
    by_key = {section.key: section.findings for section in every}
    for finding in sorted(run.findings, key=_urgency):
        by_key[_section_of(finding, run)].append(finding)
    return [section for section in every if section.findings]


def _urgency(finding: Finding) -> tuple[object, ...]:
    standing, layer = list(STANDINGS).index(finding.standing), list(LAYERS).index(finding.layer)
    return (
        not finding.elsewhere,
        severity(finding),
        standing,
        finding.verdict not in ("crash", "timeout"),
        layer,
        -len(finding.cases),
        finding.id,
    )


def _section_of(finding: Finding, run: Run) -> str:
    asked = any(target.id == finding.target for target in run.targets)
    if finding.standing == "gone" and asked:
        return "fixed"
    if finding.fails:
        return "new"
    if finding.layer == "core-version":
        return "cores"
    return "known" if asked else "reference"


def total(run: Run, *verdicts: Verdict) -> int:
    """On the targets. Of a reference that was not asked for, a run keeps only the violations."""
    cells = (cell for target in run.targets for cell in run.counts.get(target.id, {}).values())
    return sum(cell.get(verdict, 0) for cell in cells for verdict in verdicts)


def headline(run: Run) -> str:
    found = {section.key: section.findings for section in sections(run)}
    new, fixed = len(found.get("new", ())), found.get("fixed", [])
    missing = sum(entry.fails for entry in run.not_run)
    errors = total(run, "harness-error")
    parts = [
        plural(new, "new or changed finding") if new else "",
        f"{plural(missing, 'target')} could not run" if missing else "",
        plural(errors, "harness error") if errors else "",
        f"{plural(len(fixed), 'finding')} fixed" + " and not yet accepted" * any(f.fails for f in fixed)
        if fixed
        else "",
    ]
    said = ", ".join(filter(None, parts))
    if not run.complete:
        return f"Partial run: {said or 'nothing new'} so far"
    if run.exit_status:
        return f"Failed: {said}" if said else "Failed"
    return "Passed: nothing got worse" + (said and f", {said}")


def sides(run: Run) -> str:
    """What was compared with what."""
    names = [f"{product_name(t)} ({'own build, ' * t.own_build}core {t.core}, {t.device})" for t in run.targets]
    against = f" with {product_name(run.reference)}, the reference" if run.reference else ""
    return f"Compared {', '.join(names)}{against}." if names else "No target ran."


def extent(run: Run) -> str:
    compared, unsupported = total(run, "match", *FAILING), total(run, "unsupported")
    refused = sum(run.refused.get(target.id, 0) for target in run.targets)
    refusals = f"; both sides refuse {refused:,}" if refused else ""
    shard = f" Shard {run.shard[0]} of {run.shard[1]}." if run.shard else ""
    return (
        f"{plural(compared, 'result')} compared on {plural(len(run.targets), 'target')}: "
        f"{total(run, 'match') - refused:,} match, {total(run, *FAILING):,} do not{refusals}; "
        f"{unsupported:,} unsupported{' or skipped' if run.skipped else ''}.{shard}"
    )


def caching(run: Run) -> str:
    asked = run.reference_cached + run.reference_live
    return f"{run.reference_cached:,} of the reference's {asked:,} answers came from the cache." if asked else ""


def warnings(run: Run) -> list[str]:
    partial = [] if run.complete else [PARTIAL]
    skipped = [f"The run had already failed, so it skipped work: {'; '.join(run.skipped)}."] if run.skipped else []
    return partial + skipped + [f"{entry.target} was not run: {entry.reason}" for entry in run.not_run]


def kind(run: Run, result: Result) -> Kind:
    """Format 1 did not tell two refusals from values that agree, but it kept the error."""
    refused = run.format == 1 and result.verdict == "match" and result.observed == ERROR
    return "refused" if refused else result.recorded.kind if result.recorded and not result.joins else result.verdict


def grid(run: Run, counts: Counts) -> tuple[list[str], dict[str, list[Mapping[Kind, int]]]]:
    """The targets, and for each suite its counts in their order."""
    targets = [target.id for target in run.targets]
    return targets, {suite: [counts.get((target, suite), {}) for target in targets] for _, suite in counts}


def impact(finding: Finding) -> str:
    """Results of format 1 have none."""
    return f"{IMPACTS[finding.impact]}, in {'ordinary' if finding.ordinary else 'rare'} use" if finding.impact else ""


def places(run: Run, finding: Finding) -> list[tuple[str, str | None]]:
    """The likely lines, each with its address. An own build's lines need not be those of any tag."""
    target = next((one for one in run.targets if one.id == finding.target and one.binding in BINDINGS), None)
    binding = BINDINGS[target.binding] if target else None

    def address(place: str) -> str | None:
        line = re.fullmatch(r"([\w./-]+):(\d+)", place, re.ASCII)
        if not (line and target and binding and binding.has("tracing")) or (target.own_build and not finding.known):
            return None
        return upstream_url(f"{binding.load('tracing').address(target.version, line[1])}#L{line[2]}")

    return [(place.rpartition("/")[2], address(place)) for place in finding.source]


def product_name(target: TargetInfo) -> str:
    """For strangers, in place of its id, which for an own build holds a path."""
    return f"{BINDINGS[target.binding].product if target.binding in BINDINGS else target.binding} {target.version}"


def upstream_url(upstream: str) -> str | None:
    """For `owner/repository#number` and for a plain https address."""
    if issue := re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", upstream, re.ASCII):
        return f"https://github.com/{issue[1]}/issues/{issue[2]}"
    return upstream if re.fullmatch(r"https://[\w./#?=%-]+", upstream, re.ASCII) else None


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
