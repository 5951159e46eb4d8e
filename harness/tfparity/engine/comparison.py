"""The entry for a run whose cases are made from what the targets answer, as those for a user's model are."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence

from tfparity.bindings import REFERENCE
from tfparity.cases.records import Case, Variant
from tfparity.engine.options import Options
from tfparity.engine.patience import Patience
from tfparity.engine.pipeline import Chunk, stream
from tfparity.engine.session import Session
from tfparity.engine.stages import Stages
from tfparity.engine.targets import LiveTarget, Targets
from tfparity.engine.trials import Trial
from tfparity.judge.verdict import judge
from tfparity.program import Outcome
from tfparity.results.records import NotRun, Result, Run

__all__ = ["Comparison", "LiveTarget", "Options"]


class Comparison:
    """Call `begin`; then `judged` and `examined`, as often as needed; then `finish`, which alone stores results."""

    def __init__(self, options: Options) -> None:
        self._session = Session(options)
        self._targets = targets = self._session.targets
        if not options.bindings:  # The reference runs live here, so as a target it would only repeat itself.
            targets.specs = [spec for spec in targets.specs if spec.binding != REFERENCE.name]
        self.ask, self.witness, self.on_cpu = targets.ask, targets.witness, targets.on_cpu

    def __enter__(self) -> "Comparison":
        return self

    def __exit__(self, *_: object) -> None:
        self._session.__exit__()

    def open(self) -> None:
        """Starts the workers. From here on, `ask` runs a program on the reference."""
        self._session.open()

    def begin(self) -> list[LiveTarget]:
        """Replaces the earlier results, and gives the targets that started."""
        list(self._session.judged([]))
        return self._targets.live

    def judged(self, case: Case, on: Sequence[LiveTarget]) -> list[Result]:
        return self._results(on, lambda targets, stages: stream([case], targets, Patience(False), stages.baselines))

    def examined(self, case: Case, variant: Variant, live: LiveTarget, ours: Outcome, theirs: Outcome) -> Result:
        """The result of a variant that has already run on both sides."""
        chunk = Chunk(case, True, [(live, [Trial(variant, theirs, judge(variant, ours, theirs, live.by), [ours])])])
        return self._results([live], lambda *_: [chunk])[0]

    def finish(
        self, results: Sequence[Result], not_run: Sequence[NotRun], notes: Sequence[str], files: Mapping[str, bytes]
    ) -> Run:
        for name, content in files.items():
            self._session.folder.write(name, content)
        self._session.store(results)
        return self._session.finish(not_run, notes)

    def _results(self, on: Sequence[LiveTarget], chunks: Callable[[Targets, Stages], Iterable[Chunk]]) -> list[Result]:
        targets = copy.copy(self._targets)
        targets.live = list(on)
        stages, ids = Stages(targets, [], Patience(False)), {live.target.id for live in on}
        assert self._session._stages is not None
        # `finish` makes reproducers and finds lines with what these have kept.
        stages.examples, stages.locator = self._session._stages.examples, self._session._stages.locator
        return [r for _, results in stages.results(chunks(targets, stages)) for r in results if r.target in ids]
