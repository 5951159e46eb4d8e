"""How results change from release to release. Every release counts, since a fault can come back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from tfparity.judge.delta import change
from tfparity.reports.markup import one_line
from tfparity.reports.outline import plural
from tfparity.results.records import FAILING, Result

NOT_RUN = "not run"

Row = list[Result | None]
"""One variant's result on each release."""


def history(releases: Sequence[tuple[str, str]], results: Iterable[Result]) -> Iterator[str]:
    """`releases` are names and target ids, oldest first. Variants with the same history are told together."""
    columns = {target: index for index, (_, target) in enumerate(releases)}
    rows: dict[str, Row] = defaultdict(lambda: [None] * len(releases))
    for result in results:
        if result.target in columns:
            rows[result.case][columns[result.target]] = result
    alike = defaultdict(list)
    for case, row in rows.items():
        alike[_phases(row)].append(case)

    names = [name for name, _ in releases]
    for phases, (case, *others) in sorted(alike.items(), key=lambda group: -len(set(group[0]))):
        row = rows[case]
        yield one_line(case) + (f" (and {plural(len(others), 'variant')} with the same history)" if others else "")
        spans = [[index for index, _ in span] for _, span in groupby(enumerate(phases), key=lambda item: item[1])]
        labels = [names[s[0]] + (f" to {names[s[-1]]}" if len(s) > 1 else "") for s in spans]
        for span, label in zip(spans, labels, strict=True):
            first = row[span[0]]
            said = f"{first.verdict:11} {one_line(first.message)}" if first else NOT_RUN
            yield f"  {label:{max(map(len, labels))}}   {said}".rstrip()
        yield from (f"  => {line}" for line in _turns(names, phases))
        yield ""


def _phases(row: Row) -> tuple[tuple[str, int], ...]:
    """Each release's verdict, with a number that goes up when a failure starts to look different."""
    phases, number, last = [], 0, None
    for result in row:
        if result is None or result.verdict == "harness-error":
            phases.append((result.verdict if result else NOT_RUN, 0))
            continue
        if last and last.verdict == result.verdict and change(last.fact, result.fact) != "same":
            number += 1
        phases.append((result.verdict, number))
        last = result
    return tuple(phases)


def _turns(names: list[str], phases: tuple[tuple[str, int], ...]) -> Iterator[str]:
    ran = [(index, phase) for index, phase in enumerate(phases) if phase[0] not in (NOT_RUN, "harness-error")]
    if ran and len({phase for _, phase in ran}) == 1:
        yield f"no change: {ran[0][1][0]} on {plural(len(ran), 'release')}"
    failed_before = False
    for (before, old), (after, new) in pairwise(ran):
        failed_before |= old[0] in FAILING
        if old != new:
            # A release that did not run may be the one that made the change.
            when = f"in {names[after]}" if after == before + 1 else f"after {names[before]}, by {names[after]}"
            yield f"{_turn(old[0], new[0], failed_before)} {when} ({old[0]} -> {new[0]})"


def _turn(old: str, new: str, failed_before: bool) -> str:
    if "unsupported" in (old, new):
        return "support ended" if new == "unsupported" else "support began"
    if new == "match":
        return "stopped showing" if old == "flaky" else "fixed"
    if old == "match":
        return "broke again" if failed_before else "broke"
    return "changed"
