"""`python -m tfparity.audit.deriving SPEC...` rewrites what `audit.json` says of each of those releases."""

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence

from msgspec import json

from tfparity.audit import index
from tfparity.audit.deriving import sampling
from tfparity.audit.deriving.examples import examples_of
from tfparity.audit.deriving.library import Library
from tfparity.audit.deriving.release import derive
from tfparity.audit.deriving.snapshots import Shipped
from tfparity.audit.index import Release, Traced
from tfparity.bindings import BINDINGS
from tfparity.engine.options import Options
from tfparity.engine.targets import Targets
from tfparity.errors import SetupError, TfparityError
from tfparity.judge.impact import impact_of
from tfparity.judge.verdict import judge
from tfparity.results.records import Impact


def rewrite(spec: str) -> None:
    with contextlib.closing(Targets(Options(bindings=(spec,)))) as targets:
        targets.start()
        targets.wait()
        if not targets.live:
            raise SetupError(targets.not_run[0].reason)
        binding, install = targets.live[0].target.binding, targets.live[0].target.install
        shipped = Shipped(binding, install.version)
        samples = sampling.recorded(targets, shipped.cases, shipped.name_of)
        impacts = dict(_impacts(targets, samples))
    language = BINDINGS[binding].load("programs")
    library = Library(language.library(install), language)
    release = derive(list(examples_of(samples, library)), library, shipped)
    for name in shipped.findings():
        traced = release.findings.setdefault(name, Traced())
        traced.impact, traced.passes_in = impacts.get(name), shipped.passes_in(name)
    index.path_of(binding).write_bytes(_encoded(index.load(binding) | {install.version: release}))
    with_rules = sum(bool(traced.rules or traced.models) for traced in release.findings.values())
    print(f"{binding} {install.version}: {len(samples):,} variants; rules for {with_rules} of {len(release.findings)}")


def _impacts(targets: Targets, samples: Sequence[sampling.Sample]) -> Iterator[tuple[str, Impact]]:
    """By one variant of each finding."""
    live = targets.live[0]
    variants = {sample.finding: sample.variant for sample in reversed(samples) if sample.finding}
    outcomes = live.lane.alone([variant.program for variant in variants.values()])
    for (name, variant), outcome in zip(variants.items(), outcomes, strict=True):
        yield name, impact_of(variant, judge(variant, outcome, live.reference.ask(variant.program)))


def _encoded(releases: Mapping[str, Release]) -> bytes:
    """With a line for each finding, so that a change to one is a small change to the file."""
    return json.encode(releases, order="sorted").replace(b':{"impact"', b':\n{"impact"') + b"\n"


if __name__ == "__main__":
    try:
        for argument in sys.argv[1:] or sys.exit(__doc__):
            rewrite(argument)
    except TfparityError as error:
        sys.exit(f"tfparity: {error}")
