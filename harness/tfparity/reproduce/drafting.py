"""From a recording to the files of a reproducer."""

import functools
import shlex
from collections.abc import Sequence

from msgspec import Struct, structs

from tfparity.bindings import BINDINGS, REFERENCE
from tfparity.cases.records import Bound
from tfparity.execution.devices import NEEDS
from tfparity.program import Array, Outcome
from tfparity.reproduce import transcript
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing.concluding import conclude
from tfparity.reproduce.printing.printer import Printer, Script
from tfparity.reproduce.printing.tidying import Style, tidy
from tfparity.reproduce.printing.tree import Inexpressible, Print, grow
from tfparity.results.records import ERROR
from tfparity.target import Target
from tfparity.worker.recording.events import Folder, Show, decode_event

RACE_ROUNDS = 50


class Draft(Struct, frozen=True):
    main: str
    files: dict[str, str]
    shows: dict[str, Show]
    data: dict[str, bytes]
    """The files that it reads."""
    folders: tuple[str, ...]
    style: Style


def reproducer(title: str, failing: Failing, target: Target, recorded: Outcome, style: Style) -> Draft:
    script = Script(
        (f"{title}.", f"With {_product(target)}: {failing.judgement.message.rstrip('.')}."),
        transcript.EXPECTED + transcript.expectation(failing, target.binding),
        transcript.SURVIVED if failing.fatal else "",
        RACE_ROUNDS if failing.racing else 1,
    )
    labels = failing.labels
    if hands_over(failing, recorded):
        labels = tuple(label for label in labels if recorded.seen.get(label) is not None and label != failing.culprit)
        closing = f'{transcript.ACTUAL}what {REFERENCE.language} makes of the folder "model"'
        script = Script(script.comments, script.expected, closing)
        return _draft(target, recorded, style, labels, failing.culprit, script, finished=False)
    return _draft(target, recorded, style, shown_labels(failing, recorded), failing.culprit, script, failing.bound)


def shown_labels(failing: Failing, recorded: Outcome) -> tuple[str, ...]:
    if failing.fatal and recorded.status == "ran":
        # A recording keeps values alive, so it can get past a read of freed memory.
        return tuple(label for label, seen in recorded.seen.items() if isinstance(seen, Array))[-1:]
    return failing.labels


def hands_over(failing: Failing, recorded: Outcome) -> bool:
    """Whether the fault shows only in what the reference makes of the files that this run wrote."""
    return failing.variant.handover is not None and recorded.status == "ran" and recorded.failure is None


def check(failing: Failing, reference: Target, recorded: Outcome) -> dict[str, str]:
    """The reference's part of such a reproducer."""
    script = Script((f"Reads what the reproducer wrote, with {_product(reference)}.",))
    labels = (ERROR,) if recorded.failure else [label for label in failing.labels if label in recorded.seen]
    draft = _draft(reference, recorded, Style(tidy=True, exact=False), labels, failing.culprit, script)
    name = f"check{BINDINGS[reference.binding].suffix}"
    return {name: draft.files[draft.main].replace(f" {draft.main}", f" {name}")}


def counterpart(failing: Failing, reference: Target, recorded: Outcome) -> Draft:
    language, version = BINDINGS[reference.binding].language, reference.install.version
    script = Script((f"The same steps in {language} (TensorFlow {version}), for comparison.",))
    labels = failing.reference_labels if recorded.status == "ran" else ()
    if recorded.failure and not set(labels) <= recorded.seen.keys():
        labels = (ERROR,)
    bound = failing.bound if labels == failing.labels else None
    return _draft(reference, recorded, Style(tidy=True, exact=False), labels, failing.culprit, script, bound)


def printer_of(
    target: Target, recorded: Outcome, style: Style, labels: Sequence[str], culprit: str, finished: bool = True
) -> Printer:
    tree = grow(list(map(decode_event, recorded.trace)), transcript.captions(labels, culprit, finished))
    tidy(tree, style, finished and bool(labels))
    printer: Printer = BINDINGS[target.binding].load("printer").Language(target, tree, style)
    return printer


def _draft(
    target: Target,
    recorded: Outcome,
    style: Style,
    labels: Sequence[str],
    culprit: str,
    script: Script,
    bound: Bound | None = None,
    finished: bool = True,
) -> Draft:
    if recorded.status in ("unsupported", "harness-error"):
        last = recorded.detail.strip().rpartition("\n")[2]
        raise Inexpressible(f"recording it ended as {recorded.status}: {last}")
    events = list(map(decode_event, recorded.trace))
    shows = {event.label: event for event in events if isinstance(event, Show)}
    if missing := [label for label in labels if label not in shows]:
        raise Inexpressible(f"the recorded run did not observe {missing[0]}")
    needs = NEEDS[target.device]
    variables = {"TF_ENABLE_ONEDNN_OPTS": "0", **needs.defaults, "TF_XLA_FLAGS": needs.xla_flags}
    settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items() if value)
    try:
        printer = printer_of(target, recorded, style, labels, culprit, finished)
        if bound:
            measure = functools.partial(printer.measure, bound.statistic)
            conclude(printer.tree, lambda shown: Print(transcript.ACTUAL, measure(shown)), printer.as_text)
        running = f"Run: {settings} {printer.command}"
        source = printer.source(structs.replace(script, comments=(*script.comments, running)))
    except Inexpressible:
        raise
    except Exception as slip:  # It must not cost the other findings their reproducers.
        raise Inexpressible(f"tfparity failed to print it: {slip!r}") from slip
    folders = [event for event in events if isinstance(event, Folder)]
    data = {f"{folder.name}/{path}": content for folder in folders for path, content in folder.files.items()}
    files = {printer.file: source, **printer.project()}
    return Draft(printer.file, files, shows, data, tuple(folder.name for folder in folders), style)


def _product(target: Target) -> str:
    return f"{BINDINGS[target.binding].product} {target.install.version}"
