"""Writes a program that serves the model in a target's language, runs it with no harness, and checks what it prints."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.cases import Tolerance
from tfparity.cases.arrays import to_numpy
from tfparity.engine.comparison import LiveTarget
from tfparity.errors import SetupError
from tfparity.judge.compare import TOLERANCES, close
from tfparity.program import Array, Seen
from tfparity.reproduce import toolchain
from tfparity.usermodel.outline import Outline, Tensor, calls, remark
from tfparity.usermodel.plans import Plan
from tfparity.usermodel.programs import TIMEOUT, calling, label
from tfparity.usermodel.request import Request

MAX_SIGNATURES = 10
MAX_INPUT_BYTES = 64 << 20
_CUT = " ..."


class Written(Struct, frozen=True):
    note: str
    files: dict[str, bytes] = {}
    """By their paths in the result folder."""


def write(request: Request, live: LiveTarget, plans: Mapping[str, Plan | None], out: Path, place: str) -> Written:
    """A signature has no plan if the target does not run it as Python does."""
    target, language = live.target, BINDINGS[live.target.binding].load("serving")
    left_out = {name: why for name, plan in plans.items() if (why := _obstacle(plan, language.TYPES))}
    able = {name: plan for name, plan in plans.items() if plan and name not in left_out}
    first = sorted(able, key=lambda name: (able[name].signature.tags != ("serve",), "serving_default" not in name))
    tags = able[first[0]].signature.tags if first else ()
    chosen = [name for name in first if able[name].signature.tags == tags][:MAX_SIGNATURES]
    left_out |= {name: "choose it with --signature and --tags" for name in able if name not in chosen}
    more = "".join(f"; it leaves out {name!r}: {why}" for name, why in left_out.items())
    if not chosen:
        return Written(f"no serving program is written for {target.id}{more}")

    files: dict[str, bytes] = {}
    served = [able[name] for name in chosen]
    outline = Outline(
        request.model, tags, request.libraries.targets, [*calls(served, files)], out.resolve() / place, files
    )
    source = language.source(outline, target.install)
    try:
        verdict = _verified(request, live, outline, source, served)
    except SetupError as error:
        verdict = f"is NOT verified: {error}"
    files[source.name] = f"// This program {remark(verdict)}.\n{source.text}".encode()
    files = {f"{place}/{name}": content for name, content in files.items()}
    return Written(f"the serving program {out / place / source.name} {verdict}{more}", files)


def _obstacle(plan: Plan | None, types: Mapping[str, object]) -> str:
    if plan is None:
        return "it does not give Python's answers there"
    for name, port in (*plan.signature.inputs.items(), *plan.signature.outputs.items()):
        if port.dtype not in types:
            return f"{name!r} is {port.dtype}, for which the language has no array"
    size = sum(len(each.data) + sum(map(len, each.strings)) for each in next(iter(plan.inputs.values())).values())
    return f"its inputs are larger than {MAX_INPUT_BYTES >> 20} MiB" if size > MAX_INPUT_BYTES else ""


def _verified(
    request: Request, live: LiveTarget, outline: Outline, source: toolchain.Source, plans: Sequence[Plan]
) -> str:
    with tempfile.TemporaryDirectory(prefix="tfparity-serving-") as scratch:
        for name, content in outline.files.items():
            Path(scratch, name).write_bytes(content)
        (built,) = toolchain.build(live.target.install, [source], Path(scratch))
        if not built.command:
            return f"is NOT verified: it does not compile: {built.errors[:500]}"
        ran = toolchain.run(live.target, toolchain.Built((*built.command, str(request.model), scratch)), TIMEOUT)
    if ran.status != 0:
        why = ran.signal or next(iter(re.findall(r"(?m)^.*Exception.*", ran.stderr)), f"exit status {ran.status}")
        return f"is NOT verified: it ends with {'a timeout' if ran.timed_out else why[:500]}"
    samples = [next(iter(plan.samples.values())) for plan in plans]
    rooms = [sample.tolerances for sample in samples]
    if wrong := _wrong(ran.stdout, outline, [sample.outputs for sample in samples], rooms):
        # A model with state has moved on in the reference, and the program's has not.
        programs = [calling(request, plan.signature, next(iter(plan.inputs.values()))).program() for plan in plans]
        wrong = _wrong(ran.stdout, outline, [outcome.seen for outcome in live.reference.lane.alone(programs)], rooms)
    if wrong:
        return f"is NOT verified: {wrong}"
    if all(len(sample.blank) == len(sample.outputs) for sample in samples):
        return "runs, but is NOT verified: its outputs are random or blank"
    return f"was compiled and run on {live.target.id}, and prints Python's answers"


def _wrong(
    printed: str, outline: Outline, answers: Sequence[Mapping[str, Seen]], rooms: Sequence[Mapping[str, Tolerance]]
) -> str:
    """The program prints `NAME [SHAPE] = [VALUES]` for each output."""
    outputs = [(index, output) for index, call in enumerate(outline.calls) for output in call.outputs]
    found = re.search(
        "".join(rf"{re.escape(o.name)} \[([\d, ]*)\] = (\[.*?(?:\]|\.\.\.))\n" for _, o in outputs) + r"\Z",
        printed,
        re.S,
    )
    if not found:
        return "it does not print each output"
    for (index, output), shape, values in zip(outputs, found.groups()[::2], found.groups()[1::2], strict=True):
        expected = answers[index].get(label(output.name))
        if isinstance(expected, Array) and not (
            shape == ", ".join(map(str, expected.shape))
            and _agrees(values, output, expected, rooms[index].get(label(output.name)))
        ):
            return f"its output {output.name!r} of {outline.calls[index].key!r} is not Python's"
    return ""


def _agrees(printed: str, output: Tensor, expected: Array, room: Tolerance | None) -> bool:
    cut = printed.endswith(_CUT)
    if expected.dtype == "string" and not output.binary:
        whole = f"[{', '.join(each.decode(errors='replace') for each in expected.strings)}]"
        return whole.startswith(printed[: -len(_CUT) - 1]) if cut else whole == printed
    wanted = np.frombuffer(b"".join(expected.strings), np.uint8) if output.binary else to_numpy(expected).ravel()
    words = re.findall(r"[^\[\], ]+", printed.lower().replace("true", "1").replace("false", "0"))[: -2 if cut else None]
    if not 0 <= wanted.size - len(words) <= (wanted.size - 1 if cut else 0):
        return False
    wanted = wanted[: len(words)]
    if expected.dtype in TOLERANCES:
        # The shortest text of a narrow float is exact only in that width.
        values = np.array(words, np.float64).astype(wanted.dtype)
        return bool(close(values, wanted, room or TOLERANCES[expected.dtype]).all())
    # A language without unsigned integers prints them with a sign.
    return all(
        (int(word) - int(value)) % (256**wanted.itemsize) == 0 for word, value in zip(words, wanted, strict=True)
    )
