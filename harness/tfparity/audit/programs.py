"""The known faults that compiled code may meet."""

from collections import ChainMap
from collections.abc import Iterator

from tfparity.audit.code import Code
from tfparity.audit.faults import Applicable, Place, applicable
from tfparity.audit.matching import Matcher
from tfparity.bindings import BINDINGS


def met(code: Code, binding: str, version: str) -> Iterator[tuple[Applicable, Place]]:
    findings = list(applicable(binding, version))
    parents = ChainMap(*{id(known.release): known.release.parents for known in findings}.values())
    matcher = Matcher(code, BINDINGS[binding].load("programs"), parents)
    for known in findings:
        for rule in known.traced.rules:
            for site, way, sure, remote in matcher.hits(rule):
                sure = sure and rule.decisive and not way.through and not known.maybe_fixed
                # What usual input does not meet needs an argument that shows the input to be unusual.
                unshown = known.entry.ordinary is False and all(test.how == "from" for test in way.tests)
                remote = remote or rule.remote or unshown
                yield known, Place(site.file, site.line, str(site.callee), way.through, rule.condition, sure, remote)
