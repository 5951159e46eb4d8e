"""Sets up the targets, their references and their witnesses, and owns their lanes."""

import contextlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec import Struct

from tfparity.bindings import BINDINGS, OTHERS, REFERENCE
from tfparity.engine.options import Options
from tfparity.errors import SetupError
from tfparity.execution.about import ABOUT, About, read_about, require_device
from tfparity.execution.devices import workers_that_fit
from tfparity.execution.lane import Lane, LocalLane, cores
from tfparity.execution.reference import Reference
from tfparity.known import reach
from tfparity.program import Outcome, Program
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.results.records import NotRun, TargetInfo
from tfparity.target import Install, Spec, Target

# A few heavy cases should not have their data in memory several times over.
CASES_PER_WORKER = 20
MAX_DEFAULT_JOBS = 8


class LiveTarget(Struct, frozen=True):
    """A target that is up and running, with the reference for its device."""

    lane: Lane
    about: About
    reference: Reference
    reference_about: About

    @property
    def target(self) -> Target:
        return self.lane.target

    @property
    def info(self) -> TargetInfo:
        return describe(self.target, self.about)

    @property
    def reference_info(self) -> TargetInfo:
        return describe(self.reference.lane.target, self.reference_about)

    @property
    def by(self) -> str:
        """What messages call the reference."""
        spec = self.reference.lane.target.install.spec
        return f"the reference {spec}" if spec.binding == self.target.binding else spec.binding


def describe(target: Target, about: About) -> TargetInfo:
    version = target.install.version
    return TargetInfo(target.id, target.binding, version, about.core, target.device, about.placement, about.runtime)


class Targets:
    def __init__(self, options: Options) -> None:
        self.specs = list(dict.fromkeys(parse_spec(text) for text in options.bindings or BINDINGS))
        self.reference_spec = parse_spec(options.reference)
        self.live: list[LiveTarget] = []
        self.not_run: list[NotRun] = []
        self.references: dict[tuple[Spec, str], Reference] = {}
        self._options = options
        # The CPU goes first, so that it is judged before the targets that are held against it.
        self._devices = sorted(set(options.devices or ["cpu"]))
        self._closing = contextlib.ExitStack()
        self._starting: list[tuple[Lane, Future[list[Outcome]], Callable[[], list[Outcome]]]] = []
        self._witnesses: dict[tuple[str, str], Lane] = {}
        self._install: Callable[[Spec, str], Install] = install
        self._lane: Callable[[Target], Lane] = LocalLane
        if options.docker:
            from tfparity.execution import docker

            self._install, self._lane = docker.install, lambda target: LocalLane(target, docker.launch)
        if options.scheduler:
            from tfparity.execution.cluster import Cluster

            cluster = self._closing.enter_context(contextlib.closing(Cluster(options.scheduler)))
            self._install, self._lane = cluster.install, cluster.lane

    def start(self) -> None:
        """Installs what is missing and starts every host side by side, without waiting for them."""
        wanted = [(spec, device) for device in self._devices for spec in self.specs]
        pool = ThreadPoolExecutor(len(wanted))
        installing = [pool.submit(self._install, spec, device) for spec, device in wanted]
        pool.shutdown(wait=False)
        for (spec, device), future in zip(wanted, installing, strict=True):
            try:
                lane = self._opened(Target(future.result(), device))
            except SetupError as error:
                self._skip(f"{spec}/{device}", error)
                continue
            asked = lane.submit([ABOUT])
            self._starting.append((lane, asked, self._reference(self.reference_spec, device).submit([ABOUT], [True])))

    def wait(self) -> None:
        for lane, asked, reference_asked in self._starting:
            try:
                about = read_about(lane.target, asked.result()[0])
                require_device(lane.target, about)
            except SetupError as error:
                self._skip(lane.target.id, error)
                continue
            reference = self._reference(self.reference_spec, lane.target.device)
            try:
                reference_about = read_about(reference.lane.target, reference_asked()[0])
                require_device(reference.lane.target, reference_about)
            except SetupError:
                reference.correct(ABOUT, None)
                raise
            self.live.append(LiveTarget(lane, about, reference, reference_about))
        if not self._options.bindings and all(live.target.binding == REFERENCE.name for live in self.live):
            self.not_run.append(
                NotRun(", ".join(OTHERS), "none could be set up, and the reference alone compares nothing")
            )

    def widen(self, cases: int) -> None:
        default = min(cases // CASES_PER_WORKER, cores() // max(1, len(self.live)), MAX_DEFAULT_JOBS)
        lanes = [live.lane for live in self.live] + [reference.lane for reference in self.references.values()]
        on_card = [lane for lane in lanes if lane.target.device == "gpu"]
        card_bytes = max((live.about.card_bytes for live in self.live), default=0)
        for lane in lanes:
            most = min(default, workers_that_fit(card_bytes, len(on_card))) if lane in on_card else default
            lane.widen(self._options.jobs or most, if_idle=not self._options.jobs)

    def ask(self, program: Program, binding: str | None = None) -> Outcome:
        """The `Context` that suites see. Always on the CPU, so that the cases do not depend on the device."""
        if binding is None:
            spec = self.reference_spec if self.reference_spec.binding == REFERENCE.name else parse_spec(REFERENCE.name)
            return self._reference(spec, "cpu").ask(program)
        live = next((live for live in self.live if live.target.binding == binding), None)
        if live is None:
            return Outcome("unsupported", detail=f"this run has no {binding} target")
        return live.lane.alone([program], key="asked")[0]

    def touched_cases(self) -> Counter[str]:
        """How much each case runs of what the own builds have changed."""
        touched = Counter[str]()
        for target in (lane.target for lane, _, _ in self._starting):
            if target.install.spec.own and self._options.local:
                touched.update(reach.load(target.binding).touching(target.install))
        return touched

    def witness(self, target: Target, about: About) -> Lane | None:
        """The bare C API of the library that `target` loaded."""
        if about.library is None:
            return None
        key = about.library, target.device
        if key not in self._witnesses:
            self._witnesses[key] = self._opened(Target(target.install, target.device, about.library))
        return self._witnesses[key]

    def on_cpu(self, live: LiveTarget) -> LiveTarget | None:
        """For a target on another device, the same install on the CPU."""
        same = (one for one in self.live if one.target.install.spec == live.target.install.spec and one is not live)
        return next((one for one in same if one.target.device == "cpu"), None)

    def close(self) -> None:
        self._closing.close()

    def _reference(self, spec: Spec, device: str) -> Reference:
        if (spec, device) not in self.references:
            reference = Reference(self._opened(Target(self._install(spec, device), device)), self._options.fresh)
            self.references[spec, device] = self._closing.enter_context(contextlib.closing(reference))
        return self.references[spec, device]

    def _opened(self, target: Target) -> Lane:
        return self._closing.enter_context(contextlib.closing(self._lane(target)))

    def _skip(self, target: str, error: SetupError) -> None:
        self.not_run.append(NotRun(target, str(error), fails=bool(self._options.bindings)))
