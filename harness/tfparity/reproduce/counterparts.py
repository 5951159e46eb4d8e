"""The same steps on the reference, as scripts. One is kept only if on its own it shows what the reference saw."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tfparity.bindings import BINDINGS
from tfparity.execution.lane import Lane
from tfparity.judge.compare import agree
from tfparity.judge.tolerances import tolerance_of
from tfparity.program import Array, Outcome
from tfparity.reproduce import drafting, rewriting, toolchain, transcript
from tfparity.reproduce.drafting import Draft
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing.tree import Inexpressible

RUNNER = "run_each.py"
SECONDS = 900


def counterparts(failings: Sequence[Failing], reference: Lane) -> list[Draft | None]:
    target, drafts = reference.target, dict[int, Draft]()
    recordings = [reference.alone([rewriting.with_literals(failing.program)], True)[0] for failing in failings]
    for index, (failing, recorded) in enumerate(zip(failings, recordings, strict=True)):
        with contextlib.suppress(Inexpressible):  # The reference has no counterpart of these steps.
            drafts[index] = drafting.counterpart(failing, target, recorded)
    runner = BINDINGS[target.binding].folder / RUNNER
    if not (drafts and runner.exists()):
        return [None] * len(failings)
    with tempfile.TemporaryDirectory(prefix="tfparity-") as name:
        folder = Path(name)
        built = toolchain.build(target.install, [toolchain.Source(RUNNER, runner.read_text("utf-8"))], folder)
        for index, draft in drafts.items():
            toolchain.furnish(folder / "each" / str(index), draft.data | {draft.main: draft.files[draft.main].encode()})
        toolchain.run(target, built[0], SECONDS, folder / "each")
        right = {i for i in drafts if _ran_alike(failings[i], recordings[i], folder / "each" / str(i))}
    return [drafts[index] if index in right else None for index in range(len(failings))]


def _ran_alike(failing: Failing, recorded: Outcome, folder: Path) -> bool:
    if not (folder / "ended").exists():
        return False
    shown = transcript.printed((folder / "printed").read_text("utf-8", "replace"), transcript.ACTUAL)
    labels = failing.reference_labels
    label = failing.culprit if len(labels) > 1 else labels[0]
    seen = recorded.seen.get(label)
    if not isinstance(seen, Array) or failing.fickle or failing.bound or failing.variant.drawn or not shown:
        return True
    try:
        return agree(transcript.parse(shown[-1], seen), seen, tolerance_of(failing.variant, label, seen))
    except (ValueError, KeyError, TypeError):
        return False
