"""A known fault that some code may meet, and which findings hold for a release."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from msgspec import Struct

from tfparity.audit import index
from tfparity.audit.index import Release, Traced
from tfparity.bindings.record import numbers
from tfparity.known.findings import Entry
from tfparity.known.loading import shipped
from tfparity.results.records import Impact

IMPACTS: dict[Impact | None, str] = {
    "wrong-result": "a wrong result, with no error",
    "unsafe-memory": "unsafe use of memory",
    "crash": "the process crashes or hangs",
    "leak": "a leak",
    "refusal": "an error on valid input",
    "missed-error": "invalid input is not refused",
    None: "not known",
}
_SHOWN_PLACES = 8


class Place(Struct, frozen=True, order=True):
    file: str
    line: int = 0
    call: str = ""
    through: tuple[str, ...] = ()
    """The calls inside the binding that lead from it to the fault."""
    condition: str = ""
    sure: bool = False
    """The code shows all that the fault takes."""
    remote: bool = False

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def what(self) -> str:
        return " -> ".join((self.call, *self.through))


class Fault(Struct, frozen=True):
    id: str
    title: str
    impact: Impact | None
    places: Sequence[Place]
    fix: str
    workaround: str = ""
    upstream: str = ""

    @property
    def sure(self) -> bool:
        return any(place.sure for place in self.places)

    @property
    def condition(self) -> str:
        conditions = dict.fromkeys(place.condition for place in self.places)
        return "always" if "" in conditions else "; or ".join(conditions)

    def details(self) -> dict[str, str]:
        found = {"condition": self.condition, "impact": IMPACTS[self.impact], "workaround": self.workaround}
        return {name: text for name, text in (found | {"fixed": self.fix, "upstream": self.upstream}).items() if text}

    def text(self, everything: bool = False) -> str:
        places = list(dict.fromkeys(f"{place.where}  {place.what}".rstrip() for place in self.places))
        if not everything and len(places) > _SHOWN_PLACES + 1:
            places[_SHOWN_PLACES:] = [f"and {len(places) - _SHOWN_PLACES} more places"]
        heading = f"{'meets' if self.sure else 'may meet'} {self.id}: {self.title}"
        return "\n  ".join((heading, *places, *(f"{name}: {text}" for name, text in self.details().items())))


class Applicable(NamedTuple):
    """A finding as one recorded release has it."""

    entry: Entry
    traced: Traced
    release: Release
    fix: str
    maybe_fixed: bool


def applicable(binding: str, version: str) -> Iterator[Applicable]:
    """What is recorded of the release; or else of those just before and after it, less what is known to be fixed."""
    releases = index.load(binding)
    entries = {entry.id: entry for known in shipped([binding]) for entry in known.entries}
    for recorded in neighbours(releases, version):
        for name, traced in releases[recorded].findings.items():
            entry = entries.get(name) or Entry(id=name, title=name)
            if version in releases or not entry.fixed or numbers(version) < numbers(entry.fixed):
                by = f"by {traced.passes_in}" if traced.passes_in else "in no release that was run"
                maybe_fixed = version != recorded and bool(traced.passes_in) and not entry.fixed
                yield Applicable(
                    entry, traced, releases[recorded], f"in {entry.fixed}" if entry.fixed else by, maybe_fixed
                )


def neighbours(recorded: Iterable[str], version: str) -> list[str]:
    ordered = sorted(recorded, key=numbers)
    earlier = [one for one in ordered if numbers(one) <= numbers(version)]
    return [version] if version in ordered else earlier[-1:] + ordered[len(earlier) :][:1]


def gathered(found: Iterable[tuple[Applicable, Place]], everything: bool = False) -> list[Fault]:
    """One fault for each finding, the surest and the worst first."""
    places: dict[str, tuple[Applicable, dict[tuple[str, object], Place]]] = {}
    found = ((known, place) for known, place in found if everything or not place.remote)
    for known, place in sorted(found, key=lambda pair: (not pair[1].sure, pair[1].remote, len(pair[1].through))):
        places.setdefault(known.entry.id, (known, {}))[1].setdefault((place.file, place.line or place.condition), place)
    faults = [
        Fault(e.id, e.title, e.impact or traced.impact, sorted(own.values()), fix, e.workaround, e.upstream)
        for (e, traced, _, fix, _), own in places.values()
    ]
    return sorted(faults, key=lambda one: (not one.sure, (*get_args(Impact), None).index(one.impact), one.id))
