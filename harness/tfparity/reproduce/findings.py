"""The way in: reproductions of a run's findings, from the cache whenever nothing that made them has changed."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import msgpack

from tfparity.cases.records import Equal, Variant
from tfparity.errors import SetupError
from tfparity.execution.host import environment
from tfparity.execution.lane import Lane
from tfparity.program import encode
from tfparity.provision import store
from tfparity.provision.progress import busy
from tfparity.reproduce.records import Candidate, Reproduction, Request
from tfparity.target import Target


def reproduce(requests: Sequence[Request], reference: Lane) -> dict[tuple[str, str], Reproduction]:
    """By the ids of target and finding."""
    found: dict[tuple[str, str], Reproduction] = {}
    for target_id in dict.fromkeys(request.target.id for request in requests):
        own = [request for request in requests if request.target.id == target_id]
        cache = _Cache(own[0].target, reference.target)
        ready = {request.finding.id: kept for request in own if (kept := cache.find(request))}
        if missing := [request for request in own if request.finding.id not in ready]:
            ready |= _made(missing, reference, cache)
        found |= {(target_id, finding): reproduction for finding, reproduction in ready.items()}
    return found


def _made(requests: list[Request], reference: Lane, cache: "_Cache") -> dict[str, Reproduction]:
    from tfparity.reproduce.making import make

    try:
        with busy(f"writing and verifying the reproducers of {requests[0].target.id} ({len(requests):,})"):
            made = make(requests, reference)
    except Exception as error:  # It must not cost the run its reports.
        cause = str(error).partition("\n")[0] if isinstance(error, SetupError | OSError) else repr(error)
        reason = f"it could not be built here: {cause}"
        return {request.finding.id: Reproduction(reason=reason) for request in requests}
    for request, (reproduction, candidate) in zip(requests, made, strict=True):
        cache.keep(request, request.candidates if candidate is None else [candidate], reproduction)
    return {request.finding.id: reproduction for request, (reproduction, _) in zip(requests, made, strict=True)}


class _Cache:
    """A verified reproduction is filed under its one candidate, since those of a race differ from run to run."""

    def __init__(self, target: Target, reference: Target) -> None:
        self._folder = Path(target.install.folder, "reproducers")
        packages = ("reproduce", "worker", "judge", f"bindings/{target.binding}", f"bindings/{reference.binding}")
        installs = (target.install.fingerprint, target.id, reference.install.fingerprint)
        self._setting = store.digest(installs, sorted(environment(target).items()), store.code(*packages))

    def find(self, request: Request) -> Reproduction | None:
        for candidates in (*([one] for one in request.candidates), request.candidates):
            if not (data := store.recall(self._file(request, candidates))):
                continue
            kept = msgpack.decode(data, type=Reproduction)
            if kept.verified or len(candidates) == len(request.candidates):
                return kept
        return None

    def keep(self, request: Request, candidates: Sequence[Candidate], reproduction: Reproduction) -> None:
        store.remember(self._file(request, candidates), msgpack.encode(reproduction))

    def _file(self, request: Request, candidates: Sequence[Candidate]) -> Path:
        key = [(each.variant.program, each.result.symptom, _demands(each.variant)) for each in candidates]
        about = request.finding.id, request.finding.title, request.finding.known
        return self._folder / hashlib.sha256(encode((self._setting, about, key))).hexdigest()


def _demands(variant: Variant) -> object:
    """What the case asks of its program, which the reproducer prints and is verified by."""
    wanted = [each if isinstance(each, Equal) else (each.label, each.wanted) for each in variant.invariants]
    return wanted, variant.tolerance, variant.tolerances, sorted(variant.uncompared), variant.repeats
