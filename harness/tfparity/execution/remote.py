"""What runs inside a Dask worker: ordinary local lanes, kept between batches, on that machine's own installs."""

import threading
import time

from msgspec import Struct, msgpack, structs

from tfparity.errors import SetupError
from tfparity.execution.about import ABOUT, read_about
from tfparity.execution.lane import LocalLane
from tfparity.execution.reference import hardware
from tfparity.program import Program, encode
from tfparity.provision import store
from tfparity.provision.install import install
from tfparity.target import Spec, Target

CODE = ("program.py", "worker", "bindings")
ABANDONED_SECONDS = 1800


class LaneName(Struct, frozen=True):
    run: str
    code: str
    lane: str
    spec: Spec
    device: str
    witness: bool


class Job(Struct, frozen=True):
    name: LaneName
    programs: list[Program]
    tag: str = ""
    impatient: bool = False
    alone: bool = False
    record: bool = False
    key: str | None = None


_lanes: dict[LaneName, LocalLane] = {}
_last_used: dict[str, float] = {}
_lock = threading.RLock()


def installed(spec: bytes, device: str) -> bytes:
    """With this machine's hardware in the fingerprint, so that the reference cache tells it from the orchestrator's."""
    found = install(msgpack.decode(spec, type=Spec), device)
    return encode(structs.replace(found, fingerprint=f"{found.fingerprint} {hardware(device)}"))


def run(encoded: bytes) -> bytes:
    from distributed import get_worker

    job = msgpack.decode(encoded, type=Job)
    with _lock:
        _last_used[job.name.run] = time.monotonic()
        if job.name not in _lanes:
            _lanes[job.name] = _open(job.name)
            _lanes[job.name].widen(get_worker().state.nthreads)
        lane = _lanes[job.name]
    if job.alone:
        return encode(lane.alone(job.programs, job.record, job.key))
    return encode(lane.submit(job.programs, job.tag, job.impatient).result())


def retire(name: bytes, tag: str) -> bytes:
    lane = _lanes.get(msgpack.decode(name, type=LaneName))
    return encode(lane.retire(tag) if lane else [])


def close(run: str) -> None:
    with _lock:
        _last_used.pop(run, None)
        for name in [name for name in _lanes if name.run == run]:
            _lanes.pop(name).close()


def _open(name: LaneName) -> LocalLane:
    if name.code != store.code(*CODE):
        raise SetupError("a Dask worker has another version of tfparity; install the same one everywhere")
    # An orchestrator that was killed never closed its lanes.
    for abandoned in [run for run, used in _last_used.items() if time.monotonic() - used > ABANDONED_SECONDS]:
        close(abandoned)
    target = Target(install(name.spec, name.device), name.device)
    lane = LocalLane(target)
    if not name.witness:
        return lane
    try:
        return LocalLane(structs.replace(target, library=read_about(target, lane.alone([ABOUT])[0]).library))
    finally:
        lane.close()
