"""Runs a snippet on one target, each of its methods in a fresh process, and says how each ended."""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.engine.targets import describe
from tfparity.execution.about import ABOUT, read_about, require_device
from tfparity.execution.host import Host
from tfparity.provision.install import install
from tfparity.reproduce import toolchain
from tfparity.reproduce.processes import OUTPUT_LIMIT, Ran
from tfparity.results.records import FAILING, Result, Shown, TargetInfo, Verdict
from tfparity.snippets.anatomy import Anatomy, Entry
from tfparity.snippets.language import languages
from tfparity.snippets.values import telling
from tfparity.target import Spec, Target

SUITE = "snippet"
SHOWN = {"values": "it computed", "output": "it printed", "standard error": "it printed to standard error"}
"""The labels of what was observed that are worth showing, each with its heading."""

_TOLD = re.compile(r"\n\[snippet (expected|actual|error|skipped)\] ")
_VALUE = re.compile(r"(?m)^\[snippet value\] (.*)")
_NATIVE_NOTICE = re.compile(
    r"(?m)^(?:[\d-]{10} [\d:.]+: I |I\d{4} |WARNING: All log messages|To enable the fol|.*] failed call to cuInit).*\n?"
)
_TEXT_LIMIT = 4000

Keep = Callable[[str, str], str]
"""Stores a text under a name, and gives the path at which it can be read."""


class Prepared(Struct, frozen=True):
    """A snippet that is ready to run on one target."""

    target: Target
    info: TargetInfo
    source: toolchain.Source
    built: toolchain.Built
    telling: tuple[toolchain.Built, ...]
    """The copies that tell its values."""


def prepare(spec: Spec, device: str, anatomy: Anatomy, scratch: Path) -> Prepared:
    target = Target(install(spec, device), device)
    copies = [anatomy, *telling(anatomy, languages()[spec.binding])]
    whole, *others = (BINDINGS[spec.binding].load("snippets").source(copy, target.install) for copy in copies)
    usage = "".join(f"// Run with the arguments: {entry.holder} {entry.method}\n" for entry in anatomy.entries)
    source = toolchain.Source(whole.name, usage + whole.text)
    # The snippet is not touched, so a worker with the same environment proves the device; it loads while we compile.
    with contextlib.closing(Host(target)) as host:
        built, *built_copies = toolchain.build(target.install, [source, *others], scratch)
        with contextlib.closing(host.worker()) as worker:
            about = read_about(target, next(worker.run([ABOUT])))
    require_device(target, about)
    return Prepared(target, describe(target, about), source, built, tuple(built_copies))


class _Ending(Struct, frozen=True):
    verdict: Verdict
    message: str
    observed: dict[str, str] = {}
    expected: dict[str, Shown] | str = "passes"
    log: str = ""


def result_of(prepared: Prepared, anatomy: Anatomy, entry: Entry, timeout: float, keep: Keep) -> Result:
    target, errors = prepared.target, prepared.built.errors
    if entry.skipped:
        ending = _Ending("unsupported", f"skipped: {entry.skipped}", {"error": "skipped"})
    elif prepared.built.command:
        ending = _run(prepared, entry, timeout)
    else:
        found = re.findall(languages()[target.binding].compiler_error, errors) or [(errors, "")]
        said = "; ".join(dict.fromkeys(": ".join(filter(None, error)) for error in found))
        ending = _Ending("unsupported", f"does not compile: {said}", {"error": said}, log=errors)

    namesakes = sum(other.method == entry.method for other in anatomy.entries) > 1
    name = f"{entry.holder}.{entry.method}" if namesakes else entry.method

    def short(label: str, text: str) -> str:
        return shortened(text, lambda: keep(f"{name}-{label.replace(' ', '-')}.txt", text))

    fails, message = ending.verdict in FAILING, short("message", ending.message)
    observed: dict[str, Shown] = {label: short(label, text) for label, text in ending.observed.items() if text}
    return Result(
        case=f"{SUITE}/{name}",
        suite=SUITE,
        target=target.id,
        verdict=ending.verdict,
        observed=observed or "passes",
        expected=ending.expected,
        message=message,
        symptom=message if fails else "",
        finding=f"{target.binding}-{SUITE}-{name}" if fails else None,
        title=f"The snippet {name} fails" if fails else "",
        layer="unknown" if fails else None,
        evidence="a snippet runs on the binding alone, with nothing to tell its core apart" if fails else "",
        standing="new" if fails else None,
        fails=fails,
        log="" if ending.verdict == "match" else short("log", ending.log),
    )


def shortened(text: str, kept: Callable[[], str]) -> str:
    """Both ends of a long text, and the path that `kept` gives for all of it."""
    if len(text) <= _TEXT_LIMIT:
        return text
    gap = f"\n[{len(text) - _TEXT_LIMIT:,} characters are left out here; all of it is in {kept()}]\n"
    return text[: _TEXT_LIMIT // 2] + gap + text[-_TEXT_LIMIT // 2 :]


def without_notices(output: str) -> str:
    return _NATIVE_NOTICE.sub("", output).strip()


def _run(prepared: Prepared, entry: Entry, timeout: float) -> _Ending:
    """Reading a value may change what the code does, so the verdict comes from a run that reads none."""

    def run(built: toolchain.Built) -> Ran:
        return toolchain.run(prepared.target, toolchain.Built((*built.command, entry.holder, entry.method)), timeout)

    ran = run(prepared.built)
    printed, *told = _TOLD.split(ran.stdout)
    ending = _ending(ran, dict(zip(told[::2], told[1::2], strict=True)), timeout)
    output, errors = lost(ran.stdout) + printed.strip(), lost(ran.stderr) + ran.stderr.strip()
    # A dying runtime writes its own account to standard output, in lines that begin so.
    observed = ending.observed | {"output": re.sub(r"(?m)^#.*\n?", "", output).strip() if ran.signal else output}
    if ending.verdict == "match":
        observed["standard error"] = without_notices(errors)
    if prepared.telling and ending.verdict in ("match", "violates"):
        copy = next((built for built in prepared.telling if built.command), None)
        observed["values"] = _values(run(copy), ran) if copy else ""
    silent = ending.verdict == "match" and not any(observed.values())
    message = ending.message + ("; it printed nothing, and has no value that can be shown" if silent else "")
    return _Ending(ending.verdict, message, observed, ending.expected, f"{output}\n{errors}".strip())


def _values(ran: Ran, first: Ran) -> str:
    cut = (
        "" if ran.status == first.status else "\n[the run that read these values ended otherwise; some may be missing]"
    )
    return (lost(ran.stdout) + "\n".join(_VALUE.findall(ran.stdout)) + cut).strip()


def lost(output: str) -> str:
    whole = len(output.encode()) < OUTPUT_LIMIT
    return "" if whole else f"[the beginning is lost: only the last {OUTPUT_LIMIT:,} bytes of output are kept]\n"


def _ending(ran: Ran, told: dict[str, str], timeout: float) -> _Ending:
    if ran.timed_out:
        return _Ending("timeout", f"did not end within {timeout:g} s", {"error": "timeout"})
    if ran.signal:
        return _Ending("crash", f"the process died of {ran.signal}", {"error": ran.signal})
    if "skipped" in told:
        return _Ending("unsupported", f"skipped: {told['skipped']}", {"error": "skipped"})
    if ran.status == 0 and not told:
        return _Ending("match", "passes")
    error = told.get("error", f"exit status {ran.status}")
    if "expected" in told and "actual" in told:
        return _Ending("violates", f"fails: {error}", {"value": told["actual"]}, {"value": told["expected"]})
    return _Ending("violates", f"fails: {error}", {"error": error})
