"""The steps that load the user's model, and small ways to run them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tfparity.bindings import REFERENCE
from tfparity.cases import Scenario, Value
from tfparity.cases.models import Signature, call
from tfparity.execution.lane import Lane
from tfparity.judge.showing import words
from tfparity.program import File, Outcome
from tfparity.usermodel.request import Request
from tfparity.usermodel.supplied import Inputs

SUITE = "model"
TIMEOUT = 600.0


def scenario() -> Scenario:
    t = Scenario()
    t.timeout = TIMEOUT
    return t


def file(folder: Path) -> File:
    """It needs no digest, because the reference always runs live."""
    return File(str(folder), "")


def on_each_side(t: Scenario, reference: Callable[[], object], others: Callable[[], object]) -> Value:
    return t.by_binding(**{REFERENCE.name: reference}, others=others)


def with_libraries(request: Request) -> Scenario:
    """A program that begins by loading the op libraries, unless its worker has them."""
    t, libraries = scenario(), request.libraries

    def load(paths: Sequence[str]) -> None:
        for path in paths:
            kept(t, "models.op_library", Path(path))

    if libraries.reference or libraries.targets:
        on_each_side(t, lambda: load(libraries.reference), lambda: load(libraries.targets))
    return t


def loaded(t: Scenario, request: Request, tags: Sequence[str], plain: bool = True) -> Value:
    """A worker loads each model once, however many programs call it. `plain` is the signature's."""
    verb = "models.load" if plain else "models.session"
    theirs = request.against or request.model
    return on_each_side(t, lambda: kept(t, verb, theirs, tags), lambda: kept(t, verb, request.model, tags))


def calling(request: Request, signature: Signature, inputs: Inputs) -> Scenario:
    t = with_libraries(request)
    outputs = call(t, loaded(t, request, signature.tags, signature.plain), signature, hosted(t, inputs))
    for name in signature.outputs:
        if name not in signature.random:
            t.observe(label(name), outputs[name])
    return t


def label(output: str) -> str:
    return f"output {output}"


def kept(t: Scenario, verb: str, path: Path, *rest: object) -> Value:
    return t.step("serving.once", repr((verb, path, rest)), t.block(lambda: t.step(verb, file(path), *rest)))


def hosted(t: Scenario, inputs: Inputs) -> dict[str, Value]:
    return {name: t.host(array) for name, array in inputs.items()}


def run(lane: Lane, t: Scenario) -> Outcome:
    return lane.submit([t.program()]).result()[0]


def trouble(outcome: Outcome) -> str:
    """Why a program did not get to its end; empty when it did."""
    if outcome.failure:
        return words(outcome.failure)
    return "" if outcome.status == "ran" else f"{outcome.status}: {outcome.detail.strip().splitlines()[-1]}"
