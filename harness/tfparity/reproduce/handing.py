"""A fault that spans two processes: the reproducer writes a folder, and the reference reads it."""

import contextlib
from pathlib import Path

from msgspec import structs

from tfparity.execution.lane import Lane
from tfparity.judge.verdict import judge
from tfparity.program import Array, Outcome
from tfparity.reproduce import drafting
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing.tree import Inexpressible
from tfparity.reproduce.verifying import Conclusion

FILES = "files"
"""The label under which a case hands a folder over."""


def examine(failing: Failing, recorded: Outcome, folder: Path, reference: Lane) -> tuple[Conclusion, dict[str, str]]:
    """Has the reference read what the standalone program wrote. Also returns the reference's part, as a script."""
    assert failing.variant.handover is not None
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    if not files:
        return Conclusion("unclear", "on its own the program wrote no files"), {}
    cells = tuple(cell for file in files for cell in (bytes(file.relative_to(folder)), file.read_bytes()))
    seen = recorded.seen | {FILES: Array("string", (len(files), 2), strings=cells)}
    second = reference.alone([failing.variant.handover(seen)], True)[0]
    again = judge(failing.variant, structs.replace(second, seen=seen | second.seen), failing.expected)
    script = {}
    with contextlib.suppress(Inexpressible):
        script = drafting.check(failing, reference.target, second)
    if again.repeats(failing.judgement):
        return Conclusion("shown"), script
    return Conclusion("unclear", f"of what the program wrote on its own, {again.message or 'nothing is wrong'}"), script
