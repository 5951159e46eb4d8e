"""A finding as a bug report in the template of the project that can mend it."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from markupsafe import Markup

from tfparity.bindings import BINDINGS, REFERENCE
from tfparity.bindings.record import numbers
from tfparity.errors import UsageError
from tfparity.reports import outline, values
from tfparity.reports.attachments import attachments, data_folders, verification
from tfparity.reports.markdown import fenced, text
from tfparity.reports.privacy import scrub, scrub_source
from tfparity.reports.telling import telling
from tfparity.reports.templating import environment
from tfparity.results.records import FAILING, Finding, Result, Run, TargetInfo

PRIVATE_SUITE = "model"


def choose(run: Run, name: str, target: str | None) -> Finding:
    """Where several targets have the finding: one with a verified reproducer, on the newest release."""
    found = [finding for finding in run.findings if name in (finding.id, *finding.aliases)]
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
    files = attachments(folder, finding)
    told = telling(sorted(own, key=lambda result: result.case != finding.cases[0]), files)
    sample = told.result
    python_too = any(r.verdict in FAILING and r.target.startswith(f"{REFERENCE.name}@") for r in related)
    for_core = to == "core" if to else _is_for_core(finding, sample, target, python_too)
    tracker = REFERENCE if for_core else BINDINGS[target.binding]

    markdown = environment(lambda raw: Markup(text(scrub(raw))), tracker.folder)
    markdown.filters["block"] = lambda raw, length: Markup(fenced(outline.clipped(scrub(raw), length)))
    markdown.filters["source"] = lambda file: Markup(fenced(scrub_source(file.text), file.language))
    markdown.filters["link"] = lambda raw: Markup(url) if (url := outline.upstream_url(scrub(raw))) else raw
    markdown.globals |= {"values": values, "verification": verification, "reference": REFERENCE}
    report = markdown.get_template("tracker.md").render(
        run=run,
        finding=finding,
        target=target,
        tracker=tracker,
        sample=sample,
        told=told,
        count=len(own),
        private=any(result.suite == PRIVATE_SUITE for result in own),
        files=files,
        folders=data_folders(folder, finding),
        columns=[info for info in targets.values() if any(result.target == info.id for result in related)],
        verdicts={(result.case, result.target): result.verdict for result in related},
        log="\n".join(scrub(sample.log).strip().splitlines()[-60:])[-8000:],
    )
    return tracker.repository, report.rstrip() + "\n"


def _is_for_core(finding: Finding, sample: Result, target: TargetInfo, python_too: bool) -> bool:
    """Where Python gets right what the bare C API does not, a wrapper can: it copies, or it refuses.

    Not so for gradients, which Python does not take from the core, nor for a core that dies.
    """
    if finding.layer == "core-version":
        return True
    if finding.layer != "core" or finding.upstream.startswith(f"{BINDINGS[target.binding].repository}#"):
        return False
    return python_too or sample.suite == "gradients" or sample.verdict in ("crash", "timeout")
