"""What a reproducer prints: the captions of its lines, the expected value in the same form, and reading it back."""

import re
from collections.abc import Sequence
from urllib.parse import quote_plus, unquote_to_bytes

import numpy as np

from tfparity.bindings import BINDINGS
from tfparity.cases.arrays import numpy_dtype, to_array, to_numpy
from tfparity.cases.records import Equal, Holds
from tfparity.judge.showing import WINDOW, words
from tfparity.program import Array, Failure, Seen
from tfparity.reproduce.failing import Failing
from tfparity.reproduce.printing.tree import NO_ERROR
from tfparity.reproduce.processes import Ran
from tfparity.results.records import ERROR

EXPECTED, ACTUAL = "expected: ", "actual:   "
SURVIVED = f"{ACTUAL}it ran to its end"

_FRAMES, _SEARCHED = 20, 1 << 16
_CORE_NAMES = {"float16": "half", "float32": "float", "float64": "double"}
_DTYPES = {core: name for name, core in _CORE_NAMES.items()} | {"complex": "complex64"}
TENSOR = re.compile(r"(\w+) \[([\d, ]*)\] \[(.*)\]")


def captions(labels: Sequence[str], culprit: str, alone: bool = True) -> dict[str, str]:
    """What each label's line starts with. Labels may be any text; a caption is one line, and unlike the others."""
    escaped = {label: label.encode("unicode_escape").decode() for label in labels}
    return {
        label: ACTUAL if label == culprit or (len(labels) == 1 and alone) else f"{text} = "
        for label, text in escaped.items()
    }


def expectation(failing: Failing, binding: str) -> str:
    wanted, invariant, culprit = failing.judgement.expected, failing.invariant, failing.culprit
    if failing.should_fail:
        return f"an error, such as {words(wanted[ERROR])}"
    if failing.fatal or culprit == ERROR:
        result = wanted.get(failing.reference_labels[0])
        if failing.fatal and isinstance(result, Failure):
            return f"an error, such as {words(result)}"
        fine = {"crash": "no crash", "timeout": "no hang"}.get(failing.outcome.status, NO_ERROR)
        return f"{fine}, and then {written(result, binding)}" if isinstance(result, Array) else fine
    if bound := failing.bound:
        return f"{bound.statistic}: {bound}"
    subject = "" if culprit in failing.labels else f"{culprit} should be "
    if isinstance(invariant, Holds):
        return subject + invariant.wanted
    if isinstance(invariant, Equal) and invariant.other in failing.labels:
        return f"{subject}the same as {invariant.other}"
    return subject + written(wanted.get(culprit), binding)


def written(seen: Seen, binding: str) -> str:
    """As the binding's reproducer would print it."""
    if isinstance(seen, Failure):
        return f"an error, such as {words(seen)}"
    if not isinstance(seen, Array):
        return NO_ERROR if seen == "ok" else words(seen)
    return f"{dtype_name(seen.dtype, binding)} {list(seen.shape)} {elements(seen, binding, WINDOW)}"


def dtype_name(dtype: str, binding: str) -> str:
    prefix = BINDINGS[binding].output.dtype_prefix
    return prefix + _CORE_NAMES.get(dtype, dtype).upper() if prefix else dtype


def elements(array: Array, binding: str, most: int) -> str:
    values = to_numpy(array).ravel()
    if BINDINGS[binding].output.complex_as_pairs and values.dtype.kind == "c":
        values = values.view(values.real.dtype)
    texts = [f'"{quote_plus(value)}"' if isinstance(value, bytes) else str(value) for value in values[:most]]
    return f"[{', '.join(texts + ['...'] * (values.size > most))}]"


def printed(output: str, caption: str) -> list[str]:
    return [line.removeprefix(caption) for line in output.split("\n") if line.startswith(caption)]


def stack_trace(ran: Ran) -> str:
    """The first that a program printed, with the line before it."""
    found = re.search(rf"(?m)^.*\n(?:[ \t]+at .*\n){{1,{_FRAMES}}}", f"{ran.stderr}\n{ran.stdout}\n"[:_SEARCHED])
    return found[0].removeprefix(ACTUAL).strip() if found else ""


def parse(text: str, like: Seen) -> Seen:
    """The value in a printed line. What the line leaves open, such as a plain array's dtype, is taken from `like`."""
    if isinstance(like, Array):
        return _array(text, like)
    if isinstance(like, bool):
        return {"true": True, "false": False}[text.lower()]
    if isinstance(like, int | float):
        return type(like)(text)
    if like is None:
        return None if text in ("null", "None", "") else text
    return like if str(like).partition("\n")[0] == text else text


def _array(text: str, like: Array) -> Array:
    dtype, shape = like.dtype, like.shape
    if tensor := TENSOR.fullmatch(text):
        name = re.sub(r"^[A-Z]+_", "", tensor[1]).lower()
        # NumPy has no quantized types of its own.
        dtype = dtype if dtype == f"q{name}" else _DTYPES.get(name, name)
        shape, text = tuple(map(int, re.findall(r"\d+", tensor[2]))), tensor[3]
    if dtype == "string":
        strings = [unquote_to_bytes(item.replace("+", " ")) for item in re.findall(r'"([^"]*)"', text)]
        return to_array(np.array(strings, object).reshape(shape), dtype)
    kind = numpy_dtype(dtype)
    tokens = re.findall(r"[^\s,\[\]()]+", text.lower().replace("true", "1").replace("false", "0"))
    if kind.kind in "biu":
        # Not every language has unsigned types.
        values = np.array([int(token) % (1 << 64) for token in tokens], np.uint64).astype(kind)
    elif kind.kind == "c" and "j" not in text:
        values = np.array(list(map(float, tokens))).view(complex).astype(kind)
    else:
        values = np.array(list(map(complex if kind.kind == "c" else float, tokens))).astype(kind)
    return to_array(values.reshape(shape), dtype)
