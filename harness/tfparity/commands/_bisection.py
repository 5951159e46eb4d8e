"""One session over every release of a binding, narrowed to what the user named."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from msgspec import structs

from tfparity.bindings import BINDINGS, USUAL
from tfparity.bindings.record import numbers
from tfparity.cases.records import Case, Context, Variant
from tfparity.engine.options import DEFAULT_OUT, SUITES, Options
from tfparity.engine.session import Session
from tfparity.errors import UsageError
from tfparity.judge.causes import Cause
from tfparity.known.findings import by_id
from tfparity.known.loading import load_all
from tfparity.provision.specs import parse_spec
from tfparity.reports.history import history
from tfparity.reports.markup import one_line
from tfparity.results.folder import read_results
from tfparity.target import Spec

CASES_OF_A_FINDING = 5

Wanted = dict[str, set[str]]
"""Variant names by case id."""


def bisect(name: str, options: Options) -> tuple[list[str], list[str]]:
    """The history, and whatever kept a part of it from running."""
    name = name.strip()
    specs, by_name = _specs(name, options.bindings), any("@" in text for text in options.bindings)
    of_finding = {} if "/" in name else _results_of_finding(name, options)
    suites = tuple(s for s in SUITES if any(case.startswith(f"{s}/") for case in of_finding or [name]))
    options = structs.replace(options, bindings=tuple(map(str, specs)), suites=suites)
    with Session(options) as session:
        # Listing needs no release, so a mistyped name is refused before ten of them are fetched.
        cases = _chosen(name, of_finding, session.select(), session.targets, specs[0].binding)
        session.open()
        for _ in session.run(cases):
            pass
        run = session.finish()

    lines = []
    devices = dict.fromkeys(options.devices or ["cpu"])
    for device in devices:
        lines += [f"On {device}:", ""] if len(devices) > 1 else []
        columns = [(spec.path or str(spec.version), f"{spec}/{device}") for spec in specs]
        lines += history(columns, read_results(options.out))
    # A release on which the case is unsupported did run: that is part of the answer.
    started = {target.id for target in run.targets}
    # A repository may lag behind the newest releases, so they count only for one who asks for them.
    default = numbers(BINDINGS[specs[0].binding].default)
    newest = tuple(f"{spec}/" for spec in specs if numbers(spec.version or "") > default and not by_name)
    problems: list[str] = []
    for entry in (entry for entry in run.not_run if entry.target not in started):
        (lines if entry.target.startswith(newest) else problems).append(
            one_line(f"{entry.target} was not run: {entry.reason}")
        )
    problems += [f"harness-error on {result.target}: {result.message}" for result in session.tally.harness_errors]
    return lines, list(map(one_line, problems))


def _specs(name: str, asked: tuple[str, ...]) -> list[Spec]:
    """Oldest first, and own builds last."""
    named = name.partition("-")[0]
    specs = []
    for text in asked or [named if named in BINDINGS else USUAL.name]:
        spec = parse_spec(text)
        specs += [spec] if "@" in text else [Spec(spec.binding, each) for each in BINDINGS[spec.binding].releases]
    if len({spec.binding for spec in specs}) > 1:
        raise UsageError("bisect follows the releases of one binding; give only one")
    return sorted(dict.fromkeys(specs), key=lambda spec: (bool(spec.path), numbers(spec.version or "")))


def _results_of_finding(name: str, options: Options) -> Wanted:
    """All that the latest runs and the known findings have of it, since an earlier bisection may have run a part."""
    wanted: Wanted = defaultdict(set)
    for folder in {options.out, DEFAULT_OUT}:
        with contextlib.suppress(UsageError):  # There need be no run there.
            for result in read_results(folder):
                if result.finding == name:
                    wanted[result.case_id].add(result.variant)
    files = load_all(None, BINDINGS)
    entry = by_id(entry for file in files for entry in file.entries).get(name)
    names = {name, entry.id, *entry.covers} if entry else {name}
    for cases in (cases for file in files for cases in file.snapshots.values()):
        for case, recorded in cases.items():
            if variants := {variant for variant, row in recorded.rows.items() if row.finding in names}:
                wanted[case] |= variants
    return wanted


def _chosen(name: str, of_finding: Wanted, cases: list[Case], context: Context, binding: str) -> list[Case]:
    if found := [_only(case, of_finding[case.id]) for case in cases if case.id in of_finding]:
        return found[:CASES_OF_A_FINDING]
    if found := [case for case in cases if case.id == name] or [case for case in cases if case.name == name]:
        return found
    for case in (case for case in cases if name.startswith(f"{case.id}/")):
        variant = name.removeprefix(f"{case.id}/")
        if any(each.name == variant for each in case.variants(context)):
            return [_only(case, {variant})]
    if found := [case for case in cases if name in _usual_findings(case, binding)]:
        return found[:CASES_OF_A_FINDING]
    ids = [case.id for case in cases]
    near = [each for each in ids if name in each or name.startswith(each)][:5] or get_close_matches(name, ids)
    hint = f"did you mean {', '.join(near)}?" if near else "`tfparity list` shows the cases"
    raise UsageError(f"{name!r} is no case, variant or finding of {binding}; {hint}")


def _usual_findings(case: Case, binding: str) -> list[str]:
    return [Cause(cause, "").finding(binding) for cause in (case.cause, case.id, case.name) if cause]


def _only(case: Case, names: set[str]) -> Case:
    def variants(context: Context) -> Iterable[Variant]:
        return (variant for variant in case.variants(context) if variant.name in names)

    return structs.replace(case, variants=variants)
