"""The search: draw chains until one fails, shrink it, confirm it, and go on to other faults."""

import contextlib
import itertools
import random
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import NoSuchExample

from tfparity.cases.arrays import to_numpy
from tfparity.engine.targets import LiveTarget
from tfparity.fuzzing.casefile import variant_of
from tfparity.fuzzing.chain import Chain, chain_of
from tfparity.fuzzing.faults import Fault, fault_of, signature
from tfparity.fuzzing.operations import FLOATS
from tfparity.fuzzing.plans import PLANS, Plan
from tfparity.judge.verdict import Judgement, judge
from tfparity.known.baseline import Baseline
from tfparity.program import Array, Outcome

CHAINS_PER_ROUND = 200
SECONDS_TO_FINISH_SHRINKING = 30
# About a hundred rounding errors of float32.
NUDGE = 1e-5

_SETTINGS = settings(
    max_examples=CHAINS_PER_ROUND,
    database=None,
    deadline=None,
    derandomize=False,
    phases=(Phase.generate, Phase.shrink),
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class Search:
    def __init__(self, live: LiveTarget, known: Baseline) -> None:
        self.verdicts: Counter[str] = Counter()
        """Of every chain that ran; `skipped` where the reference gave nothing to rely on."""
        self.passing: Chain | None = None
        self.broken: Chain | None = None
        """The first chain that met an error of tfparity's own."""
        self._live = live
        self._known = known
        self._avoided: list[frozenset[str]] = []
        self._errors: set[str] = set()

    def faults(self, seed: int, seconds: float) -> Iterator[Fault]:
        """The same faults in the same order for one seed; the time decides only how far it gets."""
        deadline, causes = time.monotonic() + seconds, set()
        for number in itertools.count():
            if time.monotonic() > deadline:
                return
            with contextlib.suppress(NoSuchExample):
                fault = self._confirmed(*self._round(random.Random(f"{seed}/{number}"), deadline))
                if fault and fault.cause.name in causes:
                    self._avoided.append(fault.chain.kinds)
                elif fault:
                    causes.add(fault.cause.name)
                    yield fault

    def _round(self, draws: random.Random, deadline: float) -> tuple[Chain, Judgement]:
        failing: dict[Chain, bool] = {}
        smallest: list[tuple[Chain, Judgement]] = []

        def worth_running(chain: Chain) -> bool:
            if any(traits <= chain.traits for traits in self._avoided):
                return False
            if not smallest:
                return time.monotonic() < deadline
            # A crash costs a new process, which a chain that is no smaller would not repay.
            return _size(chain) < _size(smallest[-1][0]) and time.monotonic() < deadline + SECONDS_TO_FINISH_SHRINKING

        def fails(plan: Plan) -> bool:
            chain = chain_of(plan)
            if chain not in failing:
                judgement = self._failure(plan, chain) if worth_running(chain) else None
                failing[chain] = False
                if judgement and (not smallest or signature(judgement) == signature(smallest[0][1])):
                    failing[chain] = True
                    smallest.append((chain, judgement))
            return failing[chain]

        find(PLANS, fails, settings=_SETTINGS, random=draws)
        return smallest[-1]

    def _failure(self, plan: Plan, chain: Chain) -> Judgement | None:
        variant, reference = variant_of(chain), self._live.reference.lane
        running = [lane.submit([variant.program]) for lane in (self._live.lane, reference)]
        (outcome,), (expected,) = (future.result() for future in running)
        judgement = judge(variant, outcome, expected, self._live.by)
        verdict: str = judgement.verdict
        if verdict != "harness-error" and not _sound(expected):
            verdict = "skipped"
        elif judgement.verdict == "differs" and not outcome.failure:
            (nudged,) = reference.submit([variant_of(chain_of(plan, NUDGE)).program]).result()
            verdict = verdict if judge(variant, nudged, expected).verdict == "match" else "skipped"
        self.verdicts[verdict] += 1
        if verdict == "match":
            self.passing = chain
        elif verdict == "harness-error":
            self.broken = self.broken or chain
        new = judgement.failing and verdict != "skipped" and signature(judgement) not in self._errors
        return judgement if new else None

    def _confirmed(self, chain: Chain, first: Judgement) -> Fault | None:
        variant, live = variant_of(chain), self._live
        (outcome,), (expected,) = (lane.alone([variant.program]) for lane in (live.lane, live.reference.lane))
        judgement = judge(variant, outcome, expected, live.by)
        if not judgement.failing or signature(judgement) != signature(first):
            # An earlier chain must have damaged the worker.
            live.lane.retire("")
            return None
        self._avoided.append(chain.traits)
        if outcome.failure:
            self._errors.add(signature(judgement))
        return fault_of(chain, variant, judgement, self._known)


def _sound(expected: Outcome) -> bool:
    floats = (seen for seen in expected.seen.values() if isinstance(seen, Array) and seen.dtype in FLOATS)
    return expected.status == "ran" and not expected.failure and all(np.isfinite(to_numpy(a)).all() for a in floats)


def _size(chain: Chain) -> tuple[int, int, int]:
    return chain.steps, len(chain.traits), len(chain.body)
