"""The way in: reproductions of a run's findings, from the cache whenever nothing that made them has changed."""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import DecodeError, msgpack

from tfparity.cases.records import Equal, Variant
from tfparity.errors import SetupError
from tfparity.execution.host import environment
from tfparity.program import encode
from tfparity.provision import store
from tfparity.reproduce.records import Candidate, Exhibit, Lane, Reproduction
from tfparity.target import Target


def reproduce(exhibits: Sequence[Exhibit], reference: Lane) -> dict[tuple[str, str], Reproduction]:
    """By the ids of target and finding."""
    found: dict[tuple[str, str], Reproduction] = {}
    for target_id in dict.fromkeys(exhibit.target.id for exhibit in exhibits):
        own = [exhibit for exhibit in exhibits if exhibit.target.id == target_id]
        shelf = _Shelf(own[0].target, reference.target)
        ready = {exhibit.finding.id: kept for exhibit in own if (kept := shelf.find(exhibit))}
        if missing := [exhibit for exhibit in own if exhibit.finding.id not in ready]:
            ready |= _made(missing, reference, shelf)
        found |= {(target_id, finding): reproduction for finding, reproduction in ready.items()}
    return found


def _made(exhibits: list[Exhibit], reference: Lane, shelf: "_Shelf") -> dict[str, Reproduction]:
    from tfparity.reproduce.making import make

    try:
        made = make(exhibits, reference)
    except Exception as error:  # It must not cost the run its reports.
        cause = str(error).partition("\n")[0] if isinstance(error, SetupError | OSError) else repr(error)
        reason = f"it could not be built here: {cause}"
        return {exhibit.finding.id: Reproduction(reason=reason) for exhibit in exhibits}
    for exhibit, (reproduction, candidate) in zip(exhibits, made, strict=True):
        shelf.keep(exhibit, exhibit.candidates if candidate is None else [candidate], reproduction)
    return {exhibit.finding.id: reproduction for exhibit, (reproduction, _) in zip(exhibits, made, strict=True)}


class _Shelf:
    """A verified reproduction is filed under its one candidate, since those of a race differ from run to run."""

    def __init__(self, target: Target, reference: Target) -> None:
        self._folder = Path(target.install.folder, "reproducers")
        packages = ("reproduce", "worker", "judge", f"bindings/{target.binding}", f"bindings/{reference.binding}")
        installs = (target.install.fingerprint, target.id, reference.install.fingerprint)
        self._setting = store.digest(installs, sorted(environment(target).items()), store.code(*packages))

    def find(self, exhibit: Exhibit) -> Reproduction | None:
        for candidates in (*([one] for one in exhibit.candidates), exhibit.candidates):
            try:
                kept = msgpack.decode(self._file(exhibit, candidates).read_bytes(), type=Reproduction)
            except (OSError, DecodeError):
                continue
            if kept.verified or len(candidates) == len(exhibit.candidates):
                return kept
        return None

    def keep(self, exhibit: Exhibit, candidates: Sequence[Candidate], reproduction: Reproduction) -> None:
        partial = self._folder / os.urandom(8).hex()
        # The install's folder is on another machine when a cluster ran the cases.
        with contextlib.suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            partial.write_bytes(msgpack.encode(reproduction))
            partial.replace(self._file(exhibit, candidates))

    def _file(self, exhibit: Exhibit, candidates: Sequence[Candidate]) -> Path:
        key = [(each.variant.program, each.result.symptom, _demands(each.variant)) for each in candidates]
        return self._folder / hashlib.sha256(encode((self._setting, exhibit.finding.title, key))).hexdigest()


def _demands(variant: Variant) -> object:
    """What the case asks of its program, which the reproducer prints and is verified by."""
    wanted = [each if isinstance(each, Equal) else (each.label, each.wanted) for each in variant.invariants]
    return wanted, variant.tolerance, sorted(variant.uncompared), variant.repeats
