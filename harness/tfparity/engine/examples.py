"""Keeps the best few results of each finding, and has reproducers made of them at the end."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from tfparity.engine.targets import LiveTarget
from tfparity.engine.trials import Trial
from tfparity.program import encode
from tfparity.reproduce.records import Candidate, Reproduction, Request
from tfparity.results.folder import ResultFolder
from tfparity.results.records import Finding, Result
from tfparity.results.tally import prominence

CANDIDATES = 5

Key = tuple[str, str]
"""A target's id and a finding's."""


class Examples:
    def __init__(self) -> None:
        self._started: dict[str, LiveTarget] = {}
        self._candidates: defaultdict[Key, list[tuple[object, object, Candidate]]] = defaultdict(list)
        self._places: dict[str, int] = {}

    def consider(self, live: LiveTarget, trial: Trial, result: Result) -> None:
        self._started[result.target] = live
        kept = self._candidates[result.target, result.finding or ""]
        candidate = Candidate(trial.variant, trial.judgement.outcome, trial.expected, result)
        # A finding is told by its earliest case, so the reproducer should be of that one too.
        place = self._places.setdefault(result.case_id, len(self._places))
        kept.append((prominence(result), (place, len(encode(trial.variant.program))), candidate))
        kept.sort(key=lambda entry: entry[:2])
        if len(kept) > CANDIDATES:
            # Keep the cases varied: drop the worst whose case is there twice.
            cases = [entry[2].result.case_id for entry in kept]
            del kept[next((i for i in reversed(range(len(kept))) if cases[i] in cases[:i]), -1)]

    def reproduce(self, findings: Sequence[Finding]) -> dict[Key, Reproduction]:
        by_device: defaultdict[str, list[Request]] = defaultdict(list)
        for finding in findings:
            kept = self._candidates.get((finding.target, finding.id))
            if kept and (finding.layer != "core-version" or finding.fails):
                live = self._started[finding.target]
                candidates = tuple(candidate for rank, _, candidate in kept if rank == kept[0][0])
                by_device[live.target.device].append(Request(finding, live.target, live.lane, candidates))
        made: dict[Key, Reproduction] = {}
        for requests in by_device.values():
            from tfparity.reproduce.findings import reproduce

            made |= reproduce(requests, self._started[requests[0].finding.target].reference.lane)
        return {key: self._excused(key, reproduction) for key, reproduction in made.items()}

    def _excused(self, key: Key, reproduction: Reproduction) -> Reproduction:
        """That a flaky fault did not show proves nothing."""
        facts = (candidate.result.fact for _, _, candidate in self._candidates[key])
        flaky = any(fact.kind == "flaky" or fact.undefined for fact in facts)
        return structs.replace(reproduction, contradicted=reproduction.contradicted and not flaky)


def with_reproducers(
    findings: Sequence[Finding], made: dict[Key, Reproduction], folder: ResultFolder
) -> tuple[Finding, ...]:
    """Writes each finding's files to `findings/ID`, or `findings/ID-2` and so on for its further targets."""
    places: set[str] = set()

    def filed(finding: Finding) -> Finding:
        reproduction = made.get((finding.target, finding.id))
        if reproduction is None:
            return finding
        names = (f"findings/{finding.id}{f'-{number}' * (number > 1)}" for number in range(1, len(made) + 1))
        place = next(name for name in names if name not in places)
        places.add(place)
        for name, text in reproduction.files.items():
            folder.write(f"{place}/{name}", text)
        return structs.replace(
            finding,
            reproducer=reproduction.main and f"{place}/{reproduction.main}",
            twin=reproduction.counterpart and f"{place}/{reproduction.counterpart}",
            test=reproduction.test and f"{place}/{reproduction.test}",
            trace=reproduction.trace,
            verified=reproduction.verified,
            unverified_because=reproduction.reason,
        )

    return tuple(map(filed, findings))


def withdrawn(findings: Sequence[Finding], made: dict[Key, Reproduction]) -> dict[str, dict[str, str]]:
    """A steady failure that its own reproducer does not show was caused by the harness or the bridge."""
    found: dict[str, dict[str, str]] = {}
    for finding in findings:
        reproduction = made.get((finding.target, finding.id))
        if reproduction and reproduction.contradicted:
            found.setdefault(finding.target, {})[finding.id] = reproduction.reason
    return found
