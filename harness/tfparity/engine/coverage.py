"""Notes which ops and gradients each target really compared."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from tfparity.cases.records import Case
from tfparity.engine.recording import has_values
from tfparity.engine.targets import Targets
from tfparity.engine.trials import Trial
from tfparity.program import Program, Ref, Step
from tfparity.results.records import Coverage

SUBJECTS = ("ops", "gradients")
EXPOSED = Program((Step("ops.exposed", (), 1), Step("flow.observe", ("names", Ref(1)), 2)), timeout=120.0)


class _Page(Struct):
    ran: set[str] = set()
    compared: set[str] = set()
    unsupported: dict[str, str] = {}


class Ledger:
    def __init__(self) -> None:
        self._pages: defaultdict[tuple[str, str], _Page] = defaultdict(_Page)

    def add(self, case: Case, target: str, trials: Sequence[Trial]) -> None:
        if not trials or case.op is None or case.suite not in SUBJECTS:
            return
        page = self._pages[target, case.suite]
        page.ran.add(case.op)
        if any(has_values(trial.judgement) or trial.judgement.failing for trial in trials):
            page.compared.add(case.op)
            page.unsupported.pop(case.op, None)
        elif case.op not in page.compared:
            for trial in trials:
                if trial.judgement.verdict == "unsupported":
                    page.unsupported.setdefault(case.op, trial.judgement.message)

    def coverage(self, targets: Targets) -> Iterator[Coverage]:
        for live in targets.live:
            pages = {subject: page for (target, subject), page in self._pages.items() if target == live.target.id}
            if not pages:
                continue
            from tfparity.suites.coverage import coverage

            exposed = set(str(live.lane.submit([EXPOSED]).result()[0].seen.get("names", "")).split())
            for subject, page in pages.items():
                yield coverage(targets, live.target.id, exposed, subject, page.compared, page.unsupported, page.ran)
