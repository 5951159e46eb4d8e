"""Serving a user's model: keeping it loaded, timing it, and telling its tensors apart without sending them."""

import hashlib
import statistics
import time
from collections.abc import Callable

from tfparity.program import encode
from tfparity.worker.interpreter import Interpreter
from tfparity.worker.verbs.process import resident_bytes

_FEWEST_CALLS = 3

_kept: dict[str, object] = {}


def once(run: Interpreter, key: str, body: Callable[[], object]) -> object:
    """What `body` returned when this worker first ran it."""
    if key not in _kept:
        _kept[key] = body()
    return _kept[key]


def seconds(run: Interpreter, body: Callable[[], object]) -> float:
    """How long the body takes."""
    began = time.perf_counter()
    body()
    return time.perf_counter() - began


def measure(
    run: Interpreter, calls: int, budget: float | None, call: Callable[[], object], collect: Callable[[], object]
) -> dict[str, float | int]:
    """Makes that many calls after one to warm up, or fewer when `budget` seconds are spent."""
    call()
    collect()
    before, times = resident_bytes(run), list[float]()
    while len(times) < calls and (budget is None or len(times) < _FEWEST_CALLS or sum(times) < budget):
        times.append(seconds(run, call))
    collect()
    after = resident_bytes(run)
    return {
        "calls": len(times),
        "median_seconds": statistics.median(times),
        "resident_bytes": after,
        "growth_bytes": after - before,
    }


def fingerprints(run: Interpreter, tensors: list[object]) -> str:
    """A line for each tensor: its size in bytes, and a digest."""
    contents = (encode(run.driver.read(tensor)) for tensor in tensors)
    return "\n".join(f"{len(content)} {hashlib.sha256(content).hexdigest()}" for content in contents)
