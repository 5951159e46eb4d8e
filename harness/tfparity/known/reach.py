"""The shipped map of which cases run which methods of a binding's default release. It orders and ranks, and no more."""

import lzma
from collections.abc import Iterable, Mapping

from msgspec import Struct, json

from tfparity.bindings import BINDINGS
from tfparity.target import Install

FILE = "known.reach.xz"


class Reach(Struct, frozen=True):
    cases: list[str] = []
    methods: dict[str, str] = {}
    """In hexadecimal, with a bit for each of `cases`."""
    classes: dict[str, int] = {}
    """The digest of each."""

    def counts(self) -> dict[str, int]:
        return {method: int(bits, 16).bit_count() for method, bits in self.methods.items()}

    def changed(self, install: Install) -> set[str]:
        if not (install.spec.own and self.classes):
            return set()
        now: dict[str, int] = BINDINGS[install.spec.binding].load("tracing").digests(install)
        return {name for name, digest in now.items() if self.classes.get(name) != digest}

    def touching(self, install: Install) -> dict[str, int]:
        """By case, how much it runs of the changed classes. What few other cases run counts for more."""
        weights, classes = dict[str, int](), self.changed(install)
        for method, hexadecimal in self.methods.items():
            if method.rpartition(".")[0] in classes:
                bits = int(hexadecimal, 16)
                for case in (case for index, case in enumerate(self.cases) if bits >> index & 1):
                    weights[case] = weights.get(case, 0) + len(self.cases) // bits.bit_count()
        return weights


def load(binding: str) -> Reach:
    file = BINDINGS[binding].folder / FILE
    return json.decode(lzma.decompress(file.read_bytes()), type=Reach) if file.exists() else Reach()


def write(install: Install, by_case: Mapping[str, Iterable[str]]) -> None:
    binding, cases, bits = BINDINGS[install.spec.binding], sorted(by_case), dict[str, int]()
    for index, case in enumerate(cases):
        for method in by_case[case]:
            bits[method] = bits.get(method, 0) | 1 << index
    methods = {method: f"{bits[method]:x}" for method in sorted(bits)}
    reach = Reach(cases, methods, binding.load("tracing").digests(install))
    (binding.folder / FILE).write_bytes(lzma.compress(json.encode(reach)))
