"""A finding as a bug report in the template of the project that can mend it."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.reports import outline, values
from tfparity.reports.attachments import attachments, data_folders, verification
from tfparity.reports.markdown import document, fenced, table, text
from tfparity.reports.privacy import scrub, scrub_source
from tfparity.reports.templates import CORE, REPOSITORIES, TEMPLATES, Draft, product_name
from tfparity.results.records import FAILING, Finding, Result, Run, TargetInfo

PRIVATE_SUITE = "model"

_MATRIX_ROWS = 12
_LOG_LINES = 60
_HAPPENS = {
    "differs": "the outcome differs from the reference's",
    "violates": "the outcome is wrong",
    "crash": "the process dies",
    "timeout": "the process hangs",
    "flaky": "the outcome changes from one fresh process to the next",
}


def choose(run: Run, name: str, target: str | None) -> Finding:
    """Where several targets have the finding: one with a verified reproducer, on the newest release."""
    found = [finding for finding in run.findings if finding.id == name]
    if not found:
        ids = sorted({finding.id for finding in run.findings})
        near = [i for i in ids if name in i][:5] or get_close_matches(name, ids, 5, 0.3) or ids[:5]
        hint = f"; did you mean {' or '.join(near)}?" if near else " or any other"
        raise UsageError(f"this run has no finding {name!r}{hint}")
    wanted = [
        finding for finding in found if target is None or target in (finding.target, finding.target.rpartition("/")[0])
    ]
    if not wanted:
        raise UsageError(f"{name} was not found on {target}, but on {', '.join(f.target for f in found)}")
    versions = {info.id: numbers(info.version) for info in run.targets}
    return max(wanted, key=lambda f: (f.verdict in FAILING, f.verified, versions.get(f.target, ())))


def issue(folder: Path, run: Run, finding: Finding, results: Iterable[Result], to: str | None) -> tuple[str, str]:
    """The repository to file it in, and the report. `to` overrules our choice with `binding` or `core`."""
    cases = set(finding.cases)
    related = [result for result in results if result.case in cases]
    own = [r for r in related if r.target == finding.target and r.verdict in FAILING]
    targets = {info.id: info for info in (*filter(None, [run.reference]), *run.targets)}
    if not own or finding.target not in targets:
        raise UsageError(f"{finding.id} has no failing result on {finding.target} in this run, so nothing to report")
    target = targets[finding.target]
    sample = next((result for result in own if result.case == finding.cases[0]), own[0])
    python_too = any(r.verdict in FAILING and r.target.startswith("python@") for r in related)
    for_core = to == "core" if to else _is_for_core(finding, sample, target, python_too)
    repository = CORE if for_core else REPOSITORIES[target.binding]

    private = any(result.suite == PRIVATE_SUITE for result in own)
    if private:
        title, current, expected, code = _withheld(sample, target)
    else:
        title, current, expected = _say(finding.title or finding.id), _current(sample, own), _expected(sample, run)
        code = _code(folder, finding)
    analysis = document(
        _layer(finding, target, repository, private),
        _matrix(related, targets, private),
        "" if private or not finding.upstream else f"Related: {_related(finding.upstream)}",
        f"Found by tfparity {_say(run.tfparity)}" + ("." if private else f", as {_say(finding.id)}."),
    )
    log = "" if private else "\n".join(scrub(sample.log).strip().splitlines()[-_LOG_LINES:])
    draft = Draft(
        title=title,
        release=_name(target),
        core=_say(target.core),
        runtime=_say(target.runtime),
        reference=_name(run.reference) if run.reference else "",
        own_build="@/" in target.id,
        gpu=target.device == "gpu",
        platform=_say(run.platform),
        current=current,
        expected=expected,
        code=code,
        analysis=analysis.strip(),
        logs=fenced(log[-8000:]) if log else "",
    )
    return repository, TEMPLATES[repository](draft)


def _is_for_core(finding: Finding, sample: Result, target: TargetInfo, python_too: bool) -> bool:
    """Where Python gets right what the bare C API does not, a wrapper can: it copies, or it refuses.

    Not so for gradients, which Python does not take from the core, nor for a core that dies.
    """
    if finding.layer == "core-version":
        return True
    if finding.layer != "core" or finding.upstream.startswith(f"{REPOSITORIES[target.binding]}#"):
        return False
    return python_too or sample.suite == "gradients" or sample.verdict in ("crash", "timeout")


def _say(raw: str) -> str:
    return text(scrub(raw))


def _related(upstream: str) -> str:
    return outline.upstream_url(scrub(upstream)) or _say(upstream)


def _current(sample: Result, own: list[Result]) -> str:
    shown = "\n".join(filter(None, (sample.message, values.as_text(sample))))
    others = f" It is one of {len(own):,} results with this cause." if len(own) > 1 else ""
    verdict = _HAPPENS[sample.verdict]
    return f"In the case {_say(sample.case)}, {verdict}.{others}\n\n{fenced(outline.clipped(scrub(shown), 6000))}"


def _expected(sample: Result, run: Run) -> str:
    wanted = values.expected_text(sample)
    source = "It should give"
    if sample.verdict == "differs" and run.reference:
        twin = sample.layer == "device"
        source = "The same as on the CPU" if twin else f"The same as from {_name(run.reference)}"
    if not wanted:
        return "A result or an exception, the same every time."
    return f"{source}:\n\n{fenced(outline.clipped(scrub(wanted), 3000))}"


def _code(folder: Path, finding: Finding) -> str:
    files = attachments(folder, finding)
    if not any(file.role == "reproducer" for file in files):
        return f"No reproducer was made. {_say(finding.unverified_because)}".strip()
    blocks = [_say(verification(finding))]
    blocks += [f"It reads the folder {_say(name)}, which must be attached." for name in data_folders(folder, finding)]
    for file in files:
        source = fenced(scrub_source(file.text), file.language)
        name = _say(file.name)
        if file.role == "reproducer":
            blocks += [f"{name}:", source]
        else:
            label = "The same in Python" if file.role == "twin" else "Its project file"
            blocks.append(f"<details><summary>{label}</summary>\n\n{name}:\n\n{source}\n\n</details>")
    return "\n\n".join(blocks)


def _withheld(sample: Result, target: TargetInfo) -> tuple[str, str, str, str]:
    """A user's model is theirs. Messages, logs, names and reproducers can all hold its data, so none is quoted."""
    where = f" The first op that differs is {_say(sample.op)}." if sample.op else ""
    shapes = [
        f"- expected {text(expected.kind)}, got {text(observed.kind)}"
        for _, expected, observed in values.pairs(sample)
        if expected and observed and expected.kind and observed.kind
    ]
    return (
        f"A SavedModel does not behave in {_name(target)} as it does in Python",
        document(f"With a private SavedModel, {_HAPPENS[sample.verdict]}.{where}", "\n".join(shapes[:10])).strip(),
        "The same outputs as from Python, for the same model and inputs.",
        "The model, its inputs and its outputs are private, and are left out of this report.",
    )


def _layer(finding: Finding, target: TargetInfo, repository: str, private: bool) -> str:
    evidence = "" if private or not finding.evidence else f" Evidence: {_say(finding.evidence)}"
    advice = ""
    if finding.layer == "core" and target.binding != "python":
        advice = (
            f"The binding only passes this on and cannot mend it, so it belongs in {CORE}."
            if repository == CORE
            else f"The behaviour comes from the core ({CORE}), but a binding can shield its users from it."
        )
    elif finding.layer == "core-version":
        advice = "No binding is at fault, and a newer core may have changed this on purpose."
    return document(f"Layer: **{finding.layer}**.{evidence}", advice).strip()


def _matrix(related: list[Result], targets: dict[str, TargetInfo], private: bool) -> str:
    verdicts = {(result.case, result.target): result.verdict for result in related}
    columns = [name for name in targets if any(result.target == name for result in related)]
    cases = list(dict.fromkeys(result.case for result in related))
    head = ["Case", *(f"{_name(targets[c])}, core {_say(targets[c].core)}, {_say(targets[c].device)}" for c in columns)]
    rows = [
        [str(number) if private else _say(case), *(verdicts.get((case, column), "not run") for column in columns)]
        for number, case in enumerate(cases[:_MATRIX_ROWS], 1)
    ]
    return table(head, rows) + (f"\n\nAnd {len(cases) - len(rows):,} more." if len(cases) > len(rows) else "")


def _name(target: TargetInfo) -> str:
    return _say(product_name(target))
