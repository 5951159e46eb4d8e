"""Folds results into counts, findings and an exit status, for a live run and for stored ones alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import get_args

from tfparity.results.records import Finding, Impact, Layer, NotRun, Result, Standing, Verdict

_LAYERS: tuple[Layer, ...] = get_args(Layer)
_STANDINGS: tuple[Standing, ...] = get_args(Standing)
_IMPACTS: tuple[Impact | None, ...] = (*get_args(Impact), None)


def severity(one: Result | Finding) -> tuple[int, bool]:
    """The worst is the least."""
    return _IMPACTS.index(one.impact), not one.ordinary


def prominence(result: Result) -> tuple[object, ...]:
    """The least of a finding's results speaks for it."""
    standing, layer = _STANDINGS.index(result.standing or "new"), _LAYERS.index(result.layer or "unknown")
    return not result.fails, standing, layer, not result.ordinary, severity(result)


class Tally:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self._counts: Counter[tuple[str, str, Verdict]] = Counter()
        self._speakers: dict[tuple[str, str], Result] = {}
        self._cases: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._standings: defaultdict[tuple[str, str], set[Standing]] = defaultdict(set)
        self._splits: dict[tuple[str, str], str] = {}
        self._deliberate: defaultdict[str, set[str]] = defaultdict(set)
        self.refused: Counter[str] = Counter()
        self.failed = False
        self.harness_errors: list[Result] = []
        """The first few."""
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        self._counts[result.target, result.suite, result.verdict] += 1
        self.failed = self.failed or result.fails
        if result.verdict == "match" and result.recorded and result.recorded.kind == "refused":
            self.refused[result.target] += 1
        if result.verdict == "harness-error" and len(self.harness_errors) < 5:
            self.harness_errors.append(result)
        if result.deliberate:
            self._deliberate[result.target].add(result.deliberate)
        if result.finding is None:
            return
        if result.joins:
            self._splits.setdefault((result.joins, result.finding), result.message)
            return
        key = result.target, result.finding
        self._speakers[key] = min(self._speakers.get(key, result), result, key=prominence)
        self._cases[key][result.case] = None
        self._standings[key].add(result.standing or "new")

    def counts(self) -> dict[str, dict[str, dict[Verdict, int]]]:
        nested: dict[str, dict[str, dict[Verdict, int]]] = {}
        for (target, suite, verdict), count in self._counts.items():
            nested.setdefault(target, {}).setdefault(suite, {})[verdict] = count
        return nested

    def deliberate(self) -> dict[str, tuple[str, ...]]:
        return {target: tuple(sorted(differences)) for target, differences in self._deliberate.items()}

    def findings(self) -> tuple[Finding, ...]:
        """Those that fail the run first, and then the worst."""
        findings = (self._finding(key, speaker) for key, speaker in self._speakers.items())
        return tuple(sorted(findings, key=lambda f: (not f.fails, f.target, severity(f), _LAYERS.index(f.layer), f.id)))

    def exit_status(self, not_run: Iterable[NotRun]) -> int:
        if self.harness_errors or any(entry.fails for entry in not_run):
            return 3
        return int(self.failed)

    def _finding(self, key: tuple[str, str], speaker: Result) -> Finding:
        standing = min(self._standings[key], key=_STANDINGS.index)
        if standing == "new" and len(self._standings[key]) > 1:
            standing = "changed"
        return Finding(
            id=key[1],
            title=speaker.title,
            target=speaker.target,
            layer=speaker.layer or "unknown",
            cases=(speaker.case, *(case for case in self._cases[key] if case != speaker.case)),
            known=standing == "known",
            standing=standing,
            verdict=speaker.verdict,
            fails=speaker.fails,
            message="fixed in part: " * (standing == "gone" and "known" in self._standings[key]) + speaker.message,
            evidence=speaker.evidence,
            elsewhere=self._splits.get(key, ""),
            upstream=speaker.upstream,
            impact=speaker.impact,
            ordinary=speaker.ordinary,
            note=speaker.note,
            source=speaker.source,
        )
