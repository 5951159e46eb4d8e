"""`tfparity list`."""

from tfparity.bindings import REFERENCE
from tfparity.commands import _options as o
from tfparity.engine.options import Options


def command(
    binding: o.Bindings = None,
    suite: o.Suites = None,
    keyword: o.Keyword = "",
    cases: o.Cases = None,
    reference: o.Reference = REFERENCE.name,
    shard: o.Shard = None,
) -> None:
    """List the cases that a run with these options would hold, without running them."""
    from tfparity.engine.session import Session

    options = Options(
        bindings=tuple(binding or ()),
        suites=tuple(suite or ()),
        keyword=keyword,
        cases=tuple(cases or ()),
        reference=reference,
        shard=shard,
    )
    with Session(options) as session:
        for case in session.select():
            print(case.id)
