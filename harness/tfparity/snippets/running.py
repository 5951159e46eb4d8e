"""Runs a snippet on one target, each of its methods in a fresh process, and says how each ended."""

import contextlib
import re
from pathlib import Path

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.execution.about import ABOUT, read_about, require_device
from tfparity.execution.host import Host
from tfparity.provision.install import install
from tfparity.reproduce import toolchain
from tfparity.reproduce.processes import Ran
from tfparity.results.records import FAILING, Result, Shown, TargetInfo, Verdict
from tfparity.snippets.anatomy import Anatomy, Entry
from tfparity.snippets.language import languages
from tfparity.target import Spec, Target

SUITE = "snippet"

_TOLD = re.compile(r"\n\[snippet (expected|actual|error)\] ")
_TEXT_LIMIT = 1000
_LOG_LIMIT = 8000


class Prepared(Struct, frozen=True):
    """A snippet that is ready to run on one target."""

    target: Target
    info: TargetInfo
    source: toolchain.Source
    built: toolchain.Built


def prepare(spec: Spec, device: str, anatomy: Anatomy, scratch: Path) -> Prepared:
    target = Target(install(spec, device), device)
    whole = BINDINGS[spec.binding].load("snippets").source(anatomy, target.install)
    usage = "".join(f"// Run with the arguments: {entry.holder} {entry.method}\n" for entry in anatomy.entries)
    source = toolchain.Source(whole.name, usage + whole.text)
    # The snippet is not touched, so a worker with the same environment proves the device; it loads while we compile.
    with contextlib.closing(Host(target)) as host:
        (built,) = toolchain.build(target.install, [source], scratch)
        with contextlib.closing(host.worker()) as worker:
            about = read_about(target, next(worker.run([ABOUT])))
    require_device(target, about)
    version = target.install.version
    info = TargetInfo(target.id, spec.binding, version, about.core, device, about.placement, about.runtime)
    return Prepared(target, info, source, built)


class _Ending(Struct, frozen=True):
    verdict: Verdict
    message: str
    observed: dict[str, Shown]
    expected: dict[str, Shown] | str = "passes"


def result_of(prepared: Prepared, anatomy: Anatomy, entry: Entry, timeout: float) -> Result:
    target, built = prepared.target, prepared.built
    if built.command:
        ran = toolchain.run(target, toolchain.Built((*built.command, entry.holder, entry.method)), timeout)
        printed, *told = _TOLD.split(ran.stdout)
        ending = _ending(ran, {k: v[:_TEXT_LIMIT] for k, v in zip(told[::2], told[1::2], strict=True)}, timeout)
        # A dying runtime writes its own account to standard output.
        if printed.strip() and not ran.signal:
            ending.observed["output"] = printed.strip()[-_TEXT_LIMIT:]
        log = "\n".join(part.strip()[-_LOG_LIMIT:] for part in (printed, ran.stderr) if part.strip())
    else:
        errors = re.findall(languages()[target.binding].compiler_error, built.errors) or [(built.errors, "")]
        said = "; ".join(dict.fromkeys(": ".join(filter(None, error)) for error in errors))[:_TEXT_LIMIT]
        ending, log = _Ending("unsupported", f"does not compile: {said}", {"error": said}), built.errors[:_LOG_LIMIT]

    namesakes = sum(other.method == entry.method for other in anatomy.entries) > 1
    name = f"{entry.holder}.{entry.method}" if namesakes else entry.method
    fails = ending.verdict in FAILING
    return Result(
        case=f"{SUITE}/{name}",
        suite=SUITE,
        target=target.id,
        verdict=ending.verdict,
        observed=ending.observed or "passes",
        expected=ending.expected,
        message=ending.message,
        symptom=ending.message if fails else "",
        finding=f"{target.binding}-{SUITE}-{name}" if fails else None,
        title=f"The snippet {name} fails" if fails else "",
        layer="unknown" if fails else None,
        evidence="a snippet runs on the binding alone, with nothing to tell its core apart" if fails else "",
        standing="new" if fails else None,
        fails=fails,
        log="" if ending.verdict == "match" else log,
    )


def _ending(ran: Ran, told: dict[str, str], timeout: float) -> _Ending:
    if ran.timed_out:
        return _Ending("timeout", f"did not end within {timeout:g} s", {"error": "timeout"})
    if ran.signal:
        return _Ending("crash", f"the process died of {ran.signal}", {"error": ran.signal})
    if ran.status == 0:
        return _Ending("match", "passes", {})
    error = told.get("error", f"exit status {ran.status}")
    if "expected" in told and "actual" in told:
        return _Ending("violates", f"fails: {error}", {"value": told["actual"]}, {"value": told["expected"]})
    return _Ending("violates", f"fails: {error}", {"error": error})
