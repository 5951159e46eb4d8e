"""What became of each op and gradient of a target: compared, failing, unsupported or not covered."""

from msgspec import Struct

from tfparity.results.records import FAILING, Run

STATES = ("Agree", "Failing", "Unsupported", "Not covered")


class Account(Struct, frozen=True):
    target: str
    subject: str
    names: dict[str, dict[str, str]]
    """By state, each name with its reason."""


def accounts(run: Run) -> list[Account]:
    failing = {
        (finding.target, *case.split("/")[:2]): finding.title or finding.id
        for finding in run.findings
        if finding.verdict in FAILING
        for case in finding.cases
    }
    made = []
    for entry in run.coverage:
        stored = dict.fromkeys(entry.compared, ""), entry.unsupported, entry.not_covered
        wrong = {n: why for names in stored for n in names if (why := failing.get((entry.target, entry.subject, n)))}
        agree, *gaps = ({name: why for name, why in names.items() if name not in wrong} for names in stored)
        made.append(Account(entry.target, entry.subject, dict(zip(STATES, (agree, wrong, *gaps), strict=True))))
    return made
